"""Secrets known by their shape: provider keys, tokens and private keys."""

import re
from binascii import a2b_base64
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_random, pattern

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
        r"(?:nvapi-|tvly-|pcsk_|lsv2_(?:pt|sk)_|sb_secret_|sq0(?:atp|csp)-|xkeysib-|AKLT)[\w-]{22,}+",
        r"(?:key-|dapi|SK)[0-9a-f]{32}(?![A-Za-z0-9])",
        r"[0-9a-f]{32}(?:-us[0-9]{1,2}|\.[A-Za-z0-9]{16})(?![A-Za-z0-9])",
        r"[\w~.]{3}[0-9]Q~[\w~.-]{31,34}",
    ),
    "token": (
        r"gh[pousr]_[A-Za-z0-9]{30,}+",
        r"github_pat_\w{30,}+",
        r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}+",
        r"(?:dckr_pat_|glsa_|glc_|sntry[su]_|sbp_|hv[sb]\.|dp\.(?:pt|st)\.|PMAK-|ATATT3|figd_|pul-)[\w.=-]{24,}+",
        r"(?:tskey-[a-z]+-|rubygems_|shp(?:ss|ca|pa)_|do[or]_v1_|nfp_|pscale_(?:pw|tkn)_)[\w-]{24,}+",
        r"[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}(?![\w-])",
        r"SEC[0-9a-f]{64}",
        r"SCT[0-9]{3,8}T[A-Za-z0-9]{20,}+",
        r"(?:xox[abceprs]|xapp)-[A-Za-z0-9-]{16,}+",
        r"(?:hf_|npm_|ntn_|dop_v1_|shpat_|lin_api_)[A-Za-z0-9]{30,}+",
        r"pypi-AgE[\w-]{40,}+",
        r"ya29\.[\w-]{30,}+",
        r"eyJ[\w-]{10,}+\.eyJ[\w-]{6,}+\.[\w-]{16,}+",
        r"[0-9]{8,10}:AA[\w-]{33}",
        r"hooks\.slack\.com/services/T\w++/B\w++/\w{20,}+",
    ),
    "private-key": (r"AGE-SECRET-KEY-1[A-Z0-9]{50,}+", r"LS0tLS1CRUdJTi[A-Za-z0-9+/]{60,}+=*"),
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
        if _is_key(key):
            yield list(KEY_SHAPES)[found.lastindex - 1], *found.span()


def _is_key(key: str) -> bool:
    if key.startswith("LS0t"):  # A PEM block in base64, as Kubernetes keeps them. Most are certificates.
        return b"PRIVATE KEY" in a2b_base64(key[:60])
    if key.startswith(("M", "N", "O")):  # A Discord bot's token has no prefix of its own.
        return is_random(key) and bool(pattern("[0-9]").search(key))
    # A prefix may also start an ordinary name, such as sk-learn-pipeline-for-beginners.
    return bool(pattern("[A-Za-z0-9]{16}").search(key)) or is_random(key)


def private_keys(text: str) -> Iterator[Span]:
    """Yield each private key's whole block. The BEGIN line alone, as manuals show it, is no secret."""
    gap = r"(?:[\s>\"',+]|\\[rn]|&#1[03];)"
    block = pattern(
        rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{gap}*+"
        rf"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{{0,80}}+{gap}*+)*+[A-Za-z0-9+/=]{{16,}}+"
        rf"(?:(?:[A-Za-z0-9+/=]|{gap})*+-----END [A-Z0-9 ]{{1,40}}-----|(?:{gap}++[A-Za-z0-9+/=]{{16,}}+)*+)"
    )
    return (("private-key", *found.span()) for found in block.finditer(text))
