"""`wiki recall`: the candidates of search, adjusted by what is known about each memory."""

import json
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.index.tokens import name_key, phrase_of
from vault_tool.model import memory, segmenting
from vault_tool.search.candidates import load_candidates
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.query import MOST_CHARACTERS, is_filler
from vault_tool.search.ranking import Match
from vault_tool.search.search import Hit, checked_limit, hit_for
from vault_tool.search.search_run import SearchRun, run_search
from vault_tool.storage.vault_dir import VaultDir

_HAN_RUN = re.compile(r"([\u3400-\u9fff]+)")


def keywords(text: str) -> set[str]:
    """Return a text's words in the form that the index holds.

    Each word as a needle for indexed text. Only a run of three characters or more loads the dictionary.
    """
    words = []
    for number, piece in enumerate(_HAN_RUN.split(text)):
        if number % 2 == 0:
            words += [word for word in re.findall(r"[\w+#]+", piece) if not word.isdigit()]
        else:
            words += segmenting.words(piece) if len(piece) > 2 else [piece]
    return {f" {phrase} " for word in words if not is_filler(word) and (phrase := phrase_of(word))}


TYPE_BOOSTS = {"anti-pattern": 1.5, "strategy": 0.8, "concept": 0.6}
# What a factor of 1 adds, as a share of relevance. All of them together add about a third at most.
WEIGHTS = {
    "overlap": 0.04, "substring": 0.04, "topic": 0.05, "type": 0.04, "failure": 0.04, "memory": 0.06,
    "goal": 0.05, "freshness": 0.25,
}  # fmt: skip
_FULL_MEMORY = 2.0
_DAILY_FRESHNESS = 0.95
_GOAL_WORDS = 3  # Sharing this many words with the goals earns the whole factor.
_DATED_FOLDER = re.compile(r"/(\d{4})/(\d\d)/(\d\d)/")


@dataclass(frozen=True)
class Recalled(Hit):
    """A hit with the factors that adjusted its score."""

    relevance: float = 0.0
    factors: dict[str, float] = field(default_factory=dict)  # score = relevance × (1 + Σ weight × factor)


@dataclass(frozen=True)
class Recollection:
    """The result of `wiki recall`."""

    hits: list[Recalled]  # Knowledge.
    raw: list[Recalled]  # Level 3: collected material, sources and drafts.

    def __bool__(self) -> bool:
        return bool(self.hits or self.raw)


def recall(
    vault_dir: VaultDir,
    cache: Cache,
    query: str,
    *,
    limit: int | None = None,
    filters: Filters = UNFILTERED,
    goals: Sequence[str] = (),
    topic: str = "",
    today: date | None = None,
    scope: ProjectScope | None = None,
) -> Recollection:
    """Knowledge and raw material for a question, at most `limit` in all. The caller refreshes the cache."""
    most = checked_limit(vault_dir, limit)

    def answer(search_run: SearchRun) -> Recollection:
        reranker = _Reranker(
            vault_dir,
            search_run,
            [*goals, *_stated_goals(vault_dir, cache, search_run.connection)],
            topic,
            today or date.today(),
        )
        knowledge, raw = search_run.cheapest(deepest=2), search_run.within(range(3, 4))
        for_raw = min(len(raw), max(most - len(knowledge), most // 4))
        return Recollection(reranker.best(knowledge, most - for_raw), reranker.best(raw, for_raw))

    return run_search(vault_dir, cache, query, filters, answer, scope)


def _stated_goals(vault_dir: VaultDir, cache: Cache, connection: sqlite3.Connection) -> list[str]:
    pages = [entry for name in ("goals", "目标") for entry in cache.named(name)]
    paths = dict.fromkeys(
        entry.path for entry in pages if entry.path.startswith(f"{vault_dir.layout.self_layer}/")
    )
    sql = "SELECT body_line, current FROM notes JOIN texts USING (id) WHERE path = ?"
    return [
        line
        for path in paths
        for body_line, text in connection.execute(sql, (path,))
        for line in text.split("\n")[body_line - 1 :]
        if not line.startswith("#")
    ]


class _Reranker:
    """Reranks matches by the factors in `WEIGHTS`."""

    def __init__(
        self, vault_dir: VaultDir, search_run: SearchRun, goals: list[str], topic: str, today: date
    ) -> None:
        self._vault_dir = vault_dir
        self._search_run = search_run
        self._words = keywords(search_run.weighed.query.text)
        self._phrase = search_run.weighed.query.tokens
        self._goal_words = {word for goal in goals for word in keywords(goal[:MOST_CHARACTERS])}
        self._topic = name_key(topic)
        self._today = today

    def best(self, matches: list[Match], count: int) -> list[Recalled]:
        scored = []
        for match in matches:
            factors = {name: round(value, 4) for name, value in self._factors(match).items()}
            bonus = sum(WEIGHTS[name] * value for name, value in factors.items())
            scored.append((match._replace(score=match.score * (1 + bonus)), round(match.score, 4), factors))
        scored.sort(key=lambda item: -item[0].score)
        return [
            Recalled(
                **asdict(hit_for(self._vault_dir, self._search_run, match)),
                relevance=relevance,
                factors=factors,
            )
            for match, relevance, factors in scored[:count]
        ]

    def _factors(self, match: Match) -> dict[str, float]:
        connection = self._search_run.connection
        sql = "SELECT path, level, area, tags, fields, modified FROM notes WHERE id = ?"
        path, level, area, tags, header, modified = connection.execute(sql, (match.id,)).fetchall()[0]
        fields = json.loads(header)
        note = load_candidates(connection, [match.id], history=self._search_run.filters.history)[0]
        text = note.names + note.topics + note.body
        overlap = sum(word in text for word in self._words) / max(len(self._words), 1)
        if level == 3:
            age = (self._today - _collected(path, fields, modified)).days
            return {"overlap": overlap, "freshness": _DAILY_FRESHNESS ** max(age, 0)}
        kind = name_key(str(fields.get("type", "")))
        topics = {name_key(name) for name in (area, str(fields.get("topic", "")), *tags.split("\n")) if name}
        failed = kind == "anti-pattern" or name_key(str(fields.get("outcome", ""))) == "failure"
        shared = sum(word in text for word in self._goal_words)
        return {
            "overlap": overlap,
            "substring": 1.0 if self._phrase in note.names else 0.5 * (self._phrase in note.body),
            "topic": float(
                self._topic in topics if self._topic else any(w in note.topics for w in self._words)
            ),
            "type": TYPE_BOOSTS.get(kind, 0.0),
            "failure": float(failed and memory.is_reviewed(fields)),
            "memory": min(memory.score(fields, self._today) / _FULL_MEMORY, 1.0),
            "goal": min(shared / min(len(self._goal_words) or 1, _GOAL_WORDS), 1.0),
        }


def _collected(path: str, fields: dict[str, Any], modified: float) -> date:
    """Return the day on which raw material was collected.

    A clone gives every file a new time, so the folder's date and the header's come first.
    """
    folder = _DATED_FOLDER.search(path)
    dates = {**fields, "folder": "-".join(folder.groups()) if folder else ""}
    return memory.day_of(dates, "folder") or memory.day_of(dates, "created") or date.fromtimestamp(modified)
