"""`wiki search`: from a question to hits, within the budgets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.memory import DISPUTED, RETIRED, STALE, USER_STATED, VERIFIED
from vault_tool.model.messages import msg
from vault_tool.search.changed_facts import ChangedFacts
from vault_tool.search.citation_labels import line_states, with_stale_marks, with_state
from vault_tool.search.gone import GONE, gone_mark
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.ranking import Match
from vault_tool.search.search_run import SearchRun, run_search
from vault_tool.search.snippets import best_passage
from vault_tool.search.waiting import WAITING, waiting_mark
from vault_tool.storage.settings import SETTINGS
from vault_tool.storage.vault_dir import VaultDir


@dataclass(frozen=True)
class Hit:
    """One search result: a note and its best passage."""

    path: str
    title: str
    line: int
    snippet: str
    level: int
    label: str
    score: float  # Comparable only within one answer.
    # `disputed` or `stale` for the fact shown; `gone`; `waiting`; a retired page's status; `history`.
    marks: tuple[str, ...] = ()


def search(
    vault_dir: VaultDir,
    cache: Cache,
    query: str,
    *,
    limit: int | None = None,
    level: int | None = None,
    filters: Filters = UNFILTERED,
    scope: ProjectScope | None = None,
) -> list[Hit]:
    """The best notes for a question, within its scope. The caller refreshes the cache."""
    limit = checked_limit(vault_dir, limit)
    if level not in (None, 0, 1, 2, 3):
        raise BadInput(
            msg("There is no level {level}.", level=level),
            hint=msg("Levels run from 0 (indexes) to 3 (evidence)."),
        )

    def answer(search_run: SearchRun) -> list[Hit]:
        own = [project.page for project in scope.projects] if scope else []
        return [hit_for(vault_dir, search_run, match) for match in _best(search_run, level, limit, own)]

    return run_search(vault_dir, cache, query, filters, answer, scope)


def best_paths(vault_dir: VaultDir, cache: Cache, query: str, *, limit: int, level: int) -> list[str]:
    """The paths of `search`'s hits, without the cost of their snippets."""

    def answer(search_run: SearchRun) -> list[str]:
        run, best = search_run.connection.execute, _best(search_run, level, limit)
        return [run("SELECT path FROM notes WHERE id = ?", (match.id,)).fetchall()[0][0] for match in best]

    return run_search(vault_dir, cache, query, UNFILTERED, answer)


def _best(search_run: SearchRun, level: int | None, limit: int, own: Sequence[str] = ()) -> list[Match]:
    matches = search_run.cheapest() if level is None else search_run.down_to(level)
    matches = _technologies_behind(search_run, matches, own) if own else matches
    return (matches or search_run.indexes())[:limit]


def _technologies_behind(search_run: SearchRun, matches: list[Match], own: Sequence[str]) -> list[Match]:
    """Rank technologies' pages just below the page of the project asked about, which has the fact itself."""
    sql = "SELECT path, type FROM notes WHERE id = ?"
    notes = {match.id: search_run.connection.execute(sql, (match.id,)).fetchall()[0] for match in matches}
    most = 0.99 * next((match.score for match in matches if notes[match.id][0] in own), math.inf)
    lowered = (m._replace(score=min(m.score, most)) if notes[m.id][1] == "technology" else m for m in matches)
    return sorted(lowered, key=lambda match: -match.score)


def checked_limit(vault_dir: VaultDir, limit: int | None) -> int:
    most = SETTINGS["search.hits"].most
    if limit is None:
        return int(vault_dir.settings["search.hits"])
    if limit < 1:
        raise BadInput(msg("The limit must be at least 1."))
    if most is not None and limit > most:
        raise Refused(
            msg("An answer is limited to {most} hits; {limit} is past that.", most=most, limit=limit),
            hint=msg("Narrow the query."),
        )
    return limit


def hit_for(vault_dir: VaultDir, search_run: SearchRun, match: Match) -> Hit:
    """Build a match's hit, with its snippet, label and marks."""
    path, title, level, label, status, body_line, current, history = search_run.connection.execute(
        "SELECT path, title, level, label, iif(type = 'redirect', type, status), body_line, current, history "
        "FROM notes JOIN texts USING (id) WHERE id = ?",
        (match.id,),
    ).fetchall()[0]
    lines = current.split("\n")
    past = history.split("\n") if history and search_run.filters.history else []
    if past:
        lines = [now or then for now, then in zip(lines, past, strict=True)]
    budget = vault_dir.settings["search.snippet"]
    states = line_states(search_run, match.id)
    lines = with_stale_marks(lines, states, vault_dir.lang)
    passage = best_passage(lines, body_line, title, search_run.needles, budget, match)
    was = bool(past and past[passage.line - 1])
    warnings = [*passage.marks, *gone_mark(search_run, match.id), *waiting_mark(vault_dir.layout, path)]
    passage, state = with_state(passage, lines, states)
    lost = passage.label and level < 3 and not was and ChangedFacts(vault_dir).is_stale(path, passage.line)
    warnings += ["stale"] * bool((state == STALE or lost) and "stale" not in warnings)
    label = VERIFIED if state == VERIFIED and label != STALE else label
    label, marks = label_and_marks(label, level, status, passage.label, warnings, past=was)
    return Hit(path, title, passage.line, passage.text, level, label, round(match.score, 4), marks)


def label_and_marks(
    label: str, level: int, status: str, own: str = "", warnings: Sequence[str] = (), *, past: bool = False
) -> tuple[str, tuple[str, ...]]:
    """Label a line, from its note's label, level and status, and from its own label and warnings."""
    marks = list(warnings)
    if status in (*RETIRED, "redirect", "stale") and status not in marks:
        marks.append(status)
    if past:
        marks.append("history")
    # Only a page's facts are checked. The same form in a note, a draft or raw material proves nothing.
    # And a line without evidence or mark is the owner's only on a page that is otherwise checked.
    if own and level < 3 and (label == VERIFIED or USER_STATED not in (label, own)):
        label = own
    if marks == [WAITING]:
        return f"[{WAITING}]", (WAITING,)
    if GONE in marks and "disputed" not in marks:
        return f"[{GONE}]", tuple(marks)
    return DISPUTED if "disputed" in marks else STALE if marks else label, tuple(marks)
