"""The page that a draft resembles, by the share of keywords that they have in common."""

from typing import NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.intake.drafts.draft import Draft
from vault_tool.markdown.header import body_start
from vault_tool.model import memory
from vault_tool.search.recall import keywords
from vault_tool.search.search import search

MERGE, RELATE = "merge", "relate"
_SAME, _RELATED = 0.6, 0.25  # Dice's coefficient.
_LEAST_SHARED = 3
_COMPARED = 4000  # Characters of each text.
_ASKED = 300


class Similarity(NamedTuple):
    """A page that resembles a draft, and whether to merge or relate the two."""

    page: NoteInfo
    suggestion: str


def likeness(changes: ChangeSet, draft: Draft) -> Similarity | None:
    """Find the page most like a draft, among the few that search returns."""
    for page in changes.named(draft.title):
        if is_article(changes, page) and name_key(page.title) == name_key(draft.title):
            return Similarity(page, MERGE)
    text = " ".join([draft.title, *draft.tags, draft.summary, draft.body])
    hits = search(changes.vault_dir, changes.cache, text[:_ASKED], limit=20, level=1)
    pages = [entry for hit in hits if (entry := changes.entry(hit.path)) and is_article(changes, entry)]
    if not pages:
        return None
    own = _keywords(text)
    share, page = max(((_share(own, _keywords(_text(changes, p))), p) for p in pages), key=lambda m: m[0])
    return Similarity(page, MERGE if share >= _SAME else RELATE) if share >= _RELATED else None


def is_article(changes: ChangeSet, page: NoteInfo) -> bool:
    folder = f"{changes.layout.folder_for('knowledge')}/"
    return bool(page.wiki_id) and page.path.startswith(folder) and not memory.is_retired(page.fields)


def _text(changes: ChangeSet, page: NoteInfo) -> str:
    text = (changes.read(page.path) or b"").decode(errors="replace")
    return " ".join([page.title, *page.tags, str(page.fields.get("summary", "")), text[body_start(text) :]])


def _keywords(text: str) -> set[str]:
    """Return a text's keywords, ignoring citations, which would make all distilled drafts alike."""
    lines = text[:_COMPARED].split("\n")
    return keywords("\n".join(line for line in lines if not line.startswith(("> —", "[^"))))


def _share(ours: set[str], theirs: set[str]) -> float:
    """Dice's coefficient of two sets, or 0 if they share too few words."""
    shared = len(ours & theirs)
    return 2 * shared / (len(ours) + len(theirs)) if shared >= _LEAST_SHARED else 0.0
