"""`wiki repo build`: bring a map's pages in line with its repository."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.markdown.header import render_header
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.model.terms import Zone
from vault_tool.pages.related import map_page_id
from vault_tool.privacy.secrets import redact
from vault_tool.repomap import registry
from vault_tool.repomap.grouping import group_modules, rows_of
from vault_tool.repomap.registry import DIRECTORIES, OVERVIEW, STACK, Map, MapPage, Ownership, Place
from vault_tool.repomap.render import GONE, Renderer
from vault_tool.repomap.scan import Contents, Progress, read_contents
from vault_tool.search.ranking import SYMBOLS
from vault_tool.sources.git_history import head_of
from vault_tool.storage.files import real_path
from vault_tool.storage.layout import fold
from vault_tool.storage.ledger import map_file
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write


@dataclass(frozen=True)
class Built:
    """The result of `wiki repo build`."""

    name: str
    overview: str | None
    modules: int
    symbols: int
    parsed: int  # The modules that had to be parsed.
    written: tuple[str, ...]
    removed: tuple[str, ...]
    taken_over: tuple[str, ...]
    unparsed: tuple[str, ...]
    commit: str | None
    warnings: tuple[str, ...]


def build_map(vault_dir: VaultDir, caller: Caller, path: Path, progress: Progress | None = None) -> Built:
    """Parse a repository, and write or update the pages of its map."""
    folder = real_path(path)
    if not folder.is_dir():
        raise BadInput(
            msg("{path} is not a folder.", path=path)
            if folder.exists()
            else msg("There is no folder {path}.", path=path)
        )
    if folder.is_relative_to(vault_dir.root):
        raise BadInput(
            msg("{path} is inside the vault.", path=path), hint=msg("Give the folder of a code repository.")
        )
    head, contents = head_of(folder), read_contents(vault_dir, folder, progress)
    if not contents.modules:
        why = "".join(f" {path}: {cause}." for path, cause in list(contents.unparsed.items())[:3])
        raise BadInput(
            msg(
                "{path} holds no Python, JavaScript, TypeScript, Go, Rust or Java that is read.{why}",
                path=path,
                why=why,
            )
        )

    def plan(changes: ChangeSet) -> _Update:
        name, known_here = _name_for(vault_dir, folder)
        update = _Update(changes, registry.read_map(vault_dir, name, changes.read), contents)
        if not known_here or not update.map.pages:
            changes.zone = Zone.YELLOW
        changes.summary = (
            msg("Rebuild the map of {name}", name=name)
            if update.map.pages
            else msg("Map the repository {name}", name=name)
        )
        update.stage(head)
        return update

    receipt = write(vault_dir, caller, plan)
    update = receipt.result
    registry.save_place(vault_dir, update.map.name, Place(str(folder), head, registry.state_of(update.map)))
    unparsed = sorted(contents.unparsed.items())
    return Built(
        name=update.map.name,
        overview=update.paths.get(OVERVIEW),
        modules=len(contents.modules),
        symbols=rows_of(contents.modules),
        parsed=contents.parsed,
        written=tuple(update.written),
        removed=tuple(update.removed),
        taken_over=tuple(update.taken_over),
        unparsed=tuple(redact(path) for path, _ in unparsed),
        commit=receipt.commit,
        warnings=(*receipt.warnings, *(redact(f"{path}: {why.rstrip('.')}.") for path, why in unparsed)),
    )


def _name_for(vault_dir: VaultDir, folder: Path) -> tuple[str, bool]:
    """The map's name, and whether it was built from this folder before.

    A map whose folder has gone, or that came with a clone, is continued by a folder of its name.
    """
    places, mapped = registry.places(vault_dir), registry.map_names(vault_dir)
    if name := next((name for name, place in places.items() if place.path == str(folder)), None):
        return name, True
    taken = {fold(name) for name in mapped if name in places and Path(places[name].path).is_dir()}
    stem = file_stem(redact(folder.name))
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    name = next(name for name in names if fold(name) not in taken)
    return next((known for known in mapped if fold(known) == fold(name)), name), False


class _Update:
    """Stages a rebuild of a map's pages, leaving those that the owner took over."""

    def __init__(self, changes: ChangeSet, found: Map, contents: Contents) -> None:
        self.changes, self.map = changes, found
        self.renderer = Renderer(found.name, changes.lang, contents, group_modules(contents.modules))
        self.paths: dict[str, str] = {}  # The pages that the map has once it is built.
        self.written: list[str] = []
        self.removed: list[str] = []
        self.taken_over: list[str] = []

    def stage(self, head: str) -> None:
        changes, titles, pages = self.changes, self.renderer.titles, self.map.pages
        for key in titles:
            wiki_id = map_page_id(self.map.name, key)
            pages.setdefault(key, MapPage(key, wiki_id, ""))
        owners = {key: page.ownership(changes) for key, page in pages.items()}
        ours = [key for key in titles if owners[key] is Ownership.REBUILDABLE]
        surplus = [
            page
            for key, page in pages.items()
            if key not in ours and owners[key] is not Ownership.TAKEN_OVER and page.is_as_built(changes)
        ]
        for key, page in pages.items():
            if owners[key] is Ownership.TAKEN_OVER and (path := page.path_in(changes)):
                self.paths[key] = path
                self.taken_over.append(path)
        for key in ours:
            self.paths[key] = pages[key].path_in(changes) or self._reserve(titles[key])
        links = {key: wikilink(path, titles[key]) for key, path in self.paths.items() if key in titles}
        for key in ours:
            page_type = "context" if key in (OVERVIEW, DIRECTORIES, STACK) else SYMBOLS
            self._put(pages[key], self.paths[key], titles[key], page_type, self.renderer.body(key, links))
        rewritten = {self.paths[key] for key in ours} | {page.path_in(changes) for page in surplus}
        for page in surplus:
            self._retire(page, links.get(OVERVIEW, ""), rewritten)
        if self.written or self.removed:
            self.map.commit = head
        changes.put_records(map_file(changes.layout, self.map.name), self.map.records())

    def _reserve(self, title: str) -> str:
        folder = f"{self.changes.layout.folder_for('context')}/{self.map.name}"
        path = self.changes.free_path(folder, title)
        self.changes.put(path, "")  # So that the next title cannot get the same file name.
        return path

    def _put(self, page: MapPage, path: str, title: str, page_type: str, body: str) -> None:
        header = render_header({"wiki_id": page.id, "title": title, "type": page_type})
        content = redact(f"{header}\n{body}", self.changes.allowed).encode()
        built = registry.page_hash(content)
        if built != registry.page_hash(self.changes.read(path) or b""):
            self.changes.put(path, content)
            self.written.append(path)
        self.map.pages[page.key] = page._replace(built=built)

    def _retire(self, page: MapPage, overview: str, rewritten: set[str | None]) -> None:
        """Remove a page, or leave a redirect for as long as somebody else's text links to it."""
        changes, layout = self.changes, self.changes.layout
        entry = changes.with_id(page.id)[0]
        sources = {link.source for link in changes.cache.links_to(entry.path)} - rewritten
        if any(not layout.is_index(path) and not layout.is_bookkeeping(path) for path in sources):
            body = GONE.say(changes.lang, link=overview).strip()
            self._put(page, entry.path, entry.title, "redirect", f"{body}\n")
            return
        changes.remove(entry.path)
        self.removed.append(entry.path)
        if page.chosen is Ownership.IGNORED:
            self.map.pages[page.key] = page._replace(built="")
        else:
            del self.map.pages[page.key]
