"""Pasted text, in which `User:` and `Assistant:` open the turns."""

import re

from vault_tool.intake.transcripts.turns import ASSISTANT, USER, Conversation, conversation
from vault_tool.markdown.code import without_fences

_SPEAKER = re.compile(
    r"""^[ ]{0,3}(?P<heading>\#{1,6}[ ])?(?:\*\*)?
    (?:(?P<user>user|human|you[ ]said|用户|我)|(?P<other>system|tool|系统)
      |assistant|ai|claude|chatgpt(?:[ ]said)?|助手)
    (?:\*\*)?[ \u00a0]?(?:[:：](?:\*\*)?|(?(heading)$|(?!)))""",
    re.I | re.M | re.X,
)


def read(text: str) -> Conversation:
    """A `User:` inside a code block is part of what was said."""
    openings = list(_SPEAKER.finditer(without_fences(text) or text))
    ends = [*(opening.start() for opening in openings[1:]), len(text)]
    said = (
        (USER if opening["user"] else ASSISTANT, text[opening.end() : end])
        for opening, end in zip(openings, ends, strict=False)
        if not opening["other"]
    )
    return conversation("text", "", "", said)
