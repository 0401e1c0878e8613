"""Measures the privacy gate: recall on made-up secrets, and findings and speed on real folders.

python benchmarks/privacy.py [--show] [FOLDER...]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import privacy_held_out as held_out
import privacy_shapes as shapes

from vault_tool.privacy.paths import is_installed_code, never_open
from vault_tool.privacy.secrets import find_secrets, redact

SEEDS = range(20)


def hides(shape: str, seed: int) -> bool:
    """Whether no six characters in a row are left of any of the shape's values."""
    text, values = shapes.fill(shape, seed)
    left = redact(text)
    pieces = (value[at : at + 6] for value in values for at in range(max(len(value) - 5, 1)))
    return left != text and not any(piece in left and piece not in shape for piece in pieces)


def report_shapes(name: str, secrets: list[str], harmless: list[str], show: bool) -> None:
    misses = Counter(shape for shape in secrets for seed in SEEDS if not hides(shape, seed))
    alarms = [line for line in harmless if find_secrets(line)]
    recall = 1 - misses.total() / (len(secrets) * len(SEEDS))
    print(f"{name}: recall {recall:.2%} on {len(secrets)} shapes with {len(SEEDS)} values each;", end=" ")
    print(f"{len(alarms)} false alarms in {len(harmless)} harmless lines")
    if show:
        print(*(f"  missed {count}: {shape!r}" for shape, count in misses.items()), sep="\n")
        print(*(f"  false alarm: {line!r}" for line in alarms), sep="\n")


def texts(folder: Path) -> Iterator[tuple[str, str]]:
    """Each UTF-8 file that the gate would read, with its path."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (
            path.is_file()
            and ".git" not in path.parts
            and not never_open(name)
            and not is_installed_code(name)
        ):
            try:
                yield name, path.read_bytes().decode()
            except UnicodeDecodeError:
                continue


def report_folder(folder: Path, show: bool) -> None:
    files = dict(texts(folder))
    start = time.process_time()
    found = [(name, secret) for name, text in files.items() for secret in find_secrets(text)]
    seconds, megabytes = time.process_time() - start, sum(len(text.encode()) for text in files.values()) / 1e6
    tutorial = sum(secret.tutorial for _, secret in found)
    print(f"{folder.name}: {len(files)} files, {megabytes:.1f} MB, {megabytes / seconds:.0f} MB/s;", end=" ")
    print(f"{tutorial} tutorial passwords, {len(found) - tutorial} other findings")
    for name, secret in found if show else ():
        print(f"  {name}:{secret.line} {'tutorial' if secret.tutorial else secret.rule}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="real projects or vaults")
    parser.add_argument("--show", action="store_true", help="list each miss, and each finding's place")
    arguments = parser.parse_args()
    report_shapes("Development set", shapes.SECRETS, shapes.HARMLESS, arguments.show)
    report_shapes("Held-out set", held_out.SECRETS, held_out.HARMLESS, arguments.show)
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
        report_folder(folder, arguments.show)


if __name__ == "__main__":
    main()
