"""The pages of the self layer, and the form that the owner's words have there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.escape import inert, plain
from vault_tool.markdown.header import body_start, render_header
from vault_tool.markdown.sections import add_to_section
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact
from vault_tool.storage.files import bundled
from vault_tool.storage.registers import allowed_secrets

CONTRADICTIONS = "contradictions"
TOPICS = ("identity", "values", "beliefs", "principles", "decision-style", CONTRADICTIONS)
_DAY = re.compile(r"## (\d{4}-\d\d-\d\d)\s*\Z")


def self_pages(notes: Cache | ChangeSet) -> dict[str, NoteInfo]:
    """Map each topic to its page.

    By topic. An id counts only inside the self layer, so no other page can pass for one of these.
    """
    inside = {entry.wiki_id: entry for entry in notes.entries(under=notes.vault_dir.layout.self_layer)}
    return {topic: inside[f"self-{topic}"] for topic in TOPICS if f"self-{topic}" in inside}


def topic_named(notes: Cache | ChangeSet, name: str) -> str:
    """Find a topic from its name, or its page's id, title or path."""
    names = {f"{prefix}{topic}": topic for topic in TOPICS for prefix in ("", "self-")}
    for topic, page in self_pages(notes).items():
        names |= {name_key(known): topic for known in (page.title, page.path, page.path.removesuffix(".md"))}
    if name_key(name) not in names:
        raise NotFound(
            msg("The self layer has no topic “{name}”.", name=name),
            hint=msg("The topics are: {topics}.", topics=", ".join(TOPICS)),
        )
    return names[name_key(name)]


def page_for(changes: ChangeSet, topic: str) -> tuple[str, str]:
    """A topic's path and text. A page that the owner deleted starts afresh."""
    if page := self_pages(changes).get(topic):
        return page.path, changes.text(page.path)
    template = bundled("templates") / changes.lang / "self" / f"{topic}.md"
    heading, _, body = template.read_text("utf-8").partition("\n")
    header = render_header({"wiki_id": f"self-{topic}", "title": heading.lstrip("# "), "type": "self"})
    folder = changes.layout.self_layer + ("" if topic == "identity" else "/thoughts")
    return changes.free_path(folder, topic, "self"), header + body


def as_quote(words: str) -> str:
    """Format the owner's words as a block quote, escaped so that `plain` gives them back."""
    return "\n".join(f"> {inert(line)}" if line else ">" for line in words.split("\n"))


def as_finding(text: str) -> str:
    """Format what `wiki` noticed as a list item, since quotes are only for the owner's words."""
    return f"- {inert(text)}"


def add_dated(text: str, day: str, block: str) -> str:
    return add_to_section(text, [day], block)


def dated_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line as it was typed, with the day of its section. The day is empty for an undated line."""
    day = ""
    for line in text[body_start(text) :].splitlines():
        if line.startswith(("# ", "## ")):
            day = found[1] if (found := _DAY.match(line)) else ""
        yield day, plain(line.removeprefix(">").removeprefix(" "))


@dataclass(frozen=True)
class SelfPage:
    """A page of the self layer, redacted and without its header."""

    topic: str  # Empty for a note that the owner added to the layer.
    path: str
    title: str
    text: str


def show_self(cache: Cache, topic: str | None = None) -> list[SelfPage]:
    vault_dir, known = cache.vault_dir, self_pages(cache)
    pages = list(known.items())
    pages += [("", e) for e in cache.entries(under=vault_dir.layout.self_layer) if e not in known.values()]
    wanted, allowed = topic and topic_named(cache, topic), allowed_secrets(vault_dir)
    shown = []
    for name, page in pages:
        if wanted in (None, name):
            text = redact((vault_dir.read(page.path) or b"").decode(errors="replace"), allowed)
            shown.append(SelfPage(name, page.path, page.title, text[body_start(text) :].strip()))
    return shown
