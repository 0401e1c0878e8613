"""The payload of each kind of inbox item: what carrying out its decision needs. The keys are stored."""

from typing import Any, NotRequired, TypedDict


class Payload(TypedDict, total=False):
    """The keys that an item of any kind may have."""

    source: str  # The source file that the item is about.
    subject: str  # The id of the entity whose scan raised it.
    machine: str  # The clone that raised it.
    asked: str  # Its first summary, once a decision on it has failed.
    queries: list[str]  # The golden queries that approving it gives up.
    companions: list[str]  # The technologies and people that get a page along with a new one.


class ConflictPayload(Payload, total=False):
    suggested: str  # The choice that follows the later document.


class ArchivePayload(Payload):
    page: str  # The id of the page that cites the source.


class HeldPayload(Payload, total=False):
    """Empty where the page itself cannot be written."""

    state: str  # A digest of the pages and facts that failed.
    why: str


class PrivacyPayload(Payload):
    path: NotRequired[str]  # A file of the vault, in place of `source`.
    # In place of both: for each of several files of the vault, its version and its lines in question.
    files: NotRequired[dict[str, tuple[str, list[int]]]]
    line: int
    version: str


class MergePayload(Payload):
    keeper: str
    loser: str
    why: str


class ClaimPayload(Payload):
    pages: dict[str, tuple[str, str, str]]  # For each choice, the page's id, type and title.
    causes: NotRequired[dict[str, str]]  # By failed condition, a name from `inbox/reasons.py`.


class SimilarPage(TypedDict):
    id: str
    path: str
    suggestion: str


class DraftPayload(Payload):
    version: str
    similar: NotRequired[SimilarPage]


class SkillPayload(Payload):
    page: str
    name: str
    drafts: dict[str, str]  # For each file of the skill, the path of its draft.
    shown: str  # A digest of the drafts and of the skill that they replace.


class ChangePayload(Payload):
    operation: str
    arguments: dict[str, Any]
    day: str


class MemoryPayload(Payload):
    page: str  # Its id, or its path where it has none.


class ChallengePayload(MemoryPayload):
    challenger: str


class ReviewPayload(MemoryPayload):
    state: str  # A digest of the text that was shown.


class SelfPayload(Payload, total=False):
    """Proposed `words` with their `topic` and `day`, or the `text` of a contradiction."""

    topic: str
    words: str
    day: str
    text: str
