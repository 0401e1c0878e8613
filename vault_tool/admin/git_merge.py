"""Resolving a git merge where two clones changed the same generated lines."""

import re

from vault_tool.changes import ChangeSet
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.markdown.generated import without_links
from vault_tool.markdown.header import read_header, set_field
from vault_tool.markdown.sections import add_to_section, append_text
from vault_tool.model.terms import Mark
from vault_tool.storage.repository import Repository
from vault_tool.writing.golden import add_golden, read_golden

_LISTED = re.compile(r"- \[\[[^\[\]]+\]\](?: `[^`]+`)?")
_ACTIVITY = {"first_activity": min, "last_activity": max}


def resolve_conflicts(changes: ChangeSet, repository: Repository) -> set[str]:
    """Stage what can be merged fact by fact, and return the paths that only the owner can settle."""
    layout, left = changes.layout, set()
    for path in sorted(repository.unmerged()):
        if path == layout.inbox or layout.is_index(path):
            continue  # They are regenerated.
        base, ours, theirs = repository.conflicted(path)
        merged = None
        # A file without markers is one that the owner has settled by hand already.
        if ours and theirs and b"\n<<<<<<< " in b"\n" + (changes.read(path) or b""):
            if path == layout.golden:
                merged = _golden(changes, base, ours, theirs)
            elif path.startswith(f"{layout.facts}/") and path.endswith(".md"):
                texts = [(content or b"").decode(errors="replace") for content in (base, ours, theirs)]
                merged = (
                    None
                    if "\ufffd" in "".join(texts)
                    else merge_page(texts[0], texts[1], texts[2], changes.lang)
                )
        if merged is None:
            left.add(path)
        else:
            changes.put(path, merged)
            changes.mark_restored(path)  # Each side's evidence was checked where its source is.
    return left


def _golden(changes: ChangeSet, base: bytes | None, ours: bytes, theirs: bytes) -> str:
    """Merge two versions of the golden queries file."""
    path = changes.layout.golden
    changes.put(path, ours)
    for golden in read_golden(theirs, path):
        if golden not in read_golden(base, path):
            add_golden(changes, golden)
    comments = [
        line for line in theirs.splitlines() if line.startswith(b"#") and line not in ours + (base or b"")
    ]
    return append_text(changes.text(path), b"\n".join(comments).decode())


def merge_page(base: str, ours: str, theirs: str, lang: str) -> str | None:
    """Merge two versions of a page fact by fact. None if both also changed the owner's text."""
    if _owners_part(theirs) not in (_owners_part(base), _owners_part(ours)):
        if _owners_part(ours) != _owners_part(base):
            return None
        ours, theirs = theirs, ours
    text = _with_facts(FactPage(ours, lang), FactPage(base), FactPage(theirs))
    before, now = _listings(base), _listings(theirs)
    text = "".join(line for line in text.splitlines(True) if line.strip() not in before.keys() - now.keys())
    for line in [line for line in now if line not in before and line not in _listings(text)]:
        text = add_to_section(text, [now[line]], line)
    for key, pick in _ACTIVITY.items():
        if months := [month for page in (ours, theirs) if (month := read_header(page).text(key))]:
            text = set_field(text, key, pick(months), path="")
    return text


def _owners_part(text: str) -> list[str]:
    """The page without its facts, listings and their headings."""
    fact_page, sections = FactPage(without_links(text)), set(_listings(text).values())
    for fact in fact_page.values() + fact_page.values(past=True):
        fact_page.remove(fact)
    return [
        line
        for line in map(str.strip, fact_page.prose().splitlines())
        if line and not _LISTED.fullmatch(line) and not line.startswith(tuple(_ACTIVITY))
        if line.removeprefix("## ") not in sections
    ]


def _listings(text: str) -> dict[str, str]:
    """Each line that only links to a page, with the section it is in."""
    found, section = {}, ""
    for line in map(str.strip, text.splitlines()):
        section = line[3:] if line.startswith("## ") else section
        if section and _LISTED.fullmatch(line):
            found[line] = section
    return found


def _fact_values(fact_page: FactPage) -> dict[object, FactValue]:
    return {
        (c.key, c.line.past and c.line.opening): c for c in fact_page.values() + fact_page.values(past=True)
    }


def _with_facts(ours: FactPage, base: FactPage, theirs: FactPage) -> str:
    """Apply to `ours` the changes that `theirs` made to facts, evidence and marks."""
    mine, before, now = _fact_values(ours), _fact_values(base), _fact_values(theirs)
    for key in (before.keys() - now.keys()) & mine.keys():
        ours.remove(mine[key])
    for key, fact in now.items():
        old = before.get(key)
        if old and key not in mine:
            continue
        merged = mine.get(key) or ours.take(fact)
        cited = base.cited(old) if old else []
        for evidence in set(cited) - set(theirs.cited(fact)):
            ours.uncite(merged, evidence.source)
        for evidence in theirs.cited(fact):
            if evidence not in cited and evidence.source not in {e.source for e in ours.cited(merged)}:
                ours.cite(merged, evidence)
        for mark in Mark:
            if (mark in fact.marks) != (old is not None and mark in old.marks):
                ours.mark(merged, mark, mark in fact.marks)
    return ours.text()
