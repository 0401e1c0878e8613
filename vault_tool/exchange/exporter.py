"""`wiki export`: the vault as an Open Knowledge Format bundle."""

import posixpath
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from vault_tool.exchange import okf
from vault_tool.exchange.bundle import PATH_FIELDS, paths_in
from vault_tool.exchange.ledger import render_ledger
from vault_tool.exchange.links import Targets, address
from vault_tool.exchange.okf import concept_of
from vault_tool.exchange.redact import Screen
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.walk import holds_links, is_note, walk
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import read_header, render_header
from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg, plural
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import find_secrets, redact
from vault_tool.sources.decode import decode
from vault_tool.storage.files import real_path
from vault_tool.storage.layout import fold, within
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.repository import Repository
from vault_tool.storage.user_config import source_paths
from vault_tool.storage.vault_dir import VaultDir

OKF_VERSION = "0.2"
_FOLDERS, _PAGES = Phrase("Folders", "目录"), Phrase("Pages", "页面")


@dataclass(frozen=True)
class Exported:
    """The result of `wiki export`."""

    path: str
    pages: int
    attachments: int
    redacted: tuple[str, ...]
    skipped: tuple[str, ...]  # Files that belong in the bundle but could not go, each with its reason.


def export_okf(cache: Cache, destination: Path) -> Exported:
    """Write the vault's notes, redacted, to an empty folder as an OKF bundle."""
    vault_dir = cache.vault_dir
    folder = _checked_destination(vault_dir, destination)
    screen, skipped = Screen(allowed_secrets(vault_dir)), []
    everything = sorted(walk(vault_dir).paths())
    targets, entries = Targets(everything), {entry.path: entry for entry in cache.entries()}
    contents: dict[str, bytes] = {}
    texts: dict[str, str] = {}
    excluded = 0
    chosen, unlinked = _chosen(cache, everything, entries, targets)
    for path in chosen:
        try:
            if cache.exclusions.hides(path):
                excluded += 1
                continue
            if find_secrets(path, screen.allowed):
                raise ValueError(msg("its name looks private"))
            if is_note(path):
                texts[path] = screen.text(path, decode((vault_dir.root / path).read_bytes()))
            else:
                contents[path] = screen.attachment(path, (vault_dir.root / path).read_bytes())
        except (OSError, ValueError) as error:
            skipped.append(f"{redact(path)}: {getattr(error, 'strerror', None) or error}")
    if excluded:
        skipped.append(
            msg("{excluded} files: search.exclude or Obsidian's settings exclude them", excluded=excluded)
        )
    if unlinked:
        skipped.append(
            plural(
                "{count} file that no exported page links to: {path}",
                "{count} files that no exported page links to, such as {path}",
                len(unlinked),
                path=redact(unlinked[0]),
            )
        )
    places = _places([*texts, *contents])
    files = {places[path]: content for path, content in contents.items()}
    for path, text in texts.items():
        concept = concept_of(
            entries.get(path) or _unindexed(path, text), text, targets, places, vault_dir.layout.raw
        )
        files[places[path]] = redact(concept, screen.allowed).encode()
    files |= _indexes(files, vault_dir.lang)
    ids = {entries[path].wiki_id for path in texts if path in entries} - {""}
    files[okf.LEDGER_FILE] = render_ledger(vault_dir, ids, set(everything) - places.keys(), screen.allowed)
    _write(folder, files)
    return Exported(str(folder), len(texts), len(contents), tuple(screen.redacted), tuple(skipped))


