"""Remembers in `.wiki/` what was worked out from a page, for as long as the page stays the same."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.vault_dir import VaultDir

_READERS = (
    "markdown",
    "model",
    "privacy",
    "pages/project_links.py",
    "pages/related.py",
    "writing/project_table.py",
)


class Memo:
    """JSON values by key. Saving drops those that were not asked for, and losing the file only costs time."""

    def __init__(self, vault_dir: VaultDir, name: str) -> None:
        self._path, self._stamp = vault_dir.cache_dir / f"{name}.json", str(code_stamp(*_READERS))
        self._stored: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._stored = dict(json.loads(self._path.read_bytes())[self._stamp])

    def __contains__(self, key: str) -> bool:
        return key in self._stored

    def get(self, key: str, work_out: Callable[[], Any]) -> Any:
        self._used[key] = self._stored[key] if key in self._stored else work_out()
        return self._used[key]

    def save(self) -> None:
        if self._used != self._stored:
            with suppress(OSError):
                replace_file(self._path, json.dumps({self._stamp: self._used}).encode())
