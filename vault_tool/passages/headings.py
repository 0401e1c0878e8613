"""The heading path that a passage stands under."""

SEPARATOR = " › "


def context_of(heading: str, lead: str) -> str:
    """The words that a passage stands under: its heading path and, for a table's row, the column names."""
    return f"{heading} {lead}" if lead.startswith("|") else heading
