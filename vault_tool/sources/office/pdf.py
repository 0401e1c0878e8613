"""Reads the text layer of PDF files, as lines with their positions. There is no OCR."""

import math
import re
import threading
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from ctypes import c_float, c_int
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.sources.office.converted import Converted, check_length
from vault_tool.sources.office.pdf_layout import Line, Span, arrange, cell_text
from vault_tool.sources.office.pdf_tables import Cell, Point, Ruling, tables

PAGE_LIMIT = 5000
UNPACKED_LIMIT = 200_000_000

_LOCK = threading.Lock()  # PDFium is not thread-safe.
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
# Fonts often map a glyph to the radical or ligature that looks the same, which no search would match.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06\uf900-\ufad9]")
_MORE_LOOKALIKES = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⼾\uf0b7\uf0a7\uf06c\uf06e\uf0d8",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙户•••••",
)
_NO_MEANING = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb">>\s{0,4}stream\r?\n")
_CHUNK = 16_384
_WORD = re.compile("[^\\s\x02]+\x02?|\x02")  # PDFium gives \x02 for a hyphen that ends a line.
_MOST_PATHS = 5000  # More is a map or a drawing.


def read(content: bytes) -> Converted:
    _check_unpacked_size(content)
    pages: list[list[Line] | None] = []
    size = 0
    with _LOCK, closing(_open(content)) as document:
        if len(document) > PAGE_LIMIT:
            raise BadInput(msg("it has more than {page_limit:,} pages", page_limit=PAGE_LIMIT))
        for page in document:
            with closing(page):
                text = page.get_textpage()
                size += text.count_chars()
                check_length(size)
                lines = _page(page, text)
                pages.append(lines if lines or not any(page.get_objects()) else None)
    words = "".join(line.text for lines in pages for line in lines or ())
    if not words:
        raise BadInput(msg("it is an image-only PDF with no text in it; run OCR on it first"))
    if len(_NO_MEANING.findall(words)) > len(words) / 4:
        raise BadInput(msg("its fonts do not say which characters they draw; run OCR on it first"))
    return arrange(pages)


def _open(content: bytes) -> Any:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise BadInput(msg("it is locked with a password; save a copy without one")) from None
        raise


def _check_unpacked_size(content: bytes) -> None:
    """Refuse a file whose streams, pictures aside, would fill the memory. PDFium sets no limit."""
    size = 0
    for found in _STREAM.finditer(content):
        if b"/Image" in content[max(found.start() - 1000, 0) : found.start()].rpartition(b" obj")[2]:
            continue
        stream, at = zlib.decompressobj(), found.end()
        try:
            while at < len(content) and not stream.eof and size <= UNPACKED_LIMIT:
                size += len(stream.decompress(content[at : at + _CHUNK]))
                at += _CHUNK
        except zlib.error:  # Stored in another way.
            continue
    if size > UNPACKED_LIMIT:
        raise BadInput(
            msg("it unpacks to more than {unpacked_limit} MB", unpacked_limit=UNPACKED_LIMIT // 1000000)
        )


def _page(page: Any, text: Any) -> list[Line]:
    """A page's lines in the order in which they are drawn. A ruled table counts as one."""
    turns, words = _words(text)
    ruling = Ruling(_strokes(page, turns) if words else ())
    homes = [ruling.cell_at((word.spans[0].left + word.right) / 2, word.middle) for word in words]
    inside: dict[Cell | None, list[Line]] = defaultdict(list)
    for word, cell in zip(words, homes, strict=True):
        inside[cell].append(word)
    grids: dict[Cell | None, Line] = {}
    for grid in tables(filter(None, inside)):
        cells = [cell for row in grid for cell in row if cell]
        rows = [[cell_text(_lines(inside[cell]), cell.right) if cell else "" for cell in row] for row in grid]
        spans = [Span(cell, 0, 0) for row in rows for cell in row if cell]
        grids |= dict.fromkeys(cells, Line(spans, cells[0].top, inside[cells[0]][0].size, rows))
    pieces = (grids.get(cell, word) for word, cell in zip(words, homes, strict=True))
    return _lines({id(piece): piece for piece in pieces}.values())


def _words(text: Any) -> tuple[int, list[Line]]:
    """How many quarter turns make the page's text upright, and each word as a line of its own."""
    codes = (pdfium.raw.FPDFText_GetUnicode(text.raw, n) for n in range(text.count_chars()))
    found = list(_WORD.finditer("".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)))
    sample = found[:: len(found) // 9 + 1]
    angles = sorted(pdfium.raw.FPDFText_GetCharAngle(text.raw, word.start()) for word in sample)
    turns = round(angles[len(angles) // 2] / (math.pi / 2)) % 4 if angles else 0
    words = []
    for word in found:
        boxes = [text.get_charbox(n, loose=True) for n in (word.start(), word.end() - 1)]
        xs, ys = zip(*(_turned(box[n], box[n + 1], turns) for box in boxes for n in (0, 2)), strict=True)
        size = _size(text, word.start()) or abs(ys[1] - ys[0])
        words.append(Line([Span(_spelled(word[0]), min(xs), max(xs))], (ys[0] + ys[1]) / 2, size))
    return turns, words


def _lines(words: Iterable[Line]) -> list[Line]:
    """Join the words that follow each other at one height. A wide gap starts a new span."""
    lines: list[Line] = []
    for word in words:
        line, span = lines[-1] if lines else None, word.spans[0]
        if (
            not line
            or line.rows
            or word.rows
            or abs(line.middle - word.middle) > 0.6 * max(word.size, line.size)
        ):
            lines.append(word._replace(spans=list(word.spans)))
            continue
        last = line.spans[-1]
        if span.left - last.right > 1.4 * word.size or span.right < last.left:
            line.spans.append(span)
        else:
            line.spans[-1] = Span(f"{last.text} {span.text}", last.left, max(span.right, last.right))
        if len(span.text) > len(line.text) / 2:  # A bullet or a raised number does not set the line's size.
            lines[-1] = line._replace(size=word.size)
    return lines


def _strokes(page: Any, turns: int) -> Iterator[tuple[Point, Point]]:
    """The straight pieces of a page's outlines and thin bars. Shading has no edges."""
    raw = pdfium.raw
    x, y, fill, stroked = c_float(), c_float(), c_int(), c_int()
    for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_PATHS):
        matrix, outlines = path.get_matrix(), list[list[Point]]()
        for n in range(min(raw.FPDFPath_CountSegments(path.raw), _MOST_PATHS)):
            segment = raw.FPDFPath_GetPathSegment(path.raw, n)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
                outlines.append([])
            across, up = matrix.on_point(x.value, y.value)
            outlines[-1].append(_turned(across, up, turns))
        raw.FPDFPath_GetDrawMode(path.raw, fill, stroked)
        for points in outlines:
            if stroked.value or any(max(axis) - min(axis) < 3 for axis in zip(*points, strict=True)):
                yield from pairwise(points)


def _turned(x: float, y: float, turns: int) -> Point:
    return ((x, y), (-y, x), (-x, -y), (y, -x))[turns]


def _size(text: Any, index: int) -> float:
    matrix = pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetMatrix(text.raw, index, matrix)
    return abs(float(pdfium.raw.FPDFText_GetFontSize(text.raw, index))) * math.hypot(matrix.c, matrix.d)


def _spelled(word: str) -> str:
    if not word.isascii():
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_MORE_LOOKALIKES)
        word = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
    return word.replace("\x02", "-")
