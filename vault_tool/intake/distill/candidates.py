"""Validating the candidates drawn from a conversation. An invalid one is dropped, never repaired."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vault_tool.intake.distill.turns import Listed, Listing
from vault_tool.intake.drafts.decide import expiry
from vault_tool.intake.drafts.draft import DEFAULT_AREA, DEFAULT_TYPE, Draft
from vault_tool.intake.transcripts.base import ASSISTANT, USER
from vault_tool.markdown.code import without_code
from vault_tool.markdown.escape import broken_up, inert
from vault_tool.markdown.header import clean_tags
from vault_tool.markdown.links import find_links
from vault_tool.markdown.structure import FILLER
from vault_tool.memories.fields import SCORED_TYPES, checked_field
from vault_tool.model.errors import BadInput
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg
from vault_tool.model.splice import splice
from vault_tool.privacy.identity import observable, observable_prose
from vault_tool.privacy.secrets import find_contacts, find_secrets
from vault_tool.sources.decode import decode
from vault_tool.storage.vault_dir import VaultDir

_SENTENCE_END = re.compile(r"[.!?;](?:\s|\Z)|[。！？；\n]")
# What a conversation, or a model that sums one up, calls the owner.
_OWNER = r"\b(?:(?:the |this )?(?:user|owner)|you|your|my|me|i(?!/))\b"
_OWNER_ZH = r"用户|主人|本人|[你您我](?!们)"


def judges_someone(texts: Sequence[str], tags: Sequence[str], vault_dir: VaultDir) -> bool:
    """Whether the texts or tags describe someone's character.

    A sentence that mentions the owner meets the stricter rules for people: imports may be lazy.
    """
    names = [
        re.escape(name)
        for name in {vault_dir.settings["owner"], *vault_dir.settings["owner"].split()}
        if name
    ]
    owner = re.compile(
        "|".join([_OWNER, _OWNER_ZH, *(rf"(?<![a-z]){n}(?![a-z])" for n in names)]), re.I | re.A
    )
    if not all(observable(label, "", about="thing") for label in (texts[0], *tags)):
        return True
    for sentence in (sentence for text in texts for sentence in _SENTENCE_END.split(text)):
        personal = bool(owner.search(sentence))
        attribute = sentence if personal else "note"
        if not observable_prose(sentence, about="person" if personal else "thing"):
            return True
        if not observable(attribute, "", about="thing"):
            return True
    return False


MOST_A_RUN, MOST_PENDING, MOST_TAGS = 8, 200, 6
LIMITS = {"title": 80, "summary": 240, "body": 4000, "excerpt": 300, "type": 20, "area": 60}
SHAPE = (
    '{"candidates": [{"turn": 1, "excerpt": "…", "title": "…", "summary": "…", "body": "…", "tags": ["…"]}]}'
)
_LEAST_EXCERPT = 8  # Bytes, so three Chinese characters. Anything shorter occurs in every turn.
_TAG = re.compile(r"#?[\w+./ -][\w+#./ -]{0,39}")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


class InvalidCandidate(Exception):
    """A candidate failed validation.

    Its message never repeats the candidate's words, which may be what is wrong with it.
    """


class Candidate(NamedTuple):
    """A validated piece of knowledge from one turn of a conversation."""

    turn: Listed
    excerpt: str
    title: str
    summary: str
    body: str
    type: str
    area: str
    tags: tuple[str, ...]


def parse_candidates(content: bytes, name: str) -> list[Any]:
    """Parse a JSON list, an object that holds one under `candidates`, or JSON Lines."""
    found: list[Any] = []
    try:
        text, position, decoder = decode(content), 0, json.JSONDecoder()
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            value = value.get("candidates", value) if isinstance(value, dict) else value
            found += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        raise BadInput(
            msg("{name} is not valid JSON: {error}.", name=name, error=error),
            hint=msg("Expected {shape}", shape=SHAPE),
        ) from None
    if not position:
        raise BadInput(msg("{name} is empty.", name=name), hint=msg("Send [] if nothing is worth keeping."))
    return found


def check(
    record: object, turns: Mapping[int, Listed], vault_dir: VaultDir, allowed: frozenset[str]
) -> Candidate:
    """Validate one record against the listed turns, or raise `InvalidCandidate`."""
    if not isinstance(record, dict):
        raise InvalidCandidate(msg("it is not a JSON object"))
    texts, tags = {key: _text(record, key, limit) for key, limit in LIMITS.items()}, _tags(record)
    for text in (*texts.values(), *tags):
        if find_secrets(text, allowed) or find_contacts(text) or "‹redacted" in text:
            raise InvalidCandidate(msg("it holds a credential or a private detail"))
    if not (texts["title"] and texts["excerpt"] and (texts["body"] or texts["summary"])):
        raise InvalidCandidate(msg("it needs a title, an excerpt, and a body or a summary"))
    if type(record.get("turn")) is not int or record["turn"] not in turns:
        raise InvalidCandidate(msg("`turn` is not the number of a listed turn"))
    turn = turns[record["turn"]]
    if len(texts["excerpt"].encode()) < _LEAST_EXCERPT:
        raise InvalidCandidate(msg("the excerpt is too short to show anything"))
    # Only white space may differ, because the listing indents each line.
    if " ".join(texts["excerpt"].split()) not in " ".join(turn.text.split()):
        raise InvalidCandidate(msg("the excerpt does not occur in that turn"))
    if judges_someone([texts[key] for key in ("title", "summary", "body", "excerpt")], tags, vault_dir):
        raise InvalidCandidate(msg("it says what someone is like, which only the owner may write"))
    return Candidate(turn, tags=tags, **texts | _type_and_area(texts, vault_dir))


def _text(record: Mapping[str, Any], key: str, limit: int) -> str:
    value = "" if record.get(key) is None else record[key]
    if not isinstance(value, str) or _UNPRINTABLE.search(value):
        raise InvalidCandidate(msg("`{key}` is not plain text", key=key))
    if len(value) > limit:
        raise InvalidCandidate(msg("`{key}` is longer than {limit} characters", key=key, limit=limit))
    if key == "title" and "\n" in value.strip():
        raise InvalidCandidate(msg("`title` has more than one line"))
    if key in ("title", "summary") and re.search(r"\[\[|\]\(|<%", value):  # A header cannot escape them.
        raise InvalidCandidate(msg("`{key}` holds a link or a template command", key=key))
    return value.replace("\r\n", "\n").strip()


def _tags(record: Mapping[str, Any]) -> tuple[str, ...]:
    tags = [] if record.get("tags") is None else record["tags"]
    if not isinstance(tags, list) or not all(isinstance(tag, str) and _TAG.fullmatch(tag) for tag in tags):
        raise InvalidCandidate(msg("`tags` is not a list of plain words"))
    if len(tags) > MOST_TAGS:
        raise InvalidCandidate(msg("it has more than {most_tags} tags", most_tags=MOST_TAGS))
    return tuple(clean_tags(tags))


def _type_and_area(texts: Mapping[str, str], vault_dir: VaultDir) -> dict[str, str]:
    if texts["type"] not in ("", *SCORED_TYPES):
        raise InvalidCandidate(
            msg("`type` is not one of {scored_types}", scored_types=", ".join(SCORED_TYPES))
        )
    try:
        area = checked_field(vault_dir, "area", texts["area"] or DEFAULT_AREA)
    except BadInput:
        raise InvalidCandidate(msg("`area` is not an area of this vault")) from None
    return {"type": texts["type"] or DEFAULT_TYPE, "area": area}


_CITATION = Phrase(
    "{who}, in turn {number} of the conversation {place}", "{who}，对话 {place} 第 {number} 轮"
)
_SPEAKERS = {USER: Phrase("the user", "用户"), ASSISTANT: Phrase("the assistant", "助手")}
_ACTIVE = re.compile(r"\\.|(\[|<(?![ =\d])|(?<=:):|(?<=%)%|(?<=\{)[{%])")
_RUNNABLE = re.compile(r"(?<=```|~~~)(?= *+(?:dataview|query|tasks|base\b))|(?<=`)(?= *+\$?=)", re.I)


def draft_of(candidate: Candidate, listing: Listing, lang: str, today: str, allowed: frozenset[str]) -> Draft:
    """Build a candidate's draft, ending in the quoted excerpt and its citation."""
    place = f"“{listing.title}”" if listing.title else listing.conversation
    turn = candidate.turn
    citation = _CITATION.say(lang, who=_SPEAKERS[turn.role].say(lang), number=turn.number, place=inert(place))
    quote = f"> {inert(' '.join(candidate.excerpt.split()))}\n> — {citation}"
    name = re.sub(r"[^\w.-]", "-", listing.id or listing.conversation)
    draft = Draft(
        title=candidate.title,
        body=f"{_escaped(candidate.body or candidate.summary)}\n\n{quote}",
        type=candidate.type,
        area=candidate.area,
        summary=candidate.summary,
        tags=candidate.tags,
        sources=(f"{listing.format}:{name}#{turn.number}",),
        expires=expiry(today),
    )
    text = draft.render(today)
    if find_secrets(text, allowed):
        raise InvalidCandidate(msg("it holds a credential or a private detail"))
    if find_links(text) or without_code(draft.body).endswith(FILLER):
        raise InvalidCandidate("its Markdown leaves a code block open, or cannot be made inert")
    return draft


def _escaped(markdown: str) -> str:
    """Escape links, HTML, templates and query blocks, so that Obsidian shows them as text."""
    active = (found for found in _ACTIVE.finditer(without_code(markdown)) if found[1])
    escapes = ((*found.span(), "&lt;" if found[1] == "<" else f"\\{found[1]}") for found in active)
    return _RUNNABLE.sub("\u200b", broken_up(splice(markdown, escapes)))
