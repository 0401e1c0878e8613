"""`wiki import`: a bundle or a Studio folder comes in as one yellow change."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.exchange import convert, destinations
from vault_tool.exchange.bundle import OKF, Bundle, BundleFile, read_bundle
from vault_tool.exchange.ledger import import_ledger
from vault_tool.exchange.links import Targets, target_for
from vault_tool.exchange.redact import Screen
from vault_tool.index.notes import read_note
from vault_tool.index.walk import walk
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import read_header
from vault_tool.markdown.links import Link, find_links, retarget
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import joined, msg, plural
from vault_tool.model.terms import Zone
from vault_tool.pages.create import free_id
from vault_tool.privacy.secrets import redact
from vault_tool.storage.files import real_path
from vault_tool.storage.ledger import imports_file
from vault_tool.storage.registers import RAW_SOURCE, allowed_secrets
from vault_tool.storage.vault_dir import VaultDir, system_folder
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write


@dataclass(frozen=True)
class Imported:
    """The result of `wiki import`."""

    format: str
    added: tuple[str, ...]
    present: int  # Files that the vault has already.
    renamed: dict[str, str]  # By bundle path, the files whose name was taken.
    skipped: tuple[str, ...]
    broken_links: int
    verified: tuple[str, ...]  # The pages that read [verified] here on the bundle's word.
    redacted: tuple[str, ...] = ()
    commit: str | None = None
    warnings: tuple[str, ...] = ()


def import_folder(vault_dir: VaultDir, caller: Caller, path: Path) -> Imported:
    """Import a bundle or Studio folder as one change that needs confirmation."""
    folder = real_path(path)
    if not folder.is_dir():
        hint = msg("Unpack it first.") if folder.exists() else ""
        raise BadInput(
            msg("{path} is not a folder.", path=path)
            if hint
            else msg("There is no folder {path}.", path=path),
            hint=hint,
        )
    if folder.is_relative_to(vault_dir.root) or vault_dir.root.is_relative_to(folder):
        raise BadInput(
            msg("{path} overlaps the vault.", path=path), hint=msg("Give the folder of a bundle outside it.")
        )
    if system_folder(folder):
        raise BadInput(
            msg("{path} is a vault.", path=path), hint=msg("Run `wiki export` there, and import the bundle.")
        )
    screen = Screen(allowed_secrets(vault_dir))
    bundle = read_bundle(folder, vault_dir.layout, screen)
    if not bundle.bundle_files:
        raise BadInput(
            msg("{path} holds no page to import.", path=path), hint=joined("; ", bundle.skipped[:3])
        )
    receipt = write(vault_dir, caller, lambda changes: _Import(changes, bundle).stage())
    redacted = tuple(screen.redacted) if receipt.result.added else ()
    return replace(receipt.result, redacted=redacted, commit=receipt.commit, warnings=receipt.warnings)


class _Import:
    """Stages a bundle's new files and ledger records in a change set."""

    def __init__(self, changes: ChangeSet, bundle: Bundle) -> None:
        self.changes, self.bundle, self.allowed = changes, bundle, changes.allowed
        self.placement = destinations.place(changes, bundle)
        self.before = Targets(self.placement.places)
        self.after = Targets([*walk(changes.vault_dir).paths(), *(path for _, path in self.placement.new)])
        self.moved = {a.file: path for a, path in self.placement.new if path != a.wanted}
        raw = f"{changes.layout.raw}/"
        self.evidence_names = {
            f"{RAW_SOURCE}/{a.wanted.removeprefix(raw)}": f"{RAW_SOURCE}/{path.removeprefix(raw)}"
            for a, path in self.placement.new
            if path != a.wanted and path.startswith(raw)
        }
        self.relations = convert.Relations()
        self.broken = 0

    def stage(self) -> Imported:
        changes, new = self.changes, self.placement.new
        notes = {
            path: (bundle_file, bundle_file.content)
            for bundle_file, path in new
            if isinstance(bundle_file.content, str)
        }
        titles = {path: convert.title_of(*note) for path, note in notes.items() if not note[0].verbatim}
        for path in titles:
            self.relations.note(path, notes[path][1], partial(self._locate, notes[path][0]), titles)
        # Pages that bring an id come first, so that no new id takes it.
        for bundle_file, path in sorted(new, key=lambda pair: not pair[0].verbatim):
            changes.put(path, self._page(path, *notes[path]) if path in notes else bundle_file.content)
        ids = {path: entry.wiki_id for path in notes if (entry := changes.entry(path))}
        verified = self._verified([*notes])
        if new:
            records = [destinations.import_record(self.bundle, a, path, ids.get(path, "")) for a, path in new]
            changes.put_records(
                imports_file(changes.layout),
                changes.records(imports_file(changes.layout)) + records,
            )
            changes.warnings += self.bundle.warnings
            import_ledger(changes, self.bundle.ledger, set(ids.values()) - {""}, self.evidence_names)
        changes.zone = Zone.YELLOW
        changes.imported = {path for _, path in new}
        changes.mark_restored(*changes.imported)
        changes.summary = plural(
            "Import {count} file from {folder}",
            "Import {count} files from {folder}",
            len(new),
            folder=self.bundle.folder.name,
        )
        if verified:
            changes.summary += msg(", {count} of them [verified] on the bundle's word", count=len(verified))
        skipped = (*self.bundle.skipped, *map(redact, self.placement.skipped))
        added, renamed = tuple(sorted(changes.imported)), {redact(k): v for k, v in self.moved.items()}
        return Imported(
            self.bundle.format, added, self.placement.present, renamed, skipped, self.broken, verified
        )

    def _locate(self, bundle_file: BundleFile, name: str, kind: str = "wiki") -> str | None:
        found = self.before.find(name, bundle_file.known_as, kind) if name.strip() else []
        return self.placement.places[found[0]] if len(found) == 1 else None

    def _page(self, path: str, bundle_file: BundleFile, text: str) -> str:
        changes = self.changes
        text = retarget(
            text, [(x, self._target(x, bundle_file, path)) for x in find_links(text) if x.kind != "file"]
        )
        for old, new in self.evidence_names.items():
            text = text.replace(f"]: [{inert(old)}:", f"]: [{inert(new)}:")
        header = read_header(text)
        wiki_id, fields = header.text("wiki_id"), {}
        if not bundle_file.verbatim:
            fields = convert.page_fields(
                bundle_file, text, self.bundle.format, partial(self._locate, bundle_file)
            )
            fields |= self.relations.of(path)
        if (fields and not wiki_id) or changes.with_id(wiki_id):
            fields["wiki_id"] = free_id(changes, destinations.QUALIFIER, path.rpartition("/")[2][:-3])
        title = fields.get("title") or header.text("title")
        # The name keeps meaning the vault's own note.
        if title and not header.error and any(entry.level in (1, 2) for entry in changes.cache.named(title)):
            fields["title"] = (
                f"{title} ({destinations.QUALIFIER})"  # The name keeps meaning the vault's own note.
            )
        return redact(convert.with_fields(text, fields), self.allowed)

    def _target(self, link: Link, bundle_file: BundleFile, path: str) -> str:
        """Return a link's target after the import, unchanged if it still finds the same file."""
        if not link.target or (bundle_file.verbatim and path.startswith(f"{self.changes.layout.raw}/")):
            return link.target  # Raw material is quoted as evidence, so it stays as it was collected.
        place = self._locate(bundle_file, link.target, link.kind)
        if place is None and link.target.endswith("/"):
            return link.target
        if place is None:
            self.broken += len(self.after.find(link.target, path, link.kind)) != 1
            rooted = link.target.startswith("/") and not bundle_file.verbatim and self.bundle.format == OKF
            return target_for(link, path, self.bundle.default_folder + link.target) if rooted else link.target
        return (
            link.target
            if self.after.find(link.target, path, link.kind) == [place]
            else target_for(link, path, place)
        )

    def _verified(self, paths: list[str]) -> tuple[str, ...]:
        """Return the pages that read `[verified]`, and warn that nothing was checked here."""
        changes = self.changes
        notes = {path: read_note(path, changes.text(path), changes.layout, self.allowed) for path in paths}
        verified = tuple(sorted(path for path, note in notes.items() if note.label == memory.VERIFIED))
        if verified:
            changes.warnings.insert(
                0,
                msg(
                    "Pages that read [verified] on the bundle's word alone: {count}. `wiki verify` "
                    "checks their quotes once their sources are added.",
                    count=len(verified),
                ),
            )
        claims = [n for n in notes.values() if n.fields.keys() & {"verified", "human_reviewed_at"}]
        if unverified := sum(note.label != memory.VERIFIED for note in claims):
            changes.warnings.insert(
                0,
                msg(
                    "Pages that the bundle calls verified: {unverified}. The claim stays in their "
                    "headers, but does not make them [verified] here.",
                    unverified=unverified,
                ),
            )
        return verified
