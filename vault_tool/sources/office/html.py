"""Reads web pages. Nothing is fetched, and no script runs."""

import re
import warnings

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from vault_tool.sources.decode import decode_file
from vault_tool.sources.office.converted import Converted, check_length, clean, link, table_lines

_UNSHOWN = "head > :not(body), title, script, style, template, noscript, svg, nav, [hidden]"
_WIDEST = 100


def read(content: bytes) -> Converted:
    with warnings.catch_warnings(action="ignore"):  # About pages that look like XML or like an address.
        page = BeautifulSoup(decode_file(content), "html.parser")
    title = " ".join(page.title.get_text().split()) if page.title else ""
    for element in page.select(_UNSHOWN):
        element.extract()
    converter = _Converter(
        heading_style="ATX", bullets="-", escape_asterisks=False, escape_underscores=False,
        strip=["b", "strong", "i", "em", "img"], wrap=True, wrap_width=None,
    )  # fmt: skip
    text = re.sub(
        r"\n{3,}", "\n\n", re.sub(r"(?m)(?<![ \t])[ \t]+$", "", clean(converter.convert_soup(page)))
    )
    text = text.strip()
    if text and title and not page.find("h1") and not text.lstrip("# ").startswith(title):
        text = f"# {title}\n\n{text}"
    check_length(len(text))
    return Converted(f"{text}\n")


class _Converter(MarkdownConverter):
    """Writes links and tables as the other readers do."""

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "\n" in text or "pre" in parent_tags else link(text, str(el.get("href", "")))

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> str:
        if node.name != "table":
            return str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        rows = [row for row in node.find_all("tr") if row.find_parent("table") is node]
        cells = [
            [cell for cell in row.find_all(("td", "th")) if cell.find_parent("tr") is row] for row in rows
        ]
        if not any(cells):
            return f"\n\n{self._inside(node)}\n\n"
        caption = node.find("caption", recursive=False)
        blocks = [self._inside(caption)] if caption else []
        if node.find("table") or all(len(row) < 2 for row in cells):  # It only lays out the page.
            blocks += [self._inside(cell) for row in cells for cell in row]
        else:
            blocks.append("\n".join(table_lines(self._grid(cells))))
        return "\n\n" + "\n\n".join(blocks) + "\n\n"

    def _inside(self, element: Tag) -> str:
        element.name = "div"  # As a cell, its lists and paragraphs would run together.
        return self.process_tag(element, set()).strip()

    def _grid(self, cells: list[list[Tag]]) -> list[list[str]]:
        grid: list[dict[int, str]] = [{} for _ in cells]
        for top, row in enumerate(cells):
            column = 0
            for cell in row:
                while column in grid[top]:
                    column += 1
                text, width = self._inside(cell), min(_span(cell, "colspan"), _WIDEST)
                for covered in grid[top : top + _span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(range(column, column + width), "") | {column: text})
        return [[row.get(n, "") for n in range(max(row) + 1)] for row in grid if any(row.values())]


def _span(cell: Tag, name: str) -> int:
    given = str(cell.get(name, "")).strip()
    return max(int(given), 1) if given.isdecimal() else 1
