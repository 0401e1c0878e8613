"""Works out which record each project folder belongs to, after folders were renamed, swapped or replaced."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from vault_tool.model.digests import digest
from vault_tool.pipeline.likeness import Identities, Likeness, Match
from vault_tool.pipeline.run import FolderMove, Run
from vault_tool.sources.discover import Project
from vault_tool.storage.records import Record


@dataclass
class Placement:
    """The project records as they should be, and the moves that their pages must follow."""

    records: dict[str, Record]  # By root. A folder without one is a new project.
    moves: defaultdict[str, list[FolderMove]] = field(default_factory=lambda: defaultdict(list))  # By id.
    like: dict[str, str] = field(default_factory=dict)  # For a new root, the id of the project it may be.


def seen_stamp(project: Project, wiki_id: str) -> str:
    """What this machine remembers of a folder. While it stays the same, so does the folder's identity."""
    return digest(project.stamp, wiki_id)


def place_folders(run: Run, records: list[Record], identities: Identities) -> Placement:
    """Match the folders that are here with the ledger's records."""
    return _Placer(run, records, identities).place()


class _Placer:
    def __init__(self, run: Run, records: list[Record], identities: Identities) -> None:
        self._identities, self._seen = identities, run.sources.seen.projects
        self._before = {record["root"]: record for record in records}
        self._here = {project.root: project for project in run.sources.survey.projects}
        self._result = Placement(dict(self._before))
        unreadable = tuple(f"{name}/" for name in run.sources.survey.unreadable)
        self._vacated = [
            record
            for root, record in self._before.items()
            if root not in self._here and not f"{root}/".startswith(unreadable)
        ]

    def place(self) -> Placement:
        doubted = self._doubted()
        settled = {r["id"] for root, r in self._before.items() if root in self._here and root not in doubted}
        unplaced = [p for root, p in self._here.items() if root in doubted or root not in self._before]
        free = self._free(doubted, settled) if unplaced else []
        taken = self._pair(unplaced, free)
        taken |= self._returned(doubted, taken)
        given_up = {record["root"] for record in taken.values()}
        for root, match in doubted.items():
            if root in taken or root in given_up or self._is_replaced(root, match, settled):
                self._release(root, followed=root in given_up)
        for root, record in taken.items():
            self._result.records[root] = self._identities.record_for(root, record["id"])
            self._result.moves[record["id"]].append(FolderMove(record["root"], root, certain=True))
        self._join_absent_folders(set(taken), given_up)
        return self._result

    def _doubted(self) -> dict[str, Match]:
        """The known folders that changed so much that they may hold another project."""
        matches = (
            (root, self._identities.match(project, record))
            for root, project in self._here.items()
            if (record := self._before.get(root))
            and self._seen.get(root) != seen_stamp(project, record["id"])
        )
        return {root: match for root, match in matches if match.likeness is not Likeness.SAME}

    def _free(self, doubted: dict[str, Match], settled: set[str]) -> list[Record]:
        """The records whose project may be in another folder."""
        is_former = self._identities.is_former_root
        # Another folder of a project that is still here is a second clone, unless one of its folders went.
        free = [r for r in self._vacated if r["id"] not in settled or r["root"] in self._seen]
        free += [self._before[root] for root in doubted if not is_former(self._before[root])]
        # A page leaves the root that it cites, so that one counts before those which it has left.
        cited = {record["id"] for record in free if not is_former(record)}
        return [record for record in free if record["id"] not in cited or not is_former(record)]

    def _returned(self, doubted: dict[str, Match], taken: dict[str, Record]) -> dict[str, Record]:
        """For each project that is back at a former root, the record of the root that another has taken."""
        lost = {self._before[root]["id"]: self._before[root] for root in doubted}
        for record in taken.values():
            lost.pop(record["id"], None)
        return {
            root: lost[record["id"]]
            for root, record in self._before.items()
            if record["id"] in lost and root in self._here and root not in doubted
            if self._identities.is_former_root(record)
        }

    def _pair(self, projects: list[Project], records: list[Record]) -> dict[str, Record]:
        """Give each folder the record that is surely its own, and note which one it only may be."""
        taken: dict[str, Record] = {}
        # Most folders keep their name or remote, which spares comparing each with every record.
        self._take_best(self._alike(projects, records), taken)
        used = {record["root"] for record in taken.values()}
        rest = [p for p in projects if p.root not in taken], [r for r in records if r["root"] not in used]
        unsure = self._take_best(itertools.product(*rest), taken)
        placed = {record["id"] for record in taken.values()}
        for root, record in unsure:
            if root not in taken and record["id"] not in placed and record["root"] not in self._here:
                self._result.like.setdefault(root, record["id"])
        return taken

    def _alike(self, projects: list[Project], records: list[Record]) -> Iterator[tuple[Project, Record]]:
        """Each folder with the records that have its remote or, if there are none, its name."""
        by_remote, by_name = defaultdict(list), defaultdict(list)
        for record in records:
            by_remote[record.get("remote") or None].append(record)
            by_name[record["root"].rpartition("/")[2]].append(record)
        for project in projects if records else ():
            alike = by_remote[self._identities.remote(project.root)] or by_name[project.title]
            yield from ((project, record) for record in alike)

    def _take_best(
        self, pairs: Iterable[tuple[Project, Record]], taken: dict[str, Record]
    ) -> list[tuple[str, Record]]:
        """Add the sure matches to `taken`, best first. Returns the unsure ones, in the same order."""
        matches = [
            (match, project.root, record)
            for project, record in pairs
            if project.root != record["root"]
            if (match := self._identities.match(project, record)).likeness
        ]
        matches.sort(key=lambda found: found[0], reverse=True)
        rivals = defaultdict(set)
        for match, root, record in matches:
            rivals[root, match].add(record["id"])
        used: set[str] = set()
        unsure: dict[str, Record] = {}
        for match, root, record in matches:
            if root in taken or root in unsure or record["root"] in used:
                continue
            if match.likeness is Likeness.SAME and len(rivals[root, match]) == 1:
                taken[root] = record
                used.add(record["root"])
            else:
                unsure[root] = record
        return list(unsure.items())

    def _is_replaced(self, root: str, match: Match, settled: set[str]) -> bool:
        """Whether another project has taken a known folder's name. Edits alone never make it so."""
        record, different = self._before[root], match.likeness is Likeness.DIFFERENT
        if self._identities.is_former_root(record) and root not in self._seen:
            return different or record["id"] in settled
        return different and match.by_git < 0

    def _release(self, root: str, *, followed: bool) -> None:
        """Free a root. Unless its project was found elsewhere, that one is given a root that is absent."""
        record = self._result.records.pop(root)
        if followed or self._identities.is_former_root(record):
            return
        stem = root if "/" in root else f"{root}/{root}"  # It must stay inside its source folder.
        names = (f"{stem}.replaced-{number}" for number in itertools.count(1))
        absent = next(name for name in names if name not in self._before and name not in self._here)
        self._result.records[absent] = {**record, "root": absent}
        self._result.moves[record["id"]].append(FolderMove(root, absent, certain=True))
        self._seen[absent] = ""

    def _join_absent_folders(self, arrived: set[str], followed: set[str]) -> None:
        """Let the folder that is here stand in for the project's absent clones and former places."""
        present = defaultdict(list)
        for root, record in self._result.records.items():
            if root in self._here:
                present[record["id"]].append(record)
        for old in self._vacated:
            twins = (new["root"] for new in present[old["id"]] if self._are_twins(old, new))
            if old["root"] not in followed and (twin := next(twins, None)):
                certain = old["root"] in self._seen or twin in arrived
                self._result.moves[old["id"]].append(FolderMove(old["root"], twin, certain))

    def _are_twins(self, old: Record, new: Record) -> bool:
        """Whether two folders of one page are one project. The owner may also merge unrelated ones."""
        if new.get("like") == new["id"] or any(
            old.get(k) and old[k] == new.get(k) for k in ("remote", "history")
        ):
            return True
        # Comparing facts is too slow for every run, and a folder that nothing cites needs no stand-in.
        if self._identities.is_former_root(old):
            return True
        return bool(self._identities.match(self._here[new["root"]], old).likeness)
