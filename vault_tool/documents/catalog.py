"""Lists the documents in the sources with their kind, day and subjects, reading only those that changed."""

import json
import os
import time
from typing import NamedTuple

from vault_tool.documents.subjects import DocumentReading, Kind
from vault_tool.model.digests import digest
from vault_tool.privacy.secrets import redact
from vault_tool.sources.discover import SETTLED_NS, Survey
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import CACHE
from vault_tool.storage.vault_dir import VaultDir

_FILE = f"{CACHE}/documents.json"


class About(NamedTuple):
    """A document's subject, without what is said of it."""

    type: str
    name: str  # Redacted.
    day: str
    names: list[str]  # A meeting's attendees, or another subject's nicknames.


class Entry(NamedTuple):
    """What is known of a document without opening it."""

    id: str
    stamp: str  # Changes whenever the file may have changed.
    kind: str
    day: str = ""
    subjects: tuple[About, ...] = ()
    revises: bool = False  # Minutes that give something a new lead, budget or date.
    cause: str = ""  # Why it cannot be read.


class Catalog:
    """One run's view of the documents. Without its cache file, every document is read."""

    def __init__(self, vault_dir: VaultDir, survey: Survey, reader: SourceReader, allowed: frozenset[str]):
        self._vault_dir, self._reader, self._allowed = vault_dir, reader, allowed
        self._readings: dict[str, DocumentReading] = {}
        self._stored = vault_dir.read(_FILE) if survey.documents else None
        code = code_stamp("documents", "markdown", "model", "privacy", "sources") if survey.documents else ""
        self._code = digest(code, sorted(allowed))
        known, self._named = self._load()
        self.entries: dict[str, Entry] = {}
        for id, path in survey.documents:
            stamp, old = _stamp(path), known.get(id)
            fresh = old and old.stamp == stamp and not old.cause  # The missing reader may have come.
            self.entries[id] = old if old and fresh else self._entry(id, stamp)

    def _load(self) -> tuple[dict[str, Entry], dict[str, tuple[str, list[str]]]]:
        try:
            stored = json.loads(self._stored or b"{}")
            if stored["code"] == self._code:
                entries = (Entry(*row) for row in stored["entries"])
                known = {e.id: e._replace(subjects=tuple(About(*s) for s in e.subjects)) for e in entries}
                return known, {id: (state, names) for id, (state, names) in stored["named"].items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        return {}, {}

    def save(self) -> None:
        named = {id: found for id, found in self._named.items() if id in self.entries}
        content = json.dumps({"code": self._code, "entries": list(self.entries.values()), "named": named})
        if not self.entries:  # It names what the last documents were about.
            (self._vault_dir.root / _FILE).unlink(missing_ok=True)
        elif content.encode() != self._stored:
            replace_file(self._vault_dir.root / _FILE, content.encode())

    def text(self, id: str) -> str:
        """A document's text; for an office, HTML or CSV file, its Markdown. Empty if it cannot be read."""
        try:
            return self._reader.as_markdown(id)
        except (OSError, ValueError):
            return ""

    def reading(self, id: str) -> DocumentReading:
        if id not in self._readings:
            from vault_tool.documents.read import read_document  # A run with no change reads none.

            try:
                self._readings[id] = read_document(self._reader.as_markdown(id), id)
            except Exception as error:  # One odd file must not stop the scan of all the others.
                cause = getattr(error, "strerror", "") or str(error) or type(error).__name__
                self._readings[id] = DocumentReading(Kind.UNREADABLE, cause=cause)
        return self._readings[id]

    def named_in(self, id: str, names: frozenset[str], state: str) -> list[str]:
        """Those of the names that a document's path or text has. `state` is a digest of the names."""
        state = f"{state} {self.entries[id].stamp}"
        if self._named.get(id, ("", []))[0] != state:
            from vault_tool.documents.naming import names_in_text

            found = names_in_text(self.text(id), names).keys()
            self._named[id] = state, sorted(found | (names & set(id.split("/")[:-1])))
        return self._named[id][1]

    def _entry(self, id: str, stamp: str) -> Entry:
        from vault_tool.documents.revisions import revisions

        reading, subjects = self.reading(id), []
        for subject in reading.subjects:
            names = subject.texts("attendee" if subject.type == "meeting" else "alias")
            shown = redact("\n".join([subject.name, *names]), self._allowed).split("\n")
            subjects.append(About(subject.type, shown[0], subject.day, shown[1:]))
        decided = (text for s in reading.subjects if s.type == "meeting" for text in s.texts("decision"))
        revises = any(any(revisions(text)) for text in decided)
        cause = redact(reading.cause, self._allowed)
        return Entry(id, stamp, reading.kind, reading.day, tuple(subjects), revises, cause)


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    now = time.time_ns()
    settled = min(abs(now - status.st_mtime_ns), abs(now - status.st_ctime_ns)) >= SETTLED_NS
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {0 if settled else now}"
