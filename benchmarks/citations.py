"""Whether citations go stale exactly when their lines change, over a real repository's history.

    python benchmarks/citations.py REPOSITORY [--commits 300] [--citations 200] [--seed 1] [--speed 5000]

It cites random ranges at an old commit, checks out each later one, and compares every citation with what
`git diff` says of its lines. It fails if a changed citation is active, if over 2% of the unchanged are stale,
or if a run with many citations and no change takes over 1.5 times as long as one with none.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from timing import SETTLING, Shell

from vault_tool.citations.articles import Articles
from vault_tool.storage.vault_dir import open_vault
from vault_tool.vault import fresh_cache

CODE = re.compile(r"[\w/.-]+\.(?:py|go|rs|java|kt|cs|php|rb|[jt]sx?|vue|[ch](?:pp)?|md|ya?ml|toml|sql|sh)")
ON_A_PAGE, COMMITS_TO_A_RUN = 50, 50
# A citation must last through a rename, however much else changes with it. At git's default of 50%, a file
# that is renamed along with its main type reads as deleted, and its untouched lines as changed.
RENAMES = "--find-renames=10%"


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def bare_lines(text: str) -> list[str]:
    return [line.strip() for line in text.replace("\r\n", "\n").split("\n")]


@dataclass
class Cited:
    """A range of lines at the first commit, and git's account of it."""

    file: str
    first: int
    last: int
    name: str | None  # The file's name at the present commit.
    changed: bool = False


