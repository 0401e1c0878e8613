"""The `#tags` in a note's text, as Obsidian reads them."""

import re

from vault_tool.markdown.code import without_code
from vault_tool.markdown.structure import FILLER

# Anything but spaces and punctuation, so emoji, vowel signs and the joiners between them belong to a tag.
_CHARACTER = (
    r"[^\s\0-,.:-@\[-^`{-\x7f\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f\u3001-\u3003\u3008-\u3011\u3014-\u301f"
    r"\uff01-\uff0f\uff1a-\uff20\uff5e«»¡¿،؛؟।]"
)
_MAY_BE_TAG = re.compile(r"#(?<![^\s*=~>]#)[^\s#]")
_TAG = rf"(?:(?<!\S)|^>++)(?:\*{{1,3}}|==|~~)?#((?:{_CHARACTER}|\\_)++)"
_NOT_TEXT = r"""(?isx) <(style|script)\b .*? (?: </\1\s*+> | \Z )
    | (?<!\\) </?[a-z][\w-]*+ (?: \s (?: [^<>"']++ | "[^"<]*+" | '[^'<]*+' )*+ )? /?>
    | \[\[ [^\[\]\n]*+ \]\] | \]\( [^()\n]*+ \) | (?<=\n) \ {0,3} \[ (?!\^) [^\[\]\n]++ \]: [ \t]++ \S++"""


def inline_tags(body: str) -> list[str]:
    """List the tags in a body, leaving out what stands in code, HTML markup and links."""
    return [tag for _, _, tag in tag_spans(body)]


def tag_spans(body: str) -> list[tuple[int, int, str]]:
    """List each tag with where it starts, at its `#`, and where it ends."""
    # What looks like a tag is often in code, as a colour or a selector is.
    if not (_MAY_BE_TAG.search(body) and _MAY_BE_TAG.search(prose := without_code(body))):
        return []
    prose = re.sub(_NOT_TEXT, lambda found: FILLER * len(found[0]), "\n" + prose)
    tags = (found for found in re.finditer(_TAG, prose, re.M) if not found[1].isdigit())
    return [(tag.start(1) - 2, tag.end() - 1, tag[1].replace("\\_", "_")) for tag in tags]
