"""An entity's shard of the ledger: what its page cannot say about itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vault_tool.model.errors import BadInput
from vault_tool.model.facts import FactKey, fact_key
from vault_tool.storage.layout import Layout
from vault_tool.storage.records import Record, parse_records, render_records
from vault_tool.storage.vault_dir import Home


class Written(NamedTuple):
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
    component: str
    attribute: str
    value: str
    winner: str  # The value chosen instead, if any. The rejection lapses when that value leaves the page.

    @property
    def key(self) -> FactKey:
        return fact_key(self.component, self.attribute, self.value)


class Both(NamedTuple):
    """Values that disagree, and that the owner chose to keep side by side."""

    component: str
    attribute: str
    values: tuple[str, ...]


@dataclass
class Shard:
    written: set[Written] = field(default_factory=set)
    rejected: set[Rejected] = field(default_factory=set)
    both: set[Both] = field(default_factory=set)
    versions: dict[str, str] = field(
        default_factory=dict
    )  # Each source's version when it last changed a fact.
    superseded: set[tuple[str, str]] = field(default_factory=set)  # Sources with their earlier versions.
    linked: set[str] = field(default_factory=set)  # Ids of pages, and paths of notes, that facts link to.
    children: dict[str, str] = field(default_factory=dict)  # Decision pages, with the file of each.
    parent: str = ""  # For a decision or timeline page, the project that it is kept with.
    merged_into: str = ""
    unknown: list[Record] = field(default_factory=list)  # Records of a later release, kept as they are.

    def owners_own(self) -> set[FactKey]:
        """The facts that stand on the owner's word alone, whatever footnote they still have."""
        return {w.key for w in self.written if not w.source} - {w.key for w in self.written if w.source}

    def note_version(self, source: str, version: str | None) -> None:
        """Record that facts now follow this version of a source; None says that the file is gone."""
        if earlier := self.versions.pop(source, None):
            self.superseded.add((source, earlier))
        if version:
            self.versions[source] = version
            self.superseded.discard((source, version))


def shard_folder(layout: Layout) -> str:
    return f"{layout.ledger}/entities"


def shard_path(layout: Layout, wiki_id: str) -> str:
    from vault_tool.markdown.slugs import file_stem  # The owner may have typed any id.

    return f"{shard_folder(layout)}/{file_stem(wiki_id)}.jsonl"


def stored_shard(home: Home, wiki_id: str) -> Shard:
    path = shard_path(home.layout, wiki_id)
    return parse_shard(home.read(path), path)


def parse_shard(content: bytes | None, path: str) -> Shard:
    shard = Shard()
    for record in parse_records(content, path):
        try:
            _take(shard, record)
        except (KeyError, TypeError):
            raise BadInput(f"{path} holds a damaged record.", hint="Restore the file with git.") from None
    return shard


def _take(shard: Shard, record: Record) -> None:
    match record.get("is"):
        case "fact":
            shard.written.add(Written(*(record[name] for name in Written._fields)))
        case "rejected":
            shard.rejected.add(Rejected(*(record[name] for name in Rejected._fields)))
        case "both":
            shard.both.add(Both(record["component"], record["attribute"], tuple(record["values"])))
        case "version":
            shard.versions[record["source"]] = record["version"]
        case "superseded":
            shard.superseded.add((record["source"], record["version"]))
        case "link":
            shard.linked.add(record["to"])
        case "child":
            shard.children[record["id"]] = record["source"]
        case "merged":
            shard.merged_into = record["into"]
        case "page":
            shard.parent = record.get("parent", "")
        case _:
            shard.unknown.append(record)


def render_shard(wiki_id: str, shard: Shard) -> bytes:
    return render_records(
        [
            {"is": "page", "id": wiki_id, **({"parent": shard.parent} if shard.parent else {})},
            *({"is": "fact", **fact._asdict()} for fact in shard.written),
            *({"is": "rejected", **fact._asdict()} for fact in shard.rejected),
            *({"is": "both", **values._asdict()} for values in shard.both),
            *({"is": "version", "source": s, "version": v} for s, v in shard.versions.items()),
            *({"is": "superseded", "source": s, "version": v} for s, v in shard.superseded),
            *({"is": "link", "to": target} for target in shard.linked),
            *({"is": "child", "id": child, "source": source} for child, source in shard.children.items()),
            *([{"is": "merged", "into": shard.merged_into}] if shard.merged_into else []),
            *shard.unknown,
        ]
    )


def shard_owner(content: bytes | None, path: str) -> str:
    return next((str(r["id"]) for r in parse_records(content, path) if r.get("is") == "page"), "")
