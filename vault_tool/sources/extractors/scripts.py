"""Helpers for manifests that are programs, of which only the literal declarations are read."""

import re

STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_COMMENTS = {
    "//": re.compile(rf"({STRING})|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"),
    "#": re.compile(rf"({STRING})|#[^\n]*+|(?ms:^=begin\b.*?^=end)"),
}


def without_comments(text: str, mark: str) -> str:
    """The text with its `//` or `#` comments blanked. Offsets still hold."""
    return _COMMENTS[mark].sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
