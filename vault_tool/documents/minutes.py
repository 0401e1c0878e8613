"""Reads who came to a meeting, what was decided and what is to be done."""

import re
from dataclasses import dataclass

from vault_tool.documents.columns import read_row
from vault_tool.documents.labels import ITEMS, PEOPLE, announced, is_blank, is_finished, meaning, role
from vault_tool.documents.lines import Line, cell_lines, labelled, shown
from vault_tool.documents.names import is_name, names_in
from vault_tool.documents.subjects import Value
from vault_tool.sources.document import Span
from vault_tool.sources.outline import Block, first_sentence

DONE = " ✓"  # Ends the value of a finished task.
_LONGEST = 400  # Characters of an item's source text. A longer one is cut at a sentence's end.
_GROUP = re.compile(
    r"(?i).{0,30}(?:members|guests|observers|staff|voting|remote|in.person|成员|嘉宾|人员|方).{0,12}"
)
_UNIT = re.compile(r".{1,12}(?:[部组处科室局院队办]|公司|集团|中心|大学|单位)")
_REQUIRED = re.compile(r"会议(?:要求|责成)")
_WITHIN = re.compile(r"(?:[.。;；!！,，(（]|->|=>|→|\s[-–—])\s*+(?=[^\s:：.。;；(（,，]{2,12}(?: \w+)?[:：])")
_FOR_SOMEONE = re.compile(
    r"(?:(?i:action(?: item)?|todo)(?: for| on| -| –)|ACTION|TODO|#action|\[(?:AI|(?i:action(?: item)?"
    r"|todo))\]:?"
    r"|AI(?=:? ?(?:[@(\[]|\w+(?: \w+)? (?:to|will) )):?) ?(?=[^\s:])(?!ITEM)"
)
_DECIDED = re.compile(r"(?i)(?:(?:decision|resolution|resolved|agreed) (?:[-–—→]|[-=]>)|\[decision\]) ")
_AGREED = re.compile(
    r"(?:(?:It was|We|All|(?:The )?(?:[Gg]roup|[Tt]eam|[Bb]oard|[Cc]ommittee)) (?:agreed|decided|resolved)"
    r"|Agreed|Decided|Resolved|RESOLVED|AGREED) (?:that|to|on) |#agreed |(?:会议|经讨论，?|经研究，?)(?:一致"
    r"|原则)?(?:决定|议定|同意|确定|通过)"
)


@dataclass
class _Section:
    """The part of the minutes that a heading or a label opens."""

    role: str
    opener: Line
    indent: int | None = None  # Of its first item.
    listed: bool = False  # Its items have list marks.
    named: bool = False  # Its last line held a name.
    inline: bool = False  # Its first value is on the label's line.
    owner: Line | None = None  # A name that heads the items below it.


