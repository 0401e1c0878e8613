"""Reading a page within a budget of tokens."""

from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.pages.find import find_page
from vault_tool.privacy.secrets import redact
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.settings import check_setting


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


def read_page(cache: Cache, name: str, *, offset: int = 0, tokens: int | None = None) -> Excerpt:
    """Read a page, redacted, from `offset` until the budget of tokens is used."""
    vault_dir = cache.vault_dir
    tokens = vault_dir.settings["read.tokens"] if tokens is None else tokens
    check_setting("read.tokens", tokens)
    path = find_page(cache, name).path
    content = vault_dir.read(path)
    if content is None:
        raise NotFound(f"{path} was removed a moment ago.")
    text = redact(content.decode(errors="replace"), allowed_secrets(vault_dir))
    if not 0 <= offset <= len(text):
        raise BadInput(f"The offset must be from 0 to {len(text)}, the length of {path}.")
    end = _end_within(text, offset, tokens * 4)
    truncated = end < len(text)
    return Excerpt(path, version_of(content), text[offset:end], truncated, end if truncated else None)


def _end_within(text: str, start: int, quarters: int) -> int:
    for end in range(start, len(text)):
        quarters -= _quarters(text[end])
        if quarters < 0:
            return text.rfind("\n", (start + end) // 2, end) + 1 or end  # At a line's end, if one is near.
    return len(text)
