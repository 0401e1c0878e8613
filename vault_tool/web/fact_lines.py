"""Facts and citations for display: the attribute set apart, a link to each quote, and the marks."""

import re
from html import escape
from itertools import compress
from textwrap import dedent

from flask import url_for

from vault_tool.citations.footnotes import SIGN, STALE_WORD, names_in, read_footnotes, reference_runs
from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_reader import Definition
from vault_tool.markdown.fact_syntax import MARKS, FactLine, FactValue
from vault_tool.model.attributes import label
from vault_tool.model.purposes import split_purpose
from vault_tool.model.splice import splice
from vault_tool.model.terms import Mark
from vault_tool.model.values import supporting
from vault_tool.web.messages import WORDS

_TYPED = ("run", "test", "build", "deploy", "port", "env")
_MOST_IN_A_ROW = 6  # More values than this stand one below the other.
_MOST_NAMED = 2  # On a line with more quotes than this, file names would drown the values.


class FactLines:
    def __init__(self, path: str, text: str, lang: str) -> None:
        self._path, self._lang = path, lang
        self._sheet = FactPage(text, lang)
        # A page made from one document names it once.
        self._one_source = len({evidence.source for evidence in self._sheet.evidence.values()}) == 1
        self._named = False

    def body(self) -> str:
        """Return the page as Markdown with inline HTML, its evidence footnotes turned into links."""
        facts = self._sheet.values() + self._sheet.values(past=True)
        cited = {ref for fact in facts for ref in fact.refs if ref in self._sheet.evidence}
        parts = []
        above = ""
        for part, text in self._sheet.markdown_parts():
            repeated = isinstance(part, FactLine) and part.attribute == above
            above = part.attribute if isinstance(part, FactLine) else ""
            if isinstance(part, FactLine):
                text = self._fact_line(part, repeated) + part.ending + part.below
            elif isinstance(part, Definition) and part.ref in cited:
                remark = f"{part.remark}\n{dedent(part.below)}".strip()
                text = remark and f"\n{remark}\n\n"
            parts.append(text)
        return "".join(parts)

    def _fact_line(self, fact_line: FactLine, repeated: bool) -> str:
        opening = fact_line.opening
        if not fact_line.past:
            bullet = LIST_MARKER.match(opening)
            style = "attribute repeated" if repeated else "attribute"
            name = f'<span class="{style}">{inert(label(fact_line.attribute, self._lang))}</span> '
            opening = bullet[0] + name if bullet else ""  # The opening line reads as a sentence.
        brief = sum(len(fact.refs) for fact in fact_line.values) > _MOST_NAMED
        values = [self._fact_value(fact, brief) for fact in fact_line.values]
        if len(values) > _MOST_IN_A_ROW:
            return (
                opening + "".join(f'<span class="value">{each}</span>' for each in values) + fact_line.remark
            )
        return opening + ", ".join(values) + fact_line.remark

    def _fact_value(self, fact: FactValue, brief: bool) -> str:
        evidence = self._sheet.evidence
        # A value that the owner changed keeps its old footnote, which no longer speaks for it.
        quotes = {ref: evidence[ref].quote for ref in fact.refs if ref in evidence}
        holding = list(compress(quotes, supporting(fact.line.attribute, fact.value, list(quotes.values()))))
        parts = [_value(fact), *(self._cite(ref, brief) for ref in holding)]
        parts += [f"[^{ref}]" for ref in fact.refs if ref not in evidence]
        parts += [f'<span class="badge {mark}">{MARKS[mark].say(self._lang)}</span>' for mark in fact.marks]
        if not holding and Mark.INFERRED not in fact.marks:
            parts.append(f'<span class="badge user-stated">{WORDS["user-stated"].say(self._lang)}</span>')
        return " ".join(parts) + fact.remark

    def _cite(self, ref: str, brief: bool) -> str:
        brief, self._named = brief or (self._one_source and self._named), self._named or not brief
        return _quote_link(self._path, ref, self._sheet.evidence[ref].source, brief=brief)


def _value(fact: FactValue) -> str:
    """A value, with a command or a variable's name set apart from its purpose."""
    if fact.line.attribute not in _TYPED or fact.markdown != inert(fact.value):
        return fact.markdown
    thing, purpose = split_purpose(fact.value)
    return f"<code>{inert(thing)}</code>" + (purpose and f' <span class="purpose">— {inert(purpose)}</span>')


def with_citations(path: str, body: str, lang: str) -> str:
    """Turn an article's citations into links to their lines, and its stale marks into badges."""
    footnotes = read_footnotes(body) if SIGN in body else []
    cited = {note.name: note.stored for note in footnotes if note.stored}
    edits = [(note.start, note.end, "") for note in footnotes if note.stored]
    unused = dict(cited)
    for run in reference_runs(body, footnotes) if cited else ():
        if cited.keys().isdisjoint(names := names_in(run)):
            continue
        links = [f" {_quote_link(path, n, cited[n].where)}" if n in cited else f"[^{n}]" for n in names]
        badge = f' <span class="badge stale">{STALE_WORD.say(lang)}</span>' if run["mark"] else ""
        edits.append((*run.span(), "".join(links) + badge))
        unused = {name: stored for name, stored in unused.items() if name not in names}
    rest = " ".join(_quote_link(path, name, stored.where) for name, stored in unused.items())
    return splice(body, sorted(edits)) + (rest and f"\n{rest}\n")


def _quote_link(path: str, ref: str, source: str, *, brief: bool = False) -> str:
    address = escape(url_for("sources.quote", path=path, ref=ref))
    title = re.sub(r"[\[=*~%^$`|\n]", lambda found: f"&#{ord(found[0])};", escape(source))
    name = inert(source.rpartition("/")[2])
    return f'<a class="cite{" brief" * brief}" href="{address}" title="{title}">{name}</a>'
