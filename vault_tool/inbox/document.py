"""The inbox file: finds each item's lines, and changes the items without touching the owner's edits."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from vault_tool.inbox import render
from vault_tool.inbox.answers import (
    ITEM_HEADING,
    Answer,
    answered_lines,
    has_tick,
    joined,
    margin_fence_after,
    read_answer,
    remark_lines,
)
from vault_tool.markdown.equivalence import comparable
from vault_tool.markdown.escape import inert
from vault_tool.markdown.sections import newline_of
from vault_tool.model.items import Decision, Item

_MERGE_MARK = re.compile(r"<{7}|={7}$|>{7}|\|{7}")
_GROUP_HEADING = re.compile(r" {0,3}##[ \t]+·[ \t]*(.+?)(?:[ \t]+#+)?[ \t]*")
_UNDERLINED_GROUP = re.compile(r"^(·[^\r\n]+)\r?\n-{2,}[ \t]*(?=\r?$)", re.M)
_GROUP = "## · "  # Marks our group headings, so that a heading of the owner's is never taken for one.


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
            # No line of a diff starts with `#`, so a heading also ends an open fence.
            if item := ITEM_HEADING.match(line):
                lines, fence = self._blocks.setdefault(item[1].lower(), []), ""
            elif group := _GROUP_HEADING.fullmatch(line):
                lines, fence = self._group_notes.setdefault(comparable(group[1]).casefold(), []), ""
                continue
            fence = margin_fence_after(line, fence)
            lines.append(line)

    def lists(self, items: Iterable[Item]) -> bool:
        """Whether the file has exactly these items, and no merge conflict."""
        return not self._conflicted and set(self._blocks) == {item.id for item in items}

    def decision(self, item: Item, path: str) -> Decision | None:
        """Read the owner's decision on an item, if a box is ticked."""
        return self.answer(item).decision(item, path) if has_tick(self._blocks.get(item.id, [])) else None

    def answer(self, item: Item, *, as_typed: bool = False) -> Answer:
        """Read the ticks, corrections and remarks in an item's lines. See `read_answer`."""
        return read_answer(item, self._blocks.get(item.id, []), self.lang, as_typed=as_typed)

    def set_answer(self, item: Item, answer: Answer) -> None:
        """Rewrite one item's lines with this answer."""
        self._blocks[item.id] = answered_lines(item, answer, self.lang)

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
        if sum(bool(ITEM_HEADING.match(line)) for line in kept) == 1:
            return kept
        # With two headings, both sides of a git merge hold it.
        lines = joined(item, kept, self.lang) if kept else render.render_item(item, self.lang)
        return [*lines, *remark_lines(remarks)]
