"""Which projects a question is about: those that it names, or the one around the working directory."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from vault_tool.index.cache import Cache
from vault_tool.index.tokens import name_key, phrase_of
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.search.query import is_filler
from vault_tool.storage.registers import project_records

_ACROSS = re.compile(
    r"\b(?:which|what|all|other|any|many|of)(?: of)?(?: my| our| the)? (?:projects|repos|repositories)\b"
    r"|\bwhich (?:project|repo|repository)\b|(?:哪些|哪个|哪几个|所有|其他|多少个?)(?:项目|仓库)",
    re.IGNORECASE,
)
_UNQUOTED = r'(?=[^"“”]*(?:["“][^"“”]*["”][^"“”]*)*$)'  # A quoted phrase is searched whole.
_JOINERS = re.compile(r"[-_ ]+")


class KnownProject(NamedTuple):
    """A project that has a page, a folder, or both."""

    title: str
    names: tuple[str, ...]  # Also its aliases and the names of its folders.
    roots: tuple[str, ...]
    page: str = ""


class ProjectScope(NamedTuple):
    """The projects that a question keeps to, and the question without their names."""

    projects: tuple[KnownProject, ...]  # Empty for the whole vault.
    text: str
    guessed: bool = False  # Taken from the working directory, or from a name that is also an ordinary word.
    around: bool = False  # Taken from the working directory.
    technologies: bool = True  # With the pages of the technologies that the projects use.

    @property
    def has_words(self) -> bool:
        """Whether the question holds more than the names of projects."""
        return not all(map(is_filler, re.findall(r"\w+", self.text)))

    def holds(self, root: str, title: str | None) -> bool:
        """Whether the files of a root are in scope. A root with no title holds documents."""
        return not self.projects or any(root in p.roots or not (p.roots or title) for p in self.projects)


def known_projects(cache: Cache, folders: Mapping[str, str]) -> list[KnownProject]:
    """Join the project pages with the project folders, which are given as titles by root."""
    roots: dict[str, list[str]] = {}
    for record in project_records(cache.vault_dir):
        roots.setdefault(record["id"], []).append(record["root"])
    projects = []
    paged: set[str] = set()
    for page in cache.of_types(("project",)):
        if page.wiki_id:
            own = tuple(roots.get(page.wiki_id, ()))
            names = (page.title, *page.aliases, *(folders[root] for root in own if root in folders))
            projects.append(KnownProject(page.title, tuple(dict.fromkeys(names)), own, page.path))
            paged.update(own)
    return projects + [KnownProject(t, (t,), (root,)) for root, t in folders.items() if root not in paged]


def scope_of(
    question: str, projects: list[KnownProject], chosen: str | None, folder_of: Callable[[str], str] | None
) -> ProjectScope:
    """Find a question's scope. Without `folder_of`, the working directory does not count."""
    if chosen is not None:
        own = _chosen(projects, chosen)
        rest = _named_in(question, own)[1]
        return ProjectScope(own, rest if own[0].roots else f"{own[0].title} {rest}")
    if _ACROSS.search(question):
        return ProjectScope((), question)
    named, rest, spelled = _named_in(question, projects)
    here = _around(projects, folder_of) if folder_of else ()
    if named and not any(spelled.values()):
        if here and here != named:
            return ProjectScope(here, question, guessed=True, around=True)
        return ProjectScope(named, rest if len(spelled) == 1 else question, guessed=True)
    # In "how does shop call billing", each name may be a word in the other's files. And a project that has
    # no folder is found in documents by its name.
    if len(spelled) > 1 or not all(project.roots for project in named):
        return ProjectScope(named, question)
    return ProjectScope(named, rest) if named else ProjectScope(here, question, bool(here), bool(here))


