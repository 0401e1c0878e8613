"""Reads pasted text, in which `User:` and `Assistant:` open the turns."""

import re
from collections import Counter

from vault_tool.intake.transcripts.base import ASSISTANT, USER, Conversation, conversation
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_FENCED = re.compile(r"^ {0,8}```[^`\n]*+\n(?:(?! {0,8}```).*+\n)*+ {0,8}```", re.M)
_SPEAKER = re.compile(
    r"""^(?P<margin>[ ]{0,3})(?P<heading>\#{1,6}[ ])?(?:[\U0001f300-\U0001faff✨][\u200d\ufe0f]?[ ]?){0,3}
    (?P<bold>\*\*|_\*\*)?
    (?:(?P<user>user|human|you[ ]said|you|me|prompt|用户|你说|您说|我)|(?P<other>system|tool|系统)
      |(?:assistant|ai|claude|chatgpt|gemini|model|codex|cursor|(?:github[ ])?copilot|deepseek|grok|kimi
        |response|助手|豆包)(?:[ ]said|[ ]?说)?)
    (?:\*\*_?)?[ \u00a0]?
    (?:[:：](?:\*\*)?|(?(heading)|(?(bold)|(?!)))[ \U0001f300-\U0001faff✨\u200d]*$)""",
    re.I | re.M | re.X,
)
# Words that also label things inside a message, such as `Model: gpt-4` or a heading `## Response`.
_AMBIGUOUS = re.compile(r"(?i)\b(?:prompt|response|model|cursor|codex|gemini|me|you(?! said))\b")


def read(text: str) -> Conversation:
    """Split text into turns at the speakers' labels.

    A `user:` in a code block, or indented or spelled unlike the first label, is part of what was said.
    """
    text = _COLOUR.sub("", text)  # From a terminal's log.
    found = list(_SPEAKER.finditer(_FENCED.sub(lambda code: " " * len(code[0]), text)))
    for is_user in (True, False):
        side = [label for label in found if bool(label["user"]) == is_user and not label["other"]]
        if names := Counter(
            label[0].strip() for label in side
        ):  # Such a word counts only if it is its side's usual label.
            clear = [name for name in names if not _AMBIGUOUS.search(name)]
            usual = max(names, key=lambda name: (names[name] * (3 if name in clear else 1), name in clear))
            stray = {
                label.start() for label in side if _AMBIGUOUS.search(label[0]) and label[0].strip() != usual
            }
            found = [label for label in found if label.start() not in stray]
    if found and not any(label["user"] for label in found):
        raise BadInput(msg("no turn of the user's was found in it"), hint=msg("Start each with `User:`."))
    openings = [
        opening
        for opening in found
        if len(opening["margin"]) <= len(found[0]["margin"])
        and (not opening[0].islower() or found[0][0].islower())
        and (_marks(opening)[2] or _marks(opening) == _marks(found[0]))
    ]
    ends = [*(opening.start() for opening in openings[1:]), len(text)]
    said = (
        (USER if opening["user"] else ASSISTANT, text[opening.end() : end])
        for opening, end in zip(openings, ends, strict=False)
        if not opening["other"]
    )
    return conversation("text", "", "", said)


def _marks(label: re.Match[str]) -> tuple[str, str, bool]:
    """How a label is set off. One without a colon must look like the first, or it is a mere heading."""
    return label["heading"], label["bold"], label[0].rstrip("*").endswith((":", "："))
