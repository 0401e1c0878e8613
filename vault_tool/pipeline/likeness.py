"""Judges whether a project folder is a known one: by git's history and remote, and then by its facts."""

from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from vault_tool.model.facts import EXTRACTOR
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Run
from vault_tool.privacy.secrets import find_secrets
from vault_tool.sources.discover import Project
from vault_tool.sources.git_history import first_commit
from vault_tool.storage.entity_ledger import EntityLedger, parse_entity_ledger
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.storage.records import Record

# Unrelated projects share these, or they say nothing about the files.
_COMMON = ("license", "license-text", "language", "remote", "mentions", "author", "maintainer")


class Likeness(IntEnum):
    DIFFERENT = 0
    UNSURE = 1  # The owner is asked.
    SAME = 2


class Match(NamedTuple):
    """How well a folder fits a record. Of two matches, the greater is the better."""

    likeness: Likeness
    by_git: int  # How many of the remote and the first commit agree, less those that differ.
    same_path: bool  # Within its source folder.
    same_name: bool
    shared: float  # The share of their facts that both have.


class _Recorded(NamedTuple):
    facts: frozenset[tuple[str, str]]
    versions: dict[str, str]  # Of the files that state them, by path within the project.


class Identities:
    """Compares project folders with the ledger's records, reading each of them once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.remote, self.history = cache(self._remote), cache(self._history)
        self._facts, self._recorded, self._ledger = cache(self._read), cache(self._recall), cache(self._parse)
        self._projects = {project.root: project for project in run.sources.survey.projects}

    def record_for(self, root: str, wiki_id: str) -> Record:
        """A new record of the folder at `root`."""
        history = {"history": commit} if (commit := self.history(root)) else {}
        return {"root": root, "id": wiki_id, "remote": self.remote(root), **history}

    def is_former_root(self, record: Record) -> bool:
        """Whether the record's page has moved on, so that it cites files but none under this root."""
        sources = {written.source for written in self._ledger(record["id"]).written} - {""}
        return bool(sources) and not any(source.startswith(f"{record['root']}/") for source in sources)

    def match(self, project: Project, record: Record) -> Match:
        old, new = record["root"], project.root
        place = old.partition("/")[2] == new.partition("/")[2], _name(old) == _name(new)
        remote = _agreement(record.get("remote"), record.get("remote") and self.remote(new))
        if remote > 0 and old == new:
            return Match(Likeness.SAME, 1, *place, 1)
        history = _agreement(record.get("history"), record.get("history") and self.history(new))
        by_facts, shared = self._by_facts(project, record)
        if remote > 0 or (history > 0 and old == new):
            likeness = Likeness.SAME
        elif history > 0:
            # Projects that began from one template share a history, and so does a fork.
            if remote < 0:
                is_same = by_facts is Likeness.SAME and shared == 1
            else:
                is_same = not _described_apart(self._recorded(record["id"], old).facts, self._facts(new))
            likeness = Likeness.SAME if is_same else Likeness.UNSURE
        elif remote < 0 and history < 0 and old != new:
            likeness = Likeness.DIFFERENT
        elif remote < 0 or history < 0:
            likeness = min(by_facts, Likeness.UNSURE)
        else:
            likeness = max(by_facts, Likeness.UNSURE) if place[1] and old != new else by_facts
        return Match(likeness, remote + history, *place, shared)

    def _by_facts(self, project: Project, record: Record) -> tuple[Likeness, float]:
        """The likeness that facts and files show, and the share of facts in common."""
        (old, versions), new = self._recorded(record["id"], record["root"]), self._facts(project.root)
        if not (common := old & new):
            return Likeness.DIFFERENT, 0
        shared = len(common) / len(old | new)
        was, now = _descriptions(old), _descriptions(new)
        if _described_apart(old, new):
            return Likeness.UNSURE if len(common) >= 3 and shared >= 0.6 else Likeness.DIFFERENT, shared
        text = self._run.sources.reader.text
        kept = sum(source_version(text(f"{project.root}/{path}")) == v for path, v in versions.items())
        # A description names one project. Without one, only the very same facts will do.
        telling = was <= now if was else old == new and len(old) > 1
        if telling and (old == new or 2 * kept >= len(versions) > 0):
            return Likeness.SAME, shared
        return Likeness.UNSURE if was & now or shared >= 0.5 else Likeness.DIFFERENT, shared

    def _remote(self, root: str) -> str:
        """The project's git remote in comparable form, or empty text."""
        from vault_tool.model.values import value_key  # A run with no change does not need it.

        files = (file for file in self._projects[root].files if file.format == "git_config")
        findings = (finding for file in files for finding in self._run.sources.reader.reading(file).findings)
        remotes = (finding.value for finding in findings if finding.attribute == "remote")
        return next((value_key("remote", remote) for remote in remotes if not find_secrets(remote)), "")

    def _history(self, root: str) -> str:
        return _first_commit(self._projects[root].path, self._projects[root].stamp)

    def _read(self, root: str) -> frozenset[tuple[str, str]]:
        reading = self._run.sources.reader.reading
        return frozenset(
            (finding.attribute, " ".join(finding.value.split()))
            for file in self._projects[root].files
            for finding in reading(file).findings
            if finding.attribute not in _COMMON
        )

    def _parse(self, wiki_id: str) -> EntityLedger:
        path = entity_ledger_path(self._run.vault_dir.layout, wiki_id)
        return parse_entity_ledger(self._run.changes.read(path), path)

    def _recall(self, wiki_id: str, root: str) -> _Recorded:
        """The page's facts from this root, or all of them if it cites another of the project's roots."""
        ledger, prefix = self._ledger(wiki_id), f"{root}/"
        written = [w for w in ledger.written if w.by == EXTRACTOR and w.attribute not in _COMMON]
        own = [w for w in written if w.source.startswith(prefix)]
        versions = {w.source.removeprefix(prefix): ledger.versions.get(w.source, "") for w in own}
        facts = frozenset((w.attribute, w.value) for w in own or written)
        return _Recorded(facts, {path: version for path, version in versions.items() if version})


@lru_cache(maxsize=4096)
def _first_commit(path: str, stamp: str) -> str:
    """The start of a repository's first commit id. The stamp makes git run again after a change."""
    return first_commit(path)[:12]


def _descriptions(facts: frozenset[tuple[str, str]]) -> set[str]:
    return {value for attribute, value in facts if attribute == "description"}


def _described_apart(old: frozenset[tuple[str, str]], new: frozenset[tuple[str, str]]) -> bool:
    """Whether both say what they are, and in other words."""
    was, now = _descriptions(old), _descriptions(new)
    return bool(was and now and not was & now)


def _agreement(recorded: str | None, found: str | None) -> int:
    """1 if both are known and equal, -1 if both are known and differ, and otherwise 0."""
    return 0 if not recorded or not found else 1 if recorded == found else -1


def _name(root: str) -> str:
    return root.rpartition("/")[2].casefold()
