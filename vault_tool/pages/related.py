"""The pages that belong with a project: its decisions, releases, articles, lessons and code map."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from urllib.parse import unquote

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.facts import parent_of
from vault_tool.index.tokens import name_key, phrase_of
from vault_tool.markdown.links import find_links
from vault_tool.markdown.resolve import link_key
from vault_tool.markdown.slugs import slug
from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.search.vocabulary import is_common
from vault_tool.storage.registers import project_records, source_folders
from vault_tool.storage.vault_dir import VaultDir

LESSONS = ("anti-pattern", "strategy", "experience")
ARTICLES = ("knowledge", "concept", "pattern", "reference", "note")


def children_of(cache: Cache, project: NoteInfo, page_type: str) -> list[NoteInfo]:
    """The pages of this type whose parent is the project."""
    pages = cache.of_types((page_type,))
    return [page for page in pages if parent_of(page) == project.path and not memory.is_retired(page.fields)]


def is_overturned(status: str) -> bool:
    """Whether a decision with this status no longer holds."""
    return bool(re.search("supersed|deprecat|reject|废弃|取代|替代|拒绝|否决", status, re.IGNORECASE))


def map_ids(project: NoteInfo) -> list[str]:
    """The ids that the overview page of the project's code map may have."""
    return [map_page_id(name, "overview") for name in dict.fromkeys((project.title, *project.aliases))]


def map_page_id(name: str, key: str) -> str:
    """The id of the page of a repository's map that covers `key`."""
    return f"map-{slug(name)}-{digest(name, key, length=8)}"


def by_project(
    notes: Cache | ChangeSet, projects: Sequence[NoteInfo], pages: Sequence[NoteInfo]
) -> dict[str, list[NoteInfo]]:
    """For each project's path, the pages that link to it, are filed under its name, or cite its files."""
    if not pages:
        return {}
    keys = {link_key(project.path): project.path for project in projects}
    names = {name_key(name): p.path for p in projects for name in (*p.aliases, p.title)}
    folders, found = _folder_links(notes.vault_dir, projects), defaultdict(list)
    for page in pages:
        about = {names.get(name_key(name)) for name in _filed_under(page)}
        for target, kind in _links(notes, page):
            if kind == "file":
                about.add(next((folders[up] for up in _folders_above(target) if up in folders), None))
            else:
                about.add(keys.get(link_key(target)))
        for path in filter(None, about):
            found[path].append(page)
    return found


def written_about(cache: Cache, project: NoteInfo) -> list[NoteInfo]:
    """The articles, lessons and drafts that belong to a project or name it, the most valued first."""
    system, today = f"{cache.vault_dir.layout.system}/", date.today()
    pages = [
        page
        for page in cache.of_types((*LESSONS, *ARTICLES))
        if not memory.is_retired(page.fields) and not page.path.startswith(system)
    ]
    own = {page.path for page in by_project(cache, [project], pages).get(project.path, [])}
    naming = cache.consult(lambda connection: _naming(connection, (project.title, *project.aliases)))
    found = (page for page in pages if page.path in own or page.path in naming)
    return sorted(found, key=lambda page: (page.path not in own, -memory.score(page.fields, today)))


def _filed_under(page: NoteInfo) -> Iterator[str]:
    """The names in a page's tags, and in its `project` or `topic` property."""
    yield from page.tags
    for key in ("project", "projects", "topic", "项目"):
        value = page.fields.get(key) or []
        for one in value if isinstance(value, list) else [value]:
            yield str(one).strip("[]").rpartition("|")[2]


def _links(notes: Cache | ChangeSet, page: NoteInfo) -> list[tuple[str, str]]:
    if isinstance(notes, ChangeSet) and notes.is_staged(page.path):
        return [(link.target, link.kind) for link in find_links(notes.text(page.path))]
    cache = notes.cache if isinstance(notes, ChangeSet) else notes
    return [(link.target, link.kind) for link in cache.links_from(page.path)]


def _folder_links(vault_dir: VaultDir, projects: Sequence[NoteInfo]) -> dict[str, str]:
    """The path of each project's page, by the address at which pages link to its folder."""
    sources, paths = source_folders(vault_dir), {project.wiki_id: project.path for project in projects}
    return {
        f"{_address(sources[source].link)}/{relative}".rstrip("/"): paths[record["id"]]
        for record in project_records(vault_dir)
        for source, _, relative in [record["root"].partition("/")]
        if source in sources and record["id"] in paths
    }


def _address(url: str) -> str:
    return unquote(url).removeprefix("file://").rstrip("/")


def _folders_above(url: str) -> Iterator[str]:
    address = _address(url)
    while "/" in address:
        yield (address := address.rpartition("/")[0])


def _naming(connection: sqlite3.Connection, names: Iterable[str]) -> set[str]:
    """The notes that hold one of the names, unless that is also an ordinary word."""
    phrases = [
        f'"{phrase}"' for name in names if (phrase := phrase_of(name)) and not is_common(name_key(name))
    ]
    sql = "SELECT path FROM words(?) JOIN notes ON id = words.rowid"
    return {path for (path,) in connection.execute(sql, (" OR ".join(phrases),))} if phrases else set()
