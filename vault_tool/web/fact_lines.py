"""Formatting fact lines for display: the attribute set apart, a link to each quote, and the marks."""

from html import escape
from itertools import compress
from textwrap import dedent

from flask import url_for

from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_reader import Definition
from vault_tool.markdown.fact_syntax import MARKS, FactLine, FactValue
from vault_tool.model.attributes import label
from vault_tool.model.terms import Mark
from vault_tool.model.values import supporting
from vault_tool.web.messages import WORDS

_MOST_NAMED = 2  # On a line with more quotes than this, file names would drown the values.


class FactLines:
    def __init__(self, path: str, text: str, lang: str) -> None:
        self._path, self._lang = path, lang
        self._sheet = FactPage(text, lang)

    def body(self) -> str:
        """Return the page as Markdown with inline HTML, its evidence footnotes turned into links."""
        facts = self._sheet.values() + self._sheet.values(past=True)
        cited = {ref for fact in facts for ref in fact.refs if ref in self._sheet.evidence}
        parts = []
        for part, text in self._sheet.markdown_parts():
            if isinstance(part, FactLine):
                text = self._fact_line(part) + part.ending + part.below
            elif isinstance(part, Definition) and part.ref in cited:
                remark = f"{part.remark}\n{dedent(part.below)}".strip()
                text = remark and f"\n{remark}\n\n"
            parts.append(text)
        return "".join(parts)

    def _fact_line(self, fact_line: FactLine) -> str:
        opening = fact_line.opening
        if not fact_line.past:
            bullet = LIST_MARKER.match(opening)
            name = f'<span class="attribute">{inert(label(fact_line.attribute, self._lang))}</span> '
            opening = bullet[0] + name if bullet else ""  # The opening line reads as a sentence.
        brief = sum(len(fact.refs) for fact in fact_line.values) > _MOST_NAMED
        return (
            opening + ", ".join(self._fact_value(fact, brief) for fact in fact_line.values) + fact_line.remark
        )

    def _fact_value(self, fact: FactValue, brief: bool) -> str:
        evidence = self._sheet.evidence
        # A value that the owner changed keeps its old footnote, which no longer speaks for it.
        quotes = {ref: evidence[ref].quote for ref in fact.refs if ref in evidence}
        holding = list(compress(quotes, supporting(fact.line.attribute, fact.value, list(quotes.values()))))
        parts = [fact.markdown, *(self._cite(ref, brief) for ref in holding)]
        parts += [f"[^{ref}]" for ref in fact.refs if ref not in evidence]
        parts += [f'<span class="badge {mark}">{MARKS[mark].say(self._lang)}</span>' for mark in fact.marks]
        if not holding and Mark.INFERRED not in fact.marks:
            parts.append(f'<span class="badge user-stated">{WORDS["user-stated"].say(self._lang)}</span>')
        return " ".join(parts) + fact.remark

    def _cite(self, ref: str, brief: bool) -> str:
        source = self._sheet.evidence[ref].source
        address = escape(url_for("reading.source", path=self._path, ref=ref))
        title = escape(source).replace("[", "&#91;").replace("=", "&#61;").replace("\n", " ")
        name = inert(source.rpartition("/")[2])
        return f'<a class="cite{" brief" * brief}" href="{address}" title="{title}">{name}</a>'
