"""The text of a file, in each format that can be ingested."""

import json
import logging
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from vault_tool.model.errors import BadInput
from vault_tool.sources.decode import decode

BUILT_IN = {
    "md": "markdown", "markdown": "markdown", "txt": "text", "rst": "rst", "json": "json", "jsonl": "json",
    "yaml": "yaml", "yml": "yaml", "toml": "toml", "csv": "csv", "tsv": "csv",
}  # fmt: skip
CONVERTED = {"pdf": "pdf", "docx": "docx", "html": "html", "htm": "html"}
TEXT_LIMIT = 10_000_000
DOCUMENT_LIMIT = 100_000_000

_EXTRA = "it needs the extra `documents`: install wiki again as '.[documents]'"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
_ESCAPE = re.compile(r"((?:\\u(?!00[0-9])[0-9a-fA-F]{4})++)|\\.", re.S)
_BINARY = re.compile(r"[\x00-\x06]")


def format_of(path: Path) -> str:
    """The format that a file is ingested as, or "" for a kind that is not taken."""
    return (BUILT_IN | CONVERTED).get(path.suffix[1:].lower(), "")


def text_of(path: Path) -> str:
    """Read a file as text, converting it if it is a document."""
    kind = format_of(path)
    if not kind:
        raise BadInput(f"only these kinds of file are taken: {', '.join(BUILT_IN | CONVERTED)}")
    limit = DOCUMENT_LIMIT if kind in CONVERTED else TEXT_LIMIT
    if path.stat().st_size > limit:
        raise BadInput(f"it is larger than {limit // 1_000_000} MB")
    text = _converted(path, kind) if kind in CONVERTED else _decoded(path.read_bytes())
    if not text.strip():
        scanned = "it is an image-only PDF with no text in it; run OCR on it first"
        raise BadInput(scanned if kind == "pdf" else "it holds no text")
    if len(text) > TEXT_LIMIT:
        raise BadInput(f"its text is longer than {TEXT_LIMIT:,} characters")
    return _STRING.sub(_unescaped, text) if kind in ("json", "yaml", "toml") and "\\u" in text else text


def _decoded(content: bytes) -> str:
    try:
        text = decode(content)
    except ValueError as error:
        raise BadInput(f"{error}; save it as UTF-8") from None
    text, dropped = _BINARY.subn("", text)  # Fixed-width exports leave a stray NUL here and there.
    if dropped > max(2, len(text) // 100):
        raise BadInput("it holds binary data")
    return text


def _unescaped(string: re.Match[str]) -> str:
    r"""Decode `\uXXXX` escapes, in which programs write Chinese that search and redaction could not read."""

    def characters(escape: re.Match[str]) -> str:
        found: str = json.loads(f'"{escape[1]}"') if escape[1] else ""
        return found if found and not re.search("[\ud800-\udfff]", found) else escape[0]

    return _ESCAPE.sub(characters, string[0])


@cache
def _converters() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # markitdown loads onnxruntime, which reports by default.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        from markitdown import converters
    except ImportError:
        raise BadInput(_EXTRA) from None
    return converters


def _converted(path: Path, kind: str) -> str:
    """Convert a document to Markdown.

    One converter is asked, so a damaged file cannot pass as plain text, and nothing is fetched.
    """
    converters = _converters()
    from markitdown import MissingDependencyException, StreamInfo

    try:
        if kind == "html":
            text = converters.HtmlConverter().convert_string(_decoded(path.read_bytes())).markdown
        else:
            converter = converters.PdfConverter() if kind == "pdf" else converters.DocxConverter()
            with path.open("rb") as file:
                text = converter.convert(file, StreamInfo(extension=f".{kind}")).markdown
    except MissingDependencyException:
        raise BadInput(_EXTRA) from None
    except (BadInput, OSError):
        raise
    except Exception as error:  # Each parser has errors of its own.
        raise BadInput(f"it is damaged, encrypted or no {kind} file ({type(error).__name__})") from None
    return re.sub(r"\r\n?|\f", "\n", _BINARY.sub("", text))
