"""Whether each citation of a page is active or stale, and where its lines are."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from vault_tool.citations import matching
from vault_tool.citations.files import CitedFiles
from vault_tool.citations.footnotes import SIGN, Footnote, Stored, read_footnotes
from vault_tool.citations.ledger import snapshots_file
from vault_tool.citations.matching import Snapshot
from vault_tool.index.cache import Cache
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.sources.convert import is_document
from vault_tool.sources.presence import Presence
from vault_tool.storage.records import parse_records


class Checked(NamedTuple):
    """A citation, and what its source says about it."""

    footnote: Footnote
    stored: Stored
    stale: bool
    source: str  # Its file, under the name that it has today.
    span: tuple[int, int] | None = None  # Its lines today. None if they are not to be seen.
    unchecked: str = ""  # Why the page's own mark had to be believed.


class Checker:
    """Checks citations against the files as they are. `read` gives a ledger file, as a change stages it."""

    def __init__(
        self,
        cache: Cache,
        read: Callable[[str], bytes | None] | None = None,
        presence: Presence | None = None,
    ) -> None:
        self.files, self._layout = CitedFiles(cache, presence), cache.vault_dir.layout
        self._read = read or cache.vault_dir.read
        self._snapshots: dict[str, dict[str, Snapshot]] = {}

    def snapshot(self, citation_id: str) -> Snapshot | None:
        """A citation's record. A page that came from another vault has none."""
        path = snapshots_file(self._layout, citation_id)
        if path not in self._snapshots:
            records = parse_records(self._read(path), path)
            whole = (r for r in records if r.keys() >= set(Snapshot._fields))
            self._snapshots[path] = {r["id"]: Snapshot._make(map(r.get, Snapshot._fields)) for r in whole}
        return self._snapshots[path].get(citation_id)

    def check_page(self, text: str) -> list[Checked]:
        """Check a page's citations, in the order of their footnotes."""
        footnotes = read_footnotes(text) if SIGN in text else []
        return [self._check(note, note.stored) for note in footnotes if note.stored]

    def _check(self, footnote: Footnote, stored: Stored) -> Checked:
        source, snapshot = self.files.here(stored.source), self.snapshot(stored.id)
        if self.files.is_missing(source):
            renamed = self.renamed(stored, source, snapshot)
            new = next(
                (found for found in renamed if not snapshot or found[0] not in snapshot.lookalikes), None
            )
            return Checked(footnote, stored, new is None, *(new or (source, None)))
        try:
            if not self.files.exists(source):
                raise BadInput(msg("it is offline, or may not be read"))
            for lines in self.files.readings(source):
                if lines.occurrences(stored.id, stored.length):
                    at = matching.find(lines, stored.id, stored.length, stored.first, snapshot)
                    if at is not None:
                        return Checked(footnote, stored, False, source, lines.span(at, at + stored.length))
        except BadInput as error:
            return Checked(footnote, stored, stored.marked, source, None, error.message)
        return Checked(footnote, stored, True, source)

    def renamed(
        self, stored: Stored, source: str, snapshot: Snapshot | None
    ) -> Iterator[tuple[str, tuple[int, int]]]:
        """The other files that would pass for a citation's own, each with the lines. Namesakes come first."""
        name = source.rpartition("/")[2]
        clean = (line.strip() for line in (snapshot.lines if snapshot else ()) if "‹redacted " not in line)
        words = max(clean, key=len, default="")
        for other in sorted(self.files.siblings(source), key=lambda other: not other.endswith(f"/{name}")):
            if not self.files.holds(other, words):
                continue
            try:
                # Redaction takes time, so a file that is plainly another is ruled out before it.
                plain = self.files.shown(other) if is_document(other) else next(self.files.readings(other))
                if snapshot and matching.kept_share(plain, snapshot) < matching.SAME_FILE / 2:
                    continue
                lines = self.files.shown(other)
            except BadInput:
                continue
            at = matching.find(lines, stored.id, stored.length, stored.first, snapshot)
            if at is not None and (
                matching.is_same_file(lines, snapshot, at, at + stored.length)
                if snapshot
                else other.endswith(f"/{name}")
            ):
                yield other, lines.span(at, at + stored.length)

    def quote(self, checked: Checked) -> str:
        """The cited lines, redacted: as they stand if they do, and else as they were."""
        if checked.span:
            return "\n".join(self.files.shown(checked.source).written[checked.span[0] - 1 : checked.span[1]])
        snapshot = self.snapshot(checked.stored.id)
        return "\n".join(snapshot.lines) if snapshot and snapshot.lines else checked.stored.quote

    def replacement(self, checked: Checked) -> tuple[str, int, int, str] | None:
        """The file, the first and last line and the text that stand where a stale citation's lines were."""
        stored, snapshot = checked.stored, self.snapshot(checked.stored.id)
        if checked.unchecked or snapshot is None:
            return None
        gone = self.files.is_missing(checked.source)
        for source in self.files.siblings(checked.source) if gone else [checked.source]:
            try:
                lines = self.files.shown(source)
            except BadInput:
                continue
            if gone and (
                source in snapshot.lookalikes or matching.kept_share(lines, snapshot) < matching.SAME_FILE
            ):
                continue
            if place := matching.replacement(lines, snapshot, stored.length):
                first, last = lines.span(*place)
                return source, first, last, "\n".join(lines.written[first - 1 : last])
        return None
