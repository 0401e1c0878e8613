"""A note as HTML, as Obsidian shows it."""

import html
import re
import secrets
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import pyromark
from markupsafe import Markup

from vault_tool.citations.articles import Articles
from vault_tool.index.walk import is_note
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import body_start
from vault_tool.markdown.links import Link, find_links
from vault_tool.model.errors import NotFound
from vault_tool.model.splice import splice
from vault_tool.web import obsidian
from vault_tool.web.context import current_context
from vault_tool.web.diagrams import diagram
from vault_tool.web.fact_lines import FactLines, with_citations
from vault_tool.web.note_links import IMAGES, SOUNDS, VIDEOS, NoteLinks, name_of, sized
from vault_tool.web.note_parts import part_of
from vault_tool.web.sanitize import anchor_of, is_too_deep, sanitise

_MOST_EMBEDS, _DEEPEST_EMBED = 50, 4
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
)
_HEADING = re.compile(r"<h([1-6])>((?:[^<]++|<(?!/?h[1-6]>))*+)</h\1>")
_TAG = re.compile(r"<[^<>]*+>")
_IMAGE = re.compile(r'<img src="([^"<>]*+)" alt="([^"<>]*+)"([^<>]*+)>')
_FRAME = re.compile(r'<iframe\b[^<>]*?\ssrc="(https?://[^"<>]*+)"[^<>]*+>[^<]*+</iframe>')
_MERMAID = re.compile(r'<pre><code class="language-mermaid">([^<]*+)</code></pre>')
_ALIGNED = re.compile(r'<(t[dh]) style="text-align: (\w++)">')  # The content security policy allows no style.


def render_note(path: str, text: str, *, title: str = "", facts: bool = False) -> Markup:
    """Render redacted `text` as HTML. A first heading that only repeats `title` is left out."""
    body = _body(path, text, facts)
    first, _, rest = body.lstrip().partition("\n")
    return _Note(path, ((path, ""),)).render(
        f"\n{rest}" if title and first.rstrip() == f"# {title}" else body
    )


def _body(path: str, text: str, facts: bool) -> str:
    text, lang = re.sub(r"\r\n?", "\n", text), current_context().vault_dir.lang
    body = FactLines(path, text, lang).body() if facts else text[body_start(text) :]
    # The first line break keeps a rule at the top from being taken for a header.
    return with_citations(path, obsidian.without_comments(f"\n{body}\n"), lang)


