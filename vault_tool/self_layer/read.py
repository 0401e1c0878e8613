"""The self layer as readers get it."""

from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.markdown.header import body_start
from vault_tool.privacy.secrets import redact
from vault_tool.self_layer.words import self_pages, topic_named
from vault_tool.storage.registers import allowed_secrets


@dataclass(frozen=True)
class SelfPage:
    topic: str  # Empty for a note that the owner added to the layer.
    path: str
    title: str
    text: str


def show_self(cache: Cache, topic: str | None = None) -> list[SelfPage]:
    home, known = cache.home, self_pages(cache)
    pages = list(known.items())
    pages += [("", e) for e in cache.entries(under=home.layout.self_layer) if e not in known.values()]
    wanted, allowed = topic and topic_named(cache, topic), allowed_secrets(home)
    shown = []
    for name, page in pages:
        if wanted in (None, name):
            text = redact((home.read(page.path) or b"").decode(errors="replace"), allowed)
            shown.append(SelfPage(name, page.path, page.title, text[body_start(text) :].strip()))
    return shown
