"""How the time of `wiki up` grows with ten times the work documents.

    python benchmarks/documents.py [--documents 5000]

A tenth of the documents are plans, a tenth notes about people, four tenths minutes, and the rest prose.
"""

import argparse
import random
import tempfile
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from timing import Shell, compare, print_heading
from vaults import SETTLING, Vault

_WORDS = "amber birch cedar delta elm fern gum hop ivy jade kelp lime moss nut oak pine quince reed sage yew"


def _name(number: int) -> str:
    words = _WORDS.title().split()
    return f"{words[number % 20]}{words[number // 20 % 20].lower()} {words[number // 400 % 20]}son"


def write_documents(folder: Path, count: int) -> None:
    pick, each = random.Random(1), count // 10
    for number in range(count):
        people = [_name(pick.randrange(each)) for _ in range(4)]
        project, day = f"Kiosk{pick.randrange(each)}", date(2015, 1, 1) + timedelta(number)
        if number < each:
            path = f"projects/Kiosk{number} plan.md"
            text = f"Lead: {people[0]}\nBudget: ${number + 1},000\nStatus: In progress\n"
        elif number < 2 * each:
            path, text = f"people/{_name(number - each)}.md", "Role: Engineer\nDepartment: Retail\n"
        elif number < 6 * each:
            path = f"meetings/{day}.md"
            text = (
                f"# {project} review\n\nAttendees: {', '.join(people)}\n\n## Decisions\n\n"
                f"- Order {number} cards\n\n"
                f"## Action items\n\n- {people[1]} to send report {number} by Friday\n"
            )
        else:
            path, text = f"notes/{day}.md", " ".join(pick.choices(_WORDS.split(), k=300)) + ".\n"
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=int, default=5000)
    most = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch).resolve() / str(size) for size in (most, most // 10)]
        large, small = (Vault(Shell(folder / "home"), folder) for folder in folders)
        for folder in folders:
            write_documents(folder / "sources/work", int(folder.name))
        time.sleep(SETTLING)
        print_heading("Documents", f"{most:,}", f"{most // 10:,}")
        first = (partial(vault.up, "--yes", commits=True) for vault in (large, small))
        print(f"| First `up --yes` | {compare(*first, 1)} |", flush=True)
        print(f"| `up`, no change | {compare(large.up, small.up, 3)} |")


if __name__ == "__main__":
    main()
