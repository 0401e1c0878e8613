"""Reads decision records, in Nygard's form or MADR's."""

import re

from vault_tool.model.spelling import iso_dates
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.key_values import statements
from vault_tool.sources.outline import Block, blocks, first_sentence, plain, visible
from vault_tool.sources.registry import extractor

_NUMBER = re.compile(r"(?i)\[?(?:ADR[-_ ]?\d++\]?[.:：、 -]*+|\d++(?:[.:：、]| -)(?!\d) *+|0\d++[ -]++)")
_REASONS = {
    **dict.fromkeys(("context", "context and problem statement", "motivation", "背景", "上下文"), "context"),
    **dict.fromkeys(("consequences", "后果", "影响"), "consequence"),
}
_SENTENCES = 3


@extractor("decision")
def read(document: Document) -> None:
    """Add a decision record's title, statements and reasons."""
    outline = list(blocks(visible(document.text, document.name)))
    found: dict[str, tuple[str, tuple[int, int]]] = {}
    for attribute, value, span, _, under_heading in statements(document, outline):
        if attribute == "date" and (date := re.search(r"\d{4}-\d\d-\d\d", iso_dates(value))):
            found.setdefault(attribute, (date[0], span))
        elif attribute in ("status", "decision") and under_heading:
            sentence = first_sentence(Block(span[0], document.text[span[0] : span[1]]))
            text = plain(sentence.text)
            found.setdefault(
                attribute, (text.rstrip(".。") if attribute == "status" else text, sentence.span)
            )
        elif attribute in ("status", "decision", "title"):
            found.setdefault(attribute, (value, span))
    if heading := next((block for block in outline if block.level), None):
        found.setdefault("title", (plain(heading.text), heading.span))
    for attribute, (value, span) in found.items():
        number = _NUMBER.match(value) if attribute == "title" else None
        document.add(attribute, value[number.end() :] or value if number else value, span)
    _add_reasons(document, outline)


def _add_reasons(document: Document, outline: list[Block]) -> None:
    """Add the opening sentences of the context and consequences sections."""
    attribute, room = "", 0
    for block in outline:
        if block.level:
            attribute, room = _REASONS.get(plain(block.text).lower(), ""), _SENTENCES
        elif attribute and room and len(plain((sentence := first_sentence(block, at_least=80)).text)) > 5:
            document.add(attribute, re.sub(r"^[-*+] ", "", plain(sentence.text)), sentence.span)
            room -= 1
