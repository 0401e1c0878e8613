"""The YAML header of a Markdown file: read as text, and changed by splicing, never by dumping."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from vault_tool.markdown.yaml_text import (
    MAX_DEPTH,
    KeySpan,
    TextLoader,
    YamlError,
    after_key,
    as_read,
    inline,
)
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

MAX_HEADER_CHARS = 262_144
MAX_HEADER_DEPTH = MAX_DEPTH

_OPENING = re.compile(r"\ufeff?---[ \t]*\r?\n")
_CLOSING_LINE = r"(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)"
_CLOSING = re.compile(rf"\n{_CLOSING_LINE}")
_KEY = re.compile(r"^(\w[\w -]{0,40}):(?![^ \t\r\n])", re.M)
_KNOWN_KEY = re.compile(r"^(?:title|wiki_id|tags|aliases):", re.M)
_FIRST_CONTENT = re.compile(r"^[^\s#]", re.M)
_SENTENCE = re.compile(r"[,，。!?;]|^(?:\S+ ){4}")
_RULE = "_" * 70  # What mdformat makes of a header's first line, without its front matter plugin.
_OTHER_HEADERS = (
    (r"\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+[ \t]*\r?(?:\n|\Z)", "TOML"),
    (r"(?:;;;\s*)?\{\s*\"[^\"\n]+\"\s*:", "JSON"),
    # Above prose they are Dataview's fields, which may stand anywhere.
    (r"(?:[^\s:]+:: .*(?:\n|\Z))++\s*+(?:-\s|\Z)", "Logseq"),
)

FieldValue = str | int | float | bool | Sequence[str] | None


@dataclass(frozen=True, slots=True)
class Header:
    """A file's header fields, where its body starts, and what is wrong if the header is broken.

    A file with no header has no fields, and its body starts on line 1, after any BOM.
    """

    fields: Mapping[str, Any]
    body_start: int = 0
    body_line: int = 1
    error: str = ""
    error_line: int = 0

    def text(self, key: str, default: str = "") -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else default

    def texts(self, key: str) -> list[str]:
        return list(dict.fromkeys(_flatten(self.fields.get(key))))


def _flatten(value: Any) -> list[str]:
    match value:
        case str() if value.strip():
            return [value.strip()]
        case [[str(name)]]:  # YAML reads an unquoted [[link]] as a list in a list.
            return [f"[[{name}]]"]
        case list():
            return [text for item in value for text in _flatten(item)]
    return []


@cache
def _handler() -> Any:
    """python-frontmatter's YAML handler, which splits a header from its body and loads it.

    `frontmatter.loads` would strip the body, retype values and drop prose between two rules. The
    handler's default boundary would miss a BOM and a closing `...`, and swallow blank lines.
    """
    from frontmatter import (
        YAMLHandler,  # It imports PyYAML, which a search of an unchanged vault does not need.
    )

    return YAMLHandler(re.compile(rf"\A{_OPENING.pattern}|^{_CLOSING_LINE}", re.M))


def _load(source: str) -> Any:
    return _handler().load(source, Loader=TextLoader)


def read_header(text: str) -> Header:
    """Read a file's header. A broken one does not raise: it gives `error` and the keys that can be read."""
    absent = Header({}, int(text.startswith("\ufeff")))
    opening = _OPENING.match(text)
    if not opening:
        return (text.startswith(_RULE, absent.body_start) and _read_flattened(text)) or absent
    try:
        source, rest = _handler().split(text)
    except ValueError:  # No closing line.
        if not _KNOWN_KEY.match(text, opening.end()):
            return absent
        lines = re.split(r"\n\r?\n", text[opening.end() : MAX_HEADER_CHARS], maxsplit=1)[0]
        return Header(_salvage(lines), absent.body_start, 1, msg("it is never closed with ---"), 1)
    start = len(text) - len(rest)
    body = (start, text.count("\n", 0, start) + 1)
    if not source.strip():
        return Header({}, *body)
    if len(source) > MAX_HEADER_CHARS:
        error = msg("it is longer than {max_header_chars:,} characters", max_header_chars=MAX_HEADER_CHARS)
        return Header({}, *body, error, 1) if _has_keys(source) else absent
    try:
        fields = _load(source)
    except YamlError as problem:
        line = min(problem.line, source.count("\n") - 1) + 2
        return Header(_salvage(source), *body, problem.problem, line) if _has_keys(source) else absent
    if not isinstance(fields, dict) or (fields and all(map(_SENTENCE.search, fields))):
        return absent
    return Header(fields, *body)