def notes_condition(connection: sqlite3.Connection, scope: ProjectScope) -> str:
    """A SQL condition on `places.id` for the notes in a scope.

    They are the projects' pages with their decisions and timelines, and the other notes that name one.
    The working directory only leaves out the pages of other projects.
    """
    ids = []
    for project in filter(lambda project: project.page, scope.projects):
        ids += connection.execute(
            "SELECT id FROM notes WHERE path = ? OR type IN ('decision', 'timeline', 'details') "
            "AND instr(json_extract(fields, '$.parent'), ?)",
            (project.page, f"[[{project.page.removesuffix('.md')}|"),
        ).fetchall()
    has_parent = (
        "type IN ('decision', 'timeline', 'details') AND json_extract(fields, '$.parent') IS NOT NULL"
    )
    types = "'project'" if scope.technologies else "'project', 'technology'"
    others = f"wiki_id != '' AND (type IN ({types}) OR {has_parent})"
    names = [f'"{tokens}"' for p in scope.projects for name in p.names if (tokens := phrase_of(name))]
    if names and not scope.around:
        sql = f"SELECT id FROM words(?) JOIN notes ON id = words.rowid WHERE NOT ({others})"
        ids += connection.execute(sql, (" OR ".join(names),)).fetchall()
    own = f"places.id IN ({', '.join(str(row[0]) for row in ids)})"
    unrelated = f"EXISTS (SELECT 1 FROM notes WHERE notes.id = places.id AND {others})"
    return f"({own} OR NOT {unrelated})" if scope.around else own


def _chosen(projects: list[KnownProject], name: str) -> tuple[KnownProject, ...]:
    key = name_key(name.rstrip("/"))
    own = tuple(p for p in projects if key in map(name_key, (*p.names, *p.roots, *filter(None, [p.page]))))
    if not own:
        from difflib import get_close_matches

        near = get_close_matches(name, [project.title for project in projects])
        hint = (
            msg("Did you mean {near}?", near=", ".join(near))
            if near
            else msg("`wiki list --type project` lists them.")
        )
        raise NotFound(msg("There is no project “{name}”.", name=name), hint=hint)
    return own


def _named_in(
    question: str, projects: list[KnownProject] | tuple[KnownProject, ...]
) -> tuple[tuple[KnownProject, ...], str, dict[str, bool]]:
    """The projects that a question names, the rest of it, and for each name whether it is surely one.

    A longer name hides its parts.
    """
    squeezed = _JOINERS.sub("", name_key(question))
    bearers: dict[str, list[KnownProject]] = {}
    for project in projects:
        for name in dict.fromkeys(map(name_key, project.names)):
            if len(name) > 1 and _JOINERS.sub("", name) in squeezed:
                bearers.setdefault(name, []).append(project)
    named, spelled = [], {}
    for name in sorted(bearers, key=len, reverse=True):
        pattern = "[-_ ]?".join(map(re.escape, _JOINERS.split(name)))
        # Part of a longer identifier, as in `kamal-proxy` or `flask.cli`, stays a search word.
        before = r"(?<![a-z0-9_./-])" if name[0].isascii() else ""
        after = r"(?![a-z0-9_]|[./-][a-z])(?:['’]s\b)?" if name[-1].isascii() else ""
        mentions = re.finditer(f"{before}({pattern}){after}{_UNQUOTED}", question, re.IGNORECASE)
        if naming := _naming(name, mentions):
            for start, end in reversed(naming):
                question = f"{question[:start]} {question[end:]}"
            named += bearers[name]
            spelled[name] = any(naming.values())
    return tuple(dict.fromkeys(named)), question, spelled


def _naming(name: str, mentions: Iterable[re.Match[str]]) -> dict[tuple[int, int], bool]:
    """The spans of the mentions that may mean the project, and whether each surely does."""
    from vault_tool.search.everyday_names import Use, use_of  # Only a query with a name pays for this.

    uses = {m.span(): use_of(name, m.string[: m.start()], m.string[m.end(1) :]) for m in mentions}
    return {span: use is Use.NAME for span, use in uses.items() if use is not Use.WORD}


def _around(projects: list[KnownProject], folder_of: Callable[[str], str]) -> tuple[KnownProject, ...]:
    try:
        here = os.path.join(os.path.realpath(os.getcwd()), "")
    except OSError:  # The working directory has been removed.
        return ()
    folders = [(folder_of(root), project) for project in projects for root in project.roots]
    around = [pair for pair in folders if pair[0] and here.startswith(os.path.join(pair[0], ""))]
    return (max(around, key=lambda pair: len(pair[0]))[1],) if around else ()
