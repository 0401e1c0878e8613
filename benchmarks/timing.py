"""Whole processes, timed in alternating pairs, in a scratch home."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SETTLING = 2.1  # Seconds. Until a file is this old its times prove nothing, so `wiki` reads it again.
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
_NOT_INHERITED = ("XDG_", "WIKI_", "GIT_", "QMD_", "PYTHONDONTWRITEBYTECODE")


class Cost(NamedTuple):
    cpu: float  # Seconds, user and system, with children such as git.
    wall: float
    memory: float  # Megabytes: the peak of the largest process.
    output: str = ""

    def __str__(self) -> str:
        return f"{self.cpu:.3f} s | {self.wall:.3f} s | {self.memory:.0f} MB"


class Shell:
    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        self._environment = {**inherited, "HOME": str(home)}
        # A repack would go on in the background, beside whatever is timed next.
        (home / ".gitconfig").write_text(
            "[user]\nname = Example\nemail = example@example.com\n[gc]\nauto = 0\n"
        )

    def run(self, *command: str | Path) -> Cost:
        """A child's peak memory starts at this process's, so keep this process small."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, env=self._environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                said = (errors.read() or output.read()).decode(errors="replace")[-2000:]
                raise SystemExit(f"{' '.join(map(str, command))} failed:\n{said}")
            memory = usage.ru_maxrss * _MAXRSS_UNIT / 1e6
            return Cost(usage.ru_utime + usage.ru_stime, wall, memory, output.read(1_000_000).decode())


class Comparison(NamedTuple):
    first: list[Cost]
    second: list[Cost]

    def ratios(self, measure: str) -> list[float]:
        pairs = zip(self.first, self.second, strict=True)
        return [getattr(first, measure) / getattr(second, measure) for first, second in pairs]

    def ratio(self, measure: str) -> float:
        return statistics.median(self.ratios(measure))

    def __str__(self) -> str:
        """Table cells: each side's medians, then the ratios of CPU time and of memory."""
        spread = f"{min(self.ratios('cpu')):.2f}–{max(self.ratios('cpu')):.2f}"
        ratios = f"{self.ratio('cpu'):.2f}× ({spread}) | {self.ratio('memory'):.2f}×"
        return f"{median(self.first)} | {median(self.second)} | {ratios}"


def median(costs: list[Cost]) -> Cost:
    cpu, wall, memory = map(statistics.median, zip(*(cost[:3] for cost in costs), strict=True))
    return Cost(cpu, wall, memory)


def compare(first: Callable[[], Cost], second: Callable[[], Cost], pairs: int) -> Comparison:
    """A machine's speed drifts, so the two take turns at going first, and only neighbours are compared."""
    comparison = Comparison([], [])
    turns = [(first, comparison.first), (second, comparison.second)]
    for _ in range(pairs):
        for run, costs in turns:
            costs.append(run())
        turns.reverse()
    return comparison


def existing_file(name: str) -> Path:
    if not os.path.isfile(name):
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name)


def print_heading(title: str, first: str, second: str) -> None:
    cells = [title, *(cell for side in (first, second) for cell in (f"{side}: CPU", "wall", "peak"))]
    print(f"\n| {' | '.join(cells)} | CPU ratio (range) | Peak ratio |\n{'|---' * 9}|", flush=True)
