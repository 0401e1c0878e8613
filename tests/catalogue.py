"""Brings the gettext catalogue up to date with the code, and lists what is untranslated: `make messages`."""

import ast
import sys
from pathlib import Path

import click
import polib

import vault_tool
from vault_tool.cli.help import help_key
from vault_tool.cli.main import wiki
from vault_tool.model.messages import CATALOGUES

PACKAGE = Path(vault_tool.__file__).parent
CHINESE = Path(CATALOGUES, "zh.po")
MARKERS = {"msg": 1, "tr": 1, "plural": 2, "tr_plural": 2}  # How many templates each takes.
FROM_CLICK = "click"  # The comment on click's own words, which stay whichever version is installed.


def calls():
    """Every call in the package, as (place, the name that is called, the call)."""
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
                yield f"{path.relative_to(PACKAGE).as_posix()}:{node.lineno}", name, node


def marked_texts():
    for _, name, call in calls():
        templates = call.args[: MARKERS.get(name, 0)]
        if templates and all(isinstance(template, ast.Constant) for template in templates):
            yield templates[0].value, templates[1].value if templates[1:] else ""


def commands(command=wiki, names=()):
    """Every command and group, with the words that call it."""
    yield names, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*names, name))


def help_texts():
    for _, command in commands():
        for text in (command.help, *(getattr(param, "help", None) for param in command.params)):
            if text:
                yield help_key(text), ""


def texts():
    """Each English text that needs a translation, with its plural form or empty text."""
    return dict(sorted({*help_texts(), *marked_texts()}))


def read_catalogue():
    return polib.pofile(str(CHINESE), encoding="utf-8", wrapwidth=0)


def translation(entry):
    return entry.msgstr or entry.msgstr_plural.get(0, "")


def update():
    """Rewrite the catalogue, sorted and without line numbers so that it merges. Return what is missing."""
    catalogue = read_catalogue()
    known = {entry.msgid: translation(entry) for entry in catalogue if entry.translated()}
    entries = {entry.msgid: entry for entry in catalogue if entry.comment == FROM_CLICK}
    for one, many in texts().items():
        chinese = known.get(one, "")
        forms = {"msgid_plural": many, "msgstr_plural": {0: chinese}} if many else {"msgstr": chinese}
        entries.setdefault(one, polib.POEntry(msgid=one, **forms))
    catalogue[:] = [entries[text] for text in sorted(entries)]
    catalogue.save(newline="\n")
    return [entry.msgid for entry in catalogue if not entry.translated()]


if __name__ == "__main__":
    missing = update()
    print(*map(repr, missing), f"{len(missing)} untranslated in {CHINESE}.", sep="\n")
    sys.exit(bool(missing))
