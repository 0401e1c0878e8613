"""Converting wikilinks to standard Markdown links for export, and back for import."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import quote

from vault_tool.index.walk import is_note
from vault_tool.markdown.escape import plain
from vault_tool.markdown.header import body_start
from vault_tool.markdown.links import Link, find_links
from vault_tool.markdown.resolve import link_key, places_for, resolve
from vault_tool.model.splice import splice

# How a link was written, by the key under which an export records it.
_FORMS = {"wikilink": ("[[", "]]"), "embed": ("![[", "]]"), "markdown": ("", "")}


class Targets:
    """A set of files that links can lead to."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_key[link_key(path)].append(path)

    def find(self, target: str, source: str, kind: str = "wiki") -> list[str]:
        return resolve(target, source, self._by_key.get(link_key(target), ()), kind)


def address(path: str) -> str:
    """A path as the destination of a Markdown link. Chinese stays readable."""
    return re.sub(r"""[\s%#?<>\\()\[\]`$|"':^&]""", lambda found: quote(found[0], safe=""), path)


def _rewritten(text: str, change: Callable[[Link, str], str]) -> str:
    edits, done = [], 0
    for link in find_links(text):
        if link.start >= done and link.kind != "file":
            written = text[link.start : link.end]
            if (new := change(link, written)) != written:
                edits.append((link.start, link.end, new))
                done = link.end
    return splice(text, edits)


def standard_links(
    text: str, source: str, targets: Targets, places: Mapping[str, str]
) -> tuple[str, list[Any]]:
    """The text with standard links only, and what `original_links` needs to undo that.

    `places` has the bundle path of each file that is exported.
    """
    originals: defaultdict[str, list[str]] = defaultdict(list)
    odd, body = set(), body_start(text)

    def change(link: Link, written: str) -> str:
        found = targets.find(link.target, source, link.kind) if link.target else []
        place = places.get(found[0]) if len(found) == 1 else None
        if "\n" in written and link.start < body:
            return written  # The header must keep its lines.
        if link.kind in ("reference", "html"):  # Only the address is replaced, and only if it must be.
            if not place or place == places_for(link.target, places.get(source, source), link.kind)[0]:
                return written
            new = address(f"/{place}") + (f"#{address(link.anchor)}" if link.anchor else "")
        else:
            new = _standard(link, place) if link.kind == "wiki" or place else written
        originals[new].append(written)
        if link.kind in ("reference", "html") or any(
            _as_wikilink(read, new) != written for read in find_links(new)[:1]
        ):
            odd.add(new)
        return new

    converted = _rewritten(text, change)
    records = [
        _record(new, written)
        for new, forms in originals.items()
        if new in odd
        for written in (forms if len(set(forms)) > 1 else forms[:1])
    ]
    return converted, records


def _standard(link: Link, place: str | None) -> str:
    if place:
        destination = f"/{place}"
    else:  # It stays broken, as OKF allows.
        bare = link.target and not re.search(r"\.[A-Za-z]\w{1,5}\Z", link.target)
        destination = f"{link.target}.md" if bare else link.target
    anchor = f"#{address(link.anchor)}" if link.anchor else ""
    label = link.label
    if link.kind == "wiki":
        label = re.sub(
            r"[\\\[\]|`$]", r"\\\g<0>", label or " > ".join(filter(None, (link.target, link.anchor)))
        )
    embed = "!" if link.embed and not (link.kind == "wiki" and is_note(destination or ".md")) else ""
    return f"{embed}[{label}]({address(destination)}{anchor})"


def _as_wikilink(link: Link, written: str) -> str:
    """Return the wikilink that `wiki` writes for a root link, which an export need not record."""
    if link.kind != "markdown" or link.embed or not link.target.startswith("/") or "[" in link.label:
        return written
    anchor = f"#{link.anchor}" if link.anchor else ""
    return f"[[{link.target[1:].removesuffix('.md')}{anchor}|{plain(link.label)}]]"


def _record(new: str, written: str) -> dict[str, str]:
    form, (opening, closing) = next(
        (form, ends)
        for form, ends in _FORMS.items()
        if written.startswith(ends[0]) and written.endswith(ends[1])
    )
    return {"link": new, form: written.removeprefix(opening).removesuffix(closing)}


def original_links(text: str, records: object) -> str:
    """Restore links to their spelling in the vault. Equal links take their records in turn."""
    originals: defaultdict[str, list[str]] = defaultdict(list)
    for record in reversed(records) if isinstance(records, list) else ():
        for form, (opening, closing) in _FORMS.items():
            if isinstance(record, dict) and isinstance(record.get(form), str):
                originals[str(record.get("link"))].append(opening + record[form] + closing)

    def change(link: Link, written: str) -> str:
        if forms := originals.get(written):
            return forms.pop() if len(forms) > 1 else forms[0]
        return _as_wikilink(link, written)

    return _rewritten(text, change)


def target_for(link: Link, source: str, path: str) -> str:
    """How a link in `source` names `path`, so that Obsidian and GitHub both follow it."""
    if link.kind == "wiki":
        return path if "/" in path else f"/{path}"
    beside = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}")
    return beside if beside.startswith("../") else f"./{beside}"
