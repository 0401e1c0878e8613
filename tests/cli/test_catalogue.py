"""Every text for users is marked, and has a Chinese translation that fits it."""

import ast
import re
from string import Formatter

import pytest
from catalogue import FROM_CLICK, MARKERS, calls, read_catalogue, texts, translation

from vault_tool.model import errors

MEND = "Run `make messages`, and translate what it lists."
# MCP replies are for agents, and stay English. The others define the markers.
UNTRANSLATED = ("mcp/", "model/messages.py", "cli/language.py")


@pytest.fixture(scope="module")
def every_call():
    return [found for found in calls() if not found[0].startswith(UNTRANSLATED)]


def fields(template):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(template) if name}


def test_the_catalogue_translates_every_text_and_no_other():
    entries = read_catalogue().translated_entries()
    wanted, ours = set(texts()), {entry.msgid for entry in entries if entry.comment != FROM_CLICK}
    assert sorted(wanted - {entry.msgid for entry in entries}) == [], MEND
    assert sorted(ours - wanted) == [], MEND


def test_the_catalogue_is_sorted_and_names_no_lines():
    entries = read_catalogue()
    assert [entry.msgid for entry in entries] == sorted({entry.msgid for entry in entries}), MEND
    assert not any(entry.occurrences for entry in entries)


def test_a_translation_keeps_the_placeholders_commands_and_options():
    def kept(text):
        return fields(text), set(re.findall(r"`[^`]+`|--[a-z][a-z-]*", text, re.ASCII))

    entries = read_catalogue().translated_entries()
    assert [entry.msgid for entry in entries if kept(entry.msgid) != kept(translation(entry))] == []


def test_a_marker_gets_literal_templates_and_their_fields(every_call):
    def fits(name, call):
        templates, given = call.args[: MARKERS[name]], {keyword.arg for keyword in call.keywords}
        if not all(isinstance(template, ast.Constant) for template in templates):
            return False
        given |= {"count"} if len(templates) == 2 else set()
        needed = {field for template in templates for field, *_ in fields(template.value)}
        return None in given or needed <= given

    assert [place for place, name, call in every_call if name in MARKERS and not fits(name, call)] == []


def unmarked(node):
    """Whether an expression spells out words that no marker holds."""
    match node:
        case ast.Constant(value=str(text)):
            return bool(re.search("[A-Za-z]{2,} | [A-Za-z]{2,}", text))
        case ast.Call(func=ast.Name(id=name)) if name in MARKERS:
            return any(unmarked(keyword.value) for keyword in node.keywords)
        case ast.Call(func=ast.Name(id="joined")):
            return any(map(unmarked, node.args[1:]))
        case ast.IfExp():
            return unmarked(node.body) or unmarked(node.orelse)
    return any(map(unmarked, ast.iter_child_nodes(node)))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('BadInput(f"No page {name}.")', True),
        ('BadInput(msg("No page."), hint="Try again.")', True),
        ('BadInput(msg("{why}.", why="it is gone"))', True),
        ('BadInput(msg("No page {name}.", name=record["name"]))', False),
    ],
)
def test_unmarked_words_are_recognised(code, expected):
    assert unmarked(ast.parse(code)) is expected


def test_no_error_warning_or_printed_line_has_unmarked_text(every_call):
    def speaks(name, call):
        if name == "append":
            return ast.unparse(call.func).endswith("warnings.append")
        return name in {*vars(errors), "UsageError", "warn", "warn_all", "echo", "secho", "agrees"} or any(
            keyword.arg == "hint" for keyword in call.keywords
        )

    found = [place for place, name, call in every_call if speaks(name, call) and unmarked(call)]
    assert found == [], "Write these texts as msg(…): see CONTRIBUTING.md."
