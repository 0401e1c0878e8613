"""Reading a page's lines for search: whole facts, their marks, and the words to index."""

import re

_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]+\](?!:)")
_FOLDERS = re.compile(r"\[\[[^\[\]|#\n]*/")
_ATTRIBUTE = re.compile(r"^(?:[-*+] +|\d+[.)] +)?([\w-]{1,40})::", re.MULTILINE)
_DEEPER = re.compile(r"^- \[\[[^\[\]/\n]++/(?:decisions|timeline)/[^\[\]\n]++\]\]$", re.MULTILINE)
_BLOCK = r"[ \t]*(?:(?:[-*+]|\d+[.)]|#+)\s|\\?\[\^[\w-]+\\?\]:|[\w-]+::\s|[>|<]|[-=]{3}|```|~~~|\s*\Z)"
_MARKS = {
    "[disputed]": "disputed", "[有争议]": "disputed", "[stale]": "stale", "[过时]": "stale",
    "[inferred]": "inferred", "[推断]": "inferred",
}  # fmt: skip


def continues_paragraph(line: str) -> bool:
    """Whether a line under a paragraph is part of it."""
    return bool(line) and not line.startswith("- ") and not re.match(_BLOCK, line)


def with_whole_facts(lines: list[str]) -> list[str]:
    """Join each wrapped fact or footnote on its first line, so that its marks stay with it."""
    joined, start = list(lines), -1
    for number, line in enumerate(lines):
        if start >= 0 and continues_paragraph(line):
            joined[start], joined[number] = f"{joined[start].rstrip()} {line.strip()}", ""
        else:
            start = number if ("::" in line and is_fact(line)) or line.startswith("\\[^") else -1
    return joined


def marks_in(text: str) -> tuple[str, ...]:
    """The marks on the facts in a text."""
    facts = "\n".join(_fact_lines(text))
    return tuple(dict.fromkeys(mark for spelling, mark in _MARKS.items() if spelling in facts))


def is_fact(line: str) -> bool:
    return bool(_ATTRIBUTE.match(line))


def has_evidence(text: str) -> bool:
    return any(map(_FOOTNOTE.search, _fact_lines(text)))


def _fact_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if "::" in line] if "::" in text else []


def without_footnotes(text: str) -> str:
    if "^" not in text:
        return text
    *before, last = _FOOTNOTE.split(text)  # A pattern that starts with the optional space is slow to find.
    return "".join(part.removesuffix(" ") for part in before) + last


def without_marks(text: str) -> str:
    for spelling in _MARKS:
        text = text.replace(spelling, "")
    return text


def searchable(text: str) -> str:
    """Prepare a text for indexing.

    Without the folders in wikilinks, which would make every page match `facts` and `technologies`.
    """
    # A project only lists its decisions. Were their titles its own words, search would stop short of them.
    text = _DEEPER.sub("", text) if "/decisions/" in text or "/timeline/" in text else text
    text = _FOLDERS.sub("[[", without_footnotes(text))
    return _ATTRIBUTE.sub(_in_both_languages, text) if "::" in text else text


def _in_both_languages(fact: re.Match[str]) -> str:
    """Expand an attribute to its English and Chinese names, so that either finds the fact."""
    from vault_tool.model.attributes import is_custom, known, label  # Most notes have no facts.

    labelled = known(fact[1]) or is_custom(fact[1])
    names = [fact[1], label(fact[1], "en"), label(fact[1], "zh")] if labelled else [fact[1]]
    return f"{' '.join(dict.fromkeys(names))}::"
