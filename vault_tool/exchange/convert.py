"""Converting another tool's file to a page. Its keys are kept, and ours are added beside them."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from vault_tool.exchange.bundle import PATH_FIELDS, STUDIO, STUDIO_TYPES, BundleFile
from vault_tool.exchange.okf import vault_status
from vault_tool.markdown.header import Header, clean_tags, read_header, render_header, set_fields
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import headings
from vault_tool.model import memory
from vault_tool.model.errors import BadInput

# Each relation as the older page records it, and as the newer one does.
RELATIONS = {
    "superseded_by": "supersedes",
    "enriched_by": "enriches",
    "confirmed_by": "confirms",
    "challenged_by": "challenges",
}
_INVERSE = {**RELATIONS, **{newer: older for older, newer in RELATIONS.items()}}
Locate = Callable[[str], str | None]  # From a name in the bundle to a path in the vault.


def with_fields(text: str, fields: Mapping[str, Any]) -> str:
    """Set header fields, in place where possible so that comments and spellings survive."""
    try:
        return set_fields(text, fields, path="")
    except BadInput:
        header = read_header(text)
        return render_header({**header.fields, **fields}) + text[header.body_start :]


def title_of(bundle_file: BundleFile, text: str) -> str:
    first = next((heading.title for heading in headings(text)[:1] if heading.level == 1), "")
    named = read_header(text).text("title") or (first if not read_header(text).text("type") else "")
    return " ".join(named.split()) or posixpath.basename(bundle_file.wanted)[:-3]


def page_fields(bundle_file: BundleFile, text: str, bundle_format: str, locate: Locate) -> dict[str, Any]:
    """The keys that make a concept or a Studio page one of ours, apart from its id and relations."""
    header = read_header(text)
    folders = bundle_file.file.split("/")[:-1]
    by_folder = next((STUDIO_TYPES[name] for name in folders if name in STUDIO_TYPES), "note")
    written = header.text("type").strip()
    fields: dict[str, Any] = {
        "title": title_of(bundle_file, text),
        "type": STUDIO_TYPES.get(written, written) or by_folder,
        "status": _status(header, bundle_format) or None,
    }
    if header.text("tags"):
        fields["tags"] = clean_tags(header.text("tags").replace(",", "\n").split("\n"))
    if bundle_format == STUDIO:
        fields["area"] = header.text("area") or bundle_file.wanted.split("/")[-2]
    return fields | {
        key: moved
        for key in PATH_FIELDS
        if key in header.fields and (moved := _relocated(header.fields[key], locate)) != header.fields[key]
    }


def _status(header: Header, bundle_format: str) -> str:
    status = vault_status(header.text("status") or ("active" if bundle_format == STUDIO else ""))
    if header.text("archived").lower() == "true" and status not in memory.RETIRED:
        return "archived"
    expiry = memory.day_of(header.fields, "stale_after")
    return "stale" if expiry and expiry <= date.today() and status not in memory.RETIRED else status


def _relocated(value: Any, locate: Locate) -> Any:
    if isinstance(value, list):
        return [_relocated(item, locate) for item in value]
    if isinstance(value, dict) and "resource" in value:
        return {**value, "resource": _relocated(value["resource"], locate)}
    return f"/{path}" if isinstance(value, str) and ":" not in value and (path := locate(value)) else value


class Relations:
    """Collects the relations between imported pages, in both directions.

    Studio names a related page by its slug, on either page. Here both pages link.
    """

    def __init__(self) -> None:
        self._links: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))

    def note(self, path: str, text: str, locate: Locate, titles: Mapping[str, str]) -> None:
        header = read_header(text)
        # Studio's `enriched_by` keeps only the last page, so the newer page's own record is needed too.
        relationship = header.text("relationship").strip().lower()
        for key, inverse in _INVERSE.items():
            for written in header.texts(key) + (header.texts("relates_to") if key == relationship else []):
                name = written.removeprefix("[[").removesuffix("]]").partition("|")[0]
                if other := locate(name):
                    self._links[path][key].append(wikilink(other, titles.get(other, name)))
                    self._links[other][inverse].append(wikilink(path, titles[path]))
                else:  # Broken, but not lost.
                    self._links[path][key].append(f"[[{name}]]")

    def of(self, path: str) -> dict[str, list[str]]:
        return {key: list(dict.fromkeys(links)) for key, links in self._links[path].items()}
