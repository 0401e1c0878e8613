"""Recovers a page's YAML header after a formatter that knows no headers has rewritten it as Markdown.

mdformat without its front matter plugin turns the first `---` into a rule. The keys become one heading,
or, around a list, paragraphs and list items that end at a second rule.
"""

import re

from vault_tool.markdown.escape import plain

_FLATTENED = re.compile(
    r"\ufeff?_{70}\r?\n\r?\n(?P<keys>(?:(?!## |_{70}).*\n){0,400}?)(?:## (?P<last>.*)|_{70}\r?)(?:\n|\Z)"
)
_TOKEN = re.compile(
    r"""(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*"|'[^']*')|\[[^\[\]]*\]|\{[^{}]*\}
    | (?P<item>^[ \t]*-[ ]) | (?<!\S)(?P<key>[^\s:"'\[\]{}]+:(?!\S)) | \s+""",
    re.X | re.M,
)


def unflattened(text: str) -> tuple[str, int] | None:
    """The header's YAML and the offset of the body, or None if the text opens with no page's header."""
    found = _FLATTENED.match(text)
    flat = plain(found["keys"] + (found["last"] or "")) if found else ""
    if not found or not re.search(r"(?<!\S)wiki_id:\s", flat):
        return None
    # The next line must be free to match as an item, so a line break is a token of its own.
    lines = "\n".join(line.strip() for line in flat.splitlines() if line.strip())
    source = _TOKEN.sub(_on_its_line, lines)
    return re.sub(r" +\n", "\n", source).strip() + "\n", found.end()


def _on_its_line(token: re.Match[str]) -> str:
    if token.lastgroup:
        return f"\n{'  - ' if token.lastgroup == 'item' else token[0]}"
    return token[0].replace("\n", " ")
