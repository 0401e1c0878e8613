"""Speed beside qmd: CPU time, wall time and peak memory of whole processes.

    python benchmarks/speed.py obsidian-help.tar.xz --sources libraries.tar.xz projects.tar.xz --qmd PROGRAM

It measures the `wiki` that is installed beside this Python. docs/speed.md gives the method.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from peer import find_qmd
from sources import QUESTIONS, SourceVault, unpack
from timing import Cost, Shell, compare, existing_file, print_heading
from vaults import CHINESE, ENGLISH, Vault, warm, write_notes

QUERIES = {"English question": ENGLISH, "Chinese question": CHINESE, "Chinese word": "同步"}
SOURCE_MASK = "**/*.{md,rst,txt,py,go,java,js,ts,rb,cs,php,rs,vue,json,toml,yml,yaml,xml}"

Row = tuple[str, Callable[[], Cost], Callable[[], Cost], int]  # Its name, both sides, and how many pairs.


class Qmd:
    def __init__(self, program: str, home: Path, files: Path, *options: str) -> None:
        self._program, self._home, self._files, self._options = program, home, files, options
        self._shell = Shell(home)

    def index(self) -> Cost:
        shutil.rmtree(self._home)
        self._home.mkdir()
        warm(self._files, "")
        return self._shell.run(
            self._program, "collection", "add", self._files, "--name", "all", *self._options
        )

    def update(self) -> Cost:
        return self._shell.run(self._program, "update")

    def update_after_edit(self) -> Cost:
        edited = min(self._files.rglob("*.md"))
        edited.write_bytes(edited.read_bytes() + b"\nOne more line.\n")
        return self.update()

    def search(self, query: str) -> Cost:
        return self._shell.run(self._program, "search", "--json", "-n", "10", query)


def measure_notes(archive: Path, program: str, folder: Path, notes: int, pairs: int) -> None:
    write_notes(Shell(folder / "home"), archive, folder / "notes", notes)
    qmd = Qmd(program, folder / "qmd", folder / "notes")
    vault = Vault(Shell(folder / "home"), folder)
    vault.add_notes(archive, notes)
    vault.up("--yes", commits=True)
    rows: list[Row] = [
        ("Cold `reindex`", vault.reindex, qmd.index, max(pairs // 3, 1)),
        ("`up`, no change", vault.up, qmd.update, pairs),
        ("`up`, one changed source", vault.up_after_edit, qmd.update_after_edit, pairs),
    ]
    for name, query in QUERIES.items():
        rows.append((f"`search`, {name}", partial(vault.search, query), partial(qmd.search, query), pairs))
    print_rows(f"{notes:,} notes", rows)


def measure_sources(archives: list[Path], program: str, folder: Path, pairs: int) -> None:
    shell = Shell(folder / "home")
    projects = unpack(shell, archives, folder / "sources")
    qmd = Qmd(program, folder / "qmd", folder / "sources", "--mask", SOURCE_MASK)
    vault = SourceVault(shell, folder, folder / "sources")
    rows: list[Row] = [
        ("First `up` and first `ask`", vault.first_answer, qmd.index, max(pairs // 3, 1)),
        ("`up`, no change", vault.up, qmd.update, pairs),
    ]
    for name, question in QUESTIONS.items():
        rows.append((f"`ask`, {name}", partial(vault.ask, question), partial(qmd.search, question), pairs))
    print_rows(f"{len(projects):,} projects", rows)


def print_rows(title: str, rows: list[Row]) -> None:
    print_heading(title, "wiki", "qmd")
    for name, ours, theirs, count in rows:
        print(f"| {name} | {compare(ours, theirs, count)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=existing_file, nargs="?", help="the Obsidian help vault, as a tar")
    parser.add_argument("--sources", type=existing_file, nargs="+", help="tar archives of projects")
    parser.add_argument("--qmd", type=find_qmd, default="qmd", metavar="PROGRAM")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--pairs", type=int, default=9, help="a third as many for the cold index")
    arguments = parser.parse_args()
    if not (arguments.archive or arguments.sources):
        parser.error("give the help vault's archive, --sources, or both")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        if arguments.archive:
            measure_notes(arguments.archive, arguments.qmd, folder / "a", arguments.notes, arguments.pairs)
        if arguments.sources:
            measure_sources(arguments.sources, arguments.qmd, folder / "b", arguments.pairs)


if __name__ == "__main__":
    main()
