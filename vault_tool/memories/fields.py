"""The header fields of a memory: their first values, and what each may hold."""

import difflib
import math
from collections.abc import Mapping
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.header import FieldValue, read_header, set_fields
from vault_tool.model import memory
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.messages import msg
from vault_tool.model.terms import ARTICLE_TYPES, MEMORY_TYPES
from vault_tool.storage.vault_dir import VaultDir

SCORED_TYPES = (*ARTICLE_TYPES, *MEMORY_TYPES)
_RANGES = {"importance": (0.1, 1.0), "confidence": (0.0, 1.0)}
_WORDS = {"status": memory.STATUSES, "by": ("owner", "agent")}


def new_fields(
    changes: ChangeSet,
    page_type: str,
    *,
    area: str | None = None,
    importance: float | str | None = None,
    confidence: float | str | None = None,
    by: str = "owner",
) -> dict[str, Any]:
    """Build the header fields of a new page.

    An entity's page gets an area, importance or confidence only when one is given.
    """
    given = {"area": area, "importance": importance, "confidence": confidence}
    if page_type in SCORED_TYPES:
        given["importance"] = memory.DEFAULT_IMPORTANCE if importance is None else importance
        given["confidence"] = memory.DEFAULT_CONFIDENCE if confidence is None else confidence
        given["status"] = "provisional"
    given |= {"created": changes.today, "by": by}
    return {
        key: checked_field(changes.vault_dir, key, value) for key, value in given.items() if value is not None
    }


def checked_field(vault_dir: VaultDir, key: str, value: Any) -> Any:
    """The value as a header holds it. Keys that mean nothing to a memory, and None, pass unchanged."""
    if value is None:
        return None
    if key == "reviewed":
        raise Refused(
            msg("Only the owner's review sets `reviewed`."), hint=msg("Ask for it with `wiki review PAGE`.")
        )
    if key in _RANGES:
        return _number(key, value)
    if key == "area":
        return _area(vault_dir, str(value))
    if key in _WORDS:
        if (word := memory.plain_status(name_key(str(value)))) not in _WORDS[key]:
            raise BadInput(msg("{key} must be one of: {words}.", key=key, words=", ".join(_WORDS[key])))
        return word
    return value


def _number(key: str, value: Any) -> float:
    least, most = _RANGES[key]
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise BadInput(
            msg(
                "{key} must be a number from {least} to {most}, not “{value}”.",
                key=key,
                least=least,
                most=most,
                value=value,
            )
        )
    return round(number, 4)


def _area(vault_dir: VaultDir, given: str) -> str:
    areas: dict[str, str] = {
        name_key(area): area for area in (*memory.AREAS, *vault_dir.settings["memory.areas"])
    }
    if area := areas.get(name_key(given)) or areas.get(memory.plain_area(given.strip())):
        return area
    near = difflib.get_close_matches(name_key(given)[:100], areas, 1)
    known = (
        msg("Did you mean “{areas}”?", areas=areas[near[0]])
        if near
        else msg("The areas are: {values}.", values=", ".join(areas.values()))
    )
    raise BadInput(
        msg("There is no area “{given}”.", given=given),
        hint=msg("{known} The setting memory.areas adds more.", known=known),
    )


def fields_of(changes: ChangeSet, path: str) -> Mapping[str, Any]:
    """Read a page's header as staged, since an entry looked up earlier may be out of date."""
    return read_header(changes.text(path)).fields


def put_fields(changes: ChangeSet, path: str, **fields: FieldValue) -> None:
    """Set header fields without validating them.

    For values that `wiki` chose. Pass `reviewed` only with the owner's tick or live answer in hand.
    """
    if "reviewed" in fields:
        changes.reviewed.add(path)
    changes.put(path, set_fields(changes.text(path), fields, path=path))


USES_TO_ACTIVATE = 3


def count_use(changes: ChangeSet, page: NoteInfo) -> None:
    """Record a use of a page, which raises its confidence and can make it active."""
    fields, layout = fields_of(changes, page.path), changes.layout
    if layout.is_index(page.path) or page.level == 3:
        raise BadInput(
            msg("{path} is an index or raw material.", path=page.path),
            hint=msg("Count the page that it led you to."),
        )
    if memory.is_retired(fields):
        raise BadInput(
            msg("{path} is {fields}.", path=page.path, fields=memory.status_of(fields) or msg("a redirect")),
            hint=msg("`wiki trace` shows what took its place."),
        )
    uses, confidence = memory.uses_of(fields) + 1, memory.confidence_of(fields)
    confidence = round(confidence + 0.1 * (1 - confidence), 4)
    put_fields(changes, page.path, uses=uses, last_used=changes.today, confidence=confidence)
    if memory.status_of(fields) == "provisional" and uses >= USES_TO_ACTIVATE:
        put_fields(changes, page.path, status="active")
    changes.summary = f"Count a use of {page.title}"