class Oracle:
    """Judges citations by `git diff` alone. It shares no code with `wiki`."""

    def __init__(self, repository: Path, base: str, cited: list[Cited]) -> None:
        self._repository, self._base, self._at, self._cited = repository, base, base, cited

    def advance(self, commit: str) -> None:
        listed = git(self._repository, "diff", "--name-status", RENAMES, self._at, commit).splitlines()
        names = {old: None if kind == "D" else (new or [old])[0] for kind, old, *new in map(_fields, listed)}
        self._at = commit
        for file in {c.file for c in self._cited if c.name in names or (not c.name and c.file in names)}:
            own = [cited for cited in self._cited if cited.file == file]
            name = names[own[0].name or file]
            kept, added, old, new = self._compare(file, name) if name else ({}, set(), [], [])
            for cited in own:
                cited.name = name
                cited.changed = not name or not _stands(cited, kept, added, old, new)

    def _compare(self, file: str, name: str) -> tuple[dict[int, int], set[int], list[str], list[str]]:
        """Where each kept line went, which lines are new, and both texts. Lines count from 0."""
        blobs = f"{self._base}:{file}", f"{self._at}:{name}"
        old, new = (bare_lines(git(self._repository, "show", blob)) for blob in blobs)
        diff = git(self._repository, "diff", "--histogram", "-w", "-U0", *blobs)
        removed, added = set[int](), set[int]()
        for was, gone, now, come in re.findall(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", diff, re.M):
            removed.update(range(int(was) - 1, int(was) - 1 + int(gone or 1)))
            added.update(range(int(now) - 1, int(now) - 1 + int(come or 1)))
        stayed = (
            (n for n in range(len(old)) if n not in removed),
            (n for n in range(len(new)) if n not in added),
        )
        return dict(zip(*stayed, strict=False)), added, old, new


def _fields(line: str) -> list[str]:
    return line.split("\t")


def _stands(cited: Cited, kept: dict[int, int], added: set[int], old: list[str], new: list[str]) -> bool:
    """Whether the lines stand together and unchanged, where git says they went or among the added ones."""
    own = [n for n in range(cited.first - 1, cited.last) if old[n]]
    wanted, filled = [old[n] for n in own], [n for n, line in enumerate(new) if line]
    went = {kept[n] for n in own if n in kept}
    for at in range(len(filled)):
        place = filled[at : at + len(own)]
        same = new[place[0]] == wanted[0] and [new[n] for n in place] == wanted
        if same and (went.intersection(place) or added.intersection(place)):
            return True
    return False


def choose(repository: Path, files: list[str], count: int, chance: random.Random) -> list[Cited]:
    """Random ranges of one to eight lines, each opening with a line that says something."""
    chosen: list[Cited] = []
    while len(chosen) < count:
        file = chance.choice(files)
        lines = bare_lines((repository / file).read_text(errors="replace").rstrip())
        first = chance.randrange(len(lines))
        if len(lines[first]) >= 12 and max(map(len, lines)) < 1000:
            chosen.append(Cited(file, first + 1, min(first + chance.randint(1, 8), len(lines)), file))
    return chosen


class Bench:
    """A clone of the repository, and vaults that have it as their source."""

    def __init__(self, folder: Path, origin: Path) -> None:
        self.folder, self.repository, self._shell = folder, folder / "code/project", Shell(folder / "home")
        os.environ["HOME"] = str(folder / "home")
        os.environ.pop("XDG_CONFIG_HOME", None)
        git(folder, "clone", "-q", "--shared", str(origin), str(self.repository))

    def wiki(self, vault: str, *arguments: str | Path) -> tuple[float, str]:
        program = Path(sys.executable).with_name("wiki")
        place = (
            ("init", self.folder / vault) if arguments[0] == "--source" else ("--vault", self.folder / vault)
        )
        cost = self._shell.run(program, *place, *arguments)
        return cost.cpu, cost.output

    def make_vault(self, vault: str, cited: list[Cited], *, footnotes: bool = True) -> None:
        self.wiki(vault, "--source", self.repository.parent)
        self.wiki(vault, "up", "--yes")
        for start in range(0, len(cited), ON_A_PAGE):
            own = list(enumerate(cited[start : start + ON_A_PAGE], 1))
            lines = [f"A statement about the code.{f'[^{n}]' * footnotes}\n" for n, _ in own]
            lines += [f"[^{n}]: code/project/{c.file}:{c.first}-{c.last}" for n, c in own if footnotes]
            (body := self.folder / "body.md").write_text("\n".join(lines))
            self.wiki(
                vault, "page", "new", f"Article {start:05}", "--type", "knowledge", "--file", body, "--yes"
            )

    def stale(self, vault: str) -> list[bool]:
        """Each citation's state, as every reader gets it."""
        with fresh_cache(open_vault(self.folder / vault)) as cache:
            articles = Articles(cache)
            return [checked.stale for page in articles.citing() for checked in articles.state(page).citations]

    def stale_by_command(self, vault: str, count: int) -> list[bool]:
        pages = (
            self.wiki(vault, "--json", "facts", f"Article {n:05}")[1] for n in range(0, count, ON_A_PAGE)
        )
        return [citation["status"] == "stale" for page in pages for citation in json.loads(page)["citations"]]

    def code_files(self) -> list[str]:
        """The tracked files of code and prose, apart from those that `wiki` never opens."""
        with tempfile.TemporaryDirectory() as scratch:
            self.wiki(scratch, "--source", self.repository.parent)
            with fresh_cache(open_vault(Path(scratch))) as cache:
                files, listed = Articles(cache).checker.files, git(self.repository, "ls-files").splitlines()
                return [f for f in listed if CODE.fullmatch(f) and files.exists(f"code/project/{f}")]


def replay(bench: Bench, commits: list[str], count: int, chance: random.Random) -> bool:
    git(bench.repository, "checkout", "-q", commits[0])
    files = bench.code_files()
    touched = set(
        git(bench.repository, "diff", "--name-only", "--no-renames", commits[0], commits[-1]).split()
    )
    cited = choose(bench.repository, [file for file in files if file in touched], count, chance)
    bench.make_vault("vault", cited)
    oracle, seen, wrong = Oracle(bench.repository, commits[0], cited), Counter[tuple[bool, bool]](), {}
    for number, commit in enumerate(commits[1:], 1):
        git(bench.repository, "checkout", "-q", commit)
        oracle.advance(commit)
        for one, stale in zip(cited, bench.stale("vault"), strict=True):
            seen[one.changed, stale] += 1
            if one.changed != stale:
                state = "stale" if stale else "active"
                wrong.setdefault(f"{one.file}:{one.first}-{one.last} is wrongly {state}", commit[:10])
        if number % COMMITS_TO_A_RUN == 0:
            bench.wiki("vault", "up")
    renamed = sum(one.name not in (one.file, None) for one in cited)
    print(
        f"{len(commits) - 1} commits from {commits[0][:10]}; {count} citations, {renamed} in renamed files."
    )
    print("\n| When | Changed | of them active | Unchanged | of them stale |\n|---|---|---|---|---|")
    passed = _row("After every commit", seen)
    shutil.rmtree(bench.folder / "vault/.wiki")
    git(bench.folder, "clone", "-q", "vault", "clone")
    bench.wiki("clone", "source", "add", bench.repository.parent, "--name", "code")
    for when, vault in (
        ("At the end, without `.wiki/`", "vault"),
        ("At the end, in a second clone", "clone"),
    ):
        found = zip((one.changed for one in cited), bench.stale_by_command(vault, count), strict=True)
        passed &= _row(when, Counter(found))
    print(*(f"{what} from {commit}" for what, commit in wrong.items()), sep="\n")
    return passed


def _row(when: str, seen: Counter[tuple[bool, bool]]) -> bool:
    changed, unchanged = (seen[kind, False] + seen[kind, True] for kind in (True, False))
    share = seen[False, True] / max(unchanged, 1)
    print(f"| {when} | {changed} | {seen[True, False]} | {unchanged} | {seen[False, True]} ({share:.1%}) |")
    return not seen[True, False] and share <= 0.02


def speed(bench: Bench, count: int, chance: random.Random) -> bool:
    cited = choose(bench.repository, bench.code_files(), count, chance)
    bench.make_vault("many", cited)
    bench.make_vault("none", cited, footnotes=False)
    time.sleep(SETTLING)
    pairs = [(bench.wiki("many", "up")[0], bench.wiki("none", "up")[0]) for _ in range(12)][2:]
    ratio = statistics.median(many / none for many, none in pairs)
    many, none = map(statistics.median, zip(*pairs, strict=True))
    print(f"No change: {many:.3f} s of CPU with {count} citations, {none:.3f} s with none: {ratio:.2f}.")
    return ratio <= 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=300, help="0 skips the replay.")
    parser.add_argument("--citations", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--speed", type=int, default=5000, help="Citations in the timed run; 0 skips it.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench, chance = Bench(Path(scratch), given.repository.resolve()), random.Random(given.seed)
        commits = git(bench.repository, "rev-list", "--first-parent", f"-{given.commits + 1}", "HEAD").split()
        exact = not given.commits or replay(bench, commits[::-1], given.citations, chance)
        quick = not given.speed or speed(bench, given.speed, chance)
    sys.exit(not (exact and quick))


if __name__ == "__main__":
    main()
