"""A header's values as HTML, with their links."""

from markupsafe import Markup, escape

from vault_tool.markdown.links import find_links
from vault_tool.web.note_links import NoteLinks, name_of
from vault_tool.web.obsidian import with_bare_links


def property_html(value: object, links: NoteLinks) -> Markup:
    """Render a value as text, in which only wikilinks, links to notes and web addresses act."""
    if isinstance(value, dict):
        pairs = (Markup("{}: {}").format(key, property_html(each, links)) for key, each in value.items())
        return Markup("; ").join(pairs)
    if isinstance(value, list | tuple):
        return Markup(", ").join(property_html(each, links) for each in value)
    text, shown, done = "" if value is None else str(value), Markup(), 0
    for link in find_links(text):
        if link.kind in ("wiki", "markdown") and link.start >= done:
            style = "" if links.resolve(link.target, link.kind) else "broken"
            address = links.address_of(link.target, link.anchor, link.kind)
            shown += text[done : link.start]
            shown += Markup('<a class="{}" href="{}">{}</a>').format(style, address, name_of(link))
            done = link.end
    return Markup(with_bare_links(str(shown + escape(text[done:]))))
