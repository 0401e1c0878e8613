"""Telling a note's current text from its History, its evidence and the data that editors keep in it."""

import re

from vault_tool.index.regions import with_whole_facts
from vault_tool.markdown.structure import fence_after

_HISTORY = re.compile(r" {0,3}##[ \t]+(?:history|历史|歷史)[ \t#]*$", re.IGNORECASE)
_PAST = re.compile(r" {0,3}(?:##|(?:[-*+]|\d+[.)]) +\d{4}-\d\d)")
_SECTION = re.compile(r" {0,3}##?[ \t]")
_EVIDENCE = re.compile(r" {0,3}\\?\[\^(?:[0-9a-f]{6,}\\?\]:|[^\]\s]+\]:.* .cited:)")
# What plugins and editors keep in a note for themselves, and no reader sees.
_DATA = {
    "# Drawing": re.compile(r"^#+ Drawing\n+```(?:compressed-)?json\n.*?(?:^```|\Z)", re.M | re.DOTALL),
    "⚠": re.compile(r"^==⚠ +Switch to EXCALIDRAW VIEW.*", re.M),
    "%% kanban:": re.compile(r"^%% kanban:settings\n.*?(?:^%%|\Z)", re.M | re.DOTALL),
    ";base64,": re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[\w+/=%]+"),
}


def without_data(text: str) -> str:
    """Blank a drawing's JSON, a board's settings and embedded images. The lines keep their numbers."""
    for sign, pattern in _DATA.items():
        # One character is found many times faster than a word.
        if sign[0] in text and sign in text and (sign != "# Drawing" or "excalidraw" in text):
            text = pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
    return text


def split_history(lines: list[str]) -> tuple[list[str], list[str]]:
    """Split lines into the current text, and History with evidence. Blanks keep the line numbers."""
    current, history = [], []
    in_history, in_entry, in_evidence, fence = False, False, False, ""
    for line in with_whole_facts(lines):
        opening = line.lstrip()[:3]
        if fence or opening in ("```", "~~~"):
            fence = fence_after(line, fence)
        elif "#" in opening and _SECTION.match(line):
            in_history = bool(_HISTORY.match(line))
        continued = in_evidence and line.startswith(("  ", "\t"))
        in_evidence = continued or bool("^" in opening and _EVIDENCE.match(line))
        # Text added at the end of a page stands below History, but is no part of it.
        in_entry = in_history and (bool(_PAST.match(line)) or (in_entry and line.startswith(("  ", "\t"))))
        past = in_entry or in_evidence
        current.append("" if past else line)
        history.append(line if past else "")
    return current, history
