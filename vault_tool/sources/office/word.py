"""Reads Word files as they look with every tracked change accepted. Comments are left out."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vault_tool.sources.office.converted import Converted, Writer, link, one_line
from vault_tool.sources.office.drawings import chart_rows, diagram_items
from vault_tool.sources.office.numbering import Numbering
from vault_tool.sources.office.package import Package, value

_UNSHOWN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Ticks and boxes, which say which option of a form holds.
_SYMBOLS = {
    "Wingdings": {"FE": "☑", "FD": "☒", "FC": "✓", "FB": "✗", "A8": "☐", "6F": "☐", "E0": "→"},
    "Wingdings 2": {"52": "☑", "53": "☒", "54": "☒", "50": "✓", "4F": "✗", "A3": "☐"},
}
_OFF = ("0", "false", "off")
_MOST_COLUMNS = 64  # Word's own limit.


class Paragraph(NamedTuple):
    text: str
    page: int
    heading: int = 0
    item: bool = False


class Table(NamedTuple):
    rows: list[list[str]]
    pages: list[int]


Block = Paragraph | Table


def read(content: bytes) -> Converted:
    package = Package(content)
    main = package.main("word/document.xml")
    reader, writer = _Reader(package, main), Writer()
    body = package.xml(main)
    if body.tag != "document":
        raise ValueError(body.tag)
    # Only a program that lays out the pages knows them. Word leaves a mark at each break.
    paged = body.find(".//lastRenderedPageBreak") is not None
    _write(writer, reader.part(main, body), paged=paged)
    for kind in ("footnote", "endnote"):
        for part in package.related(main, f"{kind}s"):
            for note in package.xml(part):
                if number := reader.notes.get((kind, note.get("id", ""))):
                    writer.place = ""
                    writer.paragraph(f"[^{number}]: {one_line(_flat(reader.part(part, note)))}")
    margins = (part for kind in ("header", "footer") for part in package.related(main, kind))
    for text in dict.fromkeys(_flat(reader.part(part, package.xml(part))) for part in sorted(margins)):
        if re.search(r"[^\W\d]", re.sub(r"(?i)page|of|[第共页頁]", "", text)):  # More than a page number.
            writer.place = ""
            writer.paragraph(text)
    return writer.result()


def _write(writer: Writer, blocks: list[Block], *, paged: bool) -> None:
    for block in blocks:
        if isinstance(block, Table):
            writer.table(block.rows, [f"page {page}" for page in block.pages if paged])
            continue
        writer.place = f"page {block.page}" if paged else ""
        if block.heading:
            writer.heading(block.heading, block.text)
        else:
            writer.paragraph(block.text, item=block.item)


def _flat(blocks: list[Block]) -> str:
    """Blocks as plain lines, for a cell or a note."""
    lines = []
    for block in blocks:
        if isinstance(block, Table):
            lines += [" | ".join(one_line(cell) for cell in row) for row in block.rows]
        else:
            lines.append(block.text)
    return "\n".join(lines)


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Elements with these tags, also inside content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSHOWN:
            yield from _children(child, *tags)


def _is_on(element: Element, path: str) -> bool:
    found = element.find(path)
    return found is not None and found.get("val") not in _OFF


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self.notes: dict[tuple[str, str], int] = {}
        self._package = package
        self._styles = {
            style.get("styleId"): style
            for part in package.related(main, "styles")
            for style in package.xml(part).findall("style")
        }
        lists = package.related(main, "numbering")
        self._numbering = Numbering(package.xml(lists[0]) if lists else Element("numbering"))
        self._targets: dict[str, str] = {}
        self._page = 1
        self._first_page = 0  # Of the paragraph being read, once it has text.
        self._fields: list[
            bool
        ] = []  # For each open field: whether its code, and not its result, is being read.

    def part(self, name: str, root: Element) -> list[Block]:
        self._targets, self._fields = self._package.targets(name), []
        return self._blocks(root)

    def _blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        carried = ""
        for element in _children(parent, "p", "tbl"):
            if element.tag == "tbl":
                blocks += self._table(element)
                continue
            self._first_page = 0
            floating: list[Element] = []
            text, carried = carried + self._text(element, floating), ""
            if any(element.find(f"pPr/rPr/{gone}") is not None for gone in ("del", "moveFrom")):
                carried = text  # With its mark deleted, a paragraph runs on into the next.
            else:
                blocks.append(self._paragraph(element, text.strip()))
            for shape in floating:
                blocks += self._shape(shape)
        blocks.append(Paragraph(carried, self._page))
        return [block for block in blocks if isinstance(block, Table) or block.text.strip()]

    def _shape(self, shape: Element) -> list[Block]:
        if shape.tag == "txbxContent":
            return self._blocks(shape)
        if shape.tag == "chart":
            rows = chart_rows(self._package, self._targets.get(shape.get("r:id", "")))
            return [Table(rows, [self._page] * len(rows))]
        items = diagram_items(self._package, self._targets.get(shape.get("r:dm", "")))
        return [Paragraph(item, self._page, item=True) for item in items]

    def _paragraph(self, element: Element, text: str) -> Paragraph:
        chain = [element]  # The paragraph, then each style that it inherits from.
        style = self._styles.get(value(element, "pPr/pStyle"))
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(value(style, "basedOn"))

        def inherited(path: str) -> str | None:
            return next((found for entry in chain if (found := value(entry, path)) is not None), None)

        name = (inherited("name") or value(element, "pPr/pStyle") or "").lower()
        named = re.fullmatch(r"(?:heading|标题) ?([1-9])|title", name)
        level = int(named[1] or 1) if named else (int(inherited("pPr/outlineLvl") or 9) + 1) % 10
        depth = min(int(inherited("pPr/numPr/ilvl") or 0), 8)
        marker = self._numbering.next(inherited("pPr/numPr/numId") or "", depth)
        if text and marker and not (level and marker == "-"):
            text = f"{'' if level else '   ' * depth}{marker} {text}"
        return Paragraph(text, self._first_page or self._page, level, bool(marker))

    def _text(self, parent: Element, floating: list[Element]) -> str:
        """The text that a paragraph shows. Its text boxes, charts and diagrams are added to `floating`."""
        parts = []
        for child in parent:
            tag = child.tag
            if tag in _UNSHOWN or (
                tag == "r" and _is_on(child, "rPr/vanish") and child.find("t") is not None
            ):
                continue
            if tag in ("txbxContent", "chart", "relIds"):
                floating.append(child)
            elif tag == "lastRenderedPageBreak":
                self._page += 1
            elif tag == "fldChar":
                parts.append(self._field(child))
            elif tag == "hyperlink":
                parts.append(link(self._text(child, floating), self._targets.get(child.get("r:id", ""), "")))
            elif len(child):
                parts.append(self._text(child, floating))
            elif not any(self._fields):
                parts.append(self._leaf(child))
        return "".join(parts)

    def _leaf(self, element: Element) -> str:
        if element.tag == "t":
            self._first_page = self._first_page or self._page
            return element.text or ""
        if element.tag == "sym":
            return _SYMBOLS.get(element.get("font", ""), {}).get(element.get("char", "")[-2:].upper(), "")
        if element.tag in ("footnoteReference", "endnoteReference"):
            note = (element.tag.removesuffix("Reference"), element.get("id", ""))
            return f"[^{self.notes.setdefault(note, len(self.notes) + 1)}]"
        return _CHARACTERS.get(element.tag, "")

    def _field(self, mark: Element) -> str:
        """Follow a field's marks. A form's box or list has no result, so its state is returned."""
        kind = mark.get("fldCharType")
        if kind == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if kind == "separate" else []
        if (box := mark.find("ffData/checkBox")) is not None:
            return "☑" if _is_on(box, "default" if box.find("checked") is None else "checked") else "☐"
        options = [entry.get("val", "") for entry in mark.findall("ffData/ddList/listEntry")]
        return "".join(options[int(value(mark, "ffData/ddList/result") or 0) :][:1])

    def _table(self, table: Element) -> list[Block]:
        """A table. A cell merged downward repeats in each row; one merged across stands once."""
        rows: list[list[str]] = []
        pages: list[int] = []
        contents: list[list[Block]] = []
        above: list[str] = []
        for row in _children(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            cells = [""] * min(int(value(row, "trPr/gridBefore") or 0), _MOST_COLUMNS)
            start, ends, page = self._page, [self._page], 0
            for cell in _children(row, "tc"):
                self._page = start  # Each cell of a row that crosses a page marks the same break.
                contents.append(blocks := self._blocks(cell))
                ends.append(self._page)
                if blocks and not page and isinstance(blocks[0], Paragraph):
                    page = blocks[0].page
                text, merge = _flat(blocks), cell.find("tcPr/vMerge")
                if merge is not None and merge.get("val") != "restart" and len(cells) < len(above):
                    text = above[len(cells)]
                cells += [text] + [""] * (min(int(value(cell, "tcPr/gridSpan") or 1), _MOST_COLUMNS) - 1)
            self._page, above = max(ends), cells
            if any(cells):
                rows.append(cells)
                pages.append(page or start)
        if all(len(row) == 1 for row in rows):  # A frame around text.
            return [block for blocks in contents for block in blocks]
        return [Table(rows, pages)]
