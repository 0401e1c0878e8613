"""Retrieval quality: nDCG@10 on sets of documents and judged queries.

    python benchmarks/retrieval.py SETS [--semantic] [--qmd PROGRAM] [--keep FOLDER] [--half 1|2]

SETS is a set, or a folder of them. A set is a folder with `corpus.jsonl` (id, title, text) and
`queries.jsonl` (id, query, relevant). Each document becomes a note with its title in the header.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from peer import find_qmd

from vault_tool.index.cache import Cache
from vault_tool.search.search import search
from vault_tool.storage.vault_dir import open_vault

DEPTH = 10
Records = list[dict[str, Any]]


def ndcg(ranked: Sequence[str], relevant: Collection[str]) -> float:
    gained = sum(1 / math.log2(rank + 2) for rank, found in enumerate(ranked[:DEPTH]) if found in relevant)
    return gained / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), DEPTH)))


def read_records(path: Path) -> Records:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def write_vault(documents: Records, folder: Path) -> dict[str, str]:
    """Returns each document's id by its file's name, which is a number and so tells search nothing."""
    (folder / "_system").mkdir(parents=True, exist_ok=True)
    (folder / "_system/config.toml").write_text("format = 1\n")
    ids = {}
    for number, document in enumerate(documents, 10_000_000):
        title = json.dumps(document["title"], ensure_ascii=False)
        (folder / f"{number}.md").write_bytes(f"---\ntitle: {title}\n---\n{document['text']}\n".encode())
        ids[f"{number}.md"] = document["id"]
    return ids


def score(queries: Records, ids: dict[str, str], find: Callable[[str], list[str]]) -> str:
    answers = [[ids[name] for name in find(query["query"])] for query in queries]
    total = sum(ndcg(ranked, set(query["relevant"])) for ranked, query in zip(answers, queries, strict=True))
    return f"{total / len(queries):.3f} ({answers.count([])} empty)"


def score_wiki(vault: Path, queries: Records, ids: dict[str, str], *, semantic: bool) -> str:
    vault_dir = open_vault(vault)
    vault_dir = vault_dir._replace(settings={**vault_dir.settings, "search.semantic": semantic})
    with Cache(vault_dir) as cache:
        cache.refresh()
        result = score(
            queries, ids, lambda text: [hit.path for hit in search(vault_dir, cache, text, limit=DEPTH)]
        )
        if cache.warnings:
            raise SystemExit("\n".join(cache.warnings))
    return result


def score_qmd(program: str, vault: Path, queries: Records, ids: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}

        def run(*arguments: str) -> bytes:
            environment = {**inherited, "HOME": scratch}
            return subprocess.run(
                [program, *arguments], env=environment, capture_output=True, check=True
            ).stdout

        def find(text: str) -> list[str]:
            hits = json.loads(run("search", "--json", "-n", str(DEPTH), "--", text))
            return [hit["file"].rpartition("/")[2] for hit in hits]

        run("collection", "add", str(vault), "--name", "notes")
        return score(queries, ids, find)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--semantic", action="store_true", help="also score with search by meaning")
    parser.add_argument("--qmd", type=find_qmd, metavar="PROGRAM", help="also score qmd's keyword search")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the vaults, and their vectors, here"
    )
    parser.add_argument("--queries", type=int, metavar="N", help="use only the first N queries of each set")
    parser.add_argument("--half", type=int, choices=(1, 2), help="use only the odd (1) or even (2) queries")
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.sets.rglob("corpus.jsonl"))
    if not folders:
        parser.error(f"there is no corpus.jsonl under {arguments.sets}")
    with tempfile.TemporaryDirectory() as scratch:
        for folder in folders:
            vault = (arguments.keep or Path(scratch)).resolve() / folder.resolve().name
            ids = write_vault(read_records(folder / "corpus.jsonl"), vault)
            queries = [query for query in read_records(folder / "queries.jsonl") if query["relevant"]]
            queries = queries[: arguments.queries]
            queries = queries[arguments.half - 1 :: 2] if arguments.half else queries
            figures = [f"{len(queries)} queries", f"wiki {score_wiki(vault, queries, ids, semantic=False)}"]
            if arguments.semantic:
                figures.append(f"semantic {score_wiki(vault, queries, ids, semantic=True)}")
            if arguments.qmd:
                figures.append(f"qmd {score_qmd(arguments.qmd, vault, queries, ids)}")
            print(f"{vault.name:<18}", *(f"{figure:<26}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
