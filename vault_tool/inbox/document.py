"""Reads the owner's answers from the inbox file, and changes its items without touching their edits."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from vault_tool.inbox import render
from vault_tool.markdown.escape import inert, plain
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.structure import fence_after
from vault_tool.model.errors import BadInput
from vault_tool.model.items import Decision, Item
from vault_tool.model.terms import Route

_ITEM = re.compile(r"#{1,6}\s{1,8}([0-9a-f]{8})\s{1,8}·")
_BOX = re.compile(r"\s{0,8}[-*+]\s{0,8}[\[【［]\s{0,3}([^\]】］\s]{0,2})\s{0,3}[\]】］]\s{0,8}")
_TICKS = {"x", "X", "ｘ", "Ｘ", "×", "✓", "✔", "✔️", "√", "v", "V"}
_NUMBERED = re.compile(r" {0,3}\d{1,6}[.)]\s{1,8}")
_MERGE_MARK = re.compile(r"<{7}|={7}$|>{7}|\|{7}")
_GROUP = "## · "  # Marks our group headings, so that a heading of the owner's is never taken for one.


@dataclass
class Answer:
    """What the owner has done to one item so far."""

    ticked: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    corrections: dict[int, str] = field(default_factory=dict)
    unclear: str = ""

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
        for line in re.split(r"\r?\n", text or render.PREFACE.say(lang)):
            if _MERGE_MARK.match(line) or (not fence and line in render.EMPTY):
                continue
            if item := _ITEM.match(
                line
            ):  # No line of a diff starts with `#`, so this also ends an open fence.
                lines, fence = self._blocks.setdefault(item[1], []), ""
            elif line.startswith(_GROUP):
                lines, fence = self._group_notes.setdefault(line, []), ""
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
        answer, fence, seen = Answer(), "", set()
        ours = {_squeezed(line) for lang in ("en", "zh") for line in render.render_item(item, lang)}
        entries: dict[str, list[int]] = {}
        for number, line in enumerate(self._entry_lines(item), 1):
            entries.setdefault(_squeezed(line), []).append(number)
        edited = []
        for line in self._blocks.get(item.id, []):
            in_fence, fence = fence, _fence_after(line, fence)
            if numbers := entries.get(_squeezed(line)):
                seen.add(numbers.pop())
            elif _ITEM.match(line) or _squeezed(line) in ours or not line.strip():
                continue
            elif not in_fence and (box := _BOX.match(line)) and _choice(item, line[box.end() :]):
                _read_box(item, box[1], line[box.end() :], answer)
            elif not in_fence and _NUMBERED.match(line):
                edited.append(line)
            elif line not in answer.remarks:
                answer.remarks.append(line)
        if answer.ticked:
            self._read_corrections(item, edited, seen, answer)
        else:
            answer.remarks += edited
        return answer

    def _entry_lines(self, item: Item) -> list[str]:
        return [line for line in render.render_item(item, self.lang) if _NUMBERED.match(line)]

    def _read_corrections(self, item: Item, edited: list[str], seen: set[int], answer: Answer) -> None:
        """Record the values that the owner changed or struck out.

        An entry is known by its attribute and evidence, since editors renumber lists.
        """
        missing = {n: entry for n, entry in enumerate(item.entries, 1) if n not in seen}
        for line in edited:
            body = _NUMBERED.sub("", line, count=1).strip()
            for number, entry in missing.items():
                opening = render.entry_opening(entry, self.lang)
                closing = render.entry_closing(entry, self.lang)
                value, found, remark = body.removeprefix("~~").removeprefix(opening).rpartition(closing)
                if found and body.removeprefix("~~").startswith(opening):
                    value = "" if "~~" in value or body.startswith("~~") else plain(value.strip())
                    if value != entry.statement.value:
                        answer.corrections[number] = value
                    answer.remarks += [remark.strip("~ ")] if remark.strip("~ ") else []
                    del missing[number]
                    break
            else:
                if render.EVIDENCE_DASH in line or (missing and ": " in line):
                    answer.unclear = "a numbered line was changed outside its value. Change only the value."
                answer.remarks.append(line)
        answer.corrections.update(dict.fromkeys(missing, ""))

    def render(self, items: Iterable[Item], remarks: Mapping[str, list[str]]) -> str:
        """Render the file with exactly `items`.

        An item that is there already keeps its lines; a new one gets its `remarks`.
        """
        groups = {f"{_GROUP}{inert(name)}": list(group) for name, group in groupby(items, lambda i: i.entity)}
        stranded = [notes for heading, notes in self._group_notes.items() if heading not in groups]
        parts = [self._preface, *stranded]
        for heading, group in groups.items():
            parts += [[heading], self._group_notes.get(heading, [])]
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
        for line in dict.fromkeys(line for line in kept if line not in lines and not _ITEM.match(line)):
            box, number = _BOX.match(line), _NUMBERED.match(line)
            choice = _choice(item, line[box.end() :]) if box else ""
            opening = f"- [ ] {choice}" if choice else number[0] if number else None
            at = next((at for at, ours in enumerate(lines) if opening and ours.startswith(opening)), None)
            if at is None:
                added.append(line)
            else:
                lines[at] = line
        return [*lines, *([""] if added else []), *added]


def _squeezed(line: str) -> str:
    """Strip what linters change from a line: spacing, bullets and list numbers."""
    return "".join(re.sub(r"^\s{0,8}(?:[-*+]|\d{1,6}[.)])\s", "", line).split())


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
    ours = max((line[6:] for line in printed if text.startswith(line[6:])), key=len, default=choice)
    if remark := text[len(ours) :].strip(" :：,，-"):
        answer.remarks.append(remark)
