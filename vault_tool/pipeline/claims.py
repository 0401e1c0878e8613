"""Parses an agent's claims. A malformed one is named and left out, and the others go on."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vault_tool.model.attributes import canonical
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import joined, msg
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.privacy.secrets import find_secrets
from vault_tool.sources.decode import decode

LIMITS = {
    "entity": 200,
    "attribute": 60,
    "value": 500,
    "source": 4000,
    "quote": 2000,
    "type": 20,
    "component": 300,
}
TYPES = (*ENTITY_TYPES, "meeting")
_TYPE_NAMES = {
    "organisation": "organization", "company": "organization", "组织": "organization",
    "项目": "project", "技术": "technology", "人物": "person", "领域": "domain", "决策": "decision",
    "会议": "meeting",
}  # fmt: skip
_ATTRIBUTE = re.compile(r"[^\W_][\w./-]*")
_VALUE = re.compile(r"[^\s,\[\]\ufeff]")
_NEXT_OBJECT = re.compile(r"(?:\n[ \t\[]*+|\}\s*+,\s*+)(?=\{)")


class Claim(NamedTuple):
    """A fact that an agent proposes, with its source and quote, not checked yet."""

    entity: str
    attribute: str
    value: str
    source: str
    quote: str
    type: str
    component: str


class Batch(NamedTuple):
    """The well-formed claims of one submission, and what is wrong with each of the others."""

    claims: list[Claim]
    faults: list[str]


def claim_from(record: Any, place: str) -> Claim:
    """Validate one JSON record as a claim. `place` names it in error messages."""
    if not isinstance(record, Mapping):
        raise BadInput(
            msg(
                "{place}: a claim is a JSON object with entity, attribute, value, source and quote.",
                place=place,
            )
        )
    fields = {}
    for key, limit in LIMITS.items():
        value = "" if record.get(key) is None else record[key]
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise BadInput(
                msg("{place}: `{key}` must be text.", place=place, key=key),
                hint=msg("Make one claim for each value."),
            )
        text = str(value).replace("\r\n", "\n").strip()
        if len(text) > limit or re.search("[\ud800-\udfff\0]", text):
            raise BadInput(
                msg(
                    "{place}: `{key}` must be plain text of at most {limit} characters.",
                    place=place,
                    key=key,
                    limit=limit,
                )
            )
        fields[key] = text if key in ("source", "quote") else " ".join(text.split())
    if missing := [key for key in ("entity", "attribute", "value") if not fields[key]]:
        raise BadInput(msg("{place}: the claim has no `{missing}`.", place=place, missing=missing[0]))
    page_type = _TYPE_NAMES.get(fields["type"].lower(), fields["type"].lower())
    claim = Claim(**fields)._replace(attribute=canonical(fields["attribute"]), type=page_type)
    # As it was typed, since a key in lower case is no longer recognised.
    if not _ATTRIBUTE.fullmatch(claim.attribute) or find_secrets(fields["attribute"]):
        raise BadInput(msg("{place}: `attribute` must be a plain name, such as database.", place=place))
    if claim.type not in ("", "self", *TYPES):
        raise BadInput(msg("{place}: `type` must be one of {types}.", place=place, types=", ".join(TYPES)))
    return claim


def batch_of(records: Iterable[Any]) -> Batch:
    """Validate claims that are given as objects, or as the JSON text of some."""
    placed: list[tuple[str, Any]] = []
    for number, record in enumerate(records, 1):
        place = f"claim {number}"
        placed += _records(record, place) if isinstance(record, str) else [(place, record)]
    return _batch(placed)


def parse_claims(content: bytes, name: str) -> Batch:
    """Parse claims from JSON Lines, from objects spread over several lines, or from a JSON array."""
    try:
        text = decode(content)
    except ValueError as error:
        raise BadInput(msg("{name} cannot be read: {error}.", name=name, error=error)) from None
    return _batch(_records(text, name))


def _batch(records: Iterable[tuple[str, Any]]) -> Batch:
    """Sort records into claims and faults. With faults alone there is nothing to run for, so it raises."""
    batch = Batch([], [])
    for place, record in records:
        try:
            if isinstance(record, BadInput):
                raise record
            batch.claims.append(claim_from(record, place))
        except BadInput as error:
            batch.faults.append(str(error))
    if batch.faults and not batch.claims:
        raise BadInput(
            joined(" ", batch.faults[:10]), hint=msg("No claim is well formed, so nothing was changed.")
        )
    return batch._replace(faults=[msg("A claim is left out. {fault}", fault=fault) for fault in batch.faults])


def _records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each JSON value with its place, or an error in its stead. An array is read item by item."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)  # 1.10 is a version, not 1.1.
    position, line, counted = 0, 1, 0
    while start := _VALUE.search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            why = getattr(error, "msg", "it is nested too deeply")
            found = BadInput(msg("{name}:{line} is not valid JSON: {why}.", name=name, line=line, why=why))
            following = _NEXT_OBJECT.search(text, start.end())
            position = following.end() if following else len(text)
        yield f"{name}:{line}", found
