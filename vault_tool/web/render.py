"""A note as HTML, with links that work as they do in Obsidian."""

import functools
import html
import re
from urllib.parse import unquote

import pyromark
from flask import url_for
from markupsafe import Markup

from vault_tool.index.cache import Cache
from vault_tool.index.walk import is_note
from vault_tool.markdown.code import without_code
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import body_start
from vault_tool.markdown.links import Link, find_links
from vault_tool.model.splice import splice
from vault_tool.web.fact_lines import FactLines
from vault_tool.web.sanitize import anchor_of, is_too_deep, sanitise

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".svg")
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
)
_ELSEWHERE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"(?<![\\=\w])==(?![\s=])([^=\n]++)(?<!\s)==", re.ASCII)
_HEADING = re.compile(r"<h([1-6])>((?:[^<]++|<(?!/?h[1-6]>))*+)</h\1>")
_TAG = re.compile(r"<[^<>]*+>")
# What Obsidian adds to Markdown, and what the content security policy would leave broken.
_TOUCHES = (
    (re.compile(r'<img src="(https?://[^"<>]*+)" alt="" />'), r'<a class="remote" href="\1">\1</a>'),
    (
        re.compile(r'<img src="(https?://[^"<>]*+)" alt="([^"<>]*+)"[^<>]*+>'),
        r'<a class="remote" href="\1">\2</a>',
    ),
    (re.compile(r"<blockquote>\n<p>\[!([\w-]++)\][+-]? *+(?=\n|</p>)"), r"<blockquote>\n<p>[!\1] \1"),
    (
        re.compile(r"<blockquote>\n<p>\[![\w-]++\][+-]? *+((?:[^\n<]++|<(?!/p>))*+)"),
        r'<blockquote class="callout"><p><strong>\1</strong></p><p>',
    ),
    (re.compile(r"(?<=[\s>])\^([A-Za-z0-9-]++)(?=</p>|</li>)"), r'<span id="\1"></span>'),
    (re.compile(r'<(t[dh]) style="text-align: (\w++)">'), r'<\1 align="\2">'),
)


def render_note(cache: Cache, path: str, text: str, *, title: str = "", facts: bool = False) -> Markup:
    """Render redacted `text` as HTML. A first heading that only repeats `title` is left out."""
    text = re.sub(r"\r\n?", "\n", text)
    body = FactLines(path, text, cache.vault_dir.lang).body() if facts else text[body_start(text) :]
    body = f"\n{body}\n"  # So that a rule at the top is not taken for a header.
    first, _, rest = body.lstrip().partition("\n")
    if title and first.rstrip() == f"# {title}":
        body = f"\n{rest}"
    links = _Links(cache, path)
    page = pyromark.html(_highlights(links.expand(body)), options=_OPTIONS)
    if is_too_deep(page):
        return Markup("<pre>{}</pre>").format(text)
    for pattern, replacement in _TOUCHES:
        page = pattern.sub(replacement, page)
    return sanitise(_HEADING.sub(_with_anchor, page), links.address, links.image)


def _with_anchor(heading: re.Match[str]) -> str:
    return f'<h{heading[1]} id="{_TAG.sub("", heading[2]).replace(chr(34), "")}">{heading[2]}</h{heading[1]}>'


def _highlights(body: str) -> str:
    marked = _HIGHLIGHT.finditer(without_code(body)) if "==" in body else ()
    return splice(body, ((*m.span(), f"<mark>{body[m.start(1) : m.end(1)]}</mark>") for m in marked))


class _Links:
    def __init__(self, cache: Cache, path: str) -> None:
        self._path = path
        self._resolve = functools.cache(lambda target, kind="wiki": cache.resolve(target, path, kind))
        self._made: set[str] = set()
        self._quotes = url_for("reading.source", path=path).partition("?")[0] + "?"

    def expand(self, body: str) -> str:
        """Turn wikilinks into HTML. Markdown's own links are left to `address`."""
        edits, done = [], 0
        for link in find_links(body):
            if link.kind == "wiki" and link.start >= done:
                edits.append((link.start, link.end, self._wikilink(link)))
                done = link.end
        return splice(body, edits)

    def _wikilink(self, link: Link) -> str:
        found = self._resolve(link.target)
        self._made.add(address := self._address_of(link.target, link.anchor))
        if link.embed and found and found[0].lower().endswith(IMAGES):
            width = link.label.partition("x")[0]
            size = f' width="{width}"' if width.isdecimal() else ""
            return (
                f'<img src="{html.escape(address)}" alt=""{size}>\u200b'  # Alone, a tag would open a block.
            )
        name = link.label or " › ".join(filter(None, [link.target, link.anchor]))
        style = "" if found else ' class="broken"'
        return f'<a{style} href="{html.escape(address)}">{inert(name)}</a>'

    def _address_of(self, target: str, anchor: str, kind: str = "wiki") -> str:
        path = next(iter(self._resolve(target, kind)), "")
        if path and not is_note(path):
            return url_for("reading.attachment", path=path)
        fragment = anchor_of(anchor.rpartition("#")[2]) if anchor else None
        if not path:  # The note may be newer than the cache.
            return url_for("reading.follow", target=target, source=self._path, _anchor=fragment)
        return url_for("reading.page", path=path, _anchor=fragment)

    def address(self, written: str) -> str | None:
        if written in self._made or written.startswith(self._quotes) or _ELSEWHERE.match(written):
            return written
        if written.startswith("//"):
            return f"https:{written}"
        target, _, anchor = written.partition("#")
        return (
            self._address_of(unquote(target), unquote(anchor), "markdown")
            if target
            else f"#{anchor_of(unquote(anchor))}"
        )

    def image(self, written: str) -> str | None:
        if written in self._made:
            return written
        path = next(iter(self._resolve(unquote(written), "markdown")), "")
        return url_for("reading.attachment", path=path) if path.lower().endswith(IMAGES) else None
