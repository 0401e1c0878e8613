"""Fits the rows of a brief into a budget of tokens, leaving out what matters least."""

from collections.abc import Sequence
from typing import NamedTuple

from vault_tool.pages.read import count_tokens


class Entry(NamedTuple):
    """One thing to say. Lower ranks are given room first."""

    rank: float
    text: str
    longer: str = ""  # The same with its purpose or summary, where there is room for that.
    longer_rank: float = 0


class Row(NamedTuple):
    opening: str
    entries: Sequence[Entry]
    joint: str = "; "


def fit(rows: Sequence[Row], budget: int) -> str:
    """Render as much as the budget holds. A row that lost entries ends with their number."""
    offers = [
        (rank, number, place, text)
        for number, row in enumerate(rows)
        for place, entry in enumerate(row.entries)
        for rank, text in ((entry.rank, entry.text), (max(entry.longer_rank, entry.rank), entry.longer))
        if text
    ]
    shown: list[dict[int, str]] = [{} for _ in rows]
    costs = [0] * len(rows)
    for _, number, place, text in sorted(offers, key=lambda offer: offer[0]):
        if budget - sum(costs) < 2:
            break
        wider = shown[number] | {place: text}
        cost = count_tokens(f"{_line(rows[number], wider)}\n")
        if sum(costs) - costs[number] + cost <= budget:
            shown[number], costs[number] = wider, cost
    return "\n".join(_line(row, texts) for row, texts in zip(rows, shown, strict=True) if texts)


def _line(row: Row, texts: dict[int, str]) -> str:
    left_out = len(row.entries) - len(texts)
    parts = [texts[place] for place in sorted(texts)] + [f"+{left_out}"] * bool(left_out)
    return row.opening + row.joint.join(parts)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
