"""Reads the owner's answer from one item's lines in the inbox file, and writes an answer into them."""

import re
from dataclasses import dataclass, field

from vault_tool.inbox import render
from vault_tool.markdown.equivalence import LIST_MARKER, after, comparable, partition
from vault_tool.markdown.escape import broken_up, inert, shown
from vault_tool.markdown.paragraphs import unwrapped
from vault_tool.markdown.structure import fence_after
from vault_tool.model.errors import BadInput
from vault_tool.model.items import Decision, Item, ItemLine
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route

ITEM_HEADING = re.compile(r" {0,3}#{1,6}\s{1,8}([0-9a-fA-F]{8})\s{0,8}·")
_BOX = re.compile(
    r"\s{0,8}(?:[-*+]|\d{1,6}[.)])\s{0,8}\\?[\[【［]\s{0,3}([^\]】］\s\\]{0,2})\s{0,3}\\?[\]】］]\s{0,8}"
)
_TICKS = {"x", "X", "ｘ", "Ｘ", "×", "✓", "✔", "✔️", "√", "v", "V"}
_NUMBERED = re.compile(r" {0,3}\d{1,6}[.)]\s{1,8}")
_BLOCK_START = re.compile(r"\s*(?:#{1,6}\s|```|>\s|\Z)")
_FOLD = re.compile(r"^ {0,3}>[ \t]?")
_PLAIN = "\u200b"  # Before a remark, it keeps the line from being read as a box, an entry or a heading.
_CHANGED_OUTSIDE = "a numbered line was changed outside its value. Change only the value."


