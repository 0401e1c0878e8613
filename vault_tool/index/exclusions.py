"""What the owner keeps from search and from agents: `search.exclude`, and Obsidian's excluded files.

Folders that git ignores are kept from search alone. A `!pattern` in the setting overrides both of the others.
"""

import json
import re
from functools import cached_property
from typing import Any

from vault_tool.model.messages import msg
from vault_tool.storage.layout import fold
from vault_tool.storage.vault_dir import VaultDir

OBSIDIAN_SETTINGS = ".obsidian/app.json"


class Exclusions:
    """The rules of one vault as they stand. Case is ignored, so that a slip in it exposes nothing."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self._layout = vault_dir.layout
        self._patterns: list[str] = vault_dir.settings["search.exclude"]
        self._obsidian: list[re.Pattern[str]] = []
        self.warnings: list[str] = []
        try:
            self._gitignore = (vault_dir.read(".gitignore") or b"").decode("utf-8-sig", errors="replace")
        except OSError:  # git passes over it too.
            self._gitignore = ""
        for entry in self._obsidian_filters(vault_dir):
            # As in Obsidian: a regular expression between slashes, or else the start of a path.
            is_expression = len(entry) > 2 and entry[0] == entry[-1] == "/"
            try:
                pattern = entry[1:-1] if is_expression else f"^{re.escape(fold(entry))}"
                self._obsidian.append(re.compile(pattern, re.IGNORECASE))
            except re.error as error:
                self.warnings.append(
                    msg(
                        "Obsidian's excluded files, {entry}, are not left out: {error}.",
                        entry=entry,
                        error=error,
                    )
                )

    def _obsidian_filters(self, vault_dir: VaultDir) -> list[str]:
        try:
            content = (vault_dir.read(OBSIDIAN_SETTINGS) or b"").strip()
            filters = json.loads(content or b"{}").get("userIgnoreFilters") or []
            return [entry.strip() for entry in filters if entry.strip()]
        except (OSError, ValueError, AttributeError, TypeError):
            self.warnings.append(
                msg(
                    "{obsidian_settings} cannot be read, so its excluded files are not left out.",
                    obsidian_settings=OBSIDIAN_SETTINGS,
                )
            )
            return []

    @property
    def hides_any(self) -> bool:
        return bool(self._patterns or self._obsidian)

    @property
    def stamp(self) -> str:
        """A text that changes when the rules do."""
        return repr((self._patterns, [pattern.pattern for pattern in self._obsidian], self._gitignore))

    def hides(self, path: str) -> bool:
        """Whether a file of the vault is kept from search, listings and reading."""
        verdict = self._verdict(path)
        return any(pattern.search(fold(path)) for pattern in self._obsidian) if verdict is None else verdict

    def hides_source(self, path: str) -> bool:
        """Whether the setting keeps out a source file, given as `source-name/relative/path`."""
        return bool(self._verdict(path))

    def is_unsearched(self, path: str) -> bool:
        """Whether a note is hidden, or is in a folder that git ignores and that is none of wiki's own."""
        if self.hides(path):
            return True
        folder = path[: path.rfind("/") + 1]
        layout = self._layout
        own = (layout.facts, layout.self_layer, layout.evolution, layout.raw, layout.drafts, layout.system)
        if not (folder and self._git_lines) or folder.startswith(tuple(f"{name}/" for name in own)):
            return False
        return self._verdict(path) is None and bool(self._git_rules.check_file(folder).include)

    def _verdict(self, path: str) -> bool | None:
        verdict: bool | None = self._rules.check_file(fold(path)).include if self._patterns else None
        return verdict

    @cached_property
    def _rules(self) -> Any:
        return _spec(
            [fold(pattern.strip().replace("\\", "/")).removeprefix("./") for pattern in self._patterns]
        )

    @cached_property
    def _git_lines(self) -> list[str]:
        # Hidden folders are never read, so a vault's usual .gitignore needs no matcher.
        return [line for line in self._gitignore.splitlines() if line.strip("/ ")[:1] not in ("", "#", ".")]

    @cached_property
    def _git_rules(self) -> Any:
        return _spec(self._git_lines)


def _spec(lines: list[str]) -> Any:
    from pathspec import GitIgnoreSpec  # Slow to import, and most vaults exclude nothing.

    patterns: list[Any] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except (ValueError, re.error):  # git skips a pattern that it cannot read.
            continue
    return GitIgnoreSpec(patterns)
