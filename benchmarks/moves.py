"""How the time of `wiki up` grows when a monorepo with ten times the packages is moved.

    python benchmarks/moves.py [--packages 500]

It measures the `wiki` that is installed beside this Python. A ratio of ten or less means linear time.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import Cost, Shell, compare, print_heading


class Monorepo:
    """A vault with one project, whose packages each have a version and five dependencies."""

    def __init__(self, folder: Path, packages: int) -> None:
        self._shell, self._vault = Shell(folder / "home"), folder / "vault"
        self._root, self._packages, self._moves = folder / "sources/mono", "packages", 0
        for number in range(packages):
            manifest = {
                "version": f"1.{number}.0",
                "dependencies": {f"dep-{number + n}": "^1.0.0" for n in range(5)},
            }
            (place := self._root / f"packages/p{number}").mkdir(parents=True)
            (place / "package.json").write_text(json.dumps(manifest, indent=1))
        (self._root / "README.md").write_text("# mono\n\nHolds every package of the shop.\n")
        self._program = Path(sys.executable).with_name("wiki")
        self._shell.run(self._program, "init", self._vault, "--source", self._root.parent)
        self._up("--yes")

    def _up(self, *options: str) -> Cost:
        return self._shell.run(self._program, "--vault", self._vault, "up", *options)

    def _follow(self) -> Cost:
        cost = self._up()
        expected = f"sources/{self._root.name}/{self._packages}/p0/package.json"
        if not any(expected in page.read_text() for page in (self._vault / "facts").rglob("*.md")):
            sys.exit(f"No page cites {expected}.")
        return cost

    def rename_project(self) -> Cost:
        self._moves += 1
        self._root = self._root.rename(self._root.with_name(f"mono{self._moves}"))
        return self._follow()

    def rename_packages(self) -> Cost:
        self._moves += 1
        old, self._packages = self._packages, f"group{self._moves}"
        (self._root / old).rename(self._root / self._packages)
        return self._follow()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--packages", type=int, default=500)
    parser.add_argument("--pairs", type=int, default=3)
    arguments = parser.parse_args()
    sizes = arguments.packages, arguments.packages // 10
    with tempfile.TemporaryDirectory() as scratch:
        large, small = (Monorepo(Path(scratch).resolve() / str(size), size) for size in sizes)
        print_heading("Packages", *map(str, sizes))
        for name, move in [
            ("The project's folder is renamed", Monorepo.rename_project),
            ("The packages' folder is renamed", Monorepo.rename_packages),
        ]:
            print(
                f"| {name} | {compare(partial(move, large), partial(move, small), arguments.pairs)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
