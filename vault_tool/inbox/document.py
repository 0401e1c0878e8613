"""Reads the owner's answers from the inbox file, and changes its items without touching their edits."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from vault_tool.inbox import render
from vault_tool.markdown.equivalence import LIST_MARKER, after, comparable, partition
from vault_tool.markdown.escape import inert, shown
from vault_tool.markdown.paragraphs import unwrapped
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.structure import fence_after
from vault_tool.model.errors import BadInput
from vault_tool.model.items import Decision, Item, ItemLine
from vault_tool.model.terms import Route

_ITEM = re.compile(r" {0,3}#{1,6}\s{1,8}([0-9a-fA-F]{8})\s{0,8}·")
_BOX = re.compile(
    r"\s{0,8}(?:[-*+]|\d{1,6}[.)])\s{0,8}\\?[\[【［]\s{0,3}([^\]】］\s\\]{0,2})\s{0,3}\\?[\]】］]\s{0,8}"
)
_TICKS = {"x", "X", "ｘ", "Ｘ", "×", "✓", "✔", "✔️", "√", "v", "V"}
_NUMBERED = re.compile(r" {0,3}\d{1,6}[.)]\s{1,8}")
_MERGE_MARK = re.compile(r"<{7}|={7}$|>{7}|\|{7}")
_GROUP_HEADING = re.compile(r" {0,3}##[ \t]+·[ \t]*(.+?)(?:[ \t]+#+)?[ \t]*")
_UNDERLINED_GROUP = re.compile(r"^(·[^\r\n]+)\r?\n-{2,}[ \t]*(?=\r?$)", re.M)
_BLOCK_START = re.compile(r"\s*(?:#{1,6}\s|```|>\s|\Z)")
_GROUP = "## · "  # Marks our group headings, so that a heading of the owner's is never taken for one.
_CHANGED_OUTSIDE = "a numbered line was changed outside its value. Change only the value."


@dataclass
class Answer:
    """What the owner has done to one item so far."""

    ticked: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    corrections: dict[int, str] = field(default_factory=dict)
    unclear: str = ""

    def add_remark(self, text: str) -> None:
        self.remarks += [line for line in text.split("\n") if line.strip() and line not in self.remarks]

    def decision(self, item: Item, path: str) -> Decision | None:
        """Turn the answer into a decision, if a box is ticked. Raises BadInput if it is unclear."""
        if len(self.ticked) > 1:
            both = " and ".join(f"“{choice}”" for choice in self.ticked)
            raise BadInput(f"{path}: item {item.id} has contradictory ticks, {both}.", hint="Leave one.")
        if self.unclear:
            raise BadInput(f"{path}: item {item.id}: {self.unclear}")
        return (
            Decision(self.ticked[0], Route.TICK, "\n".join(self.remarks), self.corrections)
            if self.ticked
            else None
        )


class InboxDocument:
    """The inbox file, split into its preface, each item's lines and the owner's notes on groups."""

    def __init__(self, text: str, lang: str) -> None:
        self.lang = lang
        self._newline = newline_of(text)
        self._conflicted = "\n<<<<<<<" in text
        self._preface: list[str] = []
        self._blocks: dict[str, list[str]] = {}
        self._group_notes: dict[str, list[str]] = {}
        lines, fence = self._preface, ""
        text = _UNDERLINED_GROUP.sub(r"## \1", text or render.PREFACE.say(lang))
        for line in re.split(r"\r\n?|\n", text):
            underline = line.startswith("=") and not self._conflicted
            if (_MERGE_MARK.match(line) and not underline) or (not fence and line.strip() in render.EMPTY):
                continue
            if item := _ITEM.match(
                line
            ):  # No line of a diff starts with `#`, so this also ends an open fence.
                lines, fence = self._blocks.setdefault(item[1].lower(), []), ""
            elif group := _GROUP_HEADING.fullmatch(line):
                lines, fence = self._group_notes.setdefault(comparable(group[1]).casefold(), []), ""
                continue
            fence = _fence_after(line, fence)
            lines.append(line)

    def lists(self, items: Iterable[Item]) -> bool:
        """Whether the file has exactly these items, and no merge conflict."""
        return not self._conflicted and set(self._blocks) == {item.id for item in items}

    def decision(self, item: Item, path: str) -> Decision | None:
        """Read the owner's decision on an item, if a box is ticked."""
        boxes = (_BOX.match(line) for line in self._blocks.get(item.id, []))
        return self.answer(item).decision(item, path) if any(box and box[1] for box in boxes) else None

    def answer(self, item: Item) -> Answer:
        """Read the ticks, corrections and remarks in an item's lines."""
        answer, seen = Answer(), set()
        printed = [line for lang in ("en", "zh") for line in render.render_item(item, lang) if line]
        ours = {_squeezed(line) for line in printed}
        notes = [line for line in printed if not LIST_MARKER.match(line) and not _BLOCK_START.match(line)]
        notes += [f"__{line[2:-2]}__" for line in notes if line.startswith("**")]
        entries: dict[str, list[int]] = {}
        for number, line in enumerate(self._entry_lines(item), 1):
            entries.setdefault(_squeezed(line), []).append(number)
        edited = []
        for text, in_fence in _paragraphs(self._blocks.get(item.id, [])):
            if numbers := entries.get(_squeezed(text)):
                seen.add(numbers.pop())
            elif _ITEM.match(text) or _squeezed(text) in ours or not text.strip():
                continue
            elif in_fence:
                answer.add_remark(text)
            elif (box := _BOX.match(text)) and _choice(item, text[box.end() :]):
                _read_box(item, box[1], text[box.end() :], answer)
            elif _NUMBERED.match(text) or (LIST_MARKER.match(text) and _has_citation(text)):
                edited.append(text)
            else:
                rests = (rest for note in notes if (rest := after(text, note)) is not None)
                answer.add_remark(next((rest.strip() for rest in rests if rest[:1].isspace()), text))
        self._read_corrections(item, edited, seen, answer)
        return answer

    def _entry_lines(self, item: Item) -> list[str]:
        return [line for line in render.render_item(item, self.lang) if _NUMBERED.match(line)]

    def _read_corrections(self, item: Item, edited: list[str], seen: set[int], answer: Answer) -> None:
        """Record the values that the owner changed or struck out. Without a tick, they are only remarks.

        An entry is known by its attribute and evidence, since editors renumber lists.
        """
        missing = {n: entry for n, entry in enumerate(item.entries, 1) if n not in seen}
        for text in edited:
            body = LIST_MARKER.sub("", text, count=1).strip()
            readings = ((number, self._read_entry(entry, body)) for number, entry in missing.items())
            number, reading = next(((n, reading) for n, reading in readings if reading), (0, None))
            if reading is None:
                if answer.ticked and (render.EVIDENCE_DASH in text or (missing and ": " in text)):
                    answer.unclear = _CHANGED_OUTSIDE
                answer.add_remark(text)
                continue
            value, remark = reading
            corrected = comparable(inert(value)) != comparable(inert(missing.pop(number).statement.value))
            if corrected and answer.ticked:
                answer.corrections[number] = value
            answer.add_remark(text if corrected and not answer.ticked else remark)
        if answer.ticked:
            # An entry whose evidence still stands somewhere in the item was not deleted.
            left = comparable("\n".join(answer.remarks))
            closings = (render.entry_closing(e, self.lang) for e in missing.values() if e.statement.evidence)
            if any(comparable(closing).partition("](")[0] in left for closing in closings):
                answer.unclear = _CHANGED_OUTSIDE
            answer.corrections.update(dict.fromkeys(missing, ""))

    def _read_entry(self, entry: ItemLine, body: str) -> tuple[str, str] | None:
        """The value and the remark in a numbered line, if it is this entry's. A struck value is empty."""
        rest = after(body.removeprefix("~~"), render.entry_opening(entry, self.lang))
        parts = partition(rest, render.entry_closing(entry, self.lang), last=True) if rest else None
        if parts is None:
            return None
        struck = "~~" in parts[0] or body.startswith("~~")
        return "" if struck else shown(unwrapped(parts[0].split("\n")).strip()), parts[1].strip("~ \n")

    def render(self, items: Iterable[Item], remarks: Mapping[str, list[str]]) -> str:
        """Render the file with exactly `items`.

        An item that is there already keeps its lines; a new one gets its `remarks`.
        """
        groups = {inert(name): list(group) for name, group in groupby(items, lambda i: i.entity)}
        notes = dict(self._group_notes)
        kept = {name: notes.pop(comparable(name).casefold(), []) for name in groups}
        parts = [self._preface, *notes.values()]
        for name, group in groups.items():
            parts += [[f"{_GROUP}{name}"], kept[name]]
            parts += [self._block(item, remarks.get(item.id, [])) for item in group]
        if not groups:
            parts.append([render.EMPTY.say(self.lang)])
        paragraphs = filter(None, ("\n".join(part).strip("\n") for part in parts))
        return ("\n\n".join(paragraphs) + "\n").replace("\n", self._newline)

    def _block(self, item: Item, remarks: list[str]) -> list[str]:
        kept = self._blocks.get(item.id, [])
        if sum(bool(_ITEM.match(line)) for line in kept) == 1:
            return kept
        lines = render.render_item(item, self.lang)
        if kept:  # Both sides of a git merge hold it: join what each side's owner did.
            lines = self._joined(item, lines, kept)
        return [*lines, *([""] if remarks else []), *remarks]

    def _joined(self, item: Item, lines: list[str], kept: list[str]) -> list[str]:
        """Combine the two copies of an item that a git merge left, keeping the edits of both."""
        added = []
        ours = {_squeezed(line) for line in lines}
        paragraphs = (text for text, _ in _paragraphs(kept) if _squeezed(text) not in ours)
        for line in dict.fromkeys(text for text in paragraphs if not _ITEM.match(text)):
            box, number = _BOX.match(line), _NUMBERED.match(line)
            choice = _choice(item, line[box.end() :]) if box else ""
            opening = f"- [ ] {choice}" if choice else number[0] if number else None
            at = next((at for at, text in enumerate(lines) if opening and text.startswith(opening)), None)
            if at is None:
                added.append(line)
            else:
                lines[at] = line
        return [*lines, *([""] if added else []), *added]


def _paragraphs(lines: list[str]) -> list[tuple[str, bool]]:
    """An item's paragraphs and list items, each with its line breaks and whether it is a line of code.

    A box or a number always starts a new one. A full parser would let a stray `<!--` in a remark hide a tick.
    """
    found: list[tuple[str, bool]] = []
    fence, open_paragraph = "", False
    for line in lines:
        in_fence, fence = fence, _fence_after(line, fence)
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


def _fence_after(line: str, fence: str) -> str:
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
