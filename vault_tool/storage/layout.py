"""Where each layer lives in a vault. Paths are relative, with forward slashes."""

import unicodedata
from typing import NamedTuple

CACHE = ".wiki"
SCANNED = f"{CACHE}/scanned.json"
JOURNAL = f"{CACHE}/journal.json"
FAILURE = f"{CACHE}/failure.json"
FAILURE_REPORT = f"{CACHE}/failed-run.md"
# The settings file is how a vault is recognised, so only these folders may hold it.
SYSTEM_FOLDERS = ("_system", "_wiki")

# Instructions for agents, not knowledge. Spelled exactly, since `Claude.md` is someone's note.
AGENT_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")

CATEGORIES = {
    "project": "projects",
    "technology": "technologies",
    "person": "people",
    "organization": "organizations",
    "domain": "domains",
    "knowledge": "knowledge",
    "decision": "decisions",
    "timeline": "timeline",
    "context": "context",
    "source": "sources",
}
_DEEPER_LEVELS = {"decisions": 2, "timeline": 2, "context": 2, "sources": 3}


def fold(path: str) -> str:
    """A path as a case-insensitive file system sees it."""
    return unicodedata.normalize("NFC", path).casefold()


def within(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies inside it, ignoring case."""
    return f"{fold(path)}/".startswith(f"{fold(folder)}/")


class Layout(NamedTuple):
    """The names of a vault's folders and special files.

    Every name but `system` can be set under `[paths]`, so that an adopted vault keeps its own.
    """

    system: str = "_system"
    index: str = "INDEX.md"  # type: ignore[assignment]
    facts: str = "facts"
    self_layer: str = "self"
    evolution: str = "evolution"
    raw: str = "raw"
    drafts: str = "drafts"
    inbox_name: str = "inbox.md"

    @property
    def config(self) -> str:
        return f"{self.system}/config.toml"

    @property
    def inbox(self) -> str:
        return f"{self.system}/{self.inbox_name}"

    @property
    def golden(self) -> str:
        return f"{self.system}/golden-queries.toml"

    @property
    def ledger(self) -> str:
        return f"{self.system}/ledger"

    @property
    def reports(self) -> str:
        return f"{self.system}/reports"

    @property
    def templates(self) -> str:
        return f"{self.system}/templates"

    @property
    def snapshots(self) -> str:
        return f"{self.evolution}/snapshots"

    def folder_for(self, page_type: str) -> str:
        category = "timeline" if page_type == "meeting" else CATEGORIES.get(page_type, "knowledge")
        return f"{self.facts}/{category}"

    def index_for(self, category: str) -> str:
        # A bare `index.md` in each folder would make the owner's `[[index]]` ambiguous.
        return f"{self.facts}/{category}/INDEX-{category}.md"

    def is_index(self, path: str) -> bool:
        if path == self.index:
            return True
        category = path.rpartition("/INDEX-")[2].removesuffix(".md")
        return category in CATEGORIES.values() and path == self.index_for(category)

    def is_bookkeeping(self, path: str) -> bool:
        return path == self.inbox or path.startswith((f"{self.ledger}/", f"{self.reports}/"))

    def level(self, path: str) -> int:
        """A file's reading level: 0 routes, 1 answers, 2 gives history and reasons, 3 is evidence."""
        if self.is_index(path):
            return 0
        if path.startswith(f"{self.facts}/"):
            return _DEEPER_LEVELS.get(path[len(self.facts) + 1 :].partition("/")[0], 1)
        if path.startswith(f"{self.evolution}/"):
            return 2
        if path in AGENT_FILES:
            return 3
        return 3 if path.startswith((f"{self.raw}/", f"{self.drafts}/", f"{self.system}/")) else 1
