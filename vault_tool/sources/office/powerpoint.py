"""Reads PowerPoint files: each slide's title, then its shapes from the top, then its speaker notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vault_tool.sources.office.converted import Converted, Writer, link
from vault_tool.sources.office.drawings import chart_rows, diagram_items
from vault_tool.sources.office.numbering import numeral
from vault_tool.sources.office.package import Package, value

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "ftr", "hdr", "sldImg")
_NUMERALS = {
    "alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle", "ea1": "chineseCounting",
}  # fmt: skip
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read(content: bytes) -> Converted:
    package, writer = Package(content), Writer()
    main = package.main("ppt/presentation.xml")
    root, parts = package.xml(main), package.targets(main)
    if root.tag != "presentation":
        raise ValueError(root.tag)
    for number, entry in enumerate(root.iterfind("sldIdLst/sldId"), 1):
        writer.place = f"slide {number}"
        _slide(package, parts[entry.attrib["r:id"]], writer)
    return writer.result()


def _slide(package: Package, part: str, writer: Writer) -> None:
    slide, targets = package.xml(part), package.targets(part)
    if slide.get("show") in ("0", "false"):
        writer.place += " (hidden)"
    for shape in _shapes(slide.iterfind("cSld/spTree/*")):
        if _role(shape) in _TITLES:
            writer.heading(2, " ".join(_text(paragraph, {}) for paragraph in shape.iter("p")))
        elif (table := shape.find(".//tbl")) is not None:
            writer.table(_rows(table, targets))
        elif shape.tag == "graphicFrame":
            writer.table(chart_rows(package, targets.get(value(shape, ".//chart", "r:id") or "")))
            for item in diagram_items(package, targets.get(value(shape, ".//relIds", "r:dm") or "")):
                writer.paragraph(item, item=True)
        elif _role(shape) not in _FURNITURE:
            for text, is_item in _paragraphs(shape, targets, bullets=_role(shape) == "obj"):
                writer.paragraph(text, item=is_item)
    for notes in package.related(part, "notesSlide"):
        writer.place += ", notes"
        for shape in package.xml(notes).iter("sp"):
            if _role(shape) in ("body", ""):
                for text, is_item in _paragraphs(shape, package.targets(notes)):
                    writer.paragraph(text, item=is_item)


def _role(shape: Element) -> str:
    """The kind of placeholder that a shape fills, or "" for a free shape."""
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _shapes(elements: Iterator[Element]) -> Iterator[Element]:
    """Shapes in reading order. The members of a group stay together."""

    def position(shape: Element) -> tuple[bool, int, int]:
        top, left = (int(float(value(shape, ".//xfrm/off", axis) or 0)) for axis in "yx")
        return _role(shape) not in _TITLES, top // 180_000, left  # Within half a centimetre is one row.

    for shape in sorted(elements, key=position):
        if shape.tag in ("sp", "graphicFrame"):
            yield shape
        elif shape.tag in ("grpSp", "AlternateContent", "Choice", "Fallback"):
            yield from _shapes(iter(shape))


def _paragraphs(
    shape: Element, targets: dict[str, str], *, bullets: bool = False
) -> Iterator[tuple[str, bool]]:
    """Each paragraph with its list marker, and whether it has one."""
    counts: dict[int, int] = {}
    for paragraph in shape.iter("p"):
        if not (text := _text(paragraph, targets).strip()):
            continue
        depth = min(int(value(paragraph, "pPr", "lvl") or 0), 8)
        previous = counts.get(depth)
        counts = {n: count for n, count in counts.items() if n < depth}
        if (numbered := paragraph.find("pPr/buAutoNum")) is not None:
            counts[depth] = int(numbered.get("startAt", 1)) if previous is None else previous + 1
            marker = _number(counts[depth], numbered.get("type", ""))
        else:
            inherited = bullets and paragraph.find("pPr/buNone") is None
            marker = "-" if inherited or paragraph.find("pPr/buChar") is not None else ""
        yield (f"{'   ' * depth}{marker} {text}", True) if marker else (text, False)


def _number(count: int, scheme: str) -> str:
    style = next((style for start, style in _NUMERALS.items() if scheme.startswith(start)), "decimal")
    form = next((form for end, form in _PUNCTUATION.items() if scheme.endswith(end)), "{}.")
    return form.format(numeral(count, style))


def _text(paragraph: Element, targets: dict[str, str]) -> str:
    parts = []
    for run in paragraph:
        target = targets.get(value(run, "rPr/hlinkClick", "r:id") or "", "")
        parts.append("\n" if run.tag == "br" else link("".join(t.text or "" for t in run.iter("t")), target))
    return "".join(parts)


def _rows(table: Element, targets: dict[str, str]) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in table.iterfind("tr"):
        cells: list[str] = []
        for n, cell in enumerate(row.iterfind("tc")):
            if cell.get("vMerge") in ("1", "true") and rows and n < len(rows[-1]):
                cells.append(rows[-1][n])
            else:
                cells.append("\n".join(text for text, _ in _paragraphs(cell, targets)))
        rows.append(cells)
    return [row for row in rows if any(row)]
