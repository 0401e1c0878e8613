"""Tells the formats apart and streams them, so that memory holds one conversation at a time."""

import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import ijson

from vault_tool.intake.gathering import check_openable
from vault_tool.intake.transcripts import chatgpt, claude_ai, claude_code, codex, plain
from vault_tool.intake.transcripts.turns import Conversation, Record, as_record
from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.sources.decoding import decode

LIMIT = 32_000_000  # For one conversation of an export, one line of a log, or a plain transcript.

_FORMATS = "Claude Code and Codex logs, ChatGPT and claude.ai exports, and User:/Assistant: text are read."
_EXPORTED = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_ARRAY = re.compile(r"\s*+\[\s*+[{\]]")
_WHOLE = re.compile(r"\s*+\{[ \t]*+\r?\n")  # An object spread over lines is not a line of a log.


def conversations(path: Path, warnings: list[str]) -> Iterator[Conversation]:
    """Those that have a turn. A file with none is an error, because its format may have changed."""
    found = False
    try:
        check_openable(path)
        for conversation in _in_file(path, warnings):
            if conversation.turns:
                found = True
                yield conversation
        if not found:
            raise BadInput("no message was found in it", hint=_FORMATS)
    except WikiError as error:
        raise type(error)(f"{path}: {error.message}.", hint=error.hint) from None
    except UnicodeError:
        raise BadInput(
            f"{path} is not valid UTF-8 or UTF-16.", hint="Use the file as it was saved."
        ) from None
    except (ijson.JSONError, zipfile.BadZipFile, RecursionError):
        raise BadInput(f"{path} is damaged or cut short.", hint="Export it again.") from None


def _in_file(path: Path, warnings: list[str]) -> Iterator[Conversation]:
    if path.suffix.lower() == ".zst":
        raise BadInput("it is compressed", hint="Unpack it with unzstd first.")
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield from _in_stream(file, warnings)
        return
    with zipfile.ZipFile(path) as archive:
        for name in sorted(filter(_EXPORTED.fullmatch, archive.namelist())):
            with archive.open(name) as member:
                yield from _in_stream(member, warnings)


def _in_stream(file: IO[bytes], warnings: list[str]) -> Iterator[Conversation]:
    head = file.read(4096)
    file.seek(0)
    encoding = json.detect_encoding(head)
    opening = head.decode(encoding, "replace")
    if _ARRAY.match(opening) or _WHOLE.match(opening):
        stream = _Metered(io.TextIOWrapper(file, encoding))
        prefix = "item" if _ARRAY.match(opening) else ""
        yield from _in_records(stream.records(prefix))
    elif opening.lstrip().startswith("{"):
        yield from _in_records(_lines(io.TextIOWrapper(file, encoding, "surrogateescape"), warnings))
    else:
        content = file.read(LIMIT + 1)
        _check_size(len(content), "a plain transcript")
        try:
            yield plain.read(decode(content))
        except ValueError as error:
            raise BadInput(str(error)) from None


def _in_records(records: Iterator[Record]) -> Iterator[Conversation]:
    for record in records:
        if chatgpt.fits(record):
            yield chatgpt.read(record)
        elif claude_ai.fits(record):
            yield claude_ai.read(record)
        elif codex.fits(record):
            yield codex.read(itertools.chain([record], records))
        elif claude_code.fits(record) or "sessionId" in record or "leafUuid" in record:
            yield claude_code.read(itertools.chain([record], records))


def _lines(file: IO[str], warnings: list[str]) -> Iterator[Record]:
    """The last line of a log that is still being written may be torn."""
    for number, line in enumerate(iter(lambda: file.readline(LIMIT + 1), ""), 1):
        _check_size(len(line), "one line")
        if line.endswith("\n"):
            line.encode()  # Raises for bytes of another encoding, which would otherwise be misread.
        try:
            yield as_record(json.loads(line.removeprefix("\ufeff")))
        except ValueError:
            if line.strip() and line.endswith("\n"):
                warnings.append(f"Line {number} of the transcript is not JSON, and was skipped.")


def _check_size(size: int, what: str) -> None:
    if size > LIMIT:
        raise Refused(f"{what} is limited to {LIMIT // 1_000_000} MB", hint="Split it, or leave it out.")


class _Metered:
    """Feeds the parser UTF-8, and stops it before one record outgrows the limit."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._pending = file, 0

    def read(self, size: int) -> bytes:
        content = self._file.read(size).encode()
        self._pending += len(content)
        _check_size(self._pending, "one conversation")
        return content

    def records(self, prefix: str) -> Iterator[Record]:
        for record in ijson.items(self, prefix, multiple_values=True):
            self._pending = 0
            yield as_record(record)