@dataclass
class _Note:
    """One rendering of a note, on its own page or embedded in another."""

    path: str
    trail: tuple[tuple[str, str], ...]  # The notes and anchors that embed it, and itself.
    embedded: list[str] = field(default_factory=list)  # On the whole page.

    def __post_init__(self) -> None:
        self._links = NoteLinks(current_context().cache, self.path)
        self._trusted: dict[str, Markup] = {}
        self._headings = Counter[str]()

    def render(self, body: str) -> Markup:
        markdown = obsidian.as_commonmark(self._with_wikilinks(body), self._links.tag)
        if not obsidian.has_strict_line_breaks(current_context().vault_dir):
            markdown = _with_hard_breaks(markdown)
        page = pyromark.html(markdown, options=_OPTIONS)
        if is_too_deep(page):
            return Markup("<pre>{}</pre>").format(body.strip("\n"))
        page = _MERMAID.sub(lambda code: self._placeholder(diagram(html.unescape(code[1]))), page)
        page = _FRAME.sub(r'<a class="remote" href="\1">\1</a>', _IMAGE.sub(_image, page))
        page = obsidian.finished(_ALIGNED.sub(r'<\1 align="\2">', page))
        page = _HEADING.sub(self._with_anchor, page)
        shown = str(sanitise(page, self._links.address, self._links.image, ids=self._id))
        for placeholder, markup in self._trusted.items():
            shown = shown.replace(placeholder, markup)
        return Markup(shown)

    def _placeholder(self, markup: Markup) -> str:
        """Stand in for HTML of our own, which the sanitiser would not let a note write."""
        placeholder = f'<span id="kept-{secrets.token_hex(8)}"></span>'
        self._trusted[placeholder] = markup
        return placeholder

    def _id(self, written: str) -> str | None:
        """An embedded note has no ids, so that links lead to the page's own headings."""
        if f'<span id="{written}"></span>' in self._trusted:
            return written
        return anchor_of(written) if len(self.trail) == 1 else None

    def _with_anchor(self, heading: re.Match[str]) -> str:
        name = _TAG.sub("", heading[2]).replace('"', "")
        earlier = self._headings[anchor_of(name)]
        self._headings[anchor_of(name)] += 1
        return f'<h{heading[1]} id="{name} {earlier or ""}">{heading[2]}</h{heading[1]}>'

    def _with_wikilinks(self, body: str) -> str:
        """Turn wikilinks and embeds into HTML. Markdown's own links are left to the sanitiser."""
        edits, done = [], 0
        for link in find_links(body):
            ours = link.kind == "wiki" or (link.kind == "markdown" and link.embed)
            if ours and link.start >= done:
                edits.append((link.start, link.end, self._link(link)))
                done = link.end
        return splice(body, edits)

    def _link(self, link: Link) -> str:
        path = self._links.resolve(link.target, link.kind)
        address = self._links.address_of(link.target, link.anchor, link.kind)
        if link.embed and path and (embed := self._embed(link, path, address)):
            return self._placeholder(embed)
        style = "" if path else ' class="broken"'
        return f'<a{style} href="{html.escape(address)}">{inert(name_of(link))}</a>'

    def _embed(self, link: Link, path: str, address: str) -> Markup | None:
        text, width = sized(link.label)
        size = Markup(' width="{}"').format(width) if width else ""
        if path.lower().endswith(IMAGES):
            style = Markup(' class="glyph"') if "icon" in link.anchor.split("#") else ""
            return Markup('<img src="{}" alt="{}"{}{}>').format(address, text, size, style)
        if path.lower().endswith(SOUNDS + VIDEOS):
            tag = "audio" if path.lower().endswith(SOUNDS) else "video"
            return Markup('<{0} controls preload="metadata" src="{1}"{2}></{0}>').format(tag, address, size)
        if is_note(path) and (inner := self._embedded_note(path, link.anchor)):
            frame = Markup('<div class="embed"><a class="origin" href="{}">{}</a>{}</div>')
            return frame.format(address, name_of(link._replace(anchor=link.anchor.partition("^")[0])), inner)
        return None

    def _embedded_note(self, path: str, anchor: str) -> Markup | None:
        """Render another note, unless it embeds itself, is one too many, or lacks that part."""
        if (
            (path, anchor) in self.trail
            or len(self.trail) > _DEEPEST_EMBED
            or len(self.embedded) >= _MOST_EMBEDS
        ):
            return None
        self.embedded.append(path)
        context = current_context()
        try:
            entry = context.entry(path)
        except NotFound:
            return None
        text = Articles(context.cache).as_read(entry, context.text(path))
        part = part_of(_body(path, text, bool(entry.wiki_id)), anchor)
        inner = _Note(path, (*self.trail, (path, anchor)), self.embedded)
        return None if part is None else inner.render(f"\n{part}\n")


def _with_hard_breaks(markdown: str) -> str:
    """End each line within a paragraph with the two spaces that keep its break."""
    content = markdown.encode()  # The parser counts bytes.
    events = pyromark.events_with_range(markdown, options=_OPTIONS)
    cuts = [0, *(span["start"] for event, span in events if event == "SoftBreak"), len(content)]
    return b"  ".join(content[start:end] for start, end in pairwise(cuts)).decode()


def _image(image: re.Match[str]) -> str:
    """A remote picture becomes a link, since nothing is fetched from elsewhere."""
    if image[1].startswith(("http://", "https://")):
        return f'<a class="remote" href="{image[1]}">{sized(image[2])[0] or image[1]}</a>'
    return image[0]
