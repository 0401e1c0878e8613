"""Sanitising HTML that came from a note, as the last step before it is shown."""

import re
from collections import Counter
from collections.abc import Callable

import nh3
from markupsafe import Markup

from vault_tool.web.obsidian import CALLOUTS

Rewrite = Callable[[str], str | None]

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ATTRIBUTES = {
    "a": {"href", "title"},
    "img": {"src", "alt", "title", "width", "height"},
    "input": {"checked"},
    "ol": {"start"},
    "details": {"open"},
    **{tag: {"colspan", "rowspan", "align"} for tag in ("td", "th")},
    **{tag: {"id"} for tag in (*_HEADINGS, "div", "span")},
}
# A note gets the classes of prose only, so that it cannot dress up as a part of the site.
_CLASSES = {
    "a": {"cite", "brief", "broken", "remote", "tag"},
    "span": {
        "attribute",
        "repeated",
        "purpose",
        "value",
        "badge",
        "disputed",
        "stale",
        "inferred",
        "user-stated",
        "math",
        "math-display",
    },
    **{tag: {"callout", *CALLOUTS} for tag in ("blockquote", "details")},
    "div": {"footnote-definition"},
}
_DEEPEST = 1000
_PAIRED_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|input)\b)([a-z][^\s/<>]*+)")


def is_too_deep(html: str) -> bool:
    """Tell whether HTML nests too deeply: a parser's time grows with the square of the nesting."""
    unclosed, depth = Counter[str](), 0
    for closing, tag in _PAIRED_TAG.findall(html.lower()):
        step = -bool(unclosed[tag]) if closing else 1
        unclosed[tag] += step
        depth += step
        if depth > _DEEPEST:
            return True
    return False


def anchor_of(name: str) -> str:
    """Return a heading's HTML id, with a prefix that keeps a note's ids apart from the site's own."""
    return "n-" + "-".join(re.findall(r"\w+", name.casefold()))


def sanitise(html: str, link: Rewrite, image: Rewrite, ids: Rewrite = anchor_of) -> Markup:
    """Remove unsafe tags and attributes from HTML.

    `link`, `image` and `ids` turn a value as written into the one to use, or into None to drop it.
    """

    def rewrite(tag: str, attribute: str, value: str) -> str | None:
        change = {"href": link, "src": image, "id": ids}.get(attribute)
        return change(value) if change else value

    return Markup(
        nh3.clean(
            html,
            tags=(nh3.ALLOWED_TAGS | {"input"}) - {"area", "map", "nav", "header", "footer", "aside"},
            attributes=_ATTRIBUTES,
            allowed_classes=_CLASSES,
            set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
            url_schemes={"http", "https", "mailto"},
            attribute_filter=rewrite,
        )
    )
