"""Source prose that no agent has read yet, for the facts that the extractors cannot find."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.documents.catalog import Catalog
from vault_tool.documents.subjects import Kind
from vault_tool.inbox.queue import is_rejection
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.items import ItemKind
from vault_tool.model.terms import Channel
from vault_tool.pages.create import id_for
from vault_tool.pages.read import count_tokens
from vault_tool.pipeline.projects import source_version
from vault_tool.sources.discover import SourceFile, Survey, survey
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.ledger import decisions_file, read_marks_file
from vault_tool.storage.records import parse_records
from vault_tool.storage.registers import allowed_secrets, project_records
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write

BUDGET = 20_000
LEAST_BUDGET = 100
FILE_TOKENS = 4_000  # A long file says what it is about early, and must not crowd out other projects.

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
    lines: int  # How many to read, from the top: all of them, unless the file is long.
    tokens: int  # Of those lines.
    changed: bool  # An earlier version was read.


class Backlog(NamedTuple):
    files: list[UnreadFile]
    remaining: int  # Unread files beyond the budget.


def unread_files(vault_dir: VaultDir, budget: int = BUDGET) -> list[UnreadFile]:
    """The most useful unread files that fit in `budget` tokens."""
    return backlog(vault_dir, budget).files


def backlog(vault_dir: VaultDir, budget: int = BUDGET) -> Backlog:
    if budget < LEAST_BUDGET:
        raise BadInput(f"The budget must be at least {LEAST_BUDGET} tokens.")
    reader, marks = SourceReader(vault_dir), _Marks(vault_dir)
    files: list[UnreadFile] = []
    left, remaining = budget, 0
    for file, entity in _by_usefulness(vault_dir):
        known = marks.versions(file.id)
        if known and source_version(reader.text(file.id)) in (*known, ""):
            continue
        if remaining:  # Past the budget, a file that was never read need not be opened.
            remaining += 1
        elif text := (reader.text(file.id) or "").rstrip():
            lines, tokens = _opening(text, min(FILE_TOKENS, budget))
            if tokens > left:
                remaining = 1
            else:
                files.append(UnreadFile(file.id, file.path, entity, lines, tokens, bool(known)))
                left -= tokens
    return Backlog(files, remaining)


def _opening(text: str, most: int) -> tuple[int, int]:
    """How many lines fit in `most` tokens, and their tokens. The first always counts."""
    lines = tokens = 0
    for line in text.split("\n"):
        cost = count_tokens(f"{line}\n")
        if lines and tokens + cost > most:
            break
        lines, tokens = lines + 1, tokens + cost
    return lines, min(tokens, most)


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


def _marks_file(vault_dir: VaultDir, source: str) -> str:
    """One file for each top folder of a source. The digest keeps names apart that differ in case."""
    name, *rest = source.split("/")
    folder = "/".join([name, *rest[:-1][:1]])
    name = f"{file_stem(folder.replace('/', '-'))}-{digest(folder, length=4)}"
    return read_marks_file(vault_dir.layout, name)


class _Marks:
    def __init__(self, vault_dir: VaultDir) -> None:
        self._home = vault_dir
        self._loaded: set[str] = set()
        self._versions: defaultdict[str, list[str]] = defaultdict(list)  # Several after two clones merge.

    def versions(self, source: str) -> list[str]:
        if (path := _marks_file(self._home, source)) not in self._loaded:
            self._loaded.add(path)
            for record in parse_records(self._home.read(path), path):
                self._versions[str(record.get("source"))].append(str(record.get("version")))
        return self._versions[source]


def mark_read(changes: ChangeSet, ids: Iterable[str]) -> list[str]:
    """Record that these files were read as they are now. Each is an id or a path; the ids are returned."""
    reader = SourceReader(changes.vault_dir)
    ledger_files: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for given in ids:
        source = reader.identify(given)
        if source is None or not (version := source_version(reader.text(source))):
            raise NotFound(
                f"{given} is not a readable file in a source folder.",
                hint="Give an id or a path as `wiki source unread` lists it.",
            )
        ledger_files[_marks_file(changes.vault_dir, source)][source] = version
    for path, versions in ledger_files.items():
        kept = [record for record in changes.records(path) if record.get("source") not in versions]
        changes.put_records(path, [*kept, *({"source": s, "version": v} for s, v in versions.items())])
    return [source for versions in ledger_files.values() for source in versions]


def record_read(vault_dir: VaultDir, caller: Caller, ids: Iterable[str]) -> Receipt[list[str]]:
    """`mark_read` as a change of its own."""
    given = list(ids)

    def plan(changes: ChangeSet) -> list[str]:
        marked = mark_read(changes, given)
        changes.summary = f"Mark {len(marked)} source file{'' if len(marked) == 1 else 's'} as read"
        return marked

    return write(vault_dir, caller, plan, default_channel=Channel.MAINTENANCE)
