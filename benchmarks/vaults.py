"""Vaults to measure, and the commands to measure on them. Each command checks that it did its work."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

from timing import SETTLING, Cost, Shell

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
ENGLISH = "how do I sync my notes between devices"
CHINESE = "怎样在不同的设备之间同步我的笔记和插件设置文件呢"


def write_notes(shell: Shell, archive: Path, folder: Path, notes: int, *options: str) -> None:
    shell.run(sys.executable, HERE / "corpus.py", archive, folder, "--notes", str(notes), *options)


def warm(folder: Path, suffix: str = ".md") -> None:
    """Bring the files with this suffix into the system's disk cache."""
    for place, _, names in os.walk(folder):
        for path in (Path(place, name) for name in names if name.endswith(suffix)):
            if path.is_file():
                path.read_bytes()


def write_projects(folder: Path, projects: int) -> None:
    """The examples, then copies of them under new names. Each copy mentions the project before it."""
    shutil.copytree(EXAMPLES, folder, ignore=shutil.ignore_patterns("office"))
    examples = sorted(path.name for path in folder.iterdir())
    name = examples[0]
    for number in range(len(examples), projects):
        example = examples[number % len(examples)]
        earlier, name = name, f"{example}-{number:04d}"
        readme = shutil.copytree(EXAMPLES / example, folder / name) / "README.md"
        readme.write_bytes(readme.read_bytes() + f"\nIt works with `{earlier}`.\n".encode())


class Commands:
    """Runs the `wiki` that is installed beside this Python, on the vault at `root`."""

    def __init__(self, shell: Shell, root: Path) -> None:
        self.root, self._shell = root, shell
        self._program = Path(sys.executable).with_name("wiki")

    def init(self, sources: Path) -> None:
        self._shell.run(self._program, "init", self.root, "--source", sources)

    def wiki(self, *arguments: str) -> Cost:
        return self._shell.run(self._program, "--vault", self.root, *arguments)

    def up(self, *options: str, commits: bool = False) -> Cost:
        before = self._git("rev-parse", "HEAD")
        cost = self.wiki("up", *options)
        if (self._git("rev-parse", "HEAD") != before) != commits:
            raise SystemExit(f"`wiki up` made {'no' if commits else 'a'} commit:\n{cost.output}")
        return cost

    def _git(self, *arguments: str) -> str:
        return self._shell.run("git", "-C", self.root, *arguments).output


class Vault(Commands):
    """A new vault in `folder`, and beside it a source folder of projects."""

    def __init__(self, shell: Shell, folder: Path, projects: int = 0) -> None:
        super().__init__(shell, folder / "vault")
        self._sources, self._edits = folder / "sources", 0
        write_projects(self._sources, projects)
        self.init(self._sources)
        time.sleep(SETTLING)

    def add_notes(self, archive: Path, notes: int, *, pages: bool = False) -> None:
        if pages:
            write_notes(self._shell, archive, self.root / "facts/knowledge", notes, "--pages")
        else:
            write_notes(self._shell, archive, self.root, notes)
        self._git("add", "-A")
        self._git("commit", "-q", "-m", "Add notes")

    def reindex(self) -> Cost:
        (self.root / ".wiki/cache.sqlite").unlink(missing_ok=True)
        warm(self.root)
        return self.wiki("reindex")

    def up_after_edit(self) -> Cost:
        """A manifest gives a new version: its fact is replaced, and the old one moves to History."""
        self._edits += 1
        manifest = self._sources / "storefront/package.json"
        fields = {**json.loads(manifest.read_bytes()), "version": f"9.{self._edits}.0"}
        manifest.write_text(json.dumps(fields, indent=2))
        return self.up(commits=True)

    def up_after_bump(self, dependencies: int) -> Cost:
        """Every dependency of one manifest gets a new version. Only the run that follows that is measured."""
        manifest = self._sources / "storefront/package.json"
        for _ in range(1 if self._edits else 2):
            self._edits += 1
            listed = {f"package-{number}": f"^{self._edits}.0.0" for number in range(dependencies)}
            manifest.write_text(json.dumps({"name": "storefront", "dependencies": listed}, indent=2))
            cost = self.up("--yes", commits=True)
        return cost

    def append(self) -> Cost:
        self._edits += 1
        return self.wiki("page", "append", "orders", f"Remark {self._edits}.", "--yes")

    def search(self, query: str) -> Cost:
        cost = self.wiki("search", "--json", "--limit", "10", query)
        if not json.loads(cost.output)["hits"]:
            raise SystemExit(f"`wiki search` found nothing for {query}")
        return cost
