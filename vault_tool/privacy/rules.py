"""Secrets known by their shape: provider keys, tokens, private keys and passwords in URLs."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_random, is_stock, pattern

# Keys that announce themselves. Each holds an unbroken run of at least RUN letters, digits, `_` or `-`.
RUN = 20
KEY_SHAPES = {
    "provider-key": (
        r"sk-[\w-]{20,}+",
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
        r"AIza[\w-]{35}",
        r"GOCSPX-[\w-]{24,}+",
        r"(?:LTAI[A-Za-z0-9]{16,20}|AKID[A-Za-z0-9]{32})(?![A-Za-z0-9])",
        r"(?:gsk_|xai-|pplx-|r8_|whsec_)[A-Za-z0-9]{30,}+",
        r"SG\.[\w-]{22}\.[\w-]{43}",
    ),
    "token": (
        r"gh[pousr]_[A-Za-z0-9]{30,}+",
        r"github_pat_\w{30,}+",
        r"glpat-[\w-]{20,}+",
        r"xox[abeprs]-[A-Za-z0-9-]{16,}+",
        r"(?:hf_|npm_|ntn_|dop_v1_|shpat_|lin_api_)[A-Za-z0-9]{30,}+",
        r"pypi-AgE[\w-]{40,}+",
        r"ya29\.[\w-]{30,}+",
        r"eyJ[\w-]{10,}+\.eyJ[\w-]{6,}+\.[\w-]{16,}+",
        r"[0-9]{8,10}:AA[\w-]{33}",
        r"hooks\.slack\.com/services/T\w++/B\w++/\w{20,}+",
    ),
}

_GROUPS = "|".join(f"({'|'.join(shapes)})" for shapes in KEY_SHAPES.values())
# The last branch uses up a run that only starts like a key, so that it is not scanned again.
_KEY = rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:{_GROUPS}|eyJ[\w-]*+)"


def known_keys(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the span of each key or token in a provider's known format."""
    for found in pattern(_KEY, re.A).finditer(text, start, end):
        key = found[0]
        if not found.lastindex or pattern("x{6}|[_-]your|example|placeholder|0{16}", re.I).search(key):
            continue
        # `sk-` also starts ordinary names, such as sk-learn-pipeline-for-beginners.
        if not key.startswith("sk-") or pattern("[A-Za-z0-9]{16}").search(key) or is_random(key):
            yield list(KEY_SHAPES)[found.lastindex - 1], *found.span()


def private_keys(text: str) -> Iterator[Span]:
    """Yield each private key's whole block. The BEGIN line alone, as manuals show it, is no secret."""
    gap = r"(?:[\s>\"',+]|\\[rn]|&#1[03];)"
    block = pattern(
        rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{gap}*+"
        rf"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{{0,80}}+{gap}*+)*+[A-Za-z0-9+/=]{{16,}}+"
        rf"(?:(?:[A-Za-z0-9+/=]|{gap})*+-----END [A-Z0-9 ]{{1,40}}-----|(?:{gap}++[A-Za-z0-9+/=]{{16,}}+)*+)"
    )
    return (("private-key", *found.span()) for found in block.finditer(text))


def url_passwords(text: str) -> Iterator[Span]:
    for found in pattern(r"://([^\s/:@]{0,100}+):([^\s/]{1,200})@(?=[\w\[])").finditer(text):
        user, value = found.groups()
        port = pattern(r"\d+[?#,;\"')]").match(value)
        if len(value) > 2 and value != user and not port and not is_stock(value):
            yield "url-password", *found.span(2)
