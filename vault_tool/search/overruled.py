"""Marks the source passages that still give a value which the owner has decided against."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from vault_tool.index.cache import Cache
from vault_tool.index.tokens import phrase_of, tokens_of
from vault_tool.model.memory import DISPUTED
from vault_tool.model.messages import msg
from vault_tool.search.answer import Passage
from vault_tool.search.project_scope import KnownProject
from vault_tool.storage.ledger import entity_ledger_path

if TYPE_CHECKING:
    from vault_tool.storage.entity_ledger import EntityLedger

_SHORTEST_ALONE = 3  # Characters. A shorter value, such as 18, counts only beside its attribute's name.


def with_overruled(
    cache: Cache, projects: Iterable[KnownProject], passages: tuple[Passage, ...]
) -> tuple[Passage, ...]:
    """Label such passages `[disputed]`, and warn of what the owner chose instead."""
    pages = {project.title: project.page for project in projects}
    shown = {passage.project for passage in passages if passage.kind == "source"}
    ledgers = {title: _settled_ledger(cache, page) for title, page in pages.items() if title in shown}
    labelled = []
    for passage in passages:
        ledger = ledgers.get(passage.project or "") if passage.kind == "source" else None
        warnings = list(_warnings(ledger, passage)) if ledger else []
        for warning in warnings:
            cache.warn(warning)
        labelled.append(replace(passage, label=DISPUTED) if warnings else passage)
    return tuple(labelled)


def _settled_ledger(cache: Cache, page: str) -> "EntityLedger | None":
    """A project's ledger, if the owner has settled a conflict in it."""
    if not (entry := cache.entry(page)):
        return None
    path = entity_ledger_path(cache.vault_dir.layout, entry.wiki_id)
    if b'"winner"' not in (content := cache.vault_dir.read(path) or b""):
        return None
    from vault_tool.storage.entity_ledger import parse_entity_ledger  # Few projects have such a conflict.

    return parse_entity_ledger(content, path)


def _warnings(ledger: "EntityLedger", passage: Passage) -> Iterator[str]:
    from vault_tool.model.facts import fact_key

    standing = {written.key for written in ledger.written}
    lines = list(map(tokens_of, passage.text.split("\n"))) if passage.path in ledger.versions else []
    for lost in sorted(ledger.rejected):
        if fact_key(lost.component, lost.attribute, lost.winner) not in standing:
            continue
        needed = [lost.value] if len(lost.value) >= _SHORTEST_ALONE else [lost.value, lost.attribute]
        if any(
            all(_holds(line, text) for text in needed) and not _holds(line, lost.winner) for line in lines
        ):
            yield msg(
                "{path} says {value}, but you settled {attribute} as {winner}.",
                path=passage.path,
                value=lost.value,
                attribute=lost.attribute,
                winner=lost.winner,
            )


def _holds(tokens: str, text: str) -> bool:
    return f" {phrase_of(text)} " in tokens
