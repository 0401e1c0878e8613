"""Converts each version of a document once, and keeps the redacted text in `.wiki/documents/`."""

import json
import os
from contextlib import suppress
from pathlib import Path

from vault_tool.model.digests import digest, version_of
from vault_tool.model.errors import BadInput
from vault_tool.sources.convert import MissingExtra, convert, load, redacted
from vault_tool.sources.office.converted import Converted
from vault_tool.sources.office.entries import entry_of
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir


def read_document(
    vault_dir: VaultDir, path: str | os.PathLike[str], content: bytes | None = None
) -> Converted:
    """A document as redacted Markdown. `content` is its bytes, if the caller has read them.

    Raises BadInput with the reason for a file that cannot be converted, and OSError for one that cannot be
    opened.
    """
    path = Path(path)
    content = load(path) if content is None else content
    allowed = allowed_secrets(vault_dir)
    code = code_stamp("sources/office", "sources/convert.py", "sources/decode.py", "privacy")
    key = digest(version_of(content), str(code), *sorted(allowed), length=32)
    entry = entry_of(vault_dir, path)
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(entry.read_bytes().partition(b"\n")[2])
        if stored["key"] == key:
            if stored["error"]:
                raise BadInput(stored["error"])
            return Converted(stored["text"], tuple((line, place) for line, place in stored["places"]))
    document, error = Converted(""), ""
    try:
        document = redacted(convert(content, path.name), allowed)
    except MissingExtra:
        raise
    except BadInput as failure:
        error = failure.message
    with suppress(OSError):  # A read-only vault converts each time.
        stored = {"key": key, "error": error, **document._asdict()}
        replace_file(entry, f"{json.dumps(str(path))}\n{json.dumps(stored, ensure_ascii=False)}".encode())
    if error:
        raise BadInput(error)
    return document
