"""The transcript readers: those in this folder's files, then those of installed plugins."""

import itertools
from collections.abc import Iterator

from ijson import JSONError

from vault_tool import plugins
from vault_tool.intake.transcripts.base import ASSISTANT, USER, Conversation, Record, TranscriptReader
from vault_tool.model.errors import BadInput, WikiError
from vault_tool.model.messages import msg

PACKAGE = "vault_tool.intake.transcripts"


def plugin_problems() -> tuple[str, ...]:
    """Name the installed readers that cannot be loaded."""
    return plugins.load(plugins.TRANSCRIPTS, TranscriptReader).problems


def read_records(records: Iterator[Record], warnings: list[str]) -> Iterator[Conversation]:
    """Give each record to the first reader that it fits. A record that fits none is passed over."""
    readers = [("", reader) for reader in plugins.built_in(PACKAGE, TranscriptReader)]
    readers += plugins.load(plugins.TRANSCRIPTS, TranscriptReader).found
    readers.sort(key=lambda entry: entry[1].fallback)
    for record in records:
        for origin, reader in list(readers):
            try:
                fits = reader.fits(record)
            except plugins.FAILURES as error:
                if not origin:
                    raise
                warnings.append(plugins.skipped(origin, plugins.cause(error)))
                readers.remove((origin, reader))
                continue
            if fits:
                rest = itertools.chain([record], records)
                yield _read_with_plugin(origin, reader, rest) if origin else reader.read(rest)
                break


def _read_with_plugin(origin: str, reader: TranscriptReader, records: Iterator[Record]) -> Conversation:
    try:
        found = reader.read(records)
        if any(turn.role not in (USER, ASSISTANT) for turn in found.turns):
            raise ValueError(f"a turn's role must be {USER!r} or {ASSISTANT!r}")
    except (WikiError, UnicodeError, JSONError):  # The file's fault, met while the plugin drew records.
        raise
    except plugins.FAILURES as error:
        raise BadInput(
            msg("the plugin {origin} raised {error}", origin=origin, error=plugins.cause(error))
        ) from error
    return found
