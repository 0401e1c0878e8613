"""Matching Simplified and Traditional Chinese, with OpenCC's tables."""

import importlib.util
from functools import cache, lru_cache
from pathlib import Path


@cache
def _folder() -> Path:
    spec = importlib.util.find_spec("opencc")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("opencc-python-reimplemented is not installed.", name="opencc")
    return Path(spec.origin).parent / "dictionary"


def _read(name: str) -> str:
    # OpenCC's own converter loads a megabyte of phrases, which would cost more than a search.
    return (_folder() / f"{name}.txt").read_text(encoding="utf-8")


@cache
def _tables() -> list[dict[str, str]]:
    names = ("TWVariantsRev", "HKVariantsRev", "TSCharacters")
    return [{line[0]: line[2] for line in _read(name).splitlines() if line} for name in names]


@cache
def _variants() -> set[str]:
    """The characters that have another form."""
    return set().union(*_tables())


@cache
def simplified(character: str) -> str:
    """Map a character to its Simplified form.

    The form is only ever compared, so it need not be the one that a writer would choose.
    """
    if character not in _variants():
        return character
    for table in _tables() * 2:  # Twice: 麼 becomes 么, which is itself a variant.
        character = table.get(character, character)
    return character


def simplified_forms() -> dict[str, str]:
    """Map each character that has another form to its Simplified one."""
    return {variant: simplified(variant) for variant in _variants() if simplified(variant) != variant}


def simplified_text(text: str) -> str:
    return text.translate({ord(variant): simplified(variant) for variant in _variants().intersection(text)})


@lru_cache(maxsize=1)
def other_forms(characters: str) -> dict[str, str]:
    """Map each other form of these Simplified characters to its character."""
    wanted = set(characters)
    for table in reversed(_tables()) if wanted else ():
        wanted |= {form for form, simpler in table.items() if simpler in wanted}
    return {form: simplified(form) for form in wanted if simplified(form) != form}


@cache
def _regional_words() -> list[list[str]]:
    return [line.split() for line in simplified_text(_read("TWPhrases")).splitlines()]


def regional_synonyms(run: str) -> dict[str, str]:
    """Return the Taiwanese or mainland synonyms of the words in a Simplified text, each with its word."""
    return {
        other: word
        for words in _regional_words()
        for word in words
        if word in run and len(word) > 1
        for other in words
        if other not in run and len(other) > 1 and not other.isascii()
    }
