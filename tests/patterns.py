"""Texts made from a pattern, for keeping a quick check in step with it."""

import re

from hypothesis import strategies as st


def matches_of(source: str, flags: int = 0) -> st.SearchStrategy[str]:
    """Texts that a pattern matches once its repeats may give back and its lookarounds are gone."""
    wider = re.sub(r"(?<=[*+}])\+|\(\?<?[=!][^()]*\)", "", source)
    return st.from_regex(re.compile(wider, flags), fullmatch=True)
