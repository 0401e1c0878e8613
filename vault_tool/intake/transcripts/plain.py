"""Reads pasted text, in which `User:` and `Assistant:` open the turns."""

import re

from vault_tool.intake.transcripts.base import ASSISTANT, USER, Conversation, conversation

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_FENCED = re.compile(r"^ {0,8}```[^`\n]*+\n(?:(?! {0,8}```).*+\n)*+ {0,8}```", re.M)
_SPEAKER = re.compile(
    r"""^(?P<margin>[ ]{0,3})(?P<heading>\#{1,6}[ ])?(?:\*\*)?
    (?:(?P<user>user|human|you[ ]said|用户|我)|(?P<other>system|tool|系统)
      |assistant|ai|claude|chatgpt(?:[ ]said)?|助手)
    (?:\*\*)?[ \u00a0]?(?:[:：](?:\*\*)?|(?(heading)$|(?!)))""",
    re.I | re.M | re.X,
)


def read(text: str) -> Conversation:
    """Split text into turns at the speakers' labels.

    A `user:` in a code block, or indented or spelled unlike the first label, is part of what was said.
    """
    text = _COLOUR.sub("", text)  # From a terminal's log.
    found = list(_SPEAKER.finditer(_FENCED.sub(lambda code: " " * len(code[0]), text)))
    openings = [
        opening
        for opening in found
        if len(opening["margin"]) <= len(found[0]["margin"])
        and (not opening[0].islower() or found[0][0].islower())
    ]
    ends = [*(opening.start() for opening in openings[1:]), len(text)]
    said = (
        (USER if opening["user"] else ASSISTANT, text[opening.end() : end])
        for opening, end in zip(openings, ends, strict=False)
        if not opening["other"]
    )
    return conversation("text", "", "", said)
