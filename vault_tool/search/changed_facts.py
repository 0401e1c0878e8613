"""Tells whether a fact in an answer has lost its quote since the last `wiki up`."""

import os
import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from vault_tool.index import regions
from vault_tool.model.memory import STALE
from vault_tool.storage.layout import SCANNED
from vault_tool.storage.registers import SourceFolder, source_folders
from vault_tool.storage.vault_dir import VaultDir

if TYPE_CHECKING:
    from vault_tool.model.facts import Evidence, Fact
    from vault_tool.sources.presence import Presence
    from vault_tool.sources.reader import Located, SourceReader

_REFERENCE = re.compile(r"\[\^([0-9a-f]{6,})\\?\]")
_SOURCE = re.compile(r"\\?\[(.{1,1000}?):\d{1,9}\\?\]")
_MARGIN = 2  # Seconds, since some file systems keep times no finer.


class ChangedFacts:
    """Checks facts against their sources.

    A file older than the last scan costs only a `stat`. With `thorough`, it is read too.
    """

    def __init__(self, vault_dir: VaultDir, *, thorough: bool = False) -> None:
        self._vault_dir, self._thorough = vault_dir, thorough
        self._found: dict[Evidence, Located | None] = {}

    def is_stale(self, path: str, number: int) -> bool:
        """Whether a page's line is a fact that quotes words which their file no longer has."""
        text = (self._vault_dir.read(path) or b"").decode(errors="replace")
        lines = regions.with_whole_facts(text.split("\n"))
        return bool(self._with_lost_quotes(lines[number - 1 : number], lines))

    def newly_stale(self, text: str) -> list[str]:
        """The attributes of a page's facts that have lost a quote, on lines with no stale mark yet."""
        lines = regions.with_whole_facts(text.split("\n"))
        unmarked = [line for line in lines if "::" in line and "stale" not in regions.marks_in(line)]
        attributes = (line.partition("::")[0] for line in self._with_lost_quotes(unmarked, lines))
        return list(dict.fromkeys(attribute.strip("-*+ \t") for attribute in attributes))

    def _with_lost_quotes(self, chosen: list[str], lines: list[str]) -> list[str]:
        """Those of a page's chosen lines that are facts, and have a footnote whose quote is gone."""
        facts = {line: set(_REFERENCE.findall(line)) for line in chosen if regions.is_fact(line)}
        names = set().union(*facts.values())
        openings = filter(None, (_REFERENCE.match(line.lstrip(" \\")) for line in lines))
        lost = {
            m[1] for m in openings if m[1] in names and self._is_lost(m[1], m.string[m.end() + 1 :].strip())
        }
        return [line for line, own in facts.items() if own & lost]

    def checked(self, fact: "Fact") -> "Fact":
        """The fact, labelled stale if its words have left their file since the last scan."""
        return replace(fact, label=STALE) if self.lost_sources(fact) else fact

    def lost_sources(self, fact: "Fact") -> list[str]:
        """The files that no longer have an active fact's quotes."""
        cited = fact.evidence if fact.status == "active" else ()
        return [e.source for e in cited if not (self._was_scanned(e.source) or self.holds(e))]

    def holds(self, evidence: "Evidence") -> bool:
        """Whether a quote's file has it, or cannot be judged."""
        unknown = "‹redacted" in evidence.quote or not self._presence.is_online(evidence.source)
        return unknown or self._find(evidence) is not None

    def relocated(self, evidence: "Evidence") -> "Evidence":
        """Update evidence to the quote's present line and this machine's path.

        Pages are not rewritten when a quote moves down a line, or when the source stands elsewhere here.
        """
        path = self._reader.local_path(evidence.source)
        if path is None or self._reader.text(evidence.source) is None:
            return evidence
        now = self._find(evidence) or evidence
        return replace(evidence, url=path.as_uri(), line=now.line, quote=now.quote, place=now.place)

    def _find(self, evidence: "Evidence") -> "Located | None":
        if evidence not in self._found:
            self._found[evidence] = self._reader.find(evidence.source, evidence.quote, evidence.line)
        return self._found[evidence]

    def _is_lost(self, name: str, footnote: str) -> bool:
        if not (found := _SOURCE.match(footnote)) or self._was_scanned(found[1].replace("\\", "")):
            return False
        from vault_tool.markdown.fact_syntax import split_citation

        cited = split_citation(footnote, name)
        return cited is not None and not self.holds(cited[0])

    def _was_scanned(self, source: str) -> bool:
        """Whether the last scan saw a file as it is. Raw material and offline sources count as seen."""
        if self._thorough:
            return False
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
    def _reader(self) -> "SourceReader":
        from vault_tool.sources.reader import SourceReader  # Slow to import, and seldom needed.

        return SourceReader(self._vault_dir)
