"""What the tools of one server share, and what a tool can answer with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from vault_tool.mcp.read_budget import ReadBudget
from vault_tool.model.terms import Channel
from vault_tool.pages.find import named_paths
from vault_tool.storage.spaces import open_space
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.vault import fresh_cache
from vault_tool.writing.approval import Caller

Reply = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """A change that needs the owner. No lock is held while it waits."""

    message: str
    approved: Callable[[], Reply]
    declined: Callable[[], Reply]
    unanswered: Callable[[], Reply]  # The client cannot ask, or the owner closed the question.


@dataclass(frozen=True)
class ServerContext:
    # Called for each request: the vault may be made, or changed, meanwhile.
    find_vault: Callable[[], VaultDir]
    channel: Channel | None = None
    pages: tuple[str, ...] = ()
    read_budget: ReadBudget = field(default_factory=ReadBudget)

    def vault_dir(self, space: str = "") -> VaultDir:
        return open_space(space, for_agent=True) if space else self.find_vault()

    def caller(self, vault_dir: VaultDir) -> Caller:
        if not self.pages or vault_dir.root != self.find_vault().root:
            return Caller(self.channel)
        with fresh_cache(vault_dir) as cache:
            return Caller(self.channel, named_paths(cache, self.pages))
