"""Finds the known projects and organisations that minutes name."""

from vault_tool.documents.lines import read_lines
from vault_tool.sources.document import Span
from vault_tool.sources.mentions import find_mentions

_LONGEST_NAME = 50


def opening_name(text: str, names: frozenset[str]) -> str:
    """The longest name that a heading opens with. There, even a common word is a name."""
    for end in range(min(len(text), _LONGEST_NAME), 1, -1):
        cuts_a_word = (
            text[end - 1 : end + 1].isascii() and text[end - 1 : end + 1].isalnum() and end < len(text)
        )
        if text[:end] in names and not cuts_a_word:
            return text[:end]
    return ""


def names_in_text(text: str, names: frozenset[str]) -> dict[str, Span]:
    """Each name that the text has, with a quote that shows it."""
    headings = ((opening_name(line.text, names), line.span) for line in read_lines(text) if line.level)
    found = {name: span for name, span in reversed(list(headings)) if name}
    for finding in find_mentions(text, "minutes.md", names):
        at = text.find(finding.quote)
        found.setdefault(finding.value, (at, at + len(finding.quote)))
    return dict(sorted(found.items(), key=lambda pair: pair[1]))
