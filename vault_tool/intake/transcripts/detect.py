"""Tells the formats apart and streams them, so that memory holds one conversation at a time."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ijson import JSONError

from vault_tool.intake.ingest import check_openable
from vault_tool.intake.transcripts import plain
from vault_tool.intake.transcripts.base import (
    LIMIT,
    Conversation,
    check_size,
    log_records,
    streamed_records,
)
from vault_tool.intake.transcripts.registry import plugin_problems, read_records
from vault_tool.model.errors import BadInput, WikiError
from vault_tool.model.messages import joined, msg
from vault_tool.plugins import SKIPPED
from vault_tool.sources.decode import decode

_FORMATS = msg(
    "Claude Code, Codex and Gemini CLI logs, ChatGPT and claude.ai exports, and User:/Assistant: "
    "text are read."
)
_EXPORTED = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_ARRAY = re.compile(r"\s*+\[\s*+[{\]]")
_WHOLE = re.compile(r"\s*+\{[ \t]*+\r?\n")  # An object spread over lines is not a line of a log.


def conversations(path: Path, warnings: list[str]) -> Iterator[Conversation]:
    """Yield a file's conversations that have a turn.

    A file with none is an error, because its format may have changed.
    """
    found = False
    warnings.extend(problem for problem in plugin_problems() if problem not in warnings)
    try:
        check_openable(path)
        for conversation in _in_file(path, warnings):
            if conversation.turns:
                found = True
                yield conversation
        if not found:
            skipped = [warning for warning in warnings if warning.startswith(SKIPPED)]
            raise BadInput(msg("no message was found in it"), hint=joined(" ", [_FORMATS, *skipped]))
    except WikiError as error:
        raise type(error)(msg("{place}: {why}.", place=path, why=error.message), hint=error.hint) from None
    except UnicodeError:
        raise BadInput(
            msg("{path} is not valid UTF-8 or UTF-16.", path=path), hint=msg("Use the file as it was saved.")
        ) from None
    except (JSONError, zipfile.BadZipFile, RecursionError):
        raise BadInput(
            msg("{path} is damaged or cut short.", path=path), hint=msg("Export it again.")
        ) from None


def _in_file(path: Path, warnings: list[str]) -> Iterator[Conversation]:
    if path.suffix.lower() == ".zst":
        raise BadInput(msg("it is compressed"), hint=msg("Unpack it with unzstd first."))
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield from _in_stream(file, warnings)
        return
    with zipfile.ZipFile(path) as archive:
        yield from _in_archive(archive, warnings, nested=False)


def _in_archive(archive: zipfile.ZipFile, warnings: list[str], *, nested: bool) -> Iterator[Conversation]:
    names = sorted(name for name in archive.namelist() if not name.startswith("__MACOSX/"))
    exported = list(filter(_EXPORTED.fullmatch, names))
    for name in exported:
        with archive.open(name) as member:
            yield from _in_stream(member, warnings)
    if not exported and not nested:  # A large export comes as archives inside one.
        for name in (name for name in names if name.lower().endswith(".zip")):
            with archive.open(name) as member, zipfile.ZipFile(member) as inner:
                yield from _in_archive(inner, warnings, nested=True)


def _in_stream(file: IO[bytes], warnings: list[str]) -> Iterator[Conversation]:
    head = file.read(4096)
    file.seek(0)
    encoding = json.detect_encoding(head)
    opening = head.decode(encoding, "replace")
    if _ARRAY.match(opening) or _WHOLE.match(opening):
        prefix = "item" if _ARRAY.match(opening) else ""
        yield from read_records(streamed_records(io.TextIOWrapper(file, encoding), prefix), warnings)
    elif opening.lstrip().startswith("{"):
        records = log_records(io.TextIOWrapper(file, encoding, "surrogateescape"), warnings)
        yield from read_records(records, warnings)
    else:
        content = file.read(LIMIT + 1)
        check_size(len(content), msg("a plain transcript"))
        try:
            yield plain.read(decode(content))
        except ValueError as error:
            raise BadInput(str(error)) from None
