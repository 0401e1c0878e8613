"""Mermaid diagrams, drawn on the server by the `diagrams` extra and shown as pictures."""

import re
from base64 import b64encode
from functools import lru_cache

from markupsafe import Markup

from vault_tool.web.context import current_context

_LONGEST = 20_000  # Characters. Layout takes ever longer, and the page waits for it.


def diagram(source: str) -> Markup:
    """Return a diagram as a picture, in which nothing can run, or else as its text with the reason."""
    try:
        picture, width = _drawn(source)
    except ImportError:
        why = current_context().say("diagram_extra")
    except (ValueError, RuntimeError) as error:
        why = current_context().say("diagram_failed", why=str(error))
    else:
        shown = Markup('<p class="diagram"><img src="data:image/svg+xml;base64,{}" alt="{}" width="{}"></p>')
        return shown.format(picture, source, width)
    return Markup('<pre><code>{}</code></pre><p class="quiet">{}</p>').format(source, why)


@lru_cache(maxsize=64)
def _drawn(source: str) -> tuple[str, int]:
    """The SVG in base64, and its own width, without which it would fill the column."""
    import mmdr

    if len(source) > _LONGEST:
        raise ValueError(f"{len(source):,} > {_LONGEST:,}")
    svg = mmdr.render(source).svg()
    box = re.search(r'viewBox="\S+ \S+ (\d+)', svg)
    return b64encode(svg.encode()).decode(), int(box[1]) if box else 600
