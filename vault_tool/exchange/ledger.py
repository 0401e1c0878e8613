"""The ledger records that go into a bundle, so that `wiki up` can continue after an import."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.exchange.okf import LEDGER_FILE
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact
from vault_tool.storage.ledger import entity_ledger_path, map_file, maps_folder, projects_file, sources_file
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.registers import RAW_SOURCE
from vault_tool.storage.user_config import source_paths
from vault_tool.storage.vault_dir import VaultDir

LAYERS = ("facts", "raw", "evolution")  # The exported folders whose names a vault can choose.
# The records that are taken in, by their `is`, with the keys that each must have.
_ENTITY = {
    "page": "id",
    "fact": "component attribute value source by",
    "rejected": "component attribute value winner",
    "both": "component attribute values",
    "version": "source version",
    "superseded": "source version",
    "link": "to",
    "child": "id source",
}
_MAP = {"map": "commit", "page": "key id built chosen"}


@dataclass
class BundleLedger:
    """The ledger records in a bundle, and the exporting vault's folder names."""

    layers: dict[str, str] = field(default_factory=dict)
    sources: list[Record] = field(default_factory=list)
    projects: list[Record] = field(default_factory=list)
    entities: dict[str, list[Record]] = field(default_factory=dict)
    maps: dict[str, list[Record]] = field(default_factory=dict)


def render_ledger(
    vault_dir: VaultDir, ids: Collection[str], hidden: Collection[str], allowed: Collection[str]
) -> bytes:
    """Serialise the records of the pages with these ids. `hidden` has the paths not exported."""

    def records(path: str) -> list[Record]:
        return [
            record for record in parse_records(vault_dir.read(path), path) if record.get("to") not in hidden
        ]

    maps = sorted((vault_dir.root / maps_folder(vault_dir.layout)).glob("*.jsonl"))
    ledger = BundleLedger(
        {layer: getattr(vault_dir.layout, layer) for layer in LAYERS},
        records(sources_file(vault_dir.layout)),
        [record for record in records(projects_file(vault_dir.layout)) if record["id"] in ids],
        {
            page: found
            for page in sorted(ids)
            if (found := records(entity_ledger_path(vault_dir.layout, page)))
        },
        {path.stem: records(path.relative_to(vault_dir.root).as_posix()) for path in maps},
    )
    table = _redacted({"format": 1, **vars(ledger)}, allowed)
    return f"{json.dumps(table, ensure_ascii=False, indent=1)}\n".encode()


def _redacted(value: Any, allowed: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(item, allowed) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, allowed) for item in value]
    return redact(value, allowed) if isinstance(value, str) else value


def parse_ledger(text: str, allowed: Collection[str]) -> BundleLedger:
    """Parse, redact and validate a bundle's ledger file."""
    try:
        table = _redacted(json.loads(text), allowed)
        if table["format"] != 1:
            raise BadInput(
                msg("{ledger_file} is of a newer format.", ledger_file=LEDGER_FILE),
                hint=msg("Upgrade wiki to import it."),
            )
        return BundleLedger(
            {layer: str(table["layers"][layer]) for layer in LAYERS},
            [_checked(record, "name link") for record in table["sources"]],
            [_checked(record, "root id") for record in table["projects"]],
            {page: _known(records, _ENTITY) for page, records in table["entities"].items()},
            {name: _known(records, _MAP) for name, records in table["maps"].items()},
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        hint = msg("Export again, or delete the file to import the pages without their books.")
        raise BadInput(msg("{ledger_file} is damaged.", ledger_file=LEDGER_FILE), hint=hint) from None


def _known(records: list[Record], kinds: Mapping[str, str]) -> list[Record]:
    return [_checked(record, kinds[record["is"]]) for record in records if record["is"] in kinds]


def _checked(record: Record, keys: str) -> Record:
    values = record.get("values", [])
    texts = [*(item for key, item in record.items() if key != "values"), *values]
    if not record.keys() >= set(keys.split()) or not all(isinstance(text, str) for text in texts):
        raise ValueError(keys)
    return record


def import_ledger(
    changes: ChangeSet, ledger: BundleLedger, ids: Collection[str], renamed: Mapping[str, str]
) -> None:
    """Take in the records of the pages with these ids, which the import has made. None replaces one of ours.

    `renamed` has the new evidence name of each raw file that had to take another.
    """
    for page in ids:
        if page in ledger.entities and not changes.exists(path := entity_ledger_path(changes.layout, page)):
            records = ledger.entities[page]
            moved = [
                r | {"source": renamed[r["source"]]} if r.get("source") in renamed else r for r in records
            ]
            changes.put_records(path, moved)
    known = changes.records(projects_file(changes.layout))
    roots = {record["root"] for record in known}
    new = [record for record in ledger.projects if record["id"] in ids and record["root"] not in roots]
    changes.put_records(projects_file(changes.layout), [*known, *new])
    for name, records in ledger.maps.items():
        path = map_file(changes.layout, file_stem(name))
        pages = [r for r in records if r["is"] == "page" and (r["id"] in ids or not changes.with_id(r["id"]))]
        if any(page["id"] in ids for page in pages) and not changes.exists(path):
            changes.put_records(path, [*(record for record in records if record["is"] == "map"), *pages])
    _adopt_sources(changes, ledger)


def _adopt_sources(changes: ChangeSet, ledger: BundleLedger) -> None:
    """Register the bundle's sources by name. None is read until the owner gives its path."""
    records = {record["name"]: record for record in changes.records(sources_file(changes.layout))}
    removed = (
        source_paths(changes.vault_dir.root).keys() - records.keys()
    )  # Its name would make it read again.
    for source in ledger.sources:
        name, link = source["name"], source["link"]
        plain = (
            name == file_stem(name) and link.startswith("file:///") and set(link).isdisjoint(" \t\r\n()<>")
        )
        if name in records:
            if records[name]["link"] != link:
                changes.warnings.append(
                    msg("Imported evidence from “{name}” now means this vault's source “{name}”.", name=name)
                )
        elif plain and name not in (RAW_SOURCE, *removed):
            records[name] = {"name": name, "link": link}
    changes.put_records(sources_file(changes.layout), records.values())
