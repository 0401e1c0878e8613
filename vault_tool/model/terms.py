"""The enums of verdicts, zones, channels, conditions, routes and marks, and the page types."""

from enum import StrEnum


class Verdict(StrEnum):
    """What `wiki up` decides to do about a statement."""

    CREATE = "create"
    UPDATE = "update"
    LINK = "link"
    MERGE = "merge"
    ARCHIVE = "archive"
    IGNORE = "ignore"
    CONFLICT = "conflict"


class Zone(StrEnum):
    """The approval that a change needs: none (green), confirmation (yellow) or live (red)."""

    GREEN = "green"
    YELLOW = "yellow"
    RED = "red"
    INBOX = "inbox"
    NONE = "none"


class Channel(StrEnum):
    """A limit on what a command may write."""

    READ = "main-self"
    UPDATE = "main-self-update"
    TASK = "main-self-empty"
    SELF = "main-self-up"
    MAINTENANCE = "periodic-maintenance"


class Condition(StrEnum):
    """The tests that a claim must pass to be written without asking."""

    SOURCE = "source"
    ENTITY = "entity"
    CONFLICT = "conflict"
    IDENTITY = "identity"
    PRIVACY = "privacy"
    CONSISTENT = "consistent"


class Route(StrEnum):
    """How a change was approved."""

    NONE = "none"
    YES = "yes-flag"
    TICK = "inbox-tick"
    TERMINAL = "terminal"
    ELICITATION = "mcp-elicitation"
    WEB = "web"

    @property
    def live(self) -> bool:
        """Whether the owner saw the diff and answered there and then."""
        return self in (Route.TERMINAL, Route.ELICITATION, Route.WEB)


class Mark(StrEnum):
    """A warning to readers, written after a fact on its page."""

    DISPUTED = "disputed"
    STALE = "stale"
    INFERRED = "inferred"


DETAILS = "details"  # The type of the page that holds a project's long lists, and its folder.


def details_id(wiki_id: str) -> str:
    """The id of a project's details page."""
    return f"{DETAILS}-{wiki_id}"


def ledger_id(wiki_id: str) -> str:
    """The id of the entity whose facts a page holds. A details page shares its project's ledger."""
    return wiki_id.removeprefix(f"{DETAILS}-")


ENTITY_TYPES = ("project", "technology", "person", "organization", "domain", "decision")
ARTICLE_TYPES = ("knowledge", "experience", "pattern", "reference", "note")
MEMORY_TYPES = ("concept", "strategy", "anti-pattern")
