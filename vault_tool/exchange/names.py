"""File names that mean something to OKF or to agents, and other names for the files that bear them."""

import itertools
import posixpath
from collections.abc import Iterator

from vault_tool.storage.layout import fold

INDEX, LOG = "index.md", "log.md"
ORIGIN = "wiki_origin"  # The header key under which an exported file says how it stood in its vault.
BOOKS = "wiki-ledger.json"
# Agents load these from any folder that they work in.
_INSTRUCTIONS = frozenset(
    ("agents.md", "agents.override.md", "agent.md", "claude.md", "claude.local.md", "gemini.md", "skill.md",
     "opencode.json", "opencode.jsonc")
)  # fmt: skip


def base(path: str) -> str:
    return fold(posixpath.basename(path))


def is_reserved(path: str) -> bool:
    return base(path) in (INDEX, LOG)


def instructs_agents(path: str) -> bool:
    return base(path).rstrip(". ") in _INSTRUCTIONS


def alternatives(path: str, qualifier: str) -> Iterator[str]:
    """`a.md`, `a (qualifier).md`, `a (qualifier 2).md` and so on."""
    stem, suffix = posixpath.splitext(path)
    yield path
    for count in itertools.count(1):
        yield f"{stem} ({qualifier}{f' {count}' if count > 1 else ''}){suffix}"
