"""The pages that belong with a project: its decisions, releases, articles, lessons and code map."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import date

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.tokens import name_key, phrase_of
from vault_tool.markdown.slugs import slug
from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.search.vocabulary import is_common

LESSONS = ("anti-pattern", "strategy", "experience")
ARTICLES = ("knowledge", "concept", "pattern", "reference", "note")


def children_of(cache: Cache, project: NoteInfo, page_type: str) -> list[NoteInfo]:
    """The pages of this type whose parent is the project."""
    link = f"[[{project.path.removesuffix('.md')}"
    return [
        page
        for page in cache.of_types((page_type,))
        if str(page.fields.get("parent", "")).startswith((f"{link}|", f"{link}]"))
        and not memory.is_retired(page.fields)
    ]


def is_overturned(status: str) -> bool:
    """Whether a decision with this status no longer holds."""
    return bool(re.search("supersed|deprecat|reject|废弃|取代|替代|拒绝|否决", status, re.IGNORECASE))


def maps_of(cache: Cache, project: NoteInfo) -> list[NoteInfo]:
    """The overview page of the project's code map, if it has one."""
    names = dict.fromkeys((project.title, *project.aliases))
    return [page for name in names for page in cache.with_id(map_page_id(name, "overview"))]


def map_page_id(name: str, key: str) -> str:
    """The id of the page of a repository's map that covers `key`."""
    return f"map-{slug(name)}-{digest(name, key, length=8)}"


def names_project(page: NoteInfo, names: Iterable[str]) -> bool:
    """Whether a page's tags, or its `project` or `topic` property, name the project."""
    said = list(page.tags)
    for key in ("project", "projects", "topic", "项目"):
        value = page.fields.get(key) or []
        said += [
            str(one).strip("[]").rpartition("|")[2] for one in (value if isinstance(value, list) else [value])
        ]
    return not {name_key(name) for name in names}.isdisjoint(map(name_key, said))


def written_about(cache: Cache, project: NoteInfo, roots: Sequence[str]) -> list[NoteInfo]:
    """The articles, lessons and drafts about a project, the most valued first.

    They link to it, are filed under its name, cite its files, or name it.
    """
    names = (project.title, *project.aliases)
    found = {link.source for link in cache.links_to(project.path)}
    found |= cache.consult(lambda connection: _naming(connection, names) | _citing(connection, roots))
    today, templates = date.today(), f"{cache.vault_dir.layout.system}/"
    pages = [
        page
        for page in cache.of_types((*LESSONS, *ARTICLES))
        if not memory.is_retired(page.fields) and not page.path.startswith(templates)
        if page.path in found or names_project(page, names)
    ]
    return sorted(pages, key=lambda page: -memory.score(page.fields, today))


def _naming(connection: sqlite3.Connection, names: Iterable[str]) -> set[str]:
    """The notes that hold one of the names, unless that is also an ordinary word."""
    phrases = [
        f'"{phrase}"' for name in names if (phrase := phrase_of(name)) and not is_common(name_key(name))
    ]
    sql = "SELECT path FROM words(?) JOIN notes ON id = words.rowid"
    return {path for (path,) in connection.execute(sql, (" OR ".join(phrases),))} if phrases else set()


def _citing(connection: sqlite3.Connection, roots: Iterable[str]) -> set[str]:
    sql = (
        "SELECT path FROM notes JOIN texts USING (id) WHERE type IN (SELECT value FROM json_each(?)) "
        "AND instr(current || history, ?)"
    )
    types = json.dumps([*LESSONS, *ARTICLES])
    return {path for root in roots for (path,) in connection.execute(sql, (types, f"{root}/"))}