class MinutesReader:
    """Walks the lines of one meeting, and gathers its values."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.values: list[Value] = []
        self.roles: set[str] = set()  # Those that a heading or a label gave.
        self._headings: list[_Section] = []
        self._label: _Section | None = None
        self._columns: tuple[Line, ...] = ()

    def read(self, lines: list[Line]) -> None:
        lines = self._unwrapped(lines)
        for at, line in enumerate(lines):
            if line.cells:
                self._row(line)
            else:
                beside = [*lines[max(at - 1, 0) : at], *lines[at + 1 : at + 2]]
                self._line(line, among_items=any(other.mark and not other.level for other in beside))

    def _unwrapped(self, lines: list[Line]) -> list[Line]:
        """Join each line that only continues a sentence to the line before it."""
        joined: list[Line] = []
        for line in lines:
            last = joined[-1] if joined else line
            raw = self.text[last.start : last.end].rpartition("\n")[2]
            wide = len(raw.encode("gb18030", "replace")) >= 56 and not raw.endswith(tuple("。；：:！？"))
            apart = (
                line is last or line.gap or line.mark or line.level or line.cells or last.level or last.cells
            )
            broken = self.text.startswith("  \n", last.end) or raw.endswith(">")
            pair = labelled(line.text)
            goes_on = line.text[:1].islower() or not (
                raw.endswith((".", ")")) or (pair and len(pair[0]) < 20)
            )
            fresh = (pair and role(pair[0])) or role(line.text) or last.end - last.start > 3000
            if not apart and wide and goes_on and not broken and not fresh:
                joined[-1] = last._replace(end=line.end, text=shown(self.text[last.start : line.end]))
            else:
                joined.append(line)
        return joined

    @property
    def _section(self) -> _Section | None:
        return self._label or (self._headings[-1] if self._headings else None)

    def _line(self, line: Line, *, among_items: bool = False) -> None:
        pair = labelled(line.text)
        named = role(pair[0]) if pair else ""
        if pair and not named and not pair[1] and not line.mark:
            named = announced(pair[0])
        value = pair[1] if pair and named else ""
        if pair and value and named == "task" and (owner := re.search(r"[(（]([^()（）]+)[)）]$", pair[0])):
            value = f"{owner[1]}: {value}"
        if not named and (line.level or (len(line.text) <= 24 and not line.text.endswith((".", "。")))):
            named = role(line.text)
        if line.level and self._heading(line, "" if value else named) and not value:
            return
        if self._label and self._ends(self._label, line, pair):
            self._label = None
        if any(s and s.role == "other meeting" for s in (self._label, *self._headings)):
            if named not in ITEMS or value:
                return
            self._headings = [s for s in self._headings if s.role != "other meeting"]
        section = self._section
        within = section.role if section else ""
        if within in ITEMS and named not in ITEMS and (line.mark or line.indent):
            named = ""  # `Date: …` under a task is that task's.
        if named == "chair" and within in PEOPLE:
            named = "" if value else within
        self.roles.add(named)
        if named and not value:
            self._label = _Section(named, line)
        elif named:
            self._labelled(named, value, line)
        elif section and within in PEOPLE:
            self._person_of(section, line, among_items)
        elif section and within in ITEMS:
            self._item_of(section, line)
        elif section and within in ("date", "topic", "project") and section.indent is None:
            self.values.append(Value(within, line.text, line.span))
            section.indent = line.indent
        else:
            self._unlabelled(line, within)

    def _heading(self, line: Line, named: str) -> bool:
        """Open a section. False for a line that only looks like a heading, and is an item."""
        section = self._section
        listing = self._label and self._label.role in ITEMS and re.search("[如以]下", self._label.opener.text)
        if line.level == 7 and listing and not named and len(line.text) > 8 and line.text[:2] != "关于":
            return False
        if line.level == 8 and not named and section and section.role in ITEMS:
            if section.indent is None and not is_name(line.text.rstrip(":：")):
                return False
            if is_name(line.text.rstrip(":："), strict=True):
                section.owner, section.indent = line, None
                return True
        self._label = None
        self._headings = [s for s in self._headings if s.opener.level < line.level]
        outer = self._headings[-1].role if self._headings else ""
        if named in ("", "other meeting") and outer in ITEMS and line.mark and len(line.text) > 12:
            self._add(outer, line.text, line.span)
            self._headings.append(_Section("", line))
            return True
        inherits = (outer in ITEMS and line.level < 8) or (outer in PEOPLE and _GROUP.fullmatch(line.text))
        owner = line if outer == "task" and is_name(line.text.rstrip(":："), strict=True) else None
        self._headings.append(_Section(named or (outer if inherits else ""), line, owner=owner))
        self.roles.add(named)
        return True

    def _ends(self, section: _Section, line: Line, pair: tuple[str, str] | None) -> bool:
        """Whether a line lies past the part that a label opened."""
        opener = section.opener
        if opener.mark and line.mark == opener.mark and line.indent <= opener.indent:
            return True
        if line.mark and line.indent <= opener.indent and section.inline and line.gap:
            return True
        if line.mark or line.indent > opener.indent:
            return line.indent < opener.indent
        if section.role in PEOPLE:
            group = pair and (
                _GROUP.fullmatch(pair[0]) or len(names_in(pair[1])) > (not _UNIT.fullmatch(pair[0]))
            )
            started = section.indent is not None
            return not group and (
                bool(pair) or (started and line.gap and not is_name(line.text, strict=True))
            )
        if section.listed or (pair and role(pair[0])) or re.match(r"议题|(?i:topic)", line.text):
            return True
        return section.indent is not None and line.gap and not (pair and is_name(pair[0]))

    def _labelled(self, named: str, value: str, line: Line) -> None:
        """Take the value that follows a label on its own line."""
        # Several labels may share a line: 时间：… 地点：… 主持人：…
        others = re.finditer(r"(?<=[\s|；;，])([^\s:：|]{2,6}|[A-Z][a-z]+)[:：]", value)
        following = next((m for m in others if role(m[1]) or re.search("地点|Location|Place", m[1])), None)
        if following and named not in ITEMS:
            self._line(line._replace(text=value[following.start() :], level=0))
            value = value[: following.start()]
        if named in PEOPLE and (named != "chair" or line.indent < 2):
            self._people(named, value, line)
            self._label = _Section(named, line, line.indent, inline=True) if named != "chair" else self._label
        elif named in ITEMS:
            numbered = re.split(r"(?:^|(?<=[；;。\s]))(?:\d[、)）]|\d\.(?!\d)|[(（]\d[)）])\s*", value)
            for item in numbered[1:] if not numbered[0] else [value]:
                self._add(named, item, line.span, done=line.done)
            if value.endswith((":", "：")) or not numbered[0]:
                self._label = _Section(named, line)
        elif named in ("date", "topic", "project") and line.indent < 4:
            self.values.append(Value(named, value.strip(" |"), line.span))

    def _unlabelled(self, line: Line, within: str) -> None:
        """Take a decision or a task that is marked within a line of the discussion."""
        if marked := _FOR_SOMEONE.match(line.text):
            self._add("task", line.text[marked.end() :], line.span, done=line.done)
        elif marked := _DECIDED.match(line.text):
            self._add("decision", line.text[marked.end() :], line.span)
        elif line.done is not None and within != "agenda":
            self._add("task", line.text, line.span, done=line.done)
        elif said := "decision" if _AGREED.match(line.text) else "task" if _REQUIRED.match(line.text) else "":
            if line.text.endswith((":", "：")):
                self._label = _Section(said, line)
            else:
                self._add(said, line.text, line.span)
        elif ":" in line.text or "：" in line.text:
            for found in _WITHIN.finditer(line.text):
                pair = labelled(line.text[found.end() :])
                if pair and role(pair[0]) in ITEMS:
                    value = re.split("[)）]", pair[1])[0] if found[0][0] in "(（" else pair[1]
                    self._add(role(pair[0]), value, line.span)
                    break

    def _person_of(self, section: _Section, line: Line, among_items: bool) -> None:
        """Take a line under Attendees. The discussion may follow without a heading of its own."""
        count = len(self.values)
        if section.owner and line.indent > section.owner.indent + 1 and line.mark:
            self._unlabelled(line, "")  # What one of them reported.
            return
        if section.named and not section.listed and line.mark == "number" and line.gap:  # The agenda begins.
            section.role = ""
            self._unlabelled(line, "")
            return
        self._people(
            section.role, line.text, line, one=bool(line.mark) and among_items and line.text.count("@") < 2
        )
        found = self.values[count:]
        if not found and section.listed and not line.mark and line.gap and not _GROUP.fullmatch(line.text):
            section.role = ""
        section.named = bool(found)
        if not found:
            self._unlabelled(line._replace(done=None), "")
        section.owner = (
            line if len(found) == 1 and line.mark and is_name(found[0].text, strict=True) else None
        )
        section.indent, section.listed = line.indent, section.listed or bool(found and line.mark)

    def _item_of(self, section: _Section, line: Line) -> None:
        """Take a line under Decisions or Tasks. What is nested under an item is its detail."""
        first = section.indent is None
        if section.indent is not None and (
            line.indent > section.indent + 1 or (section.listed and not line.mark)
        ):
            if not self._detail(section, line):
                self._unlabelled(line, section.role)
            return
        name = line.text.rstrip(":：").lstrip("@")
        if section.role == "task" and is_name(name, strict=name == line.text and not name.istitle()):
            section.owner, section.indent, section.listed = line, None, False
        elif line.mark or not line.text.endswith((":", "：")):
            if section.owner and section.owner.mark and line.indent <= section.owner.indent:
                section.owner = None
            if first or line.mark:
                section.indent, section.listed = line.indent, bool(line.mark)
            text, span = line.text, line.span
            if section.owner and line.end - section.owner.start < 2 * _LONGEST:
                text, span = f"{section.owner.text.rstrip(':：')}: {text}", (section.owner.start, line.end)
            if text.endswith((":", "：")):
                section.indent = None  # It introduces the items below it.
            else:
                self._add(section.role, text, span, done=line.done, cut=span == line.span)

    def _detail(self, section: _Section, line: Line) -> bool:
        """Add an owner or a due date that stands on a line of its own to the task above it."""
        pair, last = labelled(line.text), self.values[-1] if self.values else None
        if not pair or not last or last.label != section.role or line.end - last.span[0] > 2 * _LONGEST:
            return False
        if meaning(pair[0]) not in ("lead", "deadline"):
            return False
        text = f"{last.text.removesuffix(DONE)} — {line.text}{DONE * last.text.endswith(DONE)}"
        self.values[-1] = Value(last.label, text, (last.span[0], line.end))
        return True

    def _add(self, named: str, text: str, span: Span, *, done: bool | None = None, cut: bool = True) -> None:
        if cut and span[1] - span[0] > _LONGEST:
            raw = self.text[span[0] : span[1]]
            start = max(raw.find(text[:12]), 0)
            short = first_sentence(Block(0, raw[start:]), at_least=_LONGEST // 2).text[: 2 * _LONGEST]
            span = span[0] + start, span[0] + start + len(short)
            text = min(text, shown(short), key=len)
        text = text.strip().rstrip("；;，,")
        done = done or "✅" in text or any(map(is_finished, re.findall(r"[(（\[【](\w+)[)）\]】]", text)))
        if len(text.encode()) > 2 and not is_blank(text) and not re.fullmatch(r"\([^()]*\)", text):
            self.values.append(Value(named, text + DONE * (named == "task" and done), span))

    def _people(self, named: str, text: str, line: Line, *, one: bool = False) -> None:
        for name, away in names_in(text, one=one):
            self.values.append(Value("absent" if away or line.done is False else named, name, line.span))

    def _row(self, row: Line) -> None:
        """Take a table's row: a person, a task or a decision, or labels with their values."""
        section, labels = self._section, [cell.text for cell in row.cells]
        within = section.role if section else ""
        if row.head:
            if self._label and self._label.indent is not None and not self._label.inline:
                self._label = None
            is_form = role(labels[0]) in (*PEOPLE, "date", "topic") and not any(map(meaning, labels[1:2]))
            self._columns = () if is_form and within not in PEOPLE else row.cells
            if self._columns and any(role(text) or meaning(text) for text in labels):
                return
        if within == "other meeting":
            return
        heads = [cell.text for cell in self._columns]
        found = read_row(self.text, row, heads, within) if len(heads) == len(labels) else None
        if found is None:
            self._cells(row)
        for named, text, span, done in found or ():
            if named in PEOPLE:
                self._people(named, text, Line(*span, text))
            else:
                self._add(named, text, span, done=done, cut=" — " not in text)

    def _cells(self, row: Line) -> None:
        """Read a row's cells as lines, so that a label in one cell has its value in the next."""
        outer = self._label, self._headings
        self._label, self._headings = None, []
        for cell in row.cells:
            lines, opened = list(cell_lines(self.text, cell)), self._label
            lines = (
                [cell] if role(cell.text) and not labelled(cell.text) else lines
            )  # A label may be wrapped.
            for line in lines:
                self._line(line._replace(level=0))
            self._label = None if self._label is opened or len(lines) > 1 else self._label
        self._label, self._headings = outer
