"""JSON records one at a time, from a log or from an export of any size."""

import json
import re
from collections.abc import Iterator
from typing import IO

import ijson

from vault_tool.intake.transcripts.base import LIMIT, Record, as_record, check_size

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF_A_PAIR = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)


def log_records(file: IO[str], warnings: list[str]) -> Iterator[Record]:
    """The last line of a log that is still being written may be torn."""
    for number, line in enumerate(iter(lambda: file.readline(LIMIT + 1), ""), 1):
        check_size(len(line), "one line")
        if line.endswith("\n"):
            line.encode()  # Raises for bytes of another encoding, which would otherwise be misread.
        try:
            yield as_record(json.loads(line.removeprefix("\ufeff")))
        except ValueError:
            if line.strip() and line.endswith("\n"):
                warnings.append(f"Line {number} of the transcript is not JSON, and was skipped.")


def streamed_records(file: IO[str], prefix: str) -> Iterator[Record]:
    feed = _Feed(file)
    for record in ijson.items(feed, prefix, multiple_values=True):
        feed.unparsed = 0
        yield as_record(record)


class _Feed:
    """Gives the parser UTF-8, and stops it before one record outgrows the limit."""

    def __init__(self, file: IO[str]) -> None:
        self.unparsed = 0
        self._file, self._held = file, ""

    def read(self, size: int) -> bytes:
        parts = [self._held]
        while more := self._file.read(size):
            self.unparsed += len(more.encode())
            check_size(self.unparsed, "one conversation")
            parts.append(more)
            if '"' in more:
                break
        text = "".join(parts)
        end = text.rfind('"') + 1 if more else len(text)  # No escape goes on after a quotation mark.
        text, self._held = text[:end], text[end:]
        # A service that cuts a message short can leave half an emoji, at which the parser would give up.
        if _SURROGATE.search(text):
            text = _HALF_A_PAIR.sub(lambda found: found[1] or "?", text)
        return text.encode()
