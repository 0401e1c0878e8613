"""Stages changes to the vault in memory, until the write path commits them."""

import itertools
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any, NamedTuple

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.index.walk import is_note
from vault_tool.markdown.header import read_header
from vault_tool.markdown.resolve import link_key
from vault_tool.markdown.slugs import file_stem
from vault_tool.model import memory
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput, NotFound, Refused, VersionConflict
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route, Zone
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.platform import is_same_file
from vault_tool.storage.records import Record, parse_records, render_records
from vault_tool.storage.vault_dir import VaultDir, check_relative

LARGEST_FILE = 100_000_000  # A change is held in memory.


class Edit(NamedTuple):
    """One file's bytes before and after a change."""

    before: bytes | None  # None where there is no file.
    after: bytes | None


class ChangeSet:
    """The staged changes of one write, and the vault's files and pages as they would be after it."""

    def __init__(self, vault_dir: VaultDir, cache: Cache) -> None:
        self.vault_dir, self.layout, self.lang, self.cache = (
            vault_dir,
            vault_dir.layout,
            vault_dir.lang,
            cache,
        )
        cache.include_excluded()
        self.run = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        self.today = date.today().isoformat()
        self.summary = ""  # The commit's subject.
        self.zone = Zone.GREEN
        self.routes: set[Route] = set()  # How inbox items in this change were approved.
        self.trailers: dict[str, str] = {}
        # Whatever relaxes a guard or a check names its paths, since one run carries out many decisions.
        self.setup: set[str] = set()  # The settings, rules and first files that the owner's command writes.
        self.installs: set[str] = set()  # The files of skills that the owner approved in the inbox.
        self.restored: dict[str, bytes] = {}  # The old text that each path got; see `mark_restored`.
        self.imported: set[str] = set()  # New files taken in as they are: their own faults are warnings.
        self.typed: set[str] = set()  # The pages that the owner writes: a link to no file is a warning.
        self.merged: dict[str, list[str]] = {}  # The pages whose evidence each page takes over.
        self.reviewed: set[str] = set()  # The pages that the owner vouches for in this change.
        self.moves: dict[str, str] = {}
        self.saved: dict[str, bytes | None] = {}  # Hand edits to commit as they stand, with what HEAD has.
        self.rewritten: dict[str, bytes | None] = {}  # What a git hook made of files as they were committed.
        self.warnings: list[str] = []
        self.review_notes: list[str] = []  # What whoever approves the change should know about its text.
        self._seen: dict[str, bytes | None] = {}
        self._staged: dict[str, bytes | None] = {}
        self._entries: dict[str, NoteInfo] = {}
        self._lookup: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._listed: dict[tuple[bool, str], list[NoteInfo]] = {}  # A run asks for the same pages many times.
        self._found: dict[tuple[str, str], list[NoteInfo]] = {}  # Likewise, with the keys of `_lookup`.
        self._taken: set[str] = set()  # Paths that `free_path` need not try again.

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes with the staged changes applied, or None if there is no file."""
        return self._staged[path] if path in self._staged else self.original(path)

    def original(self, path: str) -> bytes | None:
        """Return a file's bytes as they were first read.

        The write path replaces the file only if it still holds these.
        """
        if path not in self._seen:
            check_relative(path)
            with suppress(OSError):
                if os.stat(self.vault_dir.root / path).st_size > LARGEST_FILE:
                    limit = f"{LARGEST_FILE // 1_000_000} MB"
                    raise Refused(
                        msg("{path} is larger than {limit}.", path=path, limit=limit),
                        hint=msg("Commit it yourself, or have git ignore it."),
                    )
            self._seen[path] = self.vault_dir.read(path)
        return self._seen[path]

    def is_staged(self, path: str) -> bool:
        return path in self._staged

    def exists(self, path: str) -> bool:
        return self.read(path) is not None

    def text(self, path: str, default: str | None = None) -> str:
        """Return a file's UTF-8 text. Without a `default`, a missing file raises NotFound."""
        content = self.read(path)
        if content is None:
            if default is None:
                raise NotFound(msg("There is no {path}.", path=path))
            return default
        if b"\r" in content and b"\n" not in content:
            raise BadInput(
                msg("{path} ends its lines with CR alone.", path=path), hint=msg("Save it with LF or CRLF.")
            )
        try:
            return content.decode()
        except UnicodeDecodeError:
            raise BadInput(
                msg("{path} is not UTF-8.", path=path), hint=msg("Save it as UTF-8 and try again.")
            ) from None

    def expect(self, path: str, version: str | None) -> None:
        """Raise VersionConflict if a version is given and the file has another."""
        if version and (found := version_of(self.read(path) or b"")) != version:
            raise VersionConflict(
                msg(
                    "{path} changed after it was read: its version is {found}, not {version}.",
                    path=path,
                    found=found,
                    version=version,
                ),
                hint=msg("Read it again, and make the change on the new text."),
            )

    def put(self, path: str, content: str | bytes) -> None:
        """Stage a file's new content."""
        try:
            data = content.encode() if isinstance(content, str) else content
        except UnicodeEncodeError:
            raise BadInput(msg("The text for {path} is not valid Unicode.", path=path)) from None
        if data != self.read(path):
            self._staged[path] = data
            self._describe(path, data)

    def remove(self, path: str) -> None:
        """Stage a file's removal."""
        self.original(path)
        self._staged[path] = None
        self._entries.pop(path, None)
        self._taken.clear()

    def move(self, old: str, new: str) -> None:
        """Stage a file's move to another path."""
        content = self.text(old)
        self.remove(old)
        if is_same_file(self.vault_dir.root / old, self.vault_dir.root / new):
            self._seen[new] = None
        self.put(new, content)
        self.moves[old] = new
        if old in self.restored:
            self.restored[new] = self.restored.pop(old)

    def mark_restored(self, *paths: str) -> None:
        """Record that these files, as staged so far, are old text that was brought back or imported.

        Its sources and link targets may have changed since, so its evidence is not checked again, its
        broken links are warnings, and it keeps its `reviewed` date.
        """
        self.restored.update((path, self.read(path) or b"") for path in paths)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Run a block, and put every field back as it was if the block fails."""
        state = _copied(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = state
            raise

    def records(self, path: str) -> list[Record]:
        """Read the records of a ledger file."""
        return parse_records(self.read(path), path)

    def put_records(self, path: str, records: Iterable[Record]) -> None:
        """Stage a ledger file with these records."""
        self.put_ledger(path, render_records(records))

    def put_ledger(self, path: str, content: bytes) -> None:
        """Stage a ledger file, unless it has the same lines already."""
        # git may have checked the file out with CRLF, or merged its lines into another order.
        if set(content.splitlines()) != set((self.read(path) or b"").splitlines()):
            self.put(path, content)

    @property
    def allowed(self) -> frozenset[str]:
        """The fingerprints of the values that the owner called false alarms."""
        return frozenset(
            record["fingerprint"] for record in self.records(allowed_file(self.vault_dir.layout))
        )

    def edits(self) -> dict[str, Edit]:
        """Return the staged changes by path, without those that change nothing."""
        found = ((path, Edit(self._seen[path], after)) for path, after in sorted(self._staged.items()))
        return {path: edit for path, edit in found if edit.before != edit.after}

    def differences(self) -> dict[str, Edit]:
        """Return all that the commit will hold: the edits, and the hand edits being saved."""
        return self.edits() | {path: Edit(old, self.read(path)) for path, old in self.saved.items()}

    def files_in(self, folder: str) -> list[str]:
        """List the files directly in a folder."""
        place = self.vault_dir.root / folder
        paths = {f"{folder}/{e.name}" for e in os.scandir(place) if e.is_file()} if place.is_dir() else set()
        paths.update(path for path in self._staged if path.rpartition("/")[0] == folder)
        return sorted(path for path in paths if self._staged.get(path, b"") is not None)

    def free_path(self, folder: str, title: str, qualifier: str = "") -> str:
        """Choose a path for a new note.

        No other file has its name, in any folder, so that no link becomes ambiguous.
        """
        stem = file_stem(title)
        suffixes = itertools.chain([file_stem(qualifier)] if qualifier else [], itertools.count(2))
        for name in itertools.chain([stem], (f"{stem} ({suffix})" for suffix in suffixes)):
            path = f"{folder}/{name}.md".removeprefix("/")
            if path in self._taken:
                continue
            if not (self.paths_for(link_key(path)) or self.exists(path) or self.layout.is_index(path)):
                break
            self._taken.add(path)
        return path

    def paths_for(self, key: str) -> list[str]:
        """List the paths that a link with this key could lead to."""
        standing = [path for path in self.cache.paths_for(key) if self._staged.get(path, b"") is not None]
        return sorted({*standing, *(path for path in self._lookup["key", key] if path in self._entries)})

    def entry(self, path: str) -> NoteInfo | None:
        """Return what is known of the note at a path."""
        return self._entries.get(path) if path in self._staged else self.cache.entry(path)

    def entries(self, *, pages_only: bool = False, under: str = "") -> list[NoteInfo]:
        """List the notes, or only the pages, in a folder or in the whole vault."""
        folder, key = f"{under}/" if under else "", (pages_only, under)
        if key not in self._listed:
            everywhere = self._listed.get((pages_only, ""))
            self._listed[key] = (
                self.cache.entries(pages_only=pages_only, under=under)
                if everywhere is None
                else [entry for entry in everywhere if entry.path.startswith(folder)]
            )
        return self._overlaid(
            self._listed[key],
            self._entries,
            lambda entry: entry.path.startswith(folder) and bool(entry.wiki_id or not pages_only),
        )

    def with_id(self, wiki_id: str) -> list[NoteInfo]:
        """List the pages that have this id."""
        if (key := ("id", wiki_id)) not in self._found:
            self._found[key] = self.cache.with_id(wiki_id)
        return self._overlaid(self._found[key], self._lookup[key], lambda entry: entry.wiki_id == wiki_id)

    def named(self, name: str) -> list[NoteInfo]:
        """List the notes that have this title, file name or alias."""
        if (key := ("name", name_key(name))) not in self._found:
            self._found[key] = self.cache.named(name)
        return self._overlaid(self._found[key], self._lookup[key], lambda entry: key[1] in _names(entry))

    def _overlaid(
        self, cached: list[NoteInfo], staged: Iterable[str], fits: Callable[[NoteInfo], bool]
    ) -> list[NoteInfo]:
        """Combine a result from the cache with the staged notes that fit the same lookup."""
        new = [entry for path in staged if (entry := self._entries.get(path)) and fits(entry)]
        return sorted([e for e in cached if e.path not in self._staged] + new, key=lambda entry: entry.path)

    def _describe(self, path: str, content: bytes) -> None:
        """Let lookups see a staged note, from its header alone."""
        if not is_note(path) or path.startswith("."):
            return
        header = read_header(content.decode(errors="replace"))
        entry = self._entries[path] = NoteInfo(
            path=path,
            version=version_of(content),
            title=header.text("title") or _stem(path),
            wiki_id=header.text("wiki_id"),
            type=header.text("type"),
            status=memory.status_of(header.fields),
            area=header.text("area"),
            level=self.layout.level(path),
            aliases=tuple(header.texts("aliases")),
            tags=tuple(header.texts("tags")),
            summary="",
            fields=dict(header.fields),
            header_error=header.error,
            modified=time.time(),
        )
        for key in [("id", entry.wiki_id), ("key", link_key(path)), *(("name", n) for n in _names(entry))]:
            if key[1]:
                self._lookup[key].add(path)


def _copied(value: Any) -> Any:
    """Copy dicts at any depth, and the lists and sets in them. Their other contents are shared."""
    copy = value.copy() if isinstance(value, dict | list | set) else value
    if isinstance(copy, dict):
        copy.update((key, _copied(inner)) for key, inner in value.items())
    return copy


def _stem(path: str) -> str:
    return path.rpartition("/")[2][:-3]


def _names(entry: NoteInfo) -> set[str]:
    return {name_key(name) for name in (entry.title, _stem(entry.path), *entry.aliases)}
