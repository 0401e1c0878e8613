"""The language that the command line speaks, and marking its own texts for translation."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import click

from vault_tool.model.messages import catalogue, msg, plural, translated
from vault_tool.storage.agent_shell import is_owners_terminal

# click binds gettext's functions in each of these as it is imported.
CLICK_MODULES = ("core", "decorators", "exceptions", "formatting", "parser", "termui", "types")

_language: ContextVar[Callable[[], str]] = ContextVar("language", default=lambda: "en")


def language() -> str:
    return _language.get()()


@contextmanager
def speaking(vault_language: Callable[[], str]) -> Iterator[None]:
    """Choose the language of one command: WIKI_LANG's, else on a terminal the locale's or the vault's.

    The vault's is asked for as late as possible, since an option may yet name the vault.
    """
    asked = os.environ.get("WIKI_LANG", "")
    if asked or not (is_owners_terminal(sys.stdout) and is_owners_terminal(sys.stderr)):
        fixed = "zh" if _is_chinese(asked) else "en"
    else:
        fixed = "zh" if _is_chinese(_locale()) else ""
    if fixed != "en":
        _translate_click()
    token = _language.set(lambda: fixed or vault_language())
    try:
        yield
    finally:
        _language.reset(token)


def _is_chinese(name: str) -> bool:
    return name.lower().startswith(("zh", "chinese"))


def _locale() -> str:
    """The locale for messages, by gettext's order."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    if (name := next(filter(None, names), "")) or sys.platform != "win32":
        return name
    import locale

    return locale.getlocale()[0] or ""


def _translate_click() -> None:
    """Give click our catalogue. gettext's own way, setting LANGUAGE, would also reach git and its hooks."""

    def counting(one: str, many: str, count: int) -> str:
        return lookup(one, one if count == 1 else many)

    for name in CLICK_MODULES:
        vars(getattr(click, name)).update(_=lookup, ngettext=counting)


def lookup(text: str, english: str | None = None) -> str:
    """Translate a text that click holds, such as a command's help."""
    english = text if english is None else english
    return english if (lang := language()) == "en" else catalogue(lang).get(text, english)


def shown(text: str) -> str:
    """A message in the command line's language."""
    return translated(text, language())


def tr(template: str, /, **fields: object) -> str:
    """Like `msg`, but translated at once: for text that is only printed, and may be joined to other text."""
    return shown(msg(template, **fields))


def tr_plural(one: str, many: str, count: int, /, **fields: object) -> str:
    return shown(plural(one, many, count, **fields))
