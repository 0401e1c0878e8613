"""Reads the inbox page's form into answers, which the inbox file shares."""

from dataclasses import replace
from typing import NamedTuple

from flask import request

from vault_tool.inbox.answers import Answer
from vault_tool.inbox.document import InboxDocument
from vault_tool.model.digests import digest
from vault_tool.model.items import Item
from vault_tool.web.context import current_context


class Review(NamedTuple):
    """An item with its answer in the inbox file, and that answer as the form has changed it."""

    item: Item
    stored: Answer
    answer: Answer
    outdated: bool  # The file's answer changed after the form was shown.

    @property
    def stamp(self) -> str:
        return _stamp(self.stored)


def _stamp(answer: Answer) -> str:
    return digest(current_context().redact(repr(answer)), length=8)


def review_of(item: Item, document: InboxDocument) -> Review:
    stored, form = document.answer(item, as_typed=True), request.form
    answer = replace(stored, corrections=_corrections(item, stored), remarks=typed_remarks(item, stored))
    if (choice := form.get(f"choice-{item.id}")) is not None and (choice or len(stored.ticked) < 2):
        answer.ticked = [choice] if choice else []
    if f"shown-{item.id}" in form:
        answer.left_out = [title for n, title in enumerate(item.brings) if f"without-{item.id}-{n}" in form]
    outdated = form.get(f"shown-{item.id}", _stamp(stored)) != _stamp(stored)
    if outdated:  # Show what either side did, for the owner to look at again.
        answer.ticked = stored.ticked or answer.ticked
        answer.left_out = [*stored.left_out, *answer.left_out]
        answer.corrections = stored.corrections | answer.corrections
        answer.remarks = list(dict.fromkeys([*stored.remarks, *answer.remarks]))
    return Review(item, stored, answer, outdated)


def _is_changed(typed: str, value: str) -> bool:
    return typed.split() != current_context().redact(value).split()


def typed_remarks(item: Item, stored: Answer) -> list[str]:
    typed = request.form.get(f"remark-{item.id}")
    if typed is None or not _is_changed(typed, "\n".join(stored.remarks)):
        return stored.remarks
    return [line.strip() for line in typed.splitlines() if line.strip()]


def _corrections(item: Item, stored: Answer) -> dict[int, str]:
    corrections = dict(stored.corrections)
    for number, entry in enumerate(item.entries, 1):
        typed = request.form.get(f"value-{item.id}-{number}")
        if typed is not None and not _is_changed(typed, entry.statement.value):
            corrections.pop(number, None)
        elif typed is not None and _is_changed(typed, corrections.get(number, entry.statement.value)):
            corrections[number] = " ".join(typed.split())
    return corrections
