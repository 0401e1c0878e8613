"""Reads source files. Nothing else opens them."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from vault_tool.markdown.escape import unbroken
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import Finding, Reading
from vault_tool.model.messages import msg
from vault_tool.sources import formats
from vault_tool.sources.convert import (
    DOCUMENT_LIMIT,
    convert,
    is_binary_document,
    is_document,
    is_unreadable_kind,
)
from vault_tool.sources.decode import decode
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.file_names import FileNames
from vault_tool.sources.office.cache import read_document
from vault_tool.sources.office.converted import Converted
from vault_tool.sources.quotes import find_quote
from vault_tool.sources.walk import GIT_CONFIG, PathFilter
from vault_tool.storage.platform import path_from_url
from vault_tool.storage.registers import RAW_SOURCE, source_folders
from vault_tool.storage.vault_dir import VaultDir


def _newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def locate(text: str, quote: str) -> int | None:
    """The line on which a quote starts, from 1."""
    text = _newlines(text)
    start = text.find(_newlines(quote)) if quote.strip() else -1
    return None if start < 0 else text.count("\n", 0, start) + 1


def _read(path: str, limit: int) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise ValueError(msg("it is not a regular file"))
    if status.st_size > limit:
        raise ValueError(msg("it is larger than {limit} MB", limit=limit // 1000000))
    with open(path, "rb") as file:
        return file.read()


def _cause(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else "") or str(error) or type(error).__name__


class Located(NamedTuple):
    """A quote in a source."""

    text: str  # The text that holds it.
    line: int
    quote: str  # As that text spells it.
    place: str = ""  # Its page, sheet or slide.


class SourceReader:
    """One run's view of the sources: each file is read once, so its version and its findings match."""

    def __init__(self, vault_dir: VaultDir) -> None:
        folders = source_folders(vault_dir).items()
        self._path_filters = {
            name: PathFilter(vault_dir, name, folder.path) for name, folder in folders if folder.path
        }
        self._path_filters[RAW_SOURCE] = PathFilter(
            vault_dir, RAW_SOURCE, vault_dir.root / vault_dir.layout.raw, raw=True
        )
        self._vault_dir = vault_dir
        self._documents: dict[str, Converted] = {}
        self._originals: dict[str, str] = {}
        self._contents: dict[str, bytes] = {}
        self._texts: dict[str, str] = {}
        self._readings: dict[SourceFile, Reading] = {}
        self._mentions: dict[SourceFile, tuple[frozenset[str], frozenset[str], list[Finding]]] = {}
        self._paths: dict[str, Path | None] = {}

    def _content(self, id: str, path: str) -> bytes:
        if id not in self._contents:
            # Collected material, such as a long conversation, may be far larger than a README.
            limit = formats.SIZE_LIMIT * (25 if id.startswith(f"{RAW_SOURCE}/") else 1)
            self._contents[id] = _read(path, limit)
        return self._contents[id]

    def _document(self, id: str, path: str) -> Converted:
        if id not in self._documents:
            try:
                self._documents[id] = read_document(self._vault_dir, path)
            except BadInput as error:
                raise ValueError(error.message) from None
        return self._documents[id]

    def _text(self, id: str, path: str) -> str:
        if is_binary_document(id):
            return self._document(id, path).text
        if id not in self._texts:
            text = decode(self._content(id, path))
            self._texts[id] = unbroken(text) if id.startswith(f"{RAW_SOURCE}/") else text
        return self._texts[id]

    def version(self, file: SourceFile) -> str:
        """A hash of the content that ignores the newline style. It is "" for a file that cannot be read."""
        try:
            if is_binary_document(file.id):  # Not kept, since a folder of them may not fit in memory.
                return version_of(_read(file.path, DOCUMENT_LIMIT))
            return version_of(self._content(file.id, file.path).replace(b"\r\n", b"\n"))
        except (OSError, ValueError):
            return ""

    def reading(self, file: SourceFile) -> Reading:
        if file not in self._readings:
            from vault_tool.sources.extractors import extract

            by_name = "git_config" if file.id.endswith(GIT_CONFIG) else formats.format_of(Path(file.id).name)
            try:
                text, project = self._text(file.id, file.path), _ProjectFiles(self, file.root)
                self._readings[file] = extract(
                    file.format or by_name, text, file.id, project if file.root else None
                )
            except Exception as error:  # One odd file must not stop the scan of all the others.
                self._readings[file] = Reading(error=_cause(error))
        return self._readings[file]

    def mentions(
        self, file: SourceFile, names: frozenset[str], skip: frozenset[str] = frozenset()
    ) -> list[Finding]:
        """The first mention of each name in a file's prose, apart from those in `skip`."""
        from vault_tool.sources.mentions import find_mentions

        sought, skipped, found = self._mentions.get(file, (None, None, []))
        # Comparing a thousand names for each file would cost more than it saves.
        if sought is not names or skipped != skip:
            try:
                found = (
                    find_mentions(self._text(file.id, file.path), file.id, names, skip) if file.prose else []
                )
            except (OSError, ValueError):
                found = []
            self._mentions[file] = names, skip, found
        return found

    def local_path(self, id: str) -> Path | None:
        """Where a file that may be read is on this machine, whether or not it exists."""
        if id not in self._paths:
            name, _, relative = id.partition("/")
            path = self._path_filters[name].admit(relative) if name in self._path_filters else None
            self._paths[id] = Path(path) if path else None
        return self._paths[id]

    def exists(self, id: str) -> bool:
        path = self.local_path(id)
        return path is not None and os.path.isfile(path)

    def is_there(self, id: str) -> bool:
        """Whether a file or folder is there, whether or not it may be read."""
        name, _, relative = id.partition("/")
        return name in self._path_filters and os.path.exists(f"{self._path_filters[name].root}/{relative}")

    def file_names(self, id: str) -> FileNames:
        """A new view of the names in the source that holds a file or folder."""
        return FileNames(self._path_filters[id.partition("/")[0]])

    def text(self, id: str) -> str | None:
        """A file's text. That of a Word, Excel, PowerPoint or PDF file is redacted Markdown."""
        path = self.local_path(id)
        try:
            return self._text(id, str(path)) if path else None
        except (OSError, ValueError):
            return None

    def peek(self, id: str) -> bytes:
        """A file's bytes, which are not kept. Empty if it cannot be read."""
        path = self.local_path(id)
        try:
            return _read(str(path), formats.SIZE_LIMIT) if path else b""
        except (OSError, ValueError):
            return b""

    def document(self, id: str) -> Converted | None:
        """An office, HTML or CSV file as redacted Markdown."""
        path = self.local_path(id) if is_document(id) else None
        try:
            return self._document(id, str(path)) if path else None
        except (OSError, ValueError):
            return None

    def as_markdown(self, id: str) -> str:
        """A text file as it is, or any other as Markdown. Raises OSError or ValueError with the cause."""
        if not (path := self.local_path(id)):
            raise ValueError(msg("it may not be read"))
        converts = is_document(id) or is_unreadable_kind(id)
        return self._document(id, str(path)).text if converts else self._text(id, str(path))

    def original(self, id: str) -> str:
        """A file's text with its secrets, by which to judge what someone quotes from it."""
        text, path = self.text(id), self.local_path(id)
        if not (text and path and is_binary_document(id) and "‹redacted " in text):
            return text or ""
        try:
            if id not in self._originals:
                self._originals[id] = convert(_read(str(path), DOCUMENT_LIMIT), id).text
            return self._originals[id]
        except (OSError, ValueError, BadInput):
            return text

    def quotable(self, id: str) -> str | None:
        """All that may be quoted from a file: for HTML and CSV, both its own text and its Markdown."""
        text = self.text(id)
        document = None if is_binary_document(id) else self.document(id)
        return f"{text or ''}\0{document.text}" if document else text

    def find(self, id: str, quote: str, line: int = 1) -> Located | None:
        """Find a quote, preferably from `line` on. In a document it may be wrapped differently."""
        text = "" if is_binary_document(id) else self.text(id) or ""
        own = find_quote(text, quote, line=line)
        document = None if own and own.line == line else self.document(id)
        found = document and find_quote(document.text, quote, line=line, rewrapped=True)
        if document and found and (not own or found.line == line):
            return Located(document.text, *found, document.place(found.line))
        return Located(text, *own) if own else None

    def place(self, id: str, line: int, quote: str) -> str:
        """The page, sheet or slide of a quote in a document. Empty for any other file."""
        found = self.find(id, quote, line) if line and is_document(id) else None
        return found.place if found else ""

    def identify(self, source: str | os.PathLike[str]) -> str | None:
        """The evidence id for an id, a path or a `file:` URL. None for what may not be read."""
        given = os.fspath(source)
        try:
            if given.startswith("file:"):
                path = path_from_url(given)
                return self._identify_path(path) if path else None
            if self.exists(given):
                return given
            return self._identify_path(os.path.expanduser(given)) or (
                given if self.local_path(given) else None
            )
        except (OSError, ValueError):
            return None

    def _identify_path(self, path: str) -> str | None:
        folder, name = os.path.split(os.path.abspath(path))
        path = os.path.join(os.path.realpath(folder), name)
        for path_filter in sorted(
            self._path_filters.values(), key=lambda path_filter: -len(path_filter.root)
        ):
            if relative := path_filter.relative(path):
                return f"{path_filter.name}/{relative}" if path_filter.admit(relative) else None
        return None


class _ProjectFiles:
    """The files of one project, for an extractor that resolves a value through them."""

    def __init__(self, reader: SourceReader, root: str) -> None:
        self._reader, self.root = reader, root

    def exists(self, id: str) -> bool:
        return id.startswith(f"{self.root}/") and self._reader.exists(id)

    def is_there(self, id: str) -> bool:
        return f"{id}/".startswith(f"{self.root}/") and self._reader.is_there(id)

    def is_executable(self, id: str) -> bool:
        path = self._reader.local_path(id) if self.exists(id) else None
        return path is not None and os.access(path, os.X_OK)

    def text(self, id: str) -> str:
        if (text := self._reader.text(id)) is None:
            raise ValueError(msg("it needs {id}, which cannot be read", id=id))
        return text
