"""Numbered lines of a source, with a quote or a range marked among them."""

from typing import NamedTuple

from vault_tool.model.facts import Evidence
from vault_tool.model.splice import splice
from vault_tool.privacy.secrets import find_contacts, redact
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir

LINES_AROUND = 4
_CHARACTERS_AROUND = 300  # A minified file is all one line.


class SourceLine(NamedTuple):
    number: int
    before: str
    quoted: str = ""
    after: str = ""


def lines_around(vault_dir: VaultDir, evidence: Evidence) -> list[SourceLine]:
    """Return the source's lines around a quote.

    Empty unless the source holds the quote: a footnote that only names a file opens nothing.
    """
    allowed = allowed_secrets(vault_dir)
    found = SourceReader(vault_dir).find(evidence.source, evidence.quote, evidence.line)
    if not found:
        return []
    # The whole text is redacted first, since a cut could part a secret from what gives it away.
    text = redact(found.text, allowed)
    text, quote = without_contacts(text), without_contacts(found.quote)
    cited_line = len(text) - len(text.split("\n", max(evidence.line - 1, 0))[-1])
    start = text.find(quote, cited_line)
    start = text.find(quote) if start < 0 else start
    if start < 0:
        return []
    *above, opening = text[:start].split("\n")
    closing, *below = text[start + len(quote) :].removesuffix("\n").split("\n")
    first, quoted = len(above) + 1, quote.split("\n")
    lines = [SourceLine(number, "", part) for number, part in enumerate(quoted, first)]
    lines[0] = lines[0]._replace(before=_cut(opening[::-1])[::-1])
    lines[-1] = lines[-1]._replace(after=_cut(closing))
    above = above[-LINES_AROUND:]
    return [
        *(SourceLine(number, _cut(line)) for number, line in enumerate(above, first - len(above))),
        *lines,
        *(SourceLine(n, _cut(line)) for n, line in enumerate(below[:LINES_AROUND], first + len(quoted))),
    ]


def numbered(text: str, shown: range, first: int, last: int) -> list[SourceLine]:
    """Return some lines of a redacted file, with those from `first` to `last` marked."""
    lines = without_contacts(text).removesuffix("\n").split("\n")
    return [
        SourceLine(number, "", line or " ") if first <= number <= last else SourceLine(number, line)
        for number, line in enumerate(lines, 1)
        if number in shown
    ]


def _cut(line: str) -> str:
    return line if len(line) <= _CHARACTERS_AROUND else f"{line[:_CHARACTERS_AROUND]}…"


def without_contacts(text: str) -> str:
    """Redact contact details, keeping every line's number."""
    edits = []
    for contact in find_contacts(text):
        breaks = "\n" * text.count("\n", contact.start, contact.end)
        edits.append((contact.start, contact.end, f"‹redacted {contact.rule}›{breaks}"))
    return splice(text, edits)
