"""Text that `wiki` writes into a vault, in the vault's language."""

from typing import NamedTuple

LANGUAGES = ("en", "zh")


class Phrase(NamedTuple):
    """A format string in English and in Chinese."""

    en: str
    zh: str

    def say(self, lang: str, **fields: object) -> str:
        return (self.zh if lang == "zh" else self.en).format(**fields)
