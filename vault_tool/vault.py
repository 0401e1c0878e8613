"""The public face of a vault. Each call sees the files as they are at that moment."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vault_tool.index.cache import Cache
from vault_tool.storage.vault_dir import VaultDir, find_vault, open_vault
from vault_tool.writing.recovery import recover

if TYPE_CHECKING:  # Each method imports what it needs, so that a search does not pay for the pipeline.
    from vault_tool.model.facts import Fact
    from vault_tool.model.report import Report
    from vault_tool.pages.read import Excerpt
    from vault_tool.search.search import Hit


@contextmanager
def fresh_cache(vault_dir: VaultDir) -> Iterator[Cache]:
    """What every reader starts with: an interrupted write cleared up, and hand edits taken in."""
    notices = recover(vault_dir)
    with Cache(vault_dir) as cache:
        cache.refresh()
        for notice in notices:
            cache.warn(notice)
        yield cache


class Vault:
    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """The vault at `path`, or the one that the `wiki` command would use."""
        return cls(find_vault(path).root)

    def search(self, query: str, limit: int | None = None, *, level: int | None = None) -> "list[Hit]":
        from vault_tool.search.search import search

        with fresh_cache(open_vault(self.root)) as cache:
            return search(cache.vault_dir, cache, query, limit=limit, level=level)

    def read(self, page: str, offset: int = 0) -> "Excerpt":
        from vault_tool.pages.read import read_page

        with fresh_cache(open_vault(self.root)) as cache:
            return read_page(cache, page, offset=offset)

    def facts(self, entity: str | None = None) -> "list[Fact]":
        from vault_tool.pages.facts import list_facts

        with fresh_cache(open_vault(self.root)) as cache:
            return list_facts(cache, entity)

    def up(
        self,
        *,
        yes: bool = False,
        dry_run: bool = False,
        claims: str | os.PathLike[str] | Iterable[Mapping[str, Any]] = (),
    ) -> "Report":
        """`claims` is a claims file, or the claims themselves."""
        from vault_tool.pipeline.claims import claim_from, parse_claims
        from vault_tool.pipeline.up import up
        from vault_tool.writing.approval import Caller

        if isinstance(claims, str | os.PathLike):
            given = parse_claims(Path(claims).read_bytes(), os.fspath(claims))
        else:
            given = [claim_from(claim, f"claim {number}") for number, claim in enumerate(claims, 1)]
        return up(open_vault(self.root), Caller(), yes=yes, dry_run=dry_run, claims=given)
