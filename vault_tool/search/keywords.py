"""The whole words of a short text, Chinese words included."""

import re

from vault_tool.index.tokens import phrase_of
from vault_tool.model import segmenting
from vault_tool.search.query import is_filler

_HAN_RUN = re.compile(r"([\u3400-\u9fff]+)")


def keywords(text: str) -> set[str]:
    """Each word as a needle for indexed text. Only a run of three characters or more loads the dictionary."""
    words = []
    for number, piece in enumerate(_HAN_RUN.split(text)):
        if number % 2 == 0:
            words += [word for word in re.findall(r"[\w+#]+", piece) if not word.isdigit()]
        else:
            words += segmenting.words(piece) if len(piece) > 2 else [piece]
    return {f" {phrase} " for word in words if not is_filler(word) and (phrase := phrase_of(word))}
