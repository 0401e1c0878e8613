"""Generating the index pages. Only the part between their markers is rewritten."""

import re
from collections import defaultdict

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.escape import inert
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import append_text, newline_of
from vault_tool.model import memory
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import DETAILS
from vault_tool.storage.layout import CATEGORIES, fold
from vault_tool.storage.memo import Memo
from vault_tool.storage.repository import Repository
from vault_tool.writing.project_table import project_table

BEGIN, END = "<!-- wiki:index -->", "<!-- /wiki:index -->"
SUMMARY_LENGTH = 120
TITLES = {
    "projects": Phrase("Projects", "项目"),
    "technologies": Phrase("Technologies", "技术"),
    "people": Phrase("People", "人物"),
    "organizations": Phrase("Organisations", "组织"),
    "domains": Phrase("Domains", "领域"),
    "knowledge": Phrase("Knowledge", "知识"),
    "decisions": Phrase("Decisions", "决策"),
    "timeline": Phrase("Timeline", "时间线"),
    "context": Phrase("Context", "背景"),
    "sources": Phrase("Sources", "来源"),
}
_ON_DEMAND = ("organizations",)  # Many vaults never have one.
_ROOT = Phrase("Index", "索引")
_NONE_YET = Phrase("No pages yet.", "还没有页面。")


def update_indexes(changes: ChangeSet, *, always: bool = False) -> None:
    """Regenerate the index of each category that the change set touches, or of all."""
    facts = changes.layout.facts
    touched = {
        path[len(facts) + 1 :].partition("/")[0]
        for path in changes.differences()
        if path.startswith(f"{facts}/")
    }
    touched |= {"projects"} if DETAILS in touched else set()
    categories = [category for category in CATEGORIES.values() if always or category in touched]
    for category in categories:
        pages = changes.entries(pages_only=True, under=f"{facts}/{category}")
        pages = [_summarised(changes, page) for page in pages if not memory.is_retired(page.fields)]
        path, title = changes.layout.index_for(category), TITLES[category].say(changes.lang)
        if category in _ON_DEMAND and not pages and not changes.exists(path):
            continue
        if not changes.cache.exclusions.hides(path):
            pages = [page for page in pages if not changes.cache.exclusions.hides(page.path)]
        text = _filled(changes, path, title, _listing(changes, pages))
        if text != changes.text(path, ""):
            if hidden := _ignored(changes, path, pages):
                listing = _listing(changes, [page for page in pages if page.path not in hidden])
                text = _filled(changes, path, title, listing)
            changes.put(path, text)
    if always:
        # It holds no counts, so that it does not change with every page and clash between clones.
        indexes = {changes.layout.index_for(c): title.say(changes.lang) for c, title in TITLES.items()}
        links = [f"- {wikilink(path, title)}" for path, title in indexes.items() if changes.exists(path)]
        changes.put(
            changes.layout.index, _filled(changes, changes.layout.index, _ROOT.say(changes.lang), links)
        )


def _ignored(changes: ChangeSet, index: str, pages: list[NoteInfo]) -> set[str]:
    """Return the pages that git ignores, which a tracked index must not name."""
    listed = set(changes.text(index, "").replace("\\|", "|").replace("|", "[[").split("[["))
    unlisted = [p.path for p in pages if p.path[:-3] not in listed and changes.original(p.path) is not None]
    return Repository(changes.vault_dir.root).ignored(unlisted) if unlisted else set()


def _summarised(changes: ChangeSet, page: NoteInfo) -> NoteInfo:
    """Add the title and summary of a staged page, which the cache does not know yet."""
    if not changes.is_staged(page.path):
        return page
    from vault_tool.index.notes import title_and_summary

    title, summary = title_and_summary(page.path, changes.text(page.path), changes.allowed)
    return page._replace(title=title, summary=summary)


def _place_in_list(page: NoteInfo) -> tuple[bool, int, str, str]:
    """Pinned pages come first, then meetings from the newest back, then the rest by title."""
    day = memory.day_of(page.fields, "date") if page.type == "meeting" else None
    return not memory.is_pinned(page.fields), -day.toordinal() if day else 0, fold(page.title), page.path


def _listing(changes: ChangeSet, pages: list[NoteInfo]) -> list[str]:
    folders = defaultdict(list)
    memo = Memo(changes.vault_dir, "project-table") if any(p.type == "project" for p in pages) else None
    for page in sorted(pages, key=_place_in_list):
        summary = page.summary if len(page.summary) <= SUMMARY_LENGTH else f"{page.summary[:SUMMARY_LENGTH]}…"
        folders["/".join(page.path[len(changes.layout.facts) + 1 :].split("/")[1:-1])].append((page, summary))
    lines: list[str] = []
    for folder, listed in sorted(folders.items()):
        if memo and any(page.type == "project" for page, _ in listed):
            rows = project_table(changes, listed, memo)
        else:
            rows = [f"- {wikilink(p.path, p.title)}{' — ' if s else ''}{inert(s)}" for p, s in listed]
        lines += ["", f"## {inert(folder)}", "", *rows] if folder else rows
    if memo:
        memo.save()
    return lines[not lines[0] :] if lines else [_NONE_YET.say(changes.lang)]


def _filled(changes: ChangeSet, path: str, title: str, lines: list[str]) -> str:
    """Return an index file's text with `lines` between its markers."""
    text = changes.text(path, f"# {title}\n")
    region = newline_of(text).join([BEGIN, "", *lines, "", END])
    if "<<<<<<< " in text:  # A git conflict. Both sides of the owner's part stay.
        text = re.sub(r"(?m)^(?:<{7} .*|={7}|>{7} .*)\r?\n", "", text)
    start, end = text.find(BEGIN), text.rfind(END)
    if 0 <= start < end and (found := text[start : end + len(END)]) != region:
        from vault_tool.markdown.equivalence import comparable_lines  # An untouched index needs none of it.

        # A formatter would only change it back.
        region = found if comparable_lines(found) == comparable_lines(region) else region
    return text[:start] + region + text[end + len(END) :] if 0 <= start < end else append_text(text, region)
