"""Reading a page within a budget of tokens."""

import re
from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.memory import STALE
from vault_tool.model.messages import msg
from vault_tool.pages.find import find_page
from vault_tool.privacy.secrets import redact
from vault_tool.search.changed_facts import ChangedFacts
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.settings import check_setting

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Excerpt:
    """The part of a page that fits in a budget of tokens."""

    path: str
    version: str  # Of the whole file.
    text: str
    truncated: bool
    next_offset: int | None  # In characters.


def _quarters(character: str) -> int:
    """Estimate a character's cost in quarters of a token.

    Tokenizers differ. About four ASCII characters make a token, and one Chinese character does.
    """
    return 1 if character.isascii() else 2 if character < "\u2e80" else 4


def count_tokens(text: str) -> int:
    return -(-sum(map(_quarters, text)) // 4)


def read_page(
    cache: Cache,
    name: str,
    *,
    offset: int = 0,
    tokens: int | None = None,
    lines: str | None = None,
    numbers: bool = False,
) -> Excerpt:
    """Read a page or a source file, redacted, from `offset` until the budget of tokens is used.

    With `lines`, such as "10-20", the offset counts within those lines. `numbers` puts each line's number
    and a tab before it, which count as text.
    """
    vault_dir = cache.vault_dir
    tokens = vault_dir.settings["read.tokens"] if tokens is None else tokens
    check_setting("read.tokens", tokens)
    path, version, text = _whole(cache, name)
    if numbers:
        text = "".join(f"{number}\t{line}" for number, line in enumerate(_LINE.findall(text), 1))
    if lines is not None:
        text = _chosen_lines(text, lines, path)
    if not 0 <= offset <= len(text):
        raise BadInput(
            msg("The offset must be from 0 to {count}, the length of {path}.", count=len(text), path=path)
        )
    end = _end_within(text, offset, tokens * 4)
    truncated = end < len(text)
    return Excerpt(path, version, text[offset:end], truncated, end if truncated else None)


def _whole(cache: Cache, name: str) -> tuple[str, str, str]:
    """The path, version and text of a page or, if there is no such page, of a source file."""
    try:
        path = find_page(cache, name).path
    except NotFound:
        from vault_tool.passages.read import read_source  # Most reads are of pages.

        if (text := read_source(cache.vault_dir, name)) is None:
            raise
        return name, version_of(text.encode(errors="replace")), text
    content = cache.vault_dir.read(path)
    if content is None:
        raise NotFound(msg("{path} was removed a moment ago.", path=path))
    text = content.decode(errors="replace")
    if ("[^" in text or "sources:" in text) and (page := cache.entry(path)):
        from vault_tool.citations.articles import Articles

        _warn_of_stale_facts(cache, path, text)
        text = Articles(cache).as_read(page, text)
    return path, version_of(content), redact(text, allowed_secrets(cache.vault_dir))


def _warn_of_stale_facts(cache: Cache, path: str, text: str) -> None:
    """Name the facts that have lost their quotes. A mark in the text would be saved with an edit of it."""
    if attributes := ChangedFacts(cache.vault_dir).newly_stale(text):
        cache.warn(
            msg(
                "{stale} These facts in {path} have lost their quotes since the last `wiki up`: {names}.",
                stale=STALE,
                path=path,
                names=", ".join(attributes),
            )
        )


def _chosen_lines(text: str, lines: str, path: str) -> str:
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", lines.strip())
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 0 < first <= last:
        raise BadInput(
            msg("“{lines}” is not a range of lines.", lines=lines),
            hint=msg("Give the first and the last, as in 10-20."),
        )
    every = _LINE.findall(text)
    if first > len(every):
        raise BadInput(msg("{path} ends at line {count}.", path=path, count=len(every)))
    return "".join(every[first - 1 : last])


def _end_within(text: str, start: int, quarters: int) -> int:
    for end in range(start, len(text)):
        quarters -= _quarters(text[end])
        if quarters < 0:
            return text.rfind("\n", (start + end) // 2, end) + 1 or end  # At a line's end, if one is near.
    return len(text)
