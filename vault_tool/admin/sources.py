"""Source folders: a name in the vault, and a path on each machine."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.markdown.escape import inert
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.facts import EXTRACTOR
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.pages.create import create_page
from vault_tool.privacy.secrets import redact_path
from vault_tool.sources.presence import Presence
from vault_tool.storage.files import real_path
from vault_tool.storage.layout import SYSTEM_FOLDERS, Layout, within
from vault_tool.storage.ledger import sources_file
from vault_tool.storage.projects import holds_vault, repository_top
from vault_tool.storage.registers import RAW_SOURCE, source_folders, source_page_id
from vault_tool.storage.user_config import save_source_paths, source_paths
from vault_tool.storage.vault_dir import VaultDir, open_vault
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write

SourceReceipt = Receipt[str]  # Its result is the source's name.

_TITLE = Phrase("Source {name}", "来源 {name}")
_ABOUT = Phrase(
    "A folder that `wiki up` reads and never changes. Evidence from it starts with {name}/.\n",
    "`wiki up` 只读取、从不修改的目录。来自它的证据以 {name}/ 开头。\n",
)


@dataclass(frozen=True)
class Source:
    """A registered source folder, and whether it can be read on this machine."""

    name: str
    path: str | None  # None where this machine was not told where the folder is.
    online: bool


def list_sources(vault_dir: VaultDir) -> list[Source]:
    presence = Presence(vault_dir)
    return [
        Source(f.name, str(f.path) if f.path else None, presence.is_online(f.name))
        for f in source_folders(vault_dir).values()
    ]


def checked_folder(vault: Path, path: Path) -> Path:
    """Resolve a source folder's path, and refuse one that cannot be a source."""
    folder = real_path(path)
    if not folder.is_dir():
        raise BadInput(
            msg("{path} is not a folder.", path=path)
            if folder.exists()
            else msg("There is no folder {path}.", path=path)
        )
    if folder.is_relative_to(vault) and not _holds_own_notes(vault, folder):
        raise BadInput(
            msg("{path} is inside the vault, and is not a folder of your own notes.", path=path),
            hint=msg("A source is a folder of your projects, documents or notes."),
        )
    # Pages link to it, and a link's percent signs would hide the value from the privacy gate.
    if (shown := redact_path(folder.as_posix())) != folder.as_posix():
        raise Refused(msg("{shown} looks private by its name.", shown=shown), hint=msg("Rename it."))
    return folder


def _holds_own_notes(vault: Path, folder: Path) -> bool:
    """Whether a folder in the vault is apart from all those that `wiki` writes in."""
    layout = open_vault(vault).layout if holds_vault(str(vault)) else Layout()
    relative = folder.relative_to(vault).as_posix()
    ours = (*SYSTEM_FOLDERS, layout.facts, layout.self_layer, layout.evolution, layout.raw, layout.drafts)
    return not relative.startswith(".") and not any(within(relative, f) or within(f, relative) for f in ours)


def add_source(changes: ChangeSet, folder: Path, name: str | None = None) -> str:
    """Register a folder, or say where one that a clone registered stands here. Returns its name."""
    records = {record["name"]: record for record in changes.records(sources_file(changes.layout))}
    bound = {known: path for known, path in source_paths(changes.vault_dir.root).items() if known in records}
    # A clone stands elsewhere and may have another name, but its enclosing repository is the same source.
    mark = {"encloses": True} if folder == repository_top(changes.vault_dir.root) else {}
    for known, record in records.items():
        same = record["link"] == folder.as_uri() or (mark and record.get("encloses"))
        if bound.get(known) == folder or (known not in bound and same):
            return str(known)
        if known in bound and (folder.is_relative_to(bound[known]) or bound[known].is_relative_to(folder)):
            raise BadInput(
                msg(
                    "{folder} overlaps the source {known}, {bound}.",
                    folder=folder,
                    known=known,
                    bound=bound[known],
                ),
                hint=msg("One of them is enough."),
            )
    if name is not None and (name != file_stem(name) or name == RAW_SOURCE or name in bound):
        raise BadInput(
            msg("“{name}” cannot be this source's name.", name=name),
            hint=msg("Choose a plain word that is not in use."),
        )
    stem = name or file_stem(folder.name)
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    staged = records.keys() - source_folders(changes.vault_dir).keys()
    name = next(n for n in names if n != RAW_SOURCE and n not in bound and n not in staged)
    if name not in records:
        changes.put_records(
            sources_file(changes.layout),
            [*records.values(), {"name": name, "link": folder.as_uri(), **mark}],
        )
    if not changes.with_id(wiki_id := source_page_id(name)) and name not in records:
        path = changes.free_path(changes.layout.folder_for("source"), wiki_id)
        body = _ABOUT.say(changes.lang, name=inert(name))
        title = _TITLE.say(changes.lang, name=name)
        create_page(changes, wiki_id, "source", title, body=body, fields={"by": EXTRACTOR}, path=path)
    return name


