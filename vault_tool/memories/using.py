"""Counting a use. It raises a page's score and confidence, and never its label."""

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Entry
from vault_tool.memories.fields import fields_of, put_fields
from vault_tool.model import memory
from vault_tool.model.errors import BadInput

USES_TO_ACTIVATE = 3


def count_use(changes: ChangeSet, page: Entry) -> None:
    fields, layout = fields_of(changes, page.path), changes.layout
    if layout.is_index(page.path) or page.level == 3:
        raise BadInput(f"{page.path} is an index or raw material.", hint="Count the page that it led you to.")
    if memory.is_retired(fields):
        raise BadInput(
            f"{page.path} is {memory.status_of(fields) or 'a redirect'}.",
            hint="`wiki trace` shows what took its place.",
        )
    uses, confidence = memory.uses_of(fields) + 1, memory.confidence_of(fields)
    confidence = round(confidence + 0.1 * (1 - confidence), 4)
    put_fields(changes, page.path, uses=uses, last_used=changes.today, confidence=confidence)
    if memory.status_of(fields) == "provisional" and uses >= USES_TO_ACTIVATE:
        put_fields(changes, page.path, status="active")
    changes.summary = f"Count a use of {page.title}"
