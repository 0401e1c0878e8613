"""A source's text and the findings in it. A quote is always cut from the text, so it is always verbatim."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Protocol

from vault_tool.model.facts import Finding, Quote

Span = tuple[int, int]


class ProjectFiles(Protocol):
    """The files of a document's project that may be read, by id."""

    root: str

    def exists(self, id: str) -> bool: ...

    def is_there(self, id: str) -> bool: ...

    def text(self, id: str) -> str: ...

    def is_executable(self, id: str) -> bool: ...


class Document:
    """A source file's text, and the findings that an extractor adds to it."""

    def __init__(self, text: str, id: str, project: ProjectFiles | None = None) -> None:
        self.text = text
        self._project = project
        self.id = id
        self.name = id.rpartition("/")[2]
        self.findings: list[Finding] = []
        self.complete = True  # False when the file also says things in ways that cannot be read.
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def add(
        self,
        attribute: str,
        value: str,
        span: Span,
        *,
        also: Iterable[Quote] = (),
        rank: int = 0,
        doubtful: bool = False,
    ) -> None:
        """Record a finding, quoting the text at `span`. A blank value or quote is left out.

        `also` are further lines that the value rests on. For `rank`, see `selection.py`.
        A `doubtful` finding goes to the details page, unless another file is sure of it.
        """
        quote = self.quote(span)
        if quote.text and value.strip():
            further = tuple(dict.fromkeys(q for q in also if q.text and q != quote))
            self.findings.append(
                Finding(attribute, " ".join(value.split()), quote.text, quote.line, further, rank, doubtful)
            )

    def quote(self, span: Span) -> Quote:
        cut = self.text[span[0] : span[1]]
        return Quote(self.id, bisect_right(self._starts, span[1] - len(cut.lstrip())), cut.strip())

    @property
    def project_name(self) -> str:
        """The name of the project's folder."""
        return posixpath.basename(self._project.root if self._project else posixpath.dirname(self.id))

    @property
    def folder(self) -> str:
        """The file's folder within its project, or "" at the top."""
        return posixpath.dirname(self.id)[len(self._project.root) + 1 :] if self._project else ""

    @property
    def stands_alone(self) -> bool:
        """Whether the file is read without a project, so that no other file can be consulted."""
        return self._project is None

    def has(self, path: str) -> bool:
        """Whether the project has a file at that path from this file's folder. It is not read."""
        id = posixpath.normpath(posixpath.join(posixpath.dirname(self.id), path))
        return self._project is not None and self._project.exists(id)

    def finds(self, path: str) -> bool:
        """Whether anything is at that path: also a folder, or a file that may not be read, such as `.env`.

        True for a file that is read without its project, of which nothing can be said.
        """
        id = posixpath.normpath(posixpath.join(posixpath.dirname(self.id), path))
        return self._project is None or self._project.is_there(id)

    def beside(self, path: str) -> "Document | None":
        """Another file of the project, by its path from this file's folder."""
        id = posixpath.normpath(posixpath.join(posixpath.dirname(self.id), path))
        if self._project is None or not self._project.exists(id):
            return None
        return Document(self._project.text(id), id, self._project)

    def can_run(self, name: str) -> bool:
        """Whether a script of that name is in this folder, and may be run as `./name`."""
        id = posixpath.join(posixpath.dirname(self.id), name)
        return self._project is not None and self._project.is_executable(id)

    def upward(self, name: str) -> list[str]:
        """The paths to the files of that name in this folder and those above it, the nearest first."""
        if self._project is None:
            return []
        folder = posixpath.dirname(self.id)
        paths = (
            "../" * depth + name for depth in range(folder.count("/") - self._project.root.count("/") + 1)
        )
        return [path for path in paths if self._project.exists(posixpath.normpath(f"{folder}/{path}"))]

    def nearest(self, name: str) -> "Document | None":
        """The file of that name in this folder, or else in the closest one above it."""
        return next(map(self.beside, self.upward(name)), None)

    def narrowed(self, span: Span, part: str) -> Span:
        """Where `part` stands within a span, or the whole span if it is spelled otherwise there."""
        start = self.text.find(part, *span)
        return span if start < 0 else (start, start + len(part))

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line as (offset, line)."""
    start = 0
    for line in text.split("\n"):
        yield start, line
        start += len(line) + 1
