"""The result of `wiki ask`, and what a reader must be told about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import joined, msg
from vault_tool.model.purposes import COMMANDS

ASIDE = Phrase("[minor or unsure]", "[次要或存疑]")
# ASIDE follows these facts of a details page. A long list is there only for its length.
OFTEN_UNSURE = (
    *COMMANDS, "port", "license", "version", "description",
    "language", "runtime", "framework", "stack", "database", "cache", "service",
)  # fmt: skip
OVERHEAD = 10  # Tokens for a passage's path and label.


@dataclass(frozen=True)
class Passage:
    """A part of a page or of a source file that bears on a question."""

    path: str  # In the vault, or `source-name/relative/path`.
    line: int
    last_line: int
    text: str  # A line of `…` stands for lines that were left out.
    kind: str  # `fact`, `page` or `source`.
    project: str | None
    heading: str
    label: str
    place: str = ""  # In a document: its page, slide or row.
    day: str = ""  # When it happened, if it is from a dated document or note.


@dataclass(frozen=True)
class Across:
    """For a question about all projects, each of them by title. The budget leaves none out."""

    subject: str
    asked: str  # `has` or `lacks`.
    has: tuple[str, ...]
    lacks: tuple[str, ...]
    unknown: dict[str, str]  # With the reason why it could not be told.


@dataclass(frozen=True)
class Answer:
    """The result of `wiki ask`."""

    found: bool  # If not, the passages are only the nearest.
    tokens: int
    passages: tuple[Passage, ...]
    missing: tuple[str, ...]  # The question's words that nothing in scope holds.
    scope: tuple[str, ...]  # The titles of the projects that were searched. Empty for all.
    offline: tuple[str, ...]
    across: Across | None = None
    gone: tuple[str, ...] = ()  # Those of `offline` that their source folder has lost.


def not_searched(offline: tuple[str, ...], gone: tuple[str, ...]) -> list[str]:
    """A sentence for each source folder or project that is not on this machine."""
    return [
        msg("{name} is gone, so its files were not searched.", name=name)
        if name in gone
        else msg("{name} is offline, so its files were not searched.", name=name)
        for name in offline
    ]


def quoted(words: Iterable[str]) -> str:
    """Words of the question, as a message lists them."""
    return joined(", ", (f"“{word}”" for word in words))


def notices(answer: Answer) -> list[str]:
    """What a reader must know before the passages, as sentences."""
    if answer.across:
        return _summary(answer.across)
    said = not_searched(answer.offline, answer.gone)
    if answer.found:
        return said
    words, scope = quoted(answer.missing), ", ".join(answer.scope)
    miss = [msg("No answer was found in {scope}.", scope=scope) if scope else msg("No answer was found.")]
    miss += [msg("Nothing mentions {words}.", words=words)] if words else []
    miss += [msg("These are only the nearest passages.")] if answer.passages else []
    return [*said, joined(" ", miss)]


def _summary(across: Across) -> list[str]:
    subject, has, lacks = across.subject, ", ".join(across.has), ", ".join(across.lacks)
    having = msg("With “{subject}”: {projects}.", subject=subject, projects=has)
    lacking = msg("Without “{subject}”: {projects}.", subject=subject, projects=lacks)
    if across.asked == "has":
        lines = [having if has else msg("No project is known to have “{subject}”.", subject=subject)]
        lines += [lacking] if lacks else []
    else:
        lines = [lacking if lacks else msg("No project is known to lack “{subject}”.", subject=subject)]
        lines += [having] if has else []
    for reason in dict.fromkeys(across.unknown.values()):
        titles = ", ".join(title for title, own in across.unknown.items() if own == reason)
        lines.append(msg("Could not tell for {projects}. {reason}", projects=titles, reason=reason))
    return [joined("\n", lines)]
