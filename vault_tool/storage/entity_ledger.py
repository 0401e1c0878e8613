"""Reads and writes one entity's ledger, which holds what its page cannot say about itself."""

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from vault_tool.model.attributes import canonical
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import FactKey, fact_key
from vault_tool.model.messages import msg
from vault_tool.model.terms import ledger_id
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.storage.records import Record, parse_records, render_records
from vault_tool.storage.vault_dir import VaultDir


class WrittenFact(NamedTuple):
    """A fact that `wiki` put on the page. If the page lacks it now, the owner took it out."""

    component: str
    attribute: str
    value: str
    source: str
    by: str

    @property
    def key(self) -> FactKey:
        return fact_key(self.component, self.attribute, self.value)


class Rejected(NamedTuple):
    """A value that the owner turned down, and that is not proposed again."""

    component: str
    attribute: str
    value: str
    winner: str  # The value chosen instead, if any. The rejection lapses when that value leaves the page.

    @property
    def key(self) -> FactKey:
        return fact_key(self.component, self.attribute, self.value)


class AcceptedValues(NamedTuple):
    """Values that disagree, and that the owner chose to keep side by side."""

    component: str
    attribute: str
    values: tuple[str, ...]


@dataclass
class EntityLedger:
    """What was written to one page, what its owner decided, and the source versions behind it."""

    written: set[WrittenFact] = field(default_factory=set)
    rejected: set[Rejected] = field(default_factory=set)
    both: set[AcceptedValues] = field(default_factory=set)
    versions: dict[str, str] = field(
        default_factory=dict
    )  # Each source's version when it last changed a fact.
    superseded: set[tuple[str, str]] = field(default_factory=set)  # Sources with their earlier versions.
    linked: set[str] = field(default_factory=set)  # Ids of pages, and paths of notes, that facts link to.
    children: dict[str, str] = field(default_factory=dict)  # Decision pages, with the file of each.
    days: dict[str, str] = field(default_factory=dict)  # The day of each dated document.
    parent: str = ""  # For a decision or timeline page, the project that it is kept with.
    merged_into: str = ""
    unknown: list[Record] = field(default_factory=list)  # Records of a later release, kept as they are.

    def copy(self) -> "EntityLedger":
        return EntityLedger(**{name: copy(value) for name, value in vars(self).items()})

    def owners_own(self) -> set[FactKey]:
        """The facts that stand on the owner's word alone, whatever footnote they still have."""
        return {w.key for w in self.written if not w.source} - {w.key for w in self.written if w.source}

    def spellings(self) -> set[tuple[str, str, str]]:
        """The component, attribute and value of each written fact."""
        return {(w.component, w.attribute, w.value) for w in self.written}

    def note_version(self, source: str, version: str | None) -> None:
        """Record that facts now follow this version of a source; None says that the file is gone."""
        if earlier := self.versions.pop(source, None):
            self.superseded.add((source, earlier))
        if version:
            self.versions[source] = version
            self.superseded.discard((source, version))


def stored_entity_ledger(vault_dir: VaultDir, wiki_id: str) -> EntityLedger:
    """Read an entity's ledger from disk. It is empty if there is none."""
    path = entity_ledger_path(vault_dir.layout, ledger_id(wiki_id))
    return parse_entity_ledger(vault_dir.read(path), path)


def parse_entity_ledger(content: bytes | None, path: str) -> EntityLedger:
    """Parse an entity's ledger file. Raises BadInput for a damaged record."""
    entity_ledger = EntityLedger()
    for record in parse_records(content, path):
        try:
            _take(entity_ledger, record)
        except (KeyError, TypeError):
            raise BadInput(
                msg("{path} holds a damaged record.", path=path), hint=msg("Restore the file with git.")
            ) from None
    return entity_ledger


def _take(entity_ledger: EntityLedger, record: Record) -> None:
    if record.get("is") in ("fact", "rejected", "both"):
        # The owner may since have declared the stored name a synonym of another attribute.
        record = {**record, "attribute": canonical(record["attribute"])}
    match record.get("is"):
        case "fact":
            entity_ledger.written.add(WrittenFact(*(record[name] for name in WrittenFact._fields)))
        case "rejected":
            entity_ledger.rejected.add(Rejected(*(record[name] for name in Rejected._fields)))
        case "both":
            entity_ledger.both.add(
                AcceptedValues(record["component"], record["attribute"], tuple(record["values"]))
            )
        case "version":
            entity_ledger.versions[record["source"]] = record["version"]
        case "superseded":
            entity_ledger.superseded.add((record["source"], record["version"]))
        case "day":
            entity_ledger.days[record["source"]] = record["day"]
        case "link":
            entity_ledger.linked.add(record["to"])
        case "child":
            entity_ledger.children[record["id"]] = record["source"]
        case "merged":
            entity_ledger.merged_into = record["into"]
        case "page":
            entity_ledger.parent = record.get("parent", "")
        case _:
            entity_ledger.unknown.append(record)


def render_entity_ledger(wiki_id: str, entity_ledger: EntityLedger) -> bytes:
    """Serialise an entity's ledger as sorted JSON Lines."""
    return render_records(
        [
            {
                "is": "page",
                "id": wiki_id,
                **({"parent": entity_ledger.parent} if entity_ledger.parent else {}),
            },
            *({"is": "fact", **fact._asdict()} for fact in entity_ledger.written),
            *({"is": "rejected", **fact._asdict()} for fact in entity_ledger.rejected),
            *({"is": "both", **values._asdict()} for values in entity_ledger.both),
            *({"is": "version", "source": s, "version": v} for s, v in entity_ledger.versions.items()),
            *({"is": "superseded", "source": s, "version": v} for s, v in entity_ledger.superseded),
            *({"is": "day", "source": s, "day": day} for s, day in entity_ledger.days.items()),
            *({"is": "link", "to": target} for target in entity_ledger.linked),
            *(
                {"is": "child", "id": child, "source": source}
                for child, source in entity_ledger.children.items()
            ),
            *([{"is": "merged", "into": entity_ledger.merged_into}] if entity_ledger.merged_into else []),
            *entity_ledger.unknown,
        ]
    )


def entity_id_in(content: bytes | None, path: str) -> str:
    """The id of the page that a ledger file belongs to, or ""."""
    return next((str(r["id"]) for r in parse_records(content, path) if r.get("is") == "page"), "")
