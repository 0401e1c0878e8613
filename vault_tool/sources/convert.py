"""The text of a file, in each format that can be ingested or read in place."""

import json
import os
import re
import stat
from collections.abc import Collection
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.sources.decode import decode_file
from vault_tool.sources.office.converted import TEXT_LIMIT, Converted, check_length

BUILT_IN = {
    "md": "markdown", "markdown": "markdown", "txt": "text", "rst": "rst", "json": "json", "jsonl": "json",
    "yaml": "yaml", "yml": "yaml", "toml": "toml", "csv": "csv", "tsv": "csv",
}  # fmt: skip
CONVERTED = {
    "pdf": "pdf", "docx": "docx", "docm": "docx", "xlsx": "xlsx", "xlsm": "xlsx", "pptx": "pptx",
    "pptm": "pptx", "html": "html", "htm": "html",
}  # fmt: skip
# Office formats with no reader, and what to save each as.
UNREADABLE = {
    **dict.fromkeys(("doc", "wps", "rtf", "odt", "pages"), "docx"),
    **dict.fromkeys(("xls", "xlsb", "et", "ods", "numbers"), "xlsx"),
    **dict.fromkeys(("ppt", "dps", "odp"), "pptx"),
}
DOCUMENT_LIMIT = 100_000_000
INSTALL = "pip install '.[documents]'"

# The module in `office/` that reads each format.
_READERS = {
    "docx": "word", "xlsx": "excel", "pptx": "powerpoint", "pdf": "pdf", "html": "html", "csv": "delimited",
}  # fmt: skip
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
_ESCAPE = re.compile(r"((?:\\u(?!00[0-9])[0-9a-fA-F]{4})++)|\\.", re.S)


class MissingExtra(BadInput):
    """The readers of office files are not installed."""


def _suffix(name: str | os.PathLike[str]) -> str:
    return _suffix_of(os.fspath(name))


@lru_cache(maxsize=1024)  # It is asked again for each quote from a file.
def _suffix_of(name: str) -> str:
    return os.path.splitext(name)[1][1:].lower()


def format_of(name: str | os.PathLike[str]) -> str:
    """The format that a file is ingested as, or "" for a kind that is not taken."""
    return CONVERTED.get(_suffix(name)) or BUILT_IN.get(_suffix(name), "")


def is_document(name: str | os.PathLike[str]) -> bool:
    """Whether `convert` can turn this kind of file into Markdown."""
    return format_of(name) in _READERS


def is_binary_document(name: str | os.PathLike[str]) -> bool:
    """Whether the file has no text but what `convert` gives."""
    return format_of(name) in ("docx", "xlsx", "pptx", "pdf")


def is_unreadable_kind(name: str | os.PathLike[str]) -> bool:
    """Whether it is an office file of a kind with no reader, which is worth naming to its owner."""
    return _suffix(name) in UNREADABLE


def why_not_taken(name: str | os.PathLike[str]) -> str:
    """Why this kind of file cannot be read, or "" if it can."""
    if newer := UNREADABLE.get(_suffix(name)):
        return msg("the .{name} format cannot be read; save it as .{newer}", name=_suffix(name), newer=newer)
    return (
        ""
        if format_of(name)
        else msg("only these kinds of file are taken: {built_in}", built_in=", ".join(BUILT_IN | CONVERTED))
    )


def load(path: Path) -> bytes:
    """A file's bytes, if its kind and size allow it to be read."""
    if why := why_not_taken(path):
        raise BadInput(why)
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise BadInput(msg("it is not a regular file"))
    limit = DOCUMENT_LIMIT if _suffix(path) in CONVERTED else TEXT_LIMIT
    if status.st_size > limit:
        raise BadInput(msg("it is larger than {limit} MB", limit=limit // 1000000))
    return path.read_bytes()


def text_of(path: Path) -> str:
    """Read a file as text, converting it unless it is text already."""
    content, kind = load(path), format_of(path)
    text = convert(content, path.name).text.rstrip() if kind in CONVERTED else decode_file(content)
    if not text.strip():
        raise BadInput(msg("it holds no text"))
    check_length(len(text))
    return _STRING.sub(_unescaped, text) if kind in ("json", "yaml", "toml") and "\\u" in text else text


def convert(content: bytes, name: str) -> Converted:
    """Convert a document to Markdown, secrets included.

    Only the reader for its extension is asked, so a damaged file cannot pass as plain text.
    """
    if why := why_not_taken(name):
        raise BadInput(why)
    kind = format_of(name)
    try:
        reader = import_module(f"vault_tool.sources.office.{_READERS[kind]}")
    except ImportError:
        raise MissingExtra(
            msg("it needs the extra `documents`: run `{install}` in wiki's own folder", install=INSTALL)
        ) from None
    try:
        document: Converted = reader.read(content) if content else Converted("")
    except BadInput:
        raise
    except Exception as error:  # Each parser has errors of its own, which may quote the file.
        raise BadInput(
            msg("it is damaged or no {kind} file ({name})", kind=kind, name=type(error).__name__)
        ) from None
    if not document.text.strip():
        raise BadInput(msg("it holds no text"))
    return document


def redacted(document: Converted, allowed: Collection[str]) -> Converted:
    """A document without its secrets. Every line keeps its number."""
    from vault_tool.privacy.secrets import find_secrets, redact
    from vault_tool.privacy.tables import redact_columns

    text = redact(redact_columns(document.text, "\t|", allowed)[0], allowed)
    if left := find_secrets(text, allowed):
        raise BadInput(
            msg("line {line} holds a {rule} that could not be redacted", line=left[0].line, rule=left[0].rule)
        )
    places = redact("\n".join(place for _, place in document.places), allowed).split("\n")
    return Converted(text, tuple(zip((line for line, _ in document.places), places, strict=False)))


def _unescaped(string: re.Match[str]) -> str:
    r"""Decode `\uXXXX` escapes, in which programs write Chinese that search and redaction could not read."""

    def characters(escape: re.Match[str]) -> str:
        found: str = json.loads(f'"{escape[1]}"') if escape[1] else ""
        return found if found and not re.search("[\ud800-\udfff]", found) else escape[0]

    return _ESCAPE.sub(characters, string[0])
