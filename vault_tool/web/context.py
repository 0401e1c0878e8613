"""What the views of one request share: the vault, its cache, its language, and a way to write."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from flask import g, redirect, request, url_for
from werkzeug import Response

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import translated
from vault_tool.model.terms import Route
from vault_tool.pages.tree import Tree
from vault_tool.privacy.secrets import redact
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.spaces import open_space
from vault_tool.storage.vault_dir import VaultDir, open_vault
from vault_tool.web.auth import Access
from vault_tool.web.messages import WORDS
from vault_tool.web.tree import Trees
from vault_tool.writing.approval import Caller
from vault_tool.writing.recovery import recover

Result = TypeVar("Result")


class Notice(NamedTuple):
    kind: str  # `done`, `warning` or `error`.
    text: str
    link: str = ""


@dataclass
class ServerContext:
    """The state that all requests to one server share."""

    root: Path
    caller: Caller
    access: Access
    notices: deque[Notice] = field(default_factory=lambda: deque(maxlen=12))  # For the next whole page.
    writing: threading.Lock = field(default_factory=threading.Lock)
    walked: set[Path] = field(default_factory=set)
    trees: Trees = field(default_factory=Trees)


class RequestContext:
    def __init__(self, server_context: ServerContext) -> None:
        self.server_context = server_context
        # The space is in the address, not in a cookie, so that two tabs cannot write to each other's vault.
        self.space = request.args.get("space", "")
        self.cleanup = ExitStack()

    @cached_property
    def vault_dir(self) -> VaultDir:
        return open_space(self.space) if self.space else open_vault(self.server_context.root)

    @cached_property
    def cache(self) -> Cache:
        """Open the cache unrefreshed: walking a large vault takes longer than the rest of a page."""
        self.warn(recover(self.vault_dir))
        cache = self.cleanup.enter_context(Cache(self.vault_dir))
        if self.space and self.vault_dir.root not in self.server_context.walked:
            cache.refresh()
            self.server_context.walked.add(self.vault_dir.root)
        return cache

    def fresh_cache(self) -> Cache:
        self.cache.refresh()
        return self.cache

    @cached_property
    def tree(self) -> Tree:
        return self.server_context.trees.of(self.cache)

    def entry(self, path: str) -> NoteInfo:
        """Look a note up on disk. The cache knows no hidden file, symlink or path out of the vault."""
        self.cache.refresh([path])
        if entry := self.cache.entry(path):
            return entry
        unread = (warning for warning in self.cache.warnings if warning.startswith(f"{path} is not searched"))
        raise NotFound(next(unread, self.say("no_page", path=path)))

    @cached_property
    def allowed(self) -> frozenset[str]:
        return allowed_secrets(self.vault_dir)

    def redact(self, text: str) -> str:
        """Make a text fit to show: without secrets and, if it is a message, in the page's language."""
        return translated(redact(text, self.allowed), self.vault_dir.lang)

    def text(self, path: str) -> str:
        return self.redact((self.vault_dir.read(path) or b"").decode(errors="replace"))

    def say(self, word: str, **fields: object) -> str:
        return WORDS[word].say(self.vault_dir.lang, **fields)

    def write(self, operation: Callable[[VaultDir, Caller], Result]) -> Result:
        """Run a write as the owner in the browser.

        A button confirms a yellow change. A red one raises NeedsApproval until its diff was shown.
        """
        caller = replace(
            self.server_context.caller, route=Route.WEB, approved=request.form.get("approved", "")
        )
        with self.server_context.writing:
            return operation(self.vault_dir, caller)

    def notify(self, kind: str, text: str, link: str = "") -> None:
        self.server_context.notices.append(Notice(kind, self.redact(text), link))

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in list(warnings)[:5]:
            self.notify("warning", warning)

    def done(self, word: str, commit: str | None, warnings: Iterable[str], then: str) -> Response:
        self.notify("done", self.say(word), url_for("runs.run", name=commit[:12]) if commit else "")
        self.warn(warnings)
        return redirect(then, 303)


def current_context() -> RequestContext:
    current: RequestContext = g.context
    return current


def page_url(path: str) -> str:
    return url_for("reading.page", path=path)