def _read_flattened(text: str) -> Header | None:
    """Read a page's header that a formatter took for a rule and a heading."""
    from vault_tool.markdown.flattened_header import unflattened

    if not (found := unflattened(text)):
        return None
    source, start = found
    header = read_header(f"---\n{source}---\n")
    error = header.error and msg("a formatter turned it into text; restore it with git")
    return Header(header.fields, start, text.count("\n", 0, start) + 1, error, int(bool(error)))


def with_yaml_header(text: str) -> str:
    """The text, with a header that a formatter flattened written as YAML again."""
    if not text.lstrip("\ufeff").startswith(_RULE):
        return text
    from vault_tool.markdown.flattened_header import unflattened

    found = unflattened(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    return f"---\n{found[0]}---\n".replace("\n", newline) + text[found[1] :] if found else text


def body_start(text: str) -> int:
    """Where the body starts; quicker than `read_header` for a header that opens with a plain key."""
    opening = _OPENING.match(text)
    key = opening and _KEY.match(text, opening.end())
    if key and " " not in key[1] and (closing := _CLOSING.search(text, key.end())):
        return closing.end()
    return read_header(text).body_start


def _has_keys(source: str) -> bool:
    """Tells a broken header from prose between two rules."""
    first = _FIRST_CONTENT.search(source)
    key = first and _KEY.match(source, first.start())
    return bool((key and not _SENTENCE.search(key[1])) or _KNOWN_KEY.search(source))


def _salvage(source: str) -> dict[str, Any]:
    """The keys of a broken header that appear once and can be read on their own."""
    keys = list(_KEY.finditer(source))
    counts = Counter(key[1] for key in keys)
    fields: dict[str, Any] = {}
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(source)], strict=False):
        if counts[key[1]] > 1:
            continue
        lines = source[key.start() : end]
        rest = source[key.end() : end].strip()
        if key[1] == "title" and rest[:1].isalnum() and ": " in rest and "\n" not in rest:
            fields["title"] = rest
        with suppress(YamlError):
            fields.update(_load(lines))
    return fields


