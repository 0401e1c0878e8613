"""Converting a vault's file to an OKF concept, and back."""

import itertools
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any

from vault_tool.exchange.links import Targets, address, original_links, standard_links
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.header import MAX_HEADER_CHARS, read_header, render_header
from vault_tool.markdown.yaml_text import as_read, inline
from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.storage.layout import fold
from vault_tool.storage.registers import RAW_SOURCE

INDEX, LOG = "index.md", "log.md"
ORIGIN = "wiki_origin"  # The header key under which an exported file says how it stood in its vault.
LEDGER_FILE = "wiki-ledger.json"
# Agents load these from any folder that they work in.
_INSTRUCTIONS = frozenset(
    ("agents.md", "agents.override.md", "agent.md", "claude.md", "claude.local.md", "gemini.md", "skill.md",
     "opencode.json", "opencode.jsonc")
)  # fmt: skip


def base(path: str) -> str:
    return fold(posixpath.basename(path))


def is_reserved(path: str) -> bool:
    return base(path) in (INDEX, LOG)


def instructs_agents(path: str) -> bool:
    return base(path).rstrip(". ") in _INSTRUCTIONS


def alternatives(path: str, qualifier: str) -> Iterator[str]:
    """`a.md`, `a (qualifier).md`, `a (qualifier 2).md` and so on."""
    stem, suffix = posixpath.splitext(path)
    yield path
    for count in itertools.count(1):
        yield f"{stem} ({qualifier}{f' {count}' if count > 1 else ''}){suffix}"


_STATUSES = {"provisional": "draft", "draft": "draft", "deprecated": "deprecated"}
_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9]|\.0)?")


def concept_of(entry: NoteInfo, text: str, targets: Targets, places: Mapping[str, str], raw: str) -> str:
    """Render a note as an OKF concept whose header records how to restore it.

    `places` has the bundle path of each file that is exported, and `raw` is the vault's raw folder.
    """
    header = read_header(text)
    converted, links = standard_links(text, entry.path, targets, places)
    # Links never span a header's closing line, so the header has as many lines as before.
    *top, body = converted.split("\n", header.body_line - 1)
    body = "" if header.body_start == len(text) else body
    fields = _mapped(dict(header.fields), lambda value: standard_links(value, entry.path, targets, places)[0])
    fields.pop(ORIGIN, None)
    fields |= _described(entry, fields)
    if sources := _sources(fields.get("sources"), text if entry.wiki_id else "", places, raw):
        fields["sources"] = sources
    origin = {
        "path": entry.path,
        "header": converted[: len(converted) - len(body)] if top else "",
        "digest": _digest(fields),
        **({"links": links} if links and len(str(links)) < MAX_HEADER_CHARS // 2 else {}),
    }
    lines = "".join(f"  {key}: {inline(value)}\n" for key, value in origin.items())
    rendered = render_header({**fields, "sources": sources or None}).removesuffix("---\n")
    return f"{rendered}{ORIGIN}:\n{lines}---\n{body}"


def _mapped(value: Any, convert: Callable[[str], str]) -> Any:
    """A header's value with standard links, and with numbers and flags that other tools read as such."""
    match value:
        case [[str(name)]]:  # YAML reads an unquoted [[link]] as a list in a list.
            return convert(f"[[{name}]]")
        case list():
            return [_mapped(item, convert) for item in value]
        case dict():
            return {key: _mapped(item, convert) for key, item in value.items()}
        case "true" | "false":
            return value == "true"
        case str() if number := _NUMBER.fullmatch(value):
            return float(value) if number[1] else int(value)
    return convert(value) if isinstance(value, str) else value


def _described(entry: NoteInfo, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Build the header keys that OKF defines."""
    described: dict[str, Any] = {"type": _without_links(entry.type).strip() or "note", "title": entry.title}
    if entry.summary and "description" not in fields:
        described["description"] = _without_links(entry.summary)
    if entry.tags or "tags" in fields:
        described["tags"] = list(entry.tags)
    if memory.is_retired(entry.fields):
        described["status"] = "deprecated"
    elif "status" in fields:
        described["status"] = _STATUSES.get(entry.status, "stable")
    if entry.status == "stale" and "stale_after" not in fields:
        described["stale_after"] = f"{memory.day_of(entry.fields, 'updated') or date.today()}T00:00:00Z"
    if (day := memory.day_of(entry.fields, "reviewed")) and "verified" not in fields:
        described["verified"] = {"by": "human:owner", "at": f"{day}T00:00:00Z"}
    return described


def _without_links(summary: str) -> str:
    return re.sub(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)(?:\]\])?", r"\1", summary)


def _sources(listed: Any, text: str, places: Mapping[str, str], raw: str) -> list[Any]:
    """The header's own sources, then one for each footnote of evidence, under the footnote's label."""
    sources = [
        entry if isinstance(entry, dict) and entry.get("resource") else {"resource": _resource(entry)}
        for entry in (listed if isinstance(listed, list) else [listed])
        if entry
    ]
    for ref, evidence in FactPage(text).evidence.items():
        name, _, relative = evidence.source.partition("/")
        place = places.get(f"{raw}/{relative}") if name == RAW_SOURCE else None
        resource = address(f"/{place}") if place else evidence.url
        if not any(source.get("id") == ref for source in sources):
            sources.append({"id": ref, "resource": resource, "title": f"{evidence.source}:{evidence.line}"})
    return sources


def _resource(entry: Any) -> str:
    written = entry if isinstance(entry, str) else inline(entry)
    return written.rpartition("](")[2][:-1] if written.startswith("[") and written.endswith(")") else written


def _digest(fields: Mapping[str, Any]) -> str:
    kept = {key: value for key, value in fields.items() if value not in (None, []) and key != ORIGIN}
    return digest(sorted(as_read(kept).items()), length=8)


def restored(text: str) -> tuple[str, str] | None:
    """The path and text that an exported file had in its vault. None for any other file."""
    header = read_header(text)
    origin = header.fields.get(ORIGIN)
    if not isinstance(origin, dict) or not isinstance(origin.get("path"), str):
        return None
    if origin.get("digest") == _digest(header.fields):
        top = str(origin.get("header") or "")
    else:  # The header was edited in the bundle, and the edit wins.
        fields = _mapped({key: value for key, value in header.fields.items() if key != ORIGIN}, str)
        top = render_header(fields | _status_kept(fields, read_header(str(origin.get("header"))).fields))
    return origin["path"], original_links(top + text[header.body_start :], origin.get("links"))


def _status_kept(fields: Mapping[str, Any], before: Mapping[str, Any]) -> dict[str, Any]:
    """Restore the vault's status, which is finer than OKF's three, unless the bundle changed it."""
    was = "deprecated" if memory.is_retired(before) else _STATUSES.get(memory.status_of(before), "stable")
    now = str(fields.get("status") or "stable")
    return {"status": before.get("status") if now == was else vault_status(now)}


def vault_status(status: str) -> str:
    known = {"draft": "provisional", "stable": "active", "deprecated": "archived"}
    return known.get(status.strip().lower(), memory.plain_status(status))
