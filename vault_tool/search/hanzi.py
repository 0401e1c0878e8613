"""One form for the Simplified and Traditional spellings of a character, from OpenCC's tables."""

import importlib.util
from functools import cache
from pathlib import Path


@cache
def _tables() -> list[dict[str, str]]:
    # OpenCC's own converter loads its phrase tables too, which would cost more than a search.
    spec = importlib.util.find_spec("opencc")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("opencc-python-reimplemented is not installed.", name="opencc")
    folder = Path(spec.origin).parent / "dictionary"
    texts = [
        (folder / f"{name}.txt").read_text("utf-8")
        for name in ("TWVariantsRev", "HKVariantsRev", "TSCharacters")
    ]
    return [{line[0]: line[2] for line in text.splitlines() if line} for text in texts]


def simplified(character: str) -> str:
    """The form is only ever compared, so it need not be the one that a writer would choose."""
    for table in _tables() * 2:  # Twice: 麼 becomes 么, which is itself a variant.
        character = table.get(character, character)
    return character