def _checked_destination(vault_dir: VaultDir, destination: Path) -> Path:
    folder = real_path(destination)
    if folder.is_relative_to(vault_dir.root):
        raise Refused(
            msg("{destination} is inside the vault.", destination=destination),
            hint=msg("Export to a folder outside it."),
        )
    if any(folder.is_relative_to(source) for source in source_paths(vault_dir.root).values()):
        raise Refused(
            msg(
                "{destination} is inside a source folder, and sources are only read.", destination=destination
            )
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(
            msg("{destination} is not an empty folder.", destination=destination),
            hint=msg("Give a new or empty one."),
        )
    return folder


def _chosen(
    cache: Cache, everything: list[str], entries: Mapping[str, NoteInfo], targets: Targets
) -> tuple[list[str], list[str]]:
    """Notes, canvases, bases and raw material, with the attachments that they name; and the other files."""
    layout = cache.vault_dir.layout
    private = (layout.self_layer, layout.snapshots, layout.system, layout.drafts)
    paths = [
        path
        for path in everything
        if not any(within(path, folder) for folder in private)
        if not layout.is_index(path) and not never_open(path) and path != okf.LEDGER_FILE
        if not okf.instructs_agents(path) or _is_about_an_agent(entries.get(path))
    ]
    ignored = Repository(cache.vault_dir.root).ignored(paths)
    paths = [path for path in paths if path not in ignored]
    linked: set[str] = set()
    allowed, hides = set(paths), cache.exclusions.hides
    for path in (path for path in paths if holds_links(path) and not hides(path)):
        named = [(link.target, link.kind) for link in cache.links_from(path) if link.kind != "file"]
        fields = entries[path].fields if path in entries else {}
        named += [(name, "markdown") for key in PATH_FIELDS for name in paths_in(fields.get(key))]
        for name, kind in named:
            found = targets.find(name, path, kind)
            if len(found) == 1 and found[0] in allowed:
                linked.add(found[0])
    chosen = {path for path in paths if holds_links(path) or path in linked or within(path, layout.raw)}
    return sorted(chosen), sorted(path for path in allowed - chosen if not hides(path))


def _is_about_an_agent(entry: NoteInfo | None) -> bool:
    """Whether a file is a note about an agent (`Claude.md`), not instructions (`CLAUDE.md`)."""
    return entry is not None and bool(entry.wiki_id or not posixpath.basename(entry.path)[:5].isupper())


def _unindexed(path: str, text: str) -> NoteInfo:
    """Describe a note that the cache does not hold, such as one in another encoding."""
    header = read_header(text)
    title, tags = header.text("title") or posixpath.basename(path)[:-3], tuple(header.texts("tags"))
    return NoteInfo(
        path, "", title, "", header.text("type"), "", "", 1, (), tags, "", dict(header.fields), "", 0
    )


def _places(paths: Iterable[str]) -> dict[str, str]:
    """Map vault paths to bundle paths, renaming those that OKF or an agent would misread."""
    places = {path: path for path in paths}
    taken = set(map(fold, places))
    for path in places:
        if okf.is_reserved(path) or okf.instructs_agents(path):
            places[path] = next(other for other in okf.alternatives(path, "page") if fold(other) not in taken)
            taken.add(fold(places[path]))
    return places


def _indexes(files: Mapping[str, bytes], lang: str) -> dict[str, bytes]:
    """Build the `index.md` of each folder in the bundle."""
    pages: defaultdict[str, list[str]] = defaultdict(list)
    below: defaultdict[str, set[str]] = defaultdict(set)
    for path in sorted(filter(is_note, files)):
        header, (folder, name) = read_header(files[path].decode()), posixpath.split(path)
        about = inert(" ".join(header.text("description").split()))
        pages[folder].append(
            f"* [{inert(header.text('title'))}]({address(name)}){' - ' if about else ''}{about}"
        )
        while folder:
            folder, name = posixpath.split(folder)
            below[folder].add(f"* [{inert(name)}]({address(name)}/{okf.INDEX})")
    indexes = {}
    for folder in {"", *pages, *below}:
        listed = ((_FOLDERS, sorted(below[folder])), (_PAGES, pages[folder]))
        sections = ["\n".join([f"# {title.say(lang)}", "", *lines, ""]) for title, lines in listed if lines]
        top = [] if folder else [render_header({"okf_version": OKF_VERSION})]
        indexes[posixpath.join(folder, okf.INDEX)] = "\n".join([*top, *sections]).encode()
    return indexes


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    existed = folder.exists()
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    except BaseException as error:  # Half a bundle would pass for a whole one.
        for place in {folder / path.partition("/")[0] for path in files} if existed else [folder]:
            if place.is_dir():
                shutil.rmtree(place, ignore_errors=True)
            elif place.exists():
                place.unlink()
        if isinstance(error, OSError):
            raise WikiError(
                msg("{folder} cannot be written: {strerror}.", folder=folder, strerror=error.strerror)
            ) from None
        raise
