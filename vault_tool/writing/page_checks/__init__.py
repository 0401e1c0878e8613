"""Checks that look at one page at a time: those in this folder's files, then those of installed plugins."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vault_tool import plugins
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.model.errors import Problem
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact


class Page(NamedTuple):
    """A page as a check sees it."""

    path: str  # From the vault's root, with slashes.
    fields: Mapping[str, Any]  # The header.
    text: str  # The whole file.


class Check(NamedTuple):
    """A function that yields a message for each problem of a page."""

    name: str
    blocking: bool
    run: Callable[[Page], Iterable[str]]


def check(name: str, *, blocking: bool = False) -> Callable[[Callable[[Page], Iterable[str]]], Check]:
    """Declare the decorated function as a check.

    Its problems are warnings of `wiki verify`. With `blocking` they are errors, and a change that makes
    a page fail the check is rolled back.
    """
    return lambda run: Check(name, blocking, run)


class PageChecks:
    """Runs the checks. A plugin that does not load, or that raises, is named in `failures`."""

    def __init__(self, cache: Cache) -> None:
        loaded = plugins.load(plugins.CHECKS, Check)
        self._vault_dir = cache.vault_dir
        self._checks = [*(("", found) for found in plugins.built_in(__name__, Check)), *loaded.found]
        self.failures = list(loaded.problems)

    def problems(self, entry: NoteInfo, *, blocking: bool) -> Iterator[Problem]:
        """Run the blocking checks, or the others, on a page. A note without a `wiki_id` is not checked."""
        chosen = [(origin, found) for origin, found in self._checks if found.blocking == blocking]
        if not (chosen and entry.wiki_id):
            return
        text = (self._vault_dir.read(entry.path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for origin, found in chosen:
            try:
                messages = found.run(Page(entry.path, copy.deepcopy(entry.fields), text)) or ()
                said = [messages] if isinstance(messages, str) else list(messages)
            except plugins.FAILURES as error:
                if not origin:
                    raise
                why = redact(msg("on {path} it raised {error}", path=entry.path, error=plugins.cause(error)))
                self.failures.append(plugins.skipped(origin, why))
                continue
            for message in said:
                yield Problem(found.name, entry.path, redact(" ".join(str(message).split())))
