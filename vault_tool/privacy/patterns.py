"""What the privacy rules share."""

import re
from functools import cache

# A rule's name, and the offsets of what it found.
Span = tuple[str, int, int]


@cache
def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled on first use: most commands, and most texts, need few of the rules."""
    return re.compile(source, flags)
