"""Choosing the passage of a note to show as a hit's snippet."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from vault_tool.index import regions
from vault_tool.index.hanzi import other_forms
from vault_tool.index.tokens import has_chinese, is_unspaced, tokens_by_line, tokens_of
from vault_tool.model.memory import INFERRED, USER_STATED, VERIFIED
from vault_tool.search.ranking import Match

_CLAUSE = r"(?s)[^\s。！？；，、]{1,24}[。！？；，、]*\s*|."
_NAME_KEYS = ("title", "wiki_id", "parent", "aliases", "alias")
_LIKELY, _TELLING = 6, 16  # Lines, and the terms that pick them.
_WARNINGS = ("disputed", "stale")


class Passage(NamedTuple):
    """A snippet, with its line number and marks."""

    line: int
    text: str
    marks: tuple[str, ...]
    label: str = ""  # A fact's own, which counts before its page's.


def _worth(tokens: str, needles: dict[str, float]) -> float:
    return sum([worth for needle, worth in needles.items() if needle in tokens])


def best_passage(
    lines: list[str], body_line: int, title: str, needles: dict[str, float], budget: int, match: Match
) -> Passage:
    """Return the passage of a match that holds the most of the query, within `budget` characters.

    Its `line` is shown when no words match, as for a note that was found by its meaning.
    """
    forms = other_forms("".join(needle for needle in needles if is_unspaced(needle[0])))
    lines = regions.with_whole_facts(lines)
    # The title is shown anyway, so the passage is for the rest of the question.
    named = tokens_of(title)
    held = needles if match.held is None else match.held
    needles = {n: worth * (0.25 if n in named else 1) for n, worth in needles.items() if n in held}
    tokens = tokens_by_line(_likely_lines(regions.searchable("\n".join(lines)), needles, forms, body_line))
    worths = [_worth(line, needles) if line else 0 for line in tokens]
    body = range(body_line - 1, len(lines))
    # A heading only announces its passage, so a line of text that matches as well comes first.
    best = max(body, key=lambda n: (worths[n], not lines[n].startswith("#")), default=0)
    if 0 < match.line <= len(lines):
        best = match.line - 1
    elif not worths[best] or best not in body:
        if found := _matching_property(lines[: body.start], worths):
            return Passage(found[0], _cut(found[1], needles, budget), ())
        best = _opening(lines, body)
        if best not in body:
            return Passage(1, "", ())
    line = regions.without_footnotes(lines[best]).strip()
    marks = tuple(mark for mark in regions.marks_in(line) if mark in _WARNINGS)
    if len(line) < budget:
        line = _with_following(line, islice(lines, best + 1, None), budget)
    return Passage(best + 1, _cut(line, needles, budget), marks, fact_label(lines[best]))


def _likely_lines(text: str, needles: dict[str, float], forms: dict[str, str], body_line: int) -> str:
    """Blank all but the likeliest lines of a long Chinese text, which is slow to tokenise."""
    chinese = {needle.replace(" ", ""): worth for needle, worth in needles.items() if is_unspaced(needle[0])}
    if not chinese or text.count("\n") < 4 * _LIKELY or not has_chinese(text):
        return text
    folded = text.lower()
    for form, character in forms.items():
        folded = folded.replace(form, character)
    # Nearly every stem is the start of its word, if it has no last i: `copi` for copy.
    stems = {needle.split()[0].rstrip("i"): worth for needle, worth in needles.items() if needle.isascii()}
    telling = sorted((worth, needle) for needle, worth in (stems | chinese).items())
    held = (entry for entry in reversed(telling) if entry[1] in folded)
    folded_lines = folded.split("\n")
    filled = [(number, line) for number, line in enumerate(folded_lines) if line]
    worths = [0.0] * len(folded_lines)
    for worth, needle in islice(held, _TELLING):
        for number, line in filled:
            if needle in line:
                worths[number] += worth
    least = min(sorted(filter(None, worths[body_line - 1 :]))[-_LIKELY:], default=0)
    lines = enumerate(text.split("\n"))
    return "\n".join(line if worths[n] >= least or n < body_line - 1 else "" for n, line in lines)


def fact_label(line: str) -> str:
    if not regions.is_fact(line):
        return ""
    return (
        INFERRED
        if "inferred" in regions.marks_in(line)
        else VERIFIED
        if regions.has_evidence(line)
        else USER_STATED
    )


def _matching_property(header: list[str], worths: list[float]) -> tuple[int, str] | None:
    """The header's best line other than a name, with its key if it is an item of a list."""
    key, found = "", []
    for number, line in enumerate(header):
        is_item = line.startswith((" ", "\t", "-"))
        key = key if is_item else line.partition(":")[0]
        if worths[number] and key not in _NAME_KEYS:
            found.append((number + 1, f"{key}: {line.lstrip().removeprefix('- ')}" if is_item else line))
    return max(found, key=lambda item: worths[item[0] - 1], default=None)


def _opening(lines: list[str], body: range) -> int:
    filled = [number for number in body if lines[number].strip()]
    return next(
        (number for number in filled if not lines[number].startswith("#")), filled[0] if filled else -1
    )


def _with_following(text: str, following: Iterable[str], budget: int) -> str:
    """Add the rest of the paragraph, or the one that a heading or colon announces, as far as it fits."""
    announcing = text.startswith("#") or text.endswith((":", "："))
    for line in following:
        line = regions.without_footnotes(line).strip()
        if not line and announcing:
            continue
        if not line or line.startswith("#") or "::" in line or "::" in text:  # A fact stands alone.
            break
        if len(text) + 1 + len(line) > budget:
            return f"{text}\n{line}"[: budget - 1] + "…" if announcing else text
        text, announcing = f"{text}\n{line}", False
    return text


def _cut(line: str, needles: dict[str, float], budget: int) -> str:
    """The stretch of a long line that holds the most of the question."""
    if len(line) <= budget:
        return line
    room = budget - 2  # For an ellipsis at each end.
    pieces = re.findall(_CLAUSE, line)
    held = [
        [needle for needle in needles if needle in tokens] for tokens in tokens_by_line("\n".join(pieces))
    ]
    best, most = 0, 0.0
    for first in (number for number, found in enumerate(held) if found):
        seen, length = set(), 0
        for number in range(first, len(pieces)):
            length += len(pieces[number])
            if length > room * 0.8 and number > first:
                break
            seen.update(held[number])
        if (worth := sum(needles[needle] for needle in sorted(seen))) > most:
            best, most = first, worth
    lead = 0
    while best and lead + len(pieces[best - 1]) <= room * 0.2:
        best -= 1
        lead += len(pieces[best])
    start = min(sum(map(len, pieces[:best])), len(line) - room)
    return "…" * (start > 0) + line[start : start + room].strip() + "…" * (start + room < len(line))
