"""Golden queries: searches whose answer must survive every change."""

from collections.abc import Callable
from typing import NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache
from vault_tool.markdown.sections import append_text
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.search.search import best_paths
from vault_tool.storage.settings import parse_toml

TOP = 5  # The page must be among this many hits.


class Golden(NamedTuple):
    """A query and the page that it must find."""

    query: str
    expect: str  # A page's id, or a note's path.


class Trial(NamedTuple):
    """The result of running one golden query."""

    golden: Golden
    path: str  # Empty when the page is gone or retired. Such a query does not count.
    hits: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.path in self.hits


def read_golden(content: bytes | None, path: str) -> list[Golden]:
    tables = parse_toml(content or b"", path).get("query", [])
    if not isinstance(tables, list) or not all(
        isinstance(t, dict) and isinstance(t.get("text"), str) and isinstance(t.get("expect"), str)
        for t in tables
    ):
        raise BadInput(msg("{path}: each [[query]] needs `text` and `expect`.", path=path))
    return [Golden(table["text"], table["expect"]) for table in tables]


def golden_in(changes: ChangeSet) -> list[Golden]:
    return read_golden(changes.read(changes.layout.golden), changes.layout.golden)


def add_golden(changes: ChangeSet, golden: Golden) -> None:
    import tomlkit

    if golden not in golden_in(changes):
        table = tomlkit.dumps({"query": [{"text": golden.query, "expect": golden.expect}]})
        changes.put(changes.layout.golden, append_text(changes.text(changes.layout.golden, ""), table))


def remove_golden(changes: ChangeSet, unwanted: Callable[[Golden], bool]) -> int:
    import tomlkit

    places = [place for place, golden in enumerate(golden_in(changes)) if unwanted(golden)]
    if places:
        document = tomlkit.parse(changes.text(changes.layout.golden).removeprefix("\ufeff"))
        for place in reversed(places):
            del document["query"][place]
        changes.put(changes.layout.golden, tomlkit.dumps(document))
    return len(places)


def run_golden(cache: Cache, queries: list[Golden]) -> list[Trial]:
    """Search for each query by keywords, and record its top hits."""
    # Verification must give the same answer on every machine, with or without a model.
    vault_dir = cache.vault_dir._replace(settings={**cache.vault_dir.settings, "search.semantic": False})
    trials = []
    for golden in queries:
        page = next(iter(cache.with_id(golden.expect)), None) or cache.entry(golden.expect)
        if page is None or memory.is_retired(page.fields) or cache.exclusions.is_unsearched(page.path):
            trials.append(Trial(golden, "", ()))
        else:
            hits = best_paths(vault_dir, cache, golden.query, limit=TOP, level=max(page.level, 1))
            trials.append(Trial(golden, page.path, tuple(hits)))
    return trials


def shortfall(trials: list[Trial], threshold: float) -> list[Trial]:
    """Return the failed queries if the share that passed is below the threshold."""
    counted = [trial for trial in trials if trial.path]
    failed = [trial for trial in counted if not trial.passed]
    return failed if len(counted) - len(failed) < threshold * len(counted) - 1e-9 else []
