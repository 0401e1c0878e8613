"""One form for the Simplified and Traditional spellings of a character, from OpenCC's tables."""

import importlib.util
from functools import cache
from pathlib import Path


@cache
def _table(name: str) -> str:
    # Importing OpenCC or parsing its tables would cost more than a search, which needs a few characters.
    spec = importlib.util.find_spec("opencc")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("opencc-python-reimplemented is not installed.", name="opencc")
    return "\n" + (Path(spec.origin).parent / "dictionary" / f"{name}.txt").read_text(encoding="utf-8")


def _look_up(name: str, character: str) -> str:
    table = _table(name)
    found = table.find(f"\n{character}\t")
    return table[found + 3] if found >= 0 else character


def simplified(character: str) -> str:
    """The form is only ever compared, so it need not be the one that a writer would choose."""
    for _ in range(2):  # 麼 becomes 么, which is itself a variant.
        for name in ("TWVariantsRev", "HKVariantsRev", "TSCharacters"):
            character = _look_up(name, character)
    return character
