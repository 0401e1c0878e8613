"""Obsidian's additions to Markdown, rewritten as what a CommonMark parser and a browser understand."""

import html
import json
import re
from collections.abc import Callable, Iterator

from vault_tool.index.exclusions import OBSIDIAN_SETTINGS
from vault_tool.markdown.code import without_code
from vault_tool.markdown.tags import tag_spans
from vault_tool.model.splice import splice
from vault_tool.storage.vault_dir import VaultDir

Edits = Iterator[tuple[int, int, str]]

# CommonMark ends no emphasis between punctuation and a letter, as in **注意：**这里. This counts as a letter.
_LETTER = "\ufdd0"
_EMPHASIS = re.compile(r"(?<![\\*~])(\*{1,3}+|~~)(?![\s*])(.{1,500}?)(?<![\s\\*])\1(?!\*)")
_COMMENT = re.compile(r"(?<!\\)%%.*?%%|^%%.*", re.DOTALL | re.MULTILINE)
_HIGHLIGHT = re.compile(r"(?<![\\=\w])==(?![\s=])((?:[^=\n]++|=(?!=))++)(?<!\s)==", re.ASCII)
BLOCK_ID = re.compile(r"(?<![\\A-Za-z0-9)])\^([A-Za-z0-9-]++)(?=[ \t|]*+$)", re.MULTILINE)
_OTHER_TASK = re.compile(r"^[ \t>]*+(?:[-*+]|\d++[.)]) ++\[([^\sxX\]\0])\](?= )", re.MULTILINE)
_INLINE_FOOTNOTE = re.compile(r"(?<![\\\[])\^\[((?:[^\[\]\n]++|\[[^\[\]\n]*+\])++)\](?![(\[])")

_QUOTE = re.compile(
    r"<blockquote>\n<p>\[!([\w-]++)(?:\|[^\]\n<]*+)?\]([+-]?) *+((?:[^\n<]++|<(?!/p>|br />))*+)(?:<br />)?"
    r"|<blockquote\b|</blockquote>"
)
CALLOUTS = {
    "note": "note info todo",
    "abstract": "abstract summary tldr",
    "tip": "tip hint important",
    "success": "success check done",
    "question": "question help faq",
    "caution": "warning caution attention",
    "failure": "failure fail missing danger error bug",
    "example": "example",
    "quotation": "quote cite",
}
_CALLOUT_OF = {name: kind for kind, names in CALLOUTS.items() for name in names.split()}
_URL_OR_MARKUP = re.compile(
    r"<(a|code|pre)\b(?:[^<]++|<(?!/?\1\b))*+|<span class=\"math[^<]*+|<[^<>]*+>"
    r"|(?<![A-Za-z0-9])(?P<url>https?://(?:[^\s<>\"&\u2018-\u201f\u2026\u3000-\u303f\uff00-\uffef]|&amp;)++)"
)


def has_strict_line_breaks(vault_dir: VaultDir) -> bool:
    """Whether Obsidian is set to join a paragraph's lines, as CommonMark does. By default it keeps them."""
    try:
        return json.loads(vault_dir.read(OBSIDIAN_SETTINGS) or b"{}").get("strictLineBreaks") is True
    except (OSError, ValueError, AttributeError):  # Search warns of such a file.
        return False


def without_comments(body: str) -> str:
    """Remove `%%comments%%`. One that opens a line and is never closed runs to the end."""
    found = _COMMENT.finditer(without_code(body)) if "%%" in body else ()
    return splice(body, ((*comment.span(), "") for comment in found))


def as_commonmark(body: str, tag_address: Callable[[str], str]) -> str:
    """Rewrite highlights, tags, block ids, tasks, inline footnotes and emphasis in Chinese."""
    body = _with_inline_footnotes(body)
    prose = without_code(body)
    edits = [*_highlights(prose), *_emphasis(prose)]
    edits += [(*task.span(1), "x") for task in _OTHER_TASK.finditer(prose)]
    edits += [(*block.span(), f'<span id="block {block[1]}"></span>') for block in BLOCK_ID.finditer(prose)]
    for start, end, tag in tag_spans(body):
        edits += [
            (start, start, f'<a class="tag" href="{html.escape(tag_address(tag))}">'),
            (end, end, "</a>"),
        ]
    return splice(body, sorted(edits, key=lambda edit: edit[:2]))


def _highlights(prose: str) -> Edits:
    for found in _HIGHLIGHT.finditer(prose):
        yield found.start(), found.start(1), "<mark>"
        yield found.end(1), found.end(), "</mark>"


def _emphasis(prose: str) -> Edits:
    for found in () if prose.isascii() else _EMPHASIS.finditer(prose):
        for at, inside in ((found.start(2), found[2][0]), (found.end(2), found[2][-1])):
            if not inside.isalnum() and not prose[max(at - 4, 0) : at + 4].isascii():
                yield at, at, _LETTER


def _with_inline_footnotes(body: str) -> str:
    found = list(_INLINE_FOOTNOTE.finditer(without_code(body))) if "^[" in body else []
    notes = "".join(f"\n\n[^inline-{n}]: {body[slice(*note.span(1))]}" for n, note in enumerate(found))
    return splice(body, ((*note.span(), f"[^inline-{n}]") for n, note in enumerate(found))) + notes


def finished(page: str) -> str:
    """Add callouts and links for bare addresses to the parser's HTML."""
    page = page.replace(_LETTER, "").replace("%EF%B7%90", "")
    return with_bare_links(_with_callouts(page))


def _with_callouts(page: str) -> str:
    closings: list[str] = []

    def rewritten(found: re.Match[str]) -> str:
        if found[0] == "</blockquote>":
            return closings.pop() if closings else found[0]
        if not found[1]:
            closings.append("</blockquote>")
            return found[0]
        style = f"callout {_CALLOUT_OF.get(found[1].lower(), 'note')}"
        title = f"<strong>{found[3] or found[1].capitalize()}</strong>"
        closings.append("</details>" if found[2] else "</blockquote>")
        if found[2]:
            return f'<details class="{style}"{" open" * (found[2] == "+")}><summary>{title}</summary><p>'
        return f'<blockquote class="{style}"><p>{title}</p><p>'

    return _QUOTE.sub(rewritten, page)


def with_bare_links(page: str) -> str:
    """Link the web addresses in HTML's text, outside links and code."""

    def linked(found: re.Match[str]) -> str:
        if not found["url"]:
            return found[0]
        url = found["url"].rstrip(".,:!?'*")
        url = url if url.endswith("&amp;") else url.rstrip(";")
        for opening, closing in ("()", "[]"):
            if url.endswith(closing) and url.count(closing) > url.count(opening):
                url = url[:-1].rstrip(".,:!?")
        return f'<a href="{url}">{url}</a>{found["url"][len(url) :]}'

    return _URL_OR_MARKUP.sub(linked, page) if "://" in page else page
