"""What the tools of one server share, and what a tool can answer with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from vault_tool.mcp.read_budget import Allowance
from vault_tool.model.terms import Channel
from vault_tool.pages.find import matches
from vault_tool.storage.spaces import open_space
from vault_tool.storage.vault_dir import Home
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
class Desk:
    find_home: Callable[[], Home]  # Called for each request: the vault may be made, or changed, meanwhile.
    channel: Channel | None = None
    pages: tuple[str, ...] = ()
    allowance: Allowance = field(default_factory=Allowance)

    def home(self, space: str = "") -> Home:
        return open_space(space, for_agent=True) if space else self.find_home()

    def caller(self, home: Home) -> Caller:
        if not self.pages or home.root != self.find_home().root:
            return Caller(self.channel)
        with fresh_cache(home) as cache:
            names = [
                part for name in self.pages for part in ([name] if matches(cache, name) else name.split(","))
            ]
            return Caller(self.channel, tuple(e.path for name in names for e in matches(cache, name)))
