"""Source prose that no agent has read yet, for the facts that the extractors cannot find."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.documents.catalog import Catalog
from vault_tool.documents.subjects import Kind
from vault_tool.inbox.queue import is_rejection
from vault_tool.model.errors import BadInput
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.pages.create import id_for
from vault_tool.pipeline.read_marks import (
    PART_TOKENS,
    ReadMarks,
    lines_of,
    mark_read,
    next_part,
    offer_key,
    remember_offers,
)
from vault_tool.sources.discover import SourceFile, Survey, survey
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.ledger import decisions_file
from vault_tool.storage.records import parse_records
from vault_tool.storage.registers import allowed_secrets, project_records
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write

BUDGET = 20_000
LEAST_BUDGET = 100

_USEFULNESS = ("readme", "decision", "overview", "prose", "changelog")
_NOT_FOR_AGENTS = (Kind.DIARY, Kind.TEMPLATE, Kind.LARGE_TABLE, Kind.UNREADABLE)
_BOILERPLATE = re.compile(
    r"code[-_ ]of[-_ ]conduct|(?:issue|pull[-_]request)[-_]template|行为准则"
    r"|/(?:authors|contributors|sponsors|backers|thanks)\.\w+$"
)


@dataclass(frozen=True)
class UnreadFile:
    id: str  # source-name/relative/path
    path: str  # On this machine.
    entity: str  # What a claim calls its project; empty for prose in no project.
    lines: int  # The last line to read: the file's last, unless it is long.
    tokens: int  # Of those lines.
    changed: bool  # An earlier version was read.
    first_line: int  # Past 1 when the lines above it have been read.
    total_lines: int


class Backlog(NamedTuple):
    files: list[UnreadFile]
    remaining: int  # Unread files beyond the budget.


def unread_files(vault_dir: VaultDir, budget: int = BUDGET) -> list[UnreadFile]:
    """The most useful unread files that fit in `budget` tokens."""
    return backlog(vault_dir, budget).files


def backlog(vault_dir: VaultDir, budget: int = BUDGET) -> Backlog:
    if budget < LEAST_BUDGET:
        raise BadInput(msg("The budget must be at least {least_budget} tokens.", least_budget=LEAST_BUDGET))
    reader, marks = SourceReader(vault_dir), ReadMarks(vault_dir)
    waiting = []
    for file, entity in _by_usefulness(vault_dir):
        if not marks.of(file.id):
            waiting.append((0, file, entity))
        elif (text := reader.text(file.id)) and (read := marks.lines_read(file.id, text)) < len(
            lines_of(text)
        ):
            waiting.append((read, file, entity))
    files: list[UnreadFile] = []
    left, remaining, offers = budget, 0, {}
    for read, file, entity in sorted(waiting, key=lambda part: part[0]):  # Every opening before any rest.
        if remaining:  # Past the budget, a file that was never read need not be opened.
            remaining += 1
        elif (text := reader.text(file.id) or "").strip():
            lines = lines_of(text)
            last, tokens = next_part(lines, read, min(PART_TOKENS, budget))
            if tokens > left:
                remaining = 1
                continue
            changed = not read and bool(marks.of(file.id))
            files.append(UnreadFile(file.id, file.path, entity, last, tokens, changed, read + 1, len(lines)))
            offers[offer_key(file.id, text)] = last
            left -= tokens
    remember_offers(vault_dir, offers)
    return Backlog(files, remaining)


def _by_usefulness(vault_dir: VaultDir) -> list[tuple[SourceFile, str]]:
    """Order the prose files. Projects take turns, so that one manual cannot fill the budget."""
    ranked = []
    turns: Counter[str] = Counter()
    found = survey(vault_dir)
    catalog = Catalog(vault_dir, found, SourceReader(vault_dir), allowed_secrets(vault_dir))
    kinds = {entry.id: entry.kind for entry in catalog.entries.values()}
    wanted = (pair for pair in _prose(vault_dir, found) if kinds.get(pair[0].id) not in _NOT_FOR_AGENTS)
    # Minutes and plans have given their facts already, so running prose comes before them.
    for file, entity in sorted(
        wanted, key=lambda p: (kinds.get(p[0].id, Kind.PROSE) != Kind.PROSE, _rank(p[0]))
    ):
        turns[entity] += 1
        ranked.append((turns[entity], _rank(file), file, entity))
    return [(file, entity) for _, _, file, entity in sorted(ranked)]


def _rank(file: SourceFile) -> tuple[bool, int, int, str]:
    # `README.zh-CN.md` mostly repeats `README.md`, and a component's README is about a part.
    translated = file.format == "readme" and bool(re.search(r"/readme[._-][\w-]+\.\w+$", file.id.lower()))
    return bool(file.component) or translated, _USEFULNESS.index(file.format), file.id.count("/"), file.id


def _prose(vault_dir: VaultDir, found: Survey) -> Iterator[tuple[SourceFile, str]]:
    ids = {record["root"]: record["id"] for record in project_records(vault_dir)}
    decisions = decisions_file(vault_dir.layout)
    rejected = {r["slot"] for r in parse_records(vault_dir.read(decisions), decisions) if is_rejection(r)}
    listed = {file.id for files in (found.loose, *(p.files for p in found.projects)) for file in files}
    office = [SourceFile(id, path, "", True, "prose") for id, path in found.documents if id not in listed]
    groups = [((*found.loose, *office), "")] + [
        (project.files, ids.get(project.root, project.title))
        for project in found.projects
        if project.root in ids or ItemKind.CREATE.slot(id_for("project", project.title)) not in rejected
    ]
    for files, entity in groups:
        yield from ((f, entity) for f in files if f.prose and not _BOILERPLATE.search(f.id.lower()))


def record_read(vault_dir: VaultDir, caller: Caller, ids: Iterable[str]) -> Receipt[list[str]]:
    """`mark_read` as a change of its own."""
    given = list(ids)

    def plan(changes: ChangeSet) -> list[str]:
        marked = mark_read(changes, given)
        changes.summary = f"Mark {len(marked)} source file{'' if len(marked) == 1 else 's'} as read"
        return marked

    return write(vault_dir, caller, plan, default_channel=Channel.MAINTENANCE)
