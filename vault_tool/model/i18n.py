"""Text that `wiki` writes into a vault, in the vault's language."""

from typing import NamedTuple

from vault_tool.model.messages import Message

LANGUAGES = ("en", "zh")


class Phrase(NamedTuple):
    """A format string in English and in Chinese."""

    en: str
    zh: str

    def say(self, lang: str, **fields: object) -> str:
        return (self.zh if lang == "zh" else self.en).format(**fields)

    def message(self, **fields: object) -> str:
        """The English text, as a message that a front end can still show in Chinese."""
        message = Message(self.say("en", **fields))
        message.template, message.fields = self.zh, fields
        return message
