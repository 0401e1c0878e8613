"""Speed beside qmd: CPU time, wall time and peak memory of whole processes.

    python benchmarks/speed.py obsidian-help.tar.xz --qmd PROGRAM

It measures the `wiki` that is installed beside this Python. docs/speed.md gives the method.
"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from peer import find_qmd
from timing import Cost, Shell, compare, print_heading
from vaults import CHINESE, ENGLISH, Vault, warm, write_notes

QUERIES = {"English question": ENGLISH, "Chinese question": CHINESE, "Chinese word": "同步"}


class Qmd:
    def __init__(self, program: str, archive: Path, folder: Path, notes: int) -> None:
        self._program, self._home, self._notes = program, folder / "home", folder / "notes"
        self._shell = Shell(self._home)
        write_notes(self._shell, archive, self._notes, notes)
        self._edited = min(self._notes.rglob("*.md"))

    def index(self) -> Cost:
        shutil.rmtree(self._home)
        self._home.mkdir()
        warm(self._notes)
        return self._shell.run(self._program, "collection", "add", self._notes, "--name", "notes")

    def update(self) -> Cost:
        return self._shell.run(self._program, "update")

    def update_after_edit(self) -> Cost:
        self._edited.write_bytes(self._edited.read_bytes() + b"\nOne more line.\n")
        return self.update()

    def search(self, query: str) -> Cost:
        return self._shell.run(self._program, "search", "--json", "-n", "10", query)


def measure(vault: Vault, qmd: Qmd, pairs: int) -> None:
    vault.up("--yes", commits=True)
    rows = [
        ("Cold `reindex`", vault.reindex, qmd.index, max(pairs // 3, 1)),
        ("`up`, no change", vault.up, qmd.update, pairs),
        ("`up`, one changed source", vault.up_after_edit, qmd.update_after_edit, pairs),
    ]
    for name, query in QUERIES.items():
        rows.append((f"`search`, {name}", partial(vault.search, query), partial(qmd.search, query), pairs))
    for name, ours, theirs, count in rows:
        print(f"| {name} | {compare(ours, theirs, count)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path, help="the Obsidian help vault, as a tar archive")
    parser.add_argument("--qmd", type=find_qmd, default="qmd", metavar="PROGRAM")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--pairs", type=int, default=9, help="a third as many for the cold index")
    arguments = parser.parse_args()
    if not arguments.archive.is_file():
        parser.error(f"{arguments.archive} is not a file")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        qmd = Qmd(arguments.qmd, arguments.archive, folder / "qmd", arguments.notes)
        vault = Vault(Shell(folder / "home"), folder)
        vault.add_notes(arguments.archive, arguments.notes)
        print_heading(f"{arguments.notes:,} notes", "wiki", "qmd")
        measure(vault, qmd, arguments.pairs)


if __name__ == "__main__":
    main()
