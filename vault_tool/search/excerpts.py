"""A note in pieces that are short enough for an embedding model to read whole."""

import re

from vault_tool.index.regions import searchable

_BYTES = 480  # About 110 model tokens, in English and in Chinese alike; the model reads 128.
_SENTENCE = re.compile(r"[^.!?。！？]{1,400}[.!?。！？]*")
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def excerpts(title: str, text: str, body_line: int) -> list[tuple[int, str]]:
    """Runs of whole sentences with their first lines. Each starts with the title, for its context."""
    heading = f"{title[:80]}: " if any(character.isalpha() for character in title) else ""
    pieces: list[tuple[int, str]] = []
    for number, line in enumerate(searchable(text).split("\n")[body_line - 1 :], body_line):
        opens_section = line.startswith("#")
        for sentence in filter(None, map(str.strip, _SENTENCE.findall(_ADDRESS.sub("]", line)))):
            size = len(pieces[-1][1].encode()) if pieces else _BYTES
            if size + len(sentence.encode()) > _BYTES or (opens_section and size > _BYTES // 2):
                pieces.append((number, heading + sentence))
            else:
                pieces[-1] = (pieces[-1][0], f"{pieces[-1][1]} {sentence}")
            opens_section = False
    return pieces or [(body_line, title)]