def bind_paths(vault_dir: VaultDir, paths: Mapping[str, Path | None]) -> None:
    """Save where each source is on this machine. None forgets a path."""
    if paths:
        known = {**source_paths(vault_dir.root), **paths}
        save_source_paths(vault_dir.root, {name: path for name, path in known.items() if path})


def _check_channel(caller: Caller) -> None:
    """Refuse a channel that may not change the sources.

    These commands choose what `wiki` may read, even where they change no file of the vault.
    """
    if (channel := caller.chosen_channel()) not in (None, Channel.UPDATE):
        raise Refused(msg("The channel {channel} may not change the sources.", channel=channel))


def register(vault_dir: VaultDir, caller: Caller, path: Path, name: str | None = None) -> SourceReceipt:
    """Add a source folder to the vault, and save its path on this machine."""
    _check_channel(caller)
    folder = checked_folder(vault_dir.root, path)

    def plan(changes: ChangeSet) -> str:
        added = add_source(changes, folder, name)
        changes.summary = f"Add the source {added}"
        return added

    receipt = write(vault_dir, caller, plan)
    bind_paths(vault_dir, {receipt.result: folder})
    return receipt


def _named(vault_dir: VaultDir, given: str) -> str:
    folders = source_folders(vault_dir)
    by_path = (folder.name for folder in folders.values() if folder.path == real_path(given))
    if name := given if given in folders else next(by_path, None):
        return name
    raise NotFound(
        msg("There is no source “{given}”.", given=given),
        hint=msg("The sources are: {folders}.", folders=", ".join(folders) or msg("none")),
    )


def remove(vault_dir: VaultDir, caller: Caller, given: str) -> SourceReceipt:
    """Stop reading a folder. Its pages and facts stay as they are."""
    _check_channel(caller)
    name = _named(vault_dir, given)

    def plan(changes: ChangeSet) -> str:
        changes.summary = f"Remove the source {name}"
        changes.put_records(
            sources_file(vault_dir.layout),
            [r for r in changes.records(sources_file(vault_dir.layout)) if r["name"] != name],
        )
        for item in queue.waiting(changes):
            cited = [item.payload.get("source", ""), *(entry.statement.source for entry in item.entries)]
            if item.kind in (ItemKind.CREATE, ItemKind.LINK, ItemKind.OLDER, ItemKind.PRIVACY) and any(
                s.startswith(f"{name}/") for s in cited
            ):
                queue.withdraw(changes, item)
        return name

    # Its path stays in this machine's settings, so that undoing the commit brings the source back.
    return write(vault_dir, caller, plan)


def relocate(vault_dir: VaultDir, caller: Caller, given: str, path: Path) -> SourceReceipt:
    """Point a source, and the pages' `file:///` links, at the folder's new path."""
    _check_channel(caller)
    name, folder = _named(vault_dir, given), checked_folder(vault_dir.root, path)
    old, new = source_folders(vault_dir)[name].link.rstrip("/"), folder.as_uri()
    cited = re.compile(
        rf"(?m)^(\[\^[^\]\s]{{1,64}}\]: *\[{re.escape(inert(name))}/.{{1,1000}}?:\d+\]\(){re.escape(old)}/"
    )

    def plan(changes: ChangeSet) -> str:
        changes.summary = f"Relocate the source {name}"
        records = changes.records(sources_file(vault_dir.layout))
        changes.put_records(
            sources_file(vault_dir.layout), [{**r, "link": new} if r["name"] == name else r for r in records]
        )
        for page in changes.entries(pages_only=True, under=vault_dir.layout.facts):
            changes.put(page.path, cited.sub(lambda found: f"{found[1]}{new}/", changes.text(page.path)))
        return name

    receipt = write(vault_dir, caller, plan)
    bind_paths(vault_dir, {name: folder})
    return receipt
