"""The links in Obsidian's `.canvas` (JSON) and `.base` (YAML) files. An edit changes only their strings."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import yaml

from vault_tool.markdown.links import Link, find_links, retarget, with_ending_of
from vault_tool.model.splice import splice

_JSON_MEMBER = re.compile(r'("(?:[^"\\]++|\\.)*+")(?:\s*+:\s*+("(?:[^"\\]++|\\.)*+"))?')
_CANVAS_KEYS = {'"file"': "path", '"background"': "path", '"text"': "markdown"}
# A name in a formula, unless it is only the start of one, as in `link("Daily/" + day)`.
_NAMED = re.compile(
    r"""(?: \b(?: link | hasLink | linksTo | file ) \( | \bfile\.path \s*+ [=!]= ) \s*+
    (?P<quote>["']) (?P<name> (?: (?!(?P=quote)) [^\\\[\n] | \\. )++ ) (?P=quote) (?! \s*+ \+ )""",
    re.X,
)


class _String(NamedTuple):
    start: int
    end: int
    value: str
    holds: str  # `path`, `markdown` or `formula`.


def links_in(path: str, text: str) -> list[Link]:
    """List the links in a note, canvas or base."""
    if _is_markdown(path):
        return find_links(text)
    found = []
    line, counted = 1, 0
    for string in _strings(path, text):
        line, counted = line + text.count("\n", counted, string.start), string.start
        found += [link._replace(line=line) for link in _links(string)]
    return found


def retarget_all(path: str, text: str, target_of: Callable[[Link], str]) -> str:
    """Point each link in a note, canvas or base at the target that the function gives it."""
    if _is_markdown(path):
        return retarget(text, [(link, target_of(link)) for link in find_links(text)])
    edits = []
    for string in _strings(path, text):
        if (value := _retargeted(string, target_of)) != string.value:
            edits.append((string.start, string.end, _written_like(text[string.start : string.end], value)))
    return splice(text, edits)


def _is_markdown(path: str) -> bool:
    return not path.endswith((".canvas", ".base"))


def _strings(path: str, text: str) -> Iterator[_String]:
    if path.endswith(".canvas"):
        for member in _JSON_MEMBER.finditer(text):
            if member[2] and member[1] in _CANVAS_KEYS:
                with suppress(ValueError):
                    value = json.loads(member[2], strict=False).encode(errors="replace").decode()
                    yield _String(*member.span(2), value, _CANVAS_KEYS[member[1]])
        return
    with suppress(yaml.YAMLError):  # Obsidian reports a damaged base itself.
        for token in yaml.scan(text, Loader=yaml.SafeLoader):
            if isinstance(token, yaml.ScalarToken):
                yield _String(token.start_mark.index, token.end_mark.index, token.value, "formula")


def _links(string: _String) -> list[Link]:
    if string.holds == "path":
        return [Link(string.value, "", "", 0, 0, len(string.value), "path", True)] if string.value else []
    if string.holds == "markdown":
        return find_links(string.value)
    return [*_wikilinks(string.value), *(link for link, _ in _named(string.value))]


def _wikilinks(formula: str) -> list[Link]:
    return [link for link in find_links(formula) if link.kind == "wiki" and '"' not in link.target]


def _named(formula: str) -> Iterator[tuple[Link, str]]:
    """Each file that a formula names, with the quotation mark around it."""
    for found in _NAMED.finditer(formula):
        if "://" not in found["name"]:
            name = re.sub(r"\\(.)", r"\1", found["name"])
            yield Link(name, "", "", 0, *found.span("name"), "wiki", False), found["quote"]


def _retargeted(string: _String, target_of: Callable[[Link], str]) -> str:
    value = string.value
    if string.holds == "path":
        return target_of(_links(string)[0]) if value else value
    links = find_links(value) if string.holds == "markdown" else _wikilinks(value)
    value = retarget(value, [(link, target_of(link)) for link in links])
    edits = [
        (link.start, link.end, with_ending_of(link, target).replace(mark, f"\\{mark}"))
        for link, mark in (_named(value) if string.holds == "formula" else ())
        if (target := target_of(link)) != link.target
    ]
    return splice(value, edits)


def _written_like(old: str, value: str) -> str:
    """A string in the old one's style of quoting where that can hold it, and otherwise as JSON."""
    if "\n" not in value and old[0] == "'":
        return "'" + value.replace("'", "''") + "'"
    if old[0] not in "\"'|>" and not re.search(r"\n|: | #|, ", value):
        return value
    return json.dumps(value, ensure_ascii=False) + old[len(old.rstrip()) :]
