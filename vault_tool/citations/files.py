"""The files that can be cited: source files, raw material and the vault's notes."""

import os
import posixpath
from collections.abc import Iterator
from functools import cache as cache_results
from functools import cached_property
from urllib.parse import quote

from vault_tool.citations.footnotes import with_marks
from vault_tool.citations.matching import Lines
from vault_tool.index.cache import Cache
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.passages.text import is_converted, source_text
from vault_tool.privacy.secrets import redact
from vault_tool.sources.convert import is_binary_document, is_document
from vault_tool.sources.decode import decode
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.sources.walk import GIT_CONFIG, Folder, PathFilter, is_foreign, is_tool_folder, walk
from vault_tool.storage.registers import RAW_SOURCE, allowed_secrets, source_folders


class CitedFiles:
    """One command's view of the cited files, each read once. An id is a path as `wiki ask` shows it.

    A run passes in `presence`, since it may have found that a project moved.
    """

    def __init__(self, cache: Cache, presence: Presence | None = None) -> None:
        self._cache, self._vault_dir = cache, cache.vault_dir
        self.folders = source_folders(self._vault_dir)
        self.allowed = allowed_secrets(self._vault_dir)
        self._reader, self._presence = SourceReader(self._vault_dir), presence or Presence(self._vault_dir)
        self._roots, self._is_gone = self._presence.roots, cache_results(self._presence.is_gone)
        self._lines: dict[tuple[str, str], Lines] = {}
        self._texts: dict[str, str] = {}
        self._listings: dict[str, list[tuple[str, str, str]]] = {}  # Each file with its stem and suffix.

    def is_note(self, id: str) -> bool:
        """Whether an id names a note of the vault, and not a file in a source folder or in `raw/`."""
        return id.partition("/")[0] not in (RAW_SOURCE, *self.folders)

    def identify(self, given: str) -> str:
        """The id of a file given by id, as a wikilink, or by a full or relative path."""
        name = given.removeprefix("[[").removesuffix("]]").removeprefix("./")
        if self.path(name):
            return name
        if os.path.isabs(name) or name.startswith(("~", "file:")):
            return self._reader.identify(name) or os.path.relpath(name, self._vault_dir.root)
        if given.startswith("[["):
            notes = self._cache.resolve(name, "")
            return notes[0] if len(notes) == 1 else name
        return (os.path.isfile(name) and self._reader.identify(name)) or name

    def path(self, id: str) -> str | None:
        """Where a file that may be read is on this machine, whether or not it exists."""
        if not self.is_note(id):
            path = None if id.endswith(f"/{GIT_CONFIG}") else self._reader.local_path(id)
            return str(path) if path else None
        closed = self._vault_dir.layout.is_bookkeeping(id) or self._cache.exclusions.hides(id)
        return None if closed or not self._cache.entry(id) else str(self._vault_dir.root / id)

    def exists(self, id: str) -> bool:
        return os.path.isfile(self.path(id) or "")

    def is_missing(self, id: str) -> bool:
        """Whether a file is known to be gone, alone or with its project. An offline or closed one is not."""
        if self.is_note(id):
            # An id under a folder that the vault lacks may be of a source that this vault never had.
            ours = id.endswith(".md") and not self._cache.exclusions.hides(id)
            return ours and not self.exists(id)
        if self._is_gone(self.project_of(id)):
            return True
        try:
            return bool(path := self.path(id)) and self._presence.is_online(id) and not os.stat(path or "")
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)

    def here(self, id: str) -> str:
        """The id of a file on this machine, where its project's folder has another name."""
        root = self.root_of(id)
        if root not in self._roots or self._presence.is_online(id):
            return id
        others = (r for r, page in self._roots.items() if page == self._roots[root])
        return next((r + id[len(root) :] for r in others if self._presence.is_online(r)), id)

    def root_of(self, id: str) -> str:
        """The folder of a file's project or, outside every project, the name of its source."""
        parts = id.split("/")
        above = ("/".join(parts[:depth]) for depth in range(len(parts) - 1, 0, -1))
        return next((root for root in above if root in self._roots), parts[0])

    def project_of(self, id: str) -> str:
        """The id of the page of a file's project, or empty text."""
        return self._roots.get(self.root_of(id), "")

    def url(self, id: str, first: int, last: int) -> str:
        name, _, relative = id.partition("/")
        if name not in self.folders:
            return quote(f"/{self._vault_dir.layout.raw}/{relative}" if name == RAW_SOURCE else f"/{id}")
        anchor = f"#L{first}" + f"-L{last}" * (last != first)
        return self.folders[name].url(relative) + anchor * (not self._is_converted(id))

    def place(self, id: str, line: int) -> str:
        """The page, sheet or slide of a line in a document."""
        document = self._reader.document(id) if self._is_converted(id) else None
        return document.place(line) if document else ""

    def shown(self, id: str) -> Lines:
        """A file's lines as `wiki read` shows them, redacted. Raises BadInput with the cause."""
        if (id, "shown") not in self._lines:
            self._lines[id, "shown"] = Lines(self._redacted(id, self.allowed, self._is_converted(id)))
        return self._lines[id, "shown"]

    def readings(self, id: str) -> Iterator[Lines]:
        """Each form in which a file's lines may have been cited, the cheapest first.

        Lines are hashed after redaction, so that no hash can confirm a guess at a secret. Most hold none.
        """
        if not is_binary_document(id):
            if (id, "plain") not in self._lines:
                self._lines[id, "plain"] = Lines(self._plain(id))
            yield self._lines[id, "plain"]
        yield self.shown(id)
        if self.allowed and not is_binary_document(id):  # The owner may have allowed a value since.
            yield Lines(self._redacted(id, frozenset(), converted=False))

    def holds(self, id: str, words: str) -> bool:
        """Whether a file can be read and holds these words: a quick test before matching its lines."""
        if id not in self._texts:
            try:
                converted = self._is_converted(id)
                self._texts[id] = self._redacted(id, self.allowed, True) if converted else self._plain(id)
            except BadInput:
                self._texts[id] = ""
        return bool(self._texts[id]) and words in self._texts[id]

    def siblings(self, id: str) -> list[str]:
        """The files that this one could be renamed to: those of its project with its suffix or its stem."""
        root = "" if self.is_note(id) else self.root_of(id)
        if root not in self._listings:
            self._listings[root] = [(o, *_name_of(o)) for o in (self._list(root) if root else self._notes)]
        stem, suffix = _name_of(id)
        return [other for other, s, x in self._listings[root] if other != id and (s == stem or x == suffix)]

    @cached_property
    def _notes(self) -> list[str]:
        return [entry.path for entry in self._cache.entries() if entry.level in (1, 2)]

    def _list(self, root: str) -> list[str]:
        name, _, start = f"{root}/".partition("/")
        vault_dir, raw = self._vault_dir, name == RAW_SOURCE
        if not (top := vault_dir.root / vault_dir.layout.raw if raw else self.folders[name].path):
            return []
        path_filter, found = PathFilter(vault_dir, name, top, raw=raw), []

        def visit(folder: Folder) -> Iterator[str]:
            for child, entry in folder.entries.items():
                relative, is_folder = folder.prefix + child, entry.is_dir(follow_symlinks=False)
                if child == ".git" or path_filter.ignores(relative + "/" * is_folder, folder.rules):
                    continue
                if not is_folder:
                    found.append(f"{name}/{relative}")
                elif not is_foreign(child) and f"{name}/{relative}" not in self._roots:
                    yield child

        rules = path_filter.rules_above(start)
        walk(path_filter, visit, lambda *_: None, start=start, rules=rules, skip=is_tool_folder)
        return sorted(found)

    def _is_converted(self, id: str) -> bool:
        return is_binary_document(id) or (
            is_document(id) and is_converted(id, in_project=bool(self.project_of(id)))
        )

    def _plain(self, id: str) -> str:
        if self.is_note(id):
            try:
                content = self._vault_dir.read(id) if self.path(id) else None
                return with_marks(decode(content), ()) if content else ""
            except ValueError as error:
                raise BadInput(str(error)) from None
        if (text := self._reader.text(id)) is None:
            return self._redacted(id, self.allowed, converted=False)  # Which raises with the cause.
        return text

    def _redacted(self, id: str, allowed: frozenset[str], converted: bool) -> str:
        if not (path := self.path(id)):
            raise BadInput(msg("it may not be read"))
        if self.is_note(id) or (id.startswith(f"{RAW_SOURCE}/") and id.endswith(".md")):
            text = self._plain(id) if self.is_note(id) else self._reader.text(id)
            if text is not None:
                return redact(text, allowed)
        return source_text(self._vault_dir, path, allowed, converted=converted).text


def _name_of(id: str) -> tuple[str, str]:
    return posixpath.splitext(posixpath.basename(id))
