"""Keep a Markdown knowledge vault that agents cannot corrupt. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vault_tool.inbox.summary import InboxItem
    from vault_tool.model.errors import (
        BadInput,
        NotFound,
        Problem,
        Refused,
        RolledBack,
        VersionConflict,
        WikiError,
    )
    from vault_tool.model.facts import Evidence, Fact, Statement
    from vault_tool.model.news import Change
    from vault_tool.model.report import Outcome, Report
    from vault_tool.pages.brief import Brief
    from vault_tool.pages.graph import Backlink
    from vault_tool.pages.listing import PageInfo
    from vault_tool.pages.operations import PageReceipt
    from vault_tool.pages.read import Excerpt
    from vault_tool.pages.undo import UndoReceipt
    from vault_tool.search.ask import Answer, Passage
    from vault_tool.search.search import Hit
    from vault_tool.vault import Vault
    from vault_tool.writing.approval import NeedsApproval
    from vault_tool.writing.audit import Audit, Finding

__all__ = [
    "Answer", "Audit", "Backlink", "BadInput", "Brief", "Change", "Evidence", "Excerpt", "Fact", "Finding",
    "Hit", "InboxItem", "NeedsApproval", "NotFound", "Outcome", "PageInfo", "PageReceipt", "Passage",
    "Problem", "Refused", "Report", "RolledBack", "Statement", "UndoReceipt", "Vault", "VersionConflict",
    "WikiError",
]  # fmt: skip

# Each name is imported on first use, because every command starts by importing this package.
_EXPORTS = {
    "inbox.summary": ("InboxItem",),
    "model.errors": (
        "BadInput",
        "NotFound",
        "Problem",
        "Refused",
        "RolledBack",
        "VersionConflict",
        "WikiError",
    ),
    "model.facts": ("Evidence", "Fact", "Statement"),
    "model.news": ("Change",),
    "model.report": ("Outcome", "Report"),
    "pages.brief": ("Brief",),
    "pages.graph": ("Backlink",),
    "pages.listing": ("PageInfo",),
    "pages.operations": ("PageReceipt",),
    "pages.read": ("Excerpt",),
    "pages.undo": ("UndoReceipt",),
    "search.ask": ("Answer", "Passage"),
    "search.search": ("Hit",),
    "vault": ("Vault",),
    "writing.approval": ("NeedsApproval",),
    "writing.audit": ("Audit", "Finding"),
}

if not TYPE_CHECKING:  # A type checker would accept any misspelt name.

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
