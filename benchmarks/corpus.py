"""The corpus for speed benchmarks: the Obsidian help vault, repeated under new names.

    python benchmarks/corpus.py obsidian-help.tar.xz FOLDER --notes 10000

It is 40% English, 40% Chinese and 20% the archive's other languages. Each note ends in a line of its own.
"""

import argparse
import re
import tarfile
from collections import Counter
from pathlib import Path, PurePosixPath

MIX = ("en", "zh", "en", "zh", "other")


def originals(archive: Path) -> dict[str, list[tuple[PurePosixPath, bytes]]]:
    """The archive's notes by language. A note's language is its top folder, below any that all share."""
    with tarfile.open(archive) as tar:
        notes = sorted(
            (PurePosixPath(member.name), file.read())
            for member in tar
            if member.isfile() and member.name.endswith(".md") and (file := tar.extractfile(member))
        )
    while len({path.parts[0] for path, _ in notes}) == 1:
        notes = [(PurePosixPath(*path.parts[1:]), content) for path, content in notes]
    groups: dict[str, list[tuple[PurePosixPath, bytes]]] = {group: [] for group in MIX}
    for path, content in notes:
        if len(path.parts) > 1 and not path.is_absolute() and ".." not in path.parts:
            groups.get(path.parts[0], groups["other"]).append((path, content))
    return groups


def as_page(content: bytes, number: int, title: str) -> bytes:
    header = f'---\nwiki_id: concept-{number}\ntitle: "{title}"\ntype: concept\n---\n'
    return header.encode() + re.sub(rb"(?s)\A---\r?\n.*?\n---\r?\n", b"", content)


def build(archive: Path, folder: Path, notes: int, *, pages: bool = False) -> list[Path]:
    """Write the notes, the same ones every time, and return their paths. The folder is not yet a vault."""
    groups, taken, written = originals(archive), Counter[str](), []
    for number in range(notes):
        group = MIX[number % len(MIX)]
        copy, index = divmod(taken[group], len(groups[group]))
        taken[group] += 1
        original, content = groups[group][index]
        path = folder / original.with_stem(f"{original.stem} {copy}" if copy else original.stem)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = as_page(content, number, path.stem) if pages else content
        path.write_bytes(content + f"\n\nCopy marker n{number:06d}.\n".encode())
        written.append(path)
    return written


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--pages", action="store_true", help="give each note the header of a page")
    arguments = parser.parse_args()
    paths = build(arguments.archive, arguments.folder, arguments.notes, pages=arguments.pages)
    print(f"{len(paths):,} notes, {sum(path.stat().st_size for path in paths) / 1e6:.1f} MB")
