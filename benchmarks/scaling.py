"""How time and memory grow with ten times the notes, pages, projects, changed facts or source files.

    python benchmarks/scaling.py obsidian-help.tar.xz --sources libraries.tar.xz projects.tar.xz [--only KIND]

It measures the `wiki` that is installed beside this Python, and needs 3 GB of temporary space.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sources import QUESTIONS, SourceVault, unpack
from timing import Cost, Shell, compare, existing_file, print_heading
from vaults import CHINESE, Vault

SIZES = {"notes": (100_000, 10_000), "pages": (10_000, 1_000), "projects": (1_000, 100)}
CHANGED_FACTS = (2_000, 200)
SOURCE_COPIES = (10, 1)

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


def compare_sources(archives: list[Path], pairs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        vaults = []
        for copies in SOURCE_COPIES:
            folder = Path(scratch).resolve() / str(copies)
            shell = Shell(folder / "home")
            projects = unpack(shell, archives, folder / "sources", copies)
            vaults.append(SourceVault(shell, folder, folder / "sources"))
        question, project = QUESTIONS["English"], projects[0].name
        rows: list[tuple[str, Callable[[SourceVault], Cost], int]] = [
            ("First `up` and first `ask`", SourceVault.first_answer, 1),
            ("`up`, no change", SourceVault.up, pairs),
            ("`ask`, about one project", lambda vault: vault.ask(question, "--project", project), pairs),
            ("`ask`, about all", lambda vault: vault.ask(question), pairs),
        ]
        print_heading("Sources", *(f"{copies * len(projects):,} projects" for copies in SOURCE_COPIES))
        for name, command, count in rows:
            large, small = (partial(command, vault) for vault in vaults)
            print(f"| {name} | {compare(large, small, count)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=existing_file, nargs="?", help="the Obsidian help vault, as a tar")
    parser.add_argument("--sources", type=existing_file, nargs="+", help="tar archives of projects")
    parser.add_argument("--only", choices=[*SIZES, "facts", "sources"])
    parser.add_argument("--pairs", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.sources and (arguments.only == "sources" or not arguments.archive):
        parser.error("give the help vault's archive, or --sources to measure source files")
    if not arguments.archive and arguments.only not in (None, "sources"):
        parser.error(f"--only {arguments.only} needs the help vault's archive")
    if arguments.sources and arguments.only in (None, "sources"):
        compare_sources(arguments.sources, arguments.pairs)
    if not arguments.archive:
        return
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
