"""Stores and reads pending items: one ledger file an item, never edited, so that clones merge."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import Evidence, Statement
from vault_tool.model.items import Item, ItemKind, ItemLine
from vault_tool.model.messages import msg
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.storage.ledger import pending_folder
from vault_tool.storage.records import parse_records, render_records
from vault_tool.storage.vault_dir import VaultDir


def identified(item: Item, *binding: object) -> Item:
    """Give an item the id of what it shows. `binding` is anything else that an approval depends on."""
    shown: Sequence[object] = [
        (e.group, s.component, s.attribute, s.value, s.source, s.evidence.quote if s.evidence else "")
        for e in item.entries
        for s in [e.statement]
    ]
    return replace(item, id=digest(item.slot, shown, *map(str, item.failed), item.diff, *binding, length=8))


def render_pending(item: Item) -> bytes:
    """Serialise an item for its ledger file."""
    return render_records([asdict(item)])


def parse_pending(content: bytes, path: str) -> Item:
    """Read an item from its ledger file. Raises BadInput if the file holds none."""
    try:
        record = parse_records(content, path)[0]
        return Item(
            **{key: record[key] for key in ("id", "slot", "entity", "summary", "path", "choices", "diff")},
            kind=ItemKind(record["kind"]),
            verdict=Verdict(record["verdict"]),
            zone=Zone(record["zone"]),
            failed=tuple(map(Condition, record["failed"])),
            entries=tuple(ItemLine(_statement(e["statement"]), e["group"]) for e in record["entries"]),
            payload=record["payload"],
        )
    except (LookupError, TypeError, ValueError):
        raise BadInput(
            msg("{path} is not an inbox item.", path=path), hint=msg("Restore it with git, or delete it.")
        ) from None


def _statement(record: dict[str, Any]) -> Statement:
    return Statement(**{**record, "evidence": Evidence(**record["evidence"]) if record["evidence"] else None})


def pending_items(vault_dir: VaultDir) -> list[Item]:
    """List the pending items on disk, in the inbox's order."""
    folder = pending_folder(vault_dir.layout)
    names = os.listdir(vault_dir.root / folder) if (vault_dir.root / folder).is_dir() else []
    paths = [f"{folder}/{name}" for name in names if name.endswith(".jsonl")]
    return stored_items((path, content) for path in paths if (content := vault_dir.read(path)))


def stored_items(files: Iterable[tuple[str, bytes]]) -> list[Item]:
    """Read and sort the items in these files. A sync tool's copy of an item's file is no item."""
    own = ((path, content) for path, content in files if is_item_file(path))
    return in_order([parse_pending(content, path) for path, content in own])


def is_item_file(path: str) -> bool:
    """Whether a file is named after an item's id alone."""
    return path.rpartition("/")[2].removesuffix(".jsonl").isalnum()


def in_order(items: list[Item]) -> list[Item]:
    """Sort items by entity, then by slot."""
    return sorted(items, key=lambda item: (item.entity.casefold(), item.entity, item.slot, item.id))
