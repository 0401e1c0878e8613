"""Tells whether a fact in an answer has lost its quote since the last `wiki up`."""

import os
import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from vault_tool.index import regions
from vault_tool.model.memory import INFERRED, STALE, VERIFIED
from vault_tool.storage.layout import SCANNED
from vault_tool.storage.registers import SourceFolder, source_folders
from vault_tool.storage.vault_dir import VaultDir

if TYPE_CHECKING:
    from vault_tool.model.facts import Fact
    from vault_tool.sources.presence import Presence
    from vault_tool.sources.reader import SourceReader

_REFERENCE = re.compile(r"\[\^([0-9a-f]{6,})\\?\]")
_SOURCE = re.compile(r"\\?\[(.{1,1000}?):\d{1,9}\\?\]")
_MARGIN = 2  # Seconds, since some file systems keep times no finer.


class ChangedFacts:
    """Checks facts against their sources. A file older than the last scan costs only a `stat`."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self._vault_dir = vault_dir

    def is_stale(self, path: str, number: int) -> bool:
        """Whether a page's line is a fact that quotes words which their file no longer has."""
        lines = (self._vault_dir.read(path) or b"").decode(errors="replace").split("\n")
        lines = regions.with_whole_facts(lines)
        if number > len(lines) or not regions.is_fact(lines[number - 1]):
            return False
        names = set(_REFERENCE.findall(lines[number - 1]))
        for line in lines:
            opening = _REFERENCE.match(line := line.lstrip(" \\"))
            if (
                opening
                and opening[1] in names
                and self._is_lost(opening[1], line[opening.end() + 1 :].strip())
            ):
                return True
        return False

    def checked(self, fact: "Fact") -> "Fact":
        """The fact, labelled stale if its words have left their file since the last scan."""
        unseen = (evidence for evidence in fact.evidence if not self._was_scanned(evidence.source))
        is_current = fact.status == "active" and fact.label in (VERIFIED, INFERRED)
        lost = is_current and not all(self.holds(evidence.source, evidence.quote) for evidence in unseen)
        return replace(fact, label=STALE) if lost else fact

    def holds(self, source: str, quote: str) -> bool:
        """Whether a file has a quote, or cannot be judged."""
        from vault_tool.model.respacing import has_quote

        if "‹redacted" in quote or not self._presence.is_online(source):
            return True
        return has_quote(self.reader.text(source) or "", quote) or bool(self.reader.find(source, quote))

    def _is_lost(self, name: str, footnote: str) -> bool:
        if not (found := _SOURCE.match(footnote)) or self._was_scanned(found[1].replace("\\", "")):
            return False
        from vault_tool.markdown.fact_syntax import split_citation

        cited = split_citation(footnote, name)
        return cited is not None and not self.holds(cited[0].source, cited[0].quote)

    def _was_scanned(self, source: str) -> bool:
        """Whether the last scan saw a file as it is. Raw material and offline sources count as seen."""
        name, _, relative = source.partition("/")
        if name not in self._folders or not (folder := self._folders[name].path):
            return True
        try:
            file, scan = os.stat(folder / relative), os.stat(self._vault_dir.root / SCANNED)
        except (OSError, ValueError):
            return False
        return max(file.st_mtime, file.st_ctime) < scan.st_mtime - _MARGIN

    @cached_property
    def _folders(self) -> dict[str, SourceFolder]:
        return source_folders(self._vault_dir)

    @cached_property
    def _presence(self) -> "Presence":
        from vault_tool.sources.presence import Presence  # Slow to import, and seldom needed.

        return Presence(self._vault_dir)

    @cached_property
    def reader(self) -> "SourceReader":
        from vault_tool.sources.reader import SourceReader  # Slow to import, and seldom needed.

        return SourceReader(self._vault_dir)
