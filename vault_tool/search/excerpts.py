"""Trimming a passage to the lines that matter for a question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vault_tool.index.regions import without_footnotes
from vault_tool.index.tokens import tokens_of
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.search.intent import WRITTEN
from vault_tool.search.passage_ranking import Sought

GAP = "…"
_NEAR_LEAD = 25  # Lines.
COMMAND = 0.3  # What a block of code adds to prose, as a share of the best line.
_IMAGE = re.compile(r"\[?!\[[^\]\n]*\]\([^)\n]*\)(?:\]\([^)\n]*\))?|</?(?:img|a|div|p|br|span|h\d)\b[^>\n]*>")
_BREAK = re.compile(r"(?<=\S)<br ?/?>(?=\S)")
_LINK = re.compile(r"\[([^\[\]\n]+)\]\((?:https?://[^)\s]{30,}|[^):\s]*)\)")
_WIKILINK = r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]"
_REGION = r"<!-- /?wiki:[\w-]+ -->"
_PADDING = re.compile(r"(?<=\S) {3,}|(?<=-----)-+")
_ROFF = r"(?m)^\.(?:(?:RS|TP|IP)\b.*|[A-Za-z]{1,2}\b *)|\\&|\\f[BIRP]"  # The markup of a manual page.
_SENTENCE = r".+?(?:[.;!?] |[。；！？]|$)"
# A name that is set to a number, a string or a truth value. If indented, in capitals or declared constant.
_DECLARED = r"\s*(?:[\w()]+ ){0,3}(?:static|final|readonly|const)(?: [\w<>\[\]]+)*? "
_NAME = rf"(?:{_DECLARED}|(?:var |let )?|\s+(?=[A-Z][A-Z\d_]+\b))(\w+)(?:: [^=]{{1,40}}?)? *= *"
_CONSTANT = rf"(?:{_NAME}|#define (\w+) +)(?:[\w.:]+\()?(?:-?\d|[\"']|(?i:true|false)\b)"
_MUCH = 0.4  # The share of a question that such a line must hold.


class Excerpt(NamedTuple):
    line: int
    last_line: int
    text: str


def cost(text: str) -> float:
    """Estimate tokens: four characters make one, and so does a Chinese character."""
    extra = len(text.encode(errors="replace")) - len(text)  # Two bytes for each Chinese character.
    return (len(text) + 1.5 * extra) / 4


def excerpt(passage: Candidate, sought: Sequence[Sought], room: float) -> Excerpt:
    """The run of lines that holds the most of the question in `room` tokens, under its leading line."""
    if passage.role is Role.FACT:
        return Excerpt(passage.line, passage.line, _fact(passage.text, sought, room))
    numbered = _lines(passage)
    if not numbered:
        return Excerpt(passage.line, passage.line, "")
    numbers, lines = [number for number, _ in numbered], [line for _, line in numbered]
    lead = _tidy(passage.lead, passage).rstrip()
    # The heading path is shown anyway. But a release dates what follows, and a table's top names its cells.
    wanted = (
        passage.line - passage.lead_line < _NEAR_LEAD
        or passage.role is Role.CHANGELOG
        or lead.startswith("|")
    )
    lead = lead if wanted and cost(lead) < room / 3 else ""
    room -= cost(lead)
    first, last = _best_run(lines, sought, room, passage.heading)
    constant = _constant_left_out(lines, range(first, last + 1), sought, room) if passage.root else None
    if constant is not None:
        room -= cost(lines[constant]) + 1
        first, last = _best_run(lines, sought, room, passage.heading)
    if first < last and lines[first].strip() == "```" and "".join(lines[:first]).count("```") % 2:
        first += 1  # It closes a block that is not shown.
    text = "\n".join(lines[first : last + 1])
    if first == last and cost(text) > room:
        text = _part_of_line(text, sought, room)
    if constant is not None and constant < first:
        text, first = _above(lines[constant], text, adjoining=constant + 1 == first), constant
    elif constant is not None and constant > last:
        text, last = _above(text, lines[constant], adjoining=last + 1 == constant), constant
    if not lead or passage.lead_line >= numbers[first]:
        return Excerpt(numbers[first], numbers[last], text)
    adjoining = first > 0 and numbers[first - 1] == passage.lead_line
    return Excerpt(passage.lead_line, numbers[last], _above(lead, text, adjoining=adjoining))


def _above(upper: str, lower: str, *, adjoining: bool) -> str:
    return f"{upper}\n{lower}" if adjoining else f"{upper}\n{GAP}\n{lower}"


def _constant_left_out(lines: list[str], shown: range, sought: Sequence[Sought], room: float) -> int | None:
    """The line outside `shown` that gives the value asked for.

    The lines that use a constant hold more of a question than the short one that sets it. It counts if its
    name and comment hold much of the question, or hold any of it and the lines shown use it.
    """
    if len(shown) == len(lines):
        return None
    constants = {at: m[1] or m[2] for at, line in enumerate(lines) if (m := re.match(_CONSTANT, line))}
    words, text = [s for s in sought if s.concept.is_telling], "\n".join(lines[shown.start : shown.stop])
    worths = {}
    for at, name in constants.items():
        comment = lines[at - 1] if at and lines[at - 1].lstrip().startswith(("//", "#", "/*", "*")) else ""
        tokens = tokens_of(f"{comment}\n{lines[at]}")
        worth = sum(each.worth_in(tokens) for each in words)
        is_used = worth and at not in shown and name in text
        if cost(lines[at]) < room / 3 and (is_used or worth > _MUCH * sum(each.worth for each in words)):
            worths[at] = worth
    best = max(worths, key=lambda at: (worths[at], at in shown), default=None)
    return None if best in shown else best


def _tidy(text: str, passage: Candidate) -> str:
    if not passage.root:
        return _plain(text)
    if passage.path.endswith(".1"):
        text = re.sub(_ROFF, "", text).replace("\\-", "-")
    elif passage.role in WRITTEN:
        text = _LINK.sub(r"\1", _IMAGE.sub("", _BREAK.sub(" ", text)))
    return _PADDING.sub(lambda found: " " * (found[0][0] == " "), text)


def _lines(passage: Candidate) -> list[tuple[int, str]]:
    """The lines that say something, with their numbers."""
    numbered = enumerate(_tidy(passage.text, passage).split("\n"), passage.line)
    return [(number, line.rstrip()) for number, line in numbered if line.strip(" \t#=~^*/-")]


def dedented(text: str) -> str:
    """An excerpt without the indentation that all its lines share."""
    lines = text.split("\n")
    margin = min((len(line) - len(line.lstrip()) for line in lines if line != GAP), default=0)
    return "\n".join(line if line == GAP else line[margin:] for line in lines)


def _best_run(lines: list[str], sought: Sequence[Sought], room: float, heading: str = "") -> tuple[int, int]:
    """The first and last of the lines to show. What follows a match is kept before what precedes it."""
    costs = [cost(line) + 0.25 for line in lines]
    if sum(costs) <= room:
        return 0, len(lines) - 1
    named = tokens_of(heading)  # The heading is shown anyway, so the lines are for the rest of the question.
    factors = [0.5 if each.worth_in(named) else 1.0 for each in sought]
    worths = [
        [f * each.worth_in(tokens) for f, each in zip(factors, sought, strict=True)]
        for tokens in map(tokens_of, lines)
    ]
    sums = list(map(sum, worths))
    fences = [line.lstrip().startswith("```") for line in lines]
    best, most = (0, 0), -1.0
    for first in range(len(lines)):
        last, used = first, costs[first]
        while last + 1 < len(lines) and used + costs[last + 1] <= room:
            last += 1
            used += costs[last]
        inside = range(first, last + 1)
        peak = max(inside, key=sums.__getitem__)
        after = sum(costs[peak + 1 : last + 1]) / room
        worth = sum(map(max, zip(*worths[first : last + 1], strict=True))) + 0.05 * sum(
            sums[first : last + 1]
        )
        worth += sums[peak] * (0.5 + 0.3 * min(after, 0.6) + 0.1 * used / room)
        worth += COMMAND * max(sums) * (sum(fences[first : last + 1]) > 1)
        if worth > most:
            best, most = (first, last), worth
    return best


def _part_of_line(line: str, sought: Sequence[Sought], room: float) -> str:
    width = max(int(room * len(line) / cost(line)) // 2, 1)
    parts = [s[at : at + width] for s in re.findall(_SENTENCE, line) for at in range(0, len(s), width)]
    first, last = _best_run(parts, sought, room - 2)
    return GAP * (first > 0) + "".join(parts[first : last + 1]).strip() + GAP * (last + 1 < len(parts))


def _fact(line: str, sought: Sequence[Sought], room: float) -> str:
    """A line of facts, with only the values that were asked about if there are such."""
    attribute, mark, rest = line.partition(":: ")
    values = [_plain(value) for value in re.split(r"(?<=[0-9a-f]{6}\]), |(?<=[a-z议时断]\]), ", rest)]
    asked = [value for value in values if any(each.worth_in(tokens_of(value)) for each in sought)]
    if asked and len(asked) < len(values):
        values = [*asked, GAP]
    text = _plain(attribute) + mark + ", ".join(values)
    return text if cost(text) <= room else _part_of_line(text, sought, room)


def _plain(text: str) -> str:
    """A note's text without its footnote and region marks, and with each link as its name."""
    return re.sub(_WIKILINK, r"\1", without_footnotes(re.sub(_REGION, "", text)))
