"""Reads a component's heading. Kept apart from `fact_reader`, which is slow to import for a search."""

import re

from vault_tool.markdown.escape import plain


def component_titled(title: str) -> str:
    """The component that a heading names, without any emphasis around it."""
    emphasised = re.fullmatch(r"(\*\*?|`)(.+)\1", title)
    return plain(emphasised[2] if emphasised else title)