@dataclass
class Answer:
    """What the owner has done to one item so far."""

    ticked: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    corrections: dict[int, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # Titles of pages that would come along.
    unclear: str = ""

    def add_remark(self, text: str) -> None:
        lines = (line.removeprefix(_PLAIN) for line in text.split("\n"))
        self.remarks += [line for line in lines if line.strip() and line not in self.remarks]

    def decision(self, item: Item, path: str) -> Decision | None:
        """Turn the answer into a decision, if a box is ticked. Raises BadInput if it is unclear."""
        if len(self.ticked) > 1:
            both = " and ".join(f"“{choice}”" for choice in self.ticked)
            raise BadInput(
                msg("{path}: item {id} has contradictory ticks, {both}.", path=path, id=item.id, both=both),
                hint=msg("Leave one."),
            )
        if self.unclear:
            raise BadInput(msg("{path}: item {id}: {unclear}", path=path, id=item.id, unclear=self.unclear))
        if not self.ticked:
            return None
        remark = "\n".join(self.remarks)
        return Decision(self.ticked[0], Route.TICK, remark, self.corrections, tuple(self.left_out))


def has_tick(lines: list[str]) -> bool:
    """Whether any box in these lines holds a mark."""
    return any(box and box[1] for box in map(_BOX.match, lines))


def read_answer(item: Item, lines: list[str], lang: str, *, as_typed: bool = False) -> Answer:
    """Read the ticks, corrections and remarks in an item's lines.

    Without a tick, a changed value is only a remark. With `as_typed` it is a correction all the same.
    """
    if not lines or "\n".join(lines).rstrip() == "\n".join(render.render_item(item, lang)):
        return Answer()
    answer, seen = Answer(), set()
    printed = [line for each in ("en", "zh") for line in _printed(item, each) if line]
    ours = {_squeezed(line) for line in printed}
    notes = [line for line in printed if not LIST_MARKER.match(line) and not _BLOCK_START.match(line)]
    notes += [f"__{line[2:-2]}__" for line in notes if line.startswith("**")]
    entries: dict[str, list[int]] = {}
    for number, line in enumerate(filter(_NUMBERED.match, _printed(item, lang)), 1):
        entries.setdefault(_squeezed(line), []).append(number)
    edited = []
    for text, in_fence in _paragraphs(_unfolded(item, lines)):
        if numbers := entries.get(_squeezed(text)):
            seen.add(numbers.pop())
        elif ITEM_HEADING.match(text) or _squeezed(text) in ours or not text.strip():
            continue
        elif in_fence:
            answer.add_remark(text)
        elif (box := _BOX.match(text)) and _choice(item, text[box.end() :]):
            _read_box(item, box[1], text[box.end() :], answer)
        elif box and (page := _page_box(item, text[box.end() :])):
            _read_page_box(*page, box[1], answer)
        elif _NUMBERED.match(text) or (LIST_MARKER.match(text) and _has_citation(text)):
            edited.append(text)
        else:
            rests = (rest for note in notes if (rest := after(text, note)) is not None)
            answer.add_remark(next((rest.strip() for rest in rests if rest[:1].isspace()), text))
    missing = {number: entry for number, entry in enumerate(item.entries, 1) if number not in seen}
    _read_corrections(edited, missing, answer, lang, counts=as_typed or bool(answer.ticked))
    return answer


def answered_lines(item: Item, answer: Answer, lang: str) -> list[str]:
    """Render an item with an answer in it, as `read_answer` reads it back."""
    lines = render.render_item(item, lang, answer.ticked, answer.corrections, answer.left_out)
    return [*lines, *remark_lines(answer.remarks)]


def remark_lines(remarks: list[str]) -> list[str]:
    """Render remarks as the lines that end an item."""
    lines = [broken_up(line) for line in remarks]
    plain = [
        line if line[:1].isalnum() and not re.match(r"\d+[.)]", line) else _PLAIN + line for line in lines
    ]
    return ["", *plain] if plain else []


def joined(item: Item, kept: list[str], lang: str) -> list[str]:
    """Combine the two copies of an item that a git merge left, keeping the edits of both."""
    starts = [at for at, line in enumerate(kept) if ITEM_HEADING.match(line)]
    both = Answer()
    for start, end in zip(starts, [*starts[1:], len(kept)], strict=True):
        side = read_answer(item, kept[start:end], lang, as_typed=True)
        both.ticked += side.ticked
        both.left_out += side.left_out
        both.add_remark("\n".join(side.remarks))
        for number, value in side.corrections.items():
            if both.corrections.setdefault(number, value) != value:
                both.add_remark(render.entry_opening(item.entries[number - 1], lang) + value)
    return answered_lines(item, both, lang)


def _printed(item: Item, lang: str) -> list[str]:
    return _unfolded(item, render.render_item(item, lang))


def _unfolded(item: Item, lines: list[str]) -> list[str]:
    """Take a folded item's lines out of their callout. Those that stand outside it read the same."""
    return [_FOLD.sub("", line) for line in lines] if render.is_folded(item) else lines


def _read_corrections(
    edited: list[str], missing: dict[int, ItemLine], answer: Answer, lang: str, *, counts: bool
) -> None:
    """Record the values that the owner changed or struck out: as corrections if that `counts`, else remarks.

    An entry is known by its attribute and evidence, since editors renumber lists.
    """
    for text in edited:
        body = LIST_MARKER.sub("", text, count=1).strip()
        readings = ((number, _read_entry(entry, body, lang)) for number, entry in missing.items())
        number, reading = next(((n, reading) for n, reading in readings if reading), (0, None))
        if reading is None:
            if counts and (render.EVIDENCE_DASH in text or (missing and ": " in text)):
                answer.unclear = _CHANGED_OUTSIDE
            answer.add_remark(text)
            continue
        value, remark = reading
        corrected = comparable(inert(value)) != comparable(inert(missing.pop(number).statement.value))
        if corrected and counts:
            answer.corrections[number] = value
        answer.add_remark(text if corrected and not counts else remark)
    if counts:
        # An entry whose evidence still stands somewhere in the item was not deleted.
        left = comparable("\n".join(answer.remarks))
        closings = (render.entry_closing(e, lang) for e in missing.values() if e.statement.evidence)
        if any(comparable(closing).partition("](")[0] in left for closing in closings):
            answer.unclear = _CHANGED_OUTSIDE
        if answer.unclear != _CHANGED_OUTSIDE:
            answer.corrections.update(dict.fromkeys(missing, ""))


def _read_entry(entry: ItemLine, body: str, lang: str) -> tuple[str, str] | None:
    """The value and the remark in a numbered line, if it is this entry's. A struck value is empty."""
    rest = after(body.removeprefix("~~"), render.entry_opening(entry, lang))
    parts = partition(rest, render.entry_closing(entry, lang), last=True) if rest else None
    if parts is None:
        return None
    struck = "~~" in parts[0] or body.startswith("~~")
    return "" if struck else shown(unwrapped(parts[0].split("\n")).strip()), parts[1].strip("~ \n")


def _paragraphs(lines: list[str]) -> list[tuple[str, bool]]:
    """An item's paragraphs and list items, each with its line breaks and whether it is a line of code.

    A box or a number always starts a new one. A full parser would let a stray `<!--` in a remark hide a tick.
    """
    found: list[tuple[str, bool]] = []
    fence, open_paragraph = "", False
    for line in lines:
        in_fence, fence = fence, margin_fence_after(line, fence)
        block = in_fence or _BLOCK_START.match(line)
        if open_paragraph and not (block or LIST_MARKER.match(line) or _BOX.match(line)):
            found[-1] = (f"{found[-1][0]}\n{line}", False)
        else:
            found.append((line, bool(in_fence)))
        open_paragraph = not block
    return found


def _squeezed(text: str) -> str:
    """Strip what formatters change from a paragraph: spacing, escapes, bullets and list numbers."""
    marker = LIST_MARKER.match(text)
    return comparable(text[marker.end() :] if marker else text)


def _has_citation(text: str) -> bool:
    return f"{render.EVIDENCE_DASH.strip()}[" in comparable(text)


def margin_fence_after(line: str, fence: str) -> str:
    """Track only backtick fences at the margin, like ours, so that a `~~~` in a remark hides no tick."""
    return fence_after(line, fence) if line.startswith("```") else fence


def _choice(item: Item, text: str) -> str:
    """Return the longest of the item's choices that the text starts with, or empty text."""
    text = " ".join(text.split())
    fitting = (c for c in item.choices if re.match(rf"{re.escape(c)}(?![A-Za-z0-9])", text, re.IGNORECASE))
    return max(fitting, key=len, default="")


def _read_box(item: Item, mark: str, text: str, answer: Answer) -> None:
    """Add one check box, and any remark typed after it, to the answer."""
    choice = _choice(item, text)
    if mark in _TICKS and choice not in answer.ticked:
        answer.ticked.append(choice)
    elif mark and mark not in _TICKS:
        answer.unclear = f"the box of “{choice}” holds “{mark}”. Write x to tick it."
    printed = (
        line for lang in ("en", "zh") for line in render.render_item(item, lang)[2:][: len(item.choices)]
    )
    rests = [rest for line in printed if (rest := after(text, line[6:])) is not None]
    answer.add_remark(min(rests, key=len, default=text[len(choice) :]).strip(" :：,，-\n"))


def _page_box(item: Item, text: str) -> tuple[str, str] | None:
    """The page that a box would leave out, and what was typed after its title."""
    boxes = (
        (title, after(text, render.LEAVE_OUT.say(lang, title=inert(title))))
        for title in sorted(item.brings, key=len, reverse=True)
        for lang in ("en", "zh")
    )
    return next(((title, rest) for title, rest in boxes if rest is not None), None)


def _read_page_box(title: str, remark: str, mark: str, answer: Answer) -> None:
    if mark in _TICKS:
        answer.left_out.append(title)
    elif mark:
        answer.unclear = f"the box of “{title}” holds “{mark}”. Write x to tick it."
    answer.add_remark(remark.strip(" :：,，-\n"))
