"""Vaults over real source trees, and the commands to measure on them."""

import json
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from timing import SETTLING, Cost, Shell
from vaults import Commands, warm

# Keyword search needs every word in one file, so both sides can answer these.
QUESTIONS = {"English": "how do I run the tests", "Chinese": "如何部署"}


def unpack(shell: Shell, archives: Sequence[Path], folder: Path, copies: int = 1) -> list[Path]:
    """Put the archives' projects side by side in `folder`, then again under new names. Returns the originals.

    An archive holds a folder for each project, directly or below one top folder.
    """
    folder.mkdir(parents=True)
    originals = []
    for archive in archives:
        top = staging = folder.with_name("unpacked")
        shell.run(sys.executable, "-m", "tarfile", "--filter", "data", "--extract", archive, staging)
        if len(inside := list(staging.iterdir())) == 1 and all(map(Path.is_dir, inside[0].iterdir())):
            top = inside[0]
        originals += [project.rename(folder / project.name) for project in sorted(top.iterdir())]
        shutil.rmtree(staging)
    for copy in range(1, copies):
        for project in filter(Path.is_dir, originals):
            shutil.copytree(project, folder / f"copy{copy}-{project.name[::-1]}", symlinks=True)
    time.sleep(SETTLING)
    return originals


class SourceVault(Commands):
    """A vault in `folder` whose only source folder is `sources`."""

    def __init__(self, shell: Shell, folder: Path, sources: Path) -> None:
        super().__init__(shell, folder / "vault")
        self._sources = sources

    def first_answer(self) -> Cost:
        """The first `up` of a new vault and its first question, together."""
        shutil.rmtree(self.root, ignore_errors=True)
        self.init(self._sources)
        warm(self._sources, "")
        up, ask = self.up("--yes", commits=True), self.ask(QUESTIONS["English"])
        return Cost(up.cpu + ask.cpu, up.wall + ask.wall, max(up.memory, ask.memory))

    def ask(self, question: str, *options: str) -> Cost:
        cost = self.wiki("ask", "--json", *options, question)
        if not any(passage["kind"] == "source" for passage in json.loads(cost.output)["passages"]):
            raise SystemExit(f"`wiki ask` showed no source file for {question}")
        return cost
