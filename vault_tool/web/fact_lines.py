"""Formatting fact lines for display: the attribute set apart, a link to each quote, and the marks."""

from html import escape

from flask import url_for

from vault_tool.markdown.code import without_code
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_syntax import DEFINITION, MARKS, FactLine, FactValue
from vault_tool.markdown.header import body_start
from vault_tool.model.attributes import label
from vault_tool.model.terms import Mark
from vault_tool.model.values import quote_holds
from vault_tool.web.messages import WORDS

_MOST_NAMED = 2  # On a line with more quotes than this, file names would drown the values.


class FactLines:
    def __init__(self, path: str, text: str, lang: str) -> None:
        self._path, self._lang = path, lang
        self._sheet = FactPage(text, lang)
        self._body = text[body_start(text) :]

    def body(self) -> str:
        """Return the page as Markdown with inline HTML, its evidence footnotes turned into links."""
        cells = self._sheet.cells() + self._sheet.cells(past=True)
        rows = {row.render(self._lang).rstrip("\n"): row for row in {cell.row for cell in cells}}
        cited = {ref for cell in cells for ref in cell.refs if ref in self._sheet.evidence}
        lines = []
        for line, prose in zip(self._body.split("\n"), without_code(self._body).split("\n"), strict=True):
            definition = DEFINITION.match(prose)
            if not (definition and definition[1] in cited):
                lines.append(self._row(rows[line]) if line in rows and line[:1] == prose[:1] else line)
        return "\n".join(lines)

    def _row(self, row: FactLine) -> str:
        opening = row.opening
        if not row.past:
            bullet = opening[: len(opening) - len(opening.lstrip(" \t-*+"))].removesuffix("**")
            name = f'<span class="attribute">{inert(label(row.attribute, self._lang))}</span> '
            opening = bullet + name if bullet.strip() else ""  # The opening line reads as a sentence.
        brief = sum(len(cell.refs) for cell in row.cells) > _MOST_NAMED
        return opening + ", ".join(self._cell(cell, brief) for cell in row.cells) + row.remark

    def _cell(self, cell: FactValue, brief: bool) -> str:
        evidence = self._sheet.evidence
        # A value that the owner changed keeps its old footnote, which no longer speaks for it.
        holding = [
            ref
            for ref in cell.refs
            if ref in evidence
            and quote_holds(cell.row.attribute, cell.value, evidence[ref].quote, implied=True)
        ]
        parts = [cell.markdown, *(self._cite(ref, brief) for ref in holding)]
        parts += [f"[^{ref}]" for ref in cell.refs if ref not in evidence]
        parts += [f'<span class="badge {mark}">{MARKS[mark].say(self._lang)}</span>' for mark in cell.marks]
        if not holding and Mark.INFERRED not in cell.marks:
            parts.append(f'<span class="badge user-stated">{WORDS["user-stated"].say(self._lang)}</span>')
        return " ".join(parts)

    def _cite(self, ref: str, brief: bool) -> str:
        source = self._sheet.evidence[ref].source
        address = escape(url_for("reading.source", path=self._path, ref=ref))
        title = escape(source).replace("[", "&#91;").replace("=", "&#61;").replace("\n", " ")
        name = inert(source.rpartition("/")[2])
        return f'<a class="cite{" brief" * brief}" href="{address}" title="{title}">{name}</a>'
