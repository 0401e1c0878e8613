"""The part of a page that `wiki` regenerates, between two comments."""

import re

from vault_tool.markdown.sections import add_to_section, newline_of

BEGIN, END = "<!-- wiki:links -->", "<!-- /wiki:links -->"
_REGION = re.compile(rf"{BEGIN}((?:(?!{BEGIN}).)*?){END}(?:\r?\n){{0,2}}", re.DOTALL)
_ITEM_START = re.compile(r"\n(?=[-*+] |\r?\n)")


def without_links(text: str) -> str:
    """A page's text without its generated links."""
    return _REGION.sub("", text) if BEGIN in text else text


def with_links(text: str, lines: list[str], labels: tuple[str, ...], titles: list[str]) -> str:
    """Put `lines` between the markers, which go into the section with one of `titles` if the page has none.

    An item there that opens with none of the `labels` is the owner's, and moves below the markers.
    """
    newline = newline_of(text)
    region = newline.join([BEGIN, "", *lines, "", END] if lines else [BEGIN, END])
    if region in text or not (lines or BEGIN in text):
        return text
    if not (found := _REGION.search(text)):
        above, _, below = add_to_section(text, titles, region).partition(region)
        below = below.lstrip("\r\n")
        return above.rstrip("\r\n") + newline * 2 + region + newline * (1 + bool(below)) + below
    from vault_tool.markdown.equivalence import comparable_lines

    end = found.end(1) + len(END)
    if comparable_lines(text[found.start() : end]) == comparable_lines(region):
        return text  # A formatter would only change it back.
    items = filter(None, map(str.strip, _ITEM_START.split(found[1])))
    own = [item for item in items if not " ".join(item[2:].split()).startswith(labels)]
    return text[: found.start()] + (newline * 2).join([region, *own]) + text[end:]