def render_header(fields: Mapping[str, Any]) -> str:
    """Write a new page's header. A field whose value is None is left out."""
    lines = (f"{inline(key)}{after_key(value)}\n" for key, value in fields.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def set_field(text: str, key: str, value: FieldValue, *, path: str) -> str:
    """Set one key, or remove it with None, and keep every other byte."""
    header = read_header(text)
    if header.error:
        raise BadInput(
            msg(
                "{path}:{error_line}: the header cannot be read: {error}.",
                path=path,
                error_line=header.error_line,
                error=header.error,
            ),
            hint=msg("Correct that line and try again."),
        )
    if key not in header.fields if value is None else header.fields.get(key) == as_read(value):
        return text
    text = with_yaml_header(text)
    header = read_header(text)
    newline = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
    if header.body_line == 1:
        _refuse_other_header(text[header.body_start :], key, path)
        new = render_header({key: value}).replace("\n", newline)
        changed = text[: header.body_start] + new + text[header.body_start :]
    else:
        start, end = text.index("\n") + 1, text.rindex("\n", 0, header.body_start - 1) + 1
        changed = text[:start] + _with_key(text[start:end], key, value, newline) + text[end:]
    wanted = {name: item for name, item in header.fields.items() if name != key}
    if value is not None:
        wanted[key] = as_read(value)
    result = read_header(changed)
    if result.error or result.fields != wanted:
        raise BadInput(
            msg(
                "{path}:2: `{key}` cannot be set without disturbing the rest of the header.",
                path=path,
                key=key,
            ),
            hint=msg("Write the header with one `key: value` to a line."),
        )
    return changed


def _refuse_other_header(body: str, key: str, path: str) -> None:
    """Other tools read their properties only at the top of a file, so nothing may go above them."""
    for pattern, kind in _OTHER_HEADERS:
        if re.match(pattern, body):
            raise BadInput(
                msg(
                    "{path} opens with {kind} properties, which a YAML header for `{key}` would displace.",
                    path=path,
                    kind=kind,
                    key=key,
                ),
                hint=msg("Change them to a YAML header between two lines of ---, and try again."),
            )


def key_lines(text: str, key: str) -> str:
    """The lines of a readable header that hold one key, as they were typed, without their margin."""
    text = with_yaml_header(text)
    source = text[text.index("\n") + 1 : text.rindex("\n", 0, read_header(text).body_start - 1) + 1]
    loader = TextLoader(source)
    loader.get_single_data()
    start, _, end = _offsets(source, loader.entries[key])
    margin = " " * loader.entries[key].key_start[1]
    return source[start : source.index("\n", end) + 1].replace("\r\n", "\n").replace(f"\n{margin}", "\n")


def copy_field(text: str, other: str, key: str) -> str | None:
    """Add another file's key as it was typed there, so that it keeps its type. None if it does not fit."""
    text = with_yaml_header(text)
    header, lines = read_header(text), key_lines(other, key)
    newline = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
    if header.body_line == 1:
        if any(re.match(pattern, text[header.body_start :]) for pattern, _ in _OTHER_HEADERS):
            return None
        at, lines = header.body_start, f"---\n{lines}---\n"
    else:
        at = text.rindex("\n", 0, header.body_start - 1) + 1
    changed = text[:at] + lines.replace("\n", newline) + text[at:]
    result = read_header(changed)
    fits = not result.error and result.fields == {**header.fields, key: read_header(other).fields[key]}
    return changed if fits else None


def set_fields(text: str, fields: Mapping[str, FieldValue], *, path: str) -> str:
    """Set or remove several keys in turn, as `set_field` does."""
    for key, value in fields.items():
        text = set_field(text, key, value, path=path)
    return text


def _with_key(source: str, key: str, value: FieldValue, newline: str) -> str:
    loader = TextLoader(source)
    loader.get_single_data()
    margin = " " * next((entry.key_start[1] for entry in loader.entries.values()), 0)
    if key not in loader.entries:
        return f"{source}{margin}{inline(key)}{after_key(value, newline)}{newline}"
    start, key_end, end = _offsets(source, loader.entries[key])
    if value is None:
        return source[: start - len(margin)] + source[source.index("\n", end) + 1 :]
    listed = re.search(r"\A: *\r?\n( *)- ", source[key_end:end])
    return source[:key_end] + after_key(value, newline, listed[1] if listed else None) + source[end:]


def _offsets(source: str, entry: KeySpan) -> tuple[int, int, int]:
    starts = [0, *(found.end() for found in re.finditer("\r\n|[\r\n\x85\u2028\u2029]", source))]
    start, key_end, end = (starts[line] + column for line, column in entry)
    # A block scalar ends after its last line break, which belongs to the file.
    return start, key_end, max(key_end, len(source[:end].rstrip()))


def clean_tags(value: str | Sequence[str]) -> list[str]:
    """Tags from a list or from text such as `["tea", "milk"]`, `#tea #milk` or `tea, milk`."""
    tags: dict[str, str] = {}
    for item in [value] if isinstance(value, str) else value:
        listed = not isinstance(value, str) or item.lstrip().startswith("[") or re.search("[,，、]", item)
        for part in re.split(r"[,，、;；\n]|\s#" if listed else r"[\s;；]", item or ""):
            tag = "-".join(re.sub(r"""[\[\]"'“”]""", "", part).strip().lstrip("#").split())
            if tag and tag not in ("null", "~"):
                tags.setdefault(tag.casefold(), tag)
    return list(tags.values())
