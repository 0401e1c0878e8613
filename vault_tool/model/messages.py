"""Messages to users, and their translation from the gettext catalogues in `vault_tool/locale/`.

A message is English text wherever it goes: into a report, a commit, a cache, JSON or an MCP reply. Only a
front end that shows it to a person calls `translated`, so nothing stored depends on a terminal's language.
"""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

CATALOGUES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")
_CHINESE_SEPARATORS = {", ": "、", "; ": "；", " and ": " 和 ", " or ": " 或 "}


class Message(str):
    """English text that remembers its template and fields. An f-string or `str.join` makes it plain text."""

    template: str
    fields: Mapping[str, object]

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return joined("", (self, other))

    def __radd__(self, other: str) -> str:
        return joined("", (other, self))


def msg(template: str, /, **fields: object) -> str:
    """Mark a literal format string for translation, and fill it in. A field may be a message or an error."""
    return _message(template, template, fields)


def plural(one: str, many: str, count: int, /, **fields: object) -> str:
    """Like `msg`, for a text that depends on its field `{count}`."""
    return _message(one, one if count == 1 else many, {"count": count, **fields})


def joined(separator: str, parts: Iterable[str]) -> str:
    """Join texts as `str.join` does, keeping them translatable. Empty ones are left out."""
    fields = {f"part{number}": part for number, part in enumerate(filter(None, parts))}
    english, chinese = (
        between.join(f"{{{name}}}" for name in fields)
        for between in (separator, _CHINESE_SEPARATORS.get(separator, separator))
    )
    return _message(chinese, english, fields)


def _message(template: str, english: str, fields: Mapping[str, object]) -> Message:
    kept = {name: value if isinstance(value, int | float) else str(value) for name, value in fields.items()}
    message = Message(english.format_map(kept))
    message.template, message.fields = template, kept
    return message


def to_stored(text: object) -> object:
    """A message as JSON for a cache, in no particular language."""
    if not isinstance(text, Message):
        return text
    return [text, text.template, {name: to_stored(value) for name, value in text.fields.items()}]


def from_stored(stored: Any) -> str:
    """The message that `to_stored` gave, or one without fields that was stored as its English text."""
    if isinstance(stored, Message):
        return stored
    if isinstance(stored, str):
        stored = stored, stored.replace("{", "{{").replace("}", "}}"), {}
    message = Message(stored[0])
    message.template = stored[1]
    message.fields = {k: from_stored(v) if isinstance(v, list) else v for k, v in stored[2].items()}
    return message


def translated(text: str, lang: str) -> str:
    """A message in a language. Any other text, such as a user's own, comes back as it is."""
    if lang == "en" or not isinstance(text, Message):
        return text
    fields = {
        name: translated(value, lang) if isinstance(value, str) else value
        for name, value in text.fields.items()
    }
    template = catalogue(lang).get(text.template, text.template)
    # Full-width punctuation brings its own space.
    template = re.sub(
        r"(?<!\{)\{(\w+)\} (?=\S)",
        lambda found: found[0].rstrip() if str(fields[found[1]]).endswith(("。", "：")) else found[0],
        template,
    )
    return template.format_map(fields)


@cache
def catalogue(lang: str) -> Mapping[str, str]:
    """Each English text's translation. Chinese has one form for every count."""
    import polib

    entries = polib.pofile(os.path.join(CATALOGUES, f"{lang}.po"), encoding="utf-8").translated_entries()
    return {entry.msgid: entry.msgstr or entry.msgstr_plural[0] for entry in entries}
