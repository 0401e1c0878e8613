"""How time and memory grow with ten times the notes, pages, projects or changed facts.

    python benchmarks/scaling.py obsidian-help.tar.xz [--only notes|pages|projects|facts]

It measures the `wiki` that is installed beside this Python, and needs 3 GB of temporary space.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import Cost, Shell, compare, print_heading
from vaults import CHINESE, Vault

SIZES = {"notes": (100_000, 10_000), "pages": (10_000, 1_000), "projects": (1_000, 100)}
CHANGED_FACTS = (2_000, 200)

Command = tuple[str, Callable[[Vault], Cost], bool]  # The last says that it is measured only once.
COLD_INDEX: Command = ("Cold `reindex`", Vault.reindex, True)
FIRST_RUN: Command = ("First `up --yes`", lambda vault: vault.up("--yes", commits=True), True)
COMMANDS: list[Command] = [
    ("`up`, no change", Vault.up, False),
    ("`up`, one changed source", Vault.up_after_edit, False),
    ("`page append`", Vault.append, False),
    ("`search`, Chinese question", lambda vault: vault.search(CHINESE), False),
    ("`read`", lambda vault: vault.wiki("read", "orders"), False),
    ("`facts orders`", lambda vault: vault.wiki("facts", "orders"), False),
    ("`status`", lambda vault: vault.wiki("status"), False),
    ("`verify`", lambda vault: vault.wiki("verify"), True),
]


def make_vault(archive: Path, folder: Path, kind: str, size: int) -> Vault:
    vault = Vault(Shell(folder / "home"), folder, size if kind == "projects" else 0)
    if kind != "projects":
        vault.add_notes(archive, size, pages=kind == "pages")
    return vault


def compare_changed_facts(pairs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch).resolve() / str(size) for size in CHANGED_FACTS}
        large, small = (
            partial(Vault(Shell(folder / "home"), folder).up_after_bump, size)
            for size, folder in folders.items()
        )
        print_heading("Changed facts", *(f"{size:,}" for size in CHANGED_FACTS))
        print(f"| `up`, every dependency of one page changed | {compare(large, small, pairs)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path, help="the Obsidian help vault, as a tar archive")
    parser.add_argument("--only", choices=[*SIZES, "facts"])
    parser.add_argument("--pairs", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.archive.is_file():
        parser.error(f"{arguments.archive} is not a file")
    if arguments.only in (None, "facts"):
        compare_changed_facts(arguments.pairs)
    for kind in (kind for kind in SIZES if arguments.only in (None, kind)):
        with tempfile.TemporaryDirectory() as scratch:
            folder, sizes = Path(scratch).resolve(), SIZES[kind]
            large, small = (make_vault(arguments.archive, folder / str(size), kind, size) for size in sizes)
            print_heading(kind.capitalize(), f"{sizes[0]:,}", f"{sizes[1]:,}")
            # Notes are indexed before they are used, and projects have pages only after the first run.
            first = [FIRST_RUN, COLD_INDEX] if kind == "projects" else [COLD_INDEX, FIRST_RUN]
            for name, command, once in [*first, *COMMANDS]:
                pairs = 1 if once else arguments.pairs
                print(
                    f"| {name} | {compare(partial(command, large), partial(command, small), pairs)} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
