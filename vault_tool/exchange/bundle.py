"""Reading a bundle or a Studio folder: what each file is, and its intended path in the vault."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vault_tool.exchange import okf
from vault_tool.exchange.ledger import BundleLedger, parse_ledger
from vault_tool.exchange.links import Targets
from vault_tool.exchange.okf import restored
from vault_tool.exchange.redact import Screen
from vault_tool.index.walk import holds_links, is_note
from vault_tool.markdown.canvas_links import links_in
from vault_tool.markdown.header import read_header, render_header
from vault_tool.markdown.slugs import file_stem, slug
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import redact, redact_path
from vault_tool.sources.decode import decode
from vault_tool.sources.walk import is_foreign
from vault_tool.storage.layout import Layout, within

OKF, STUDIO = "okf", "studio"
STUDIO_TYPES = {"concepts": "concept", "strategies": "strategy", "anti-patterns": "anti-pattern"}
LARGEST_FILE, LARGEST_IMPORT = 50_000_000, 500_000_000  # A change is held in memory.
PATH_FIELDS = ("resource", "computation", "sources", "executor", "attester")


@dataclass
class BundleFile:
    """One file of a bundle, read and redacted."""

    file: str  # Its path in the bundle.
    known_as: str  # The path by which the other files' links name it.
    wanted: str  # Where it would go in the vault. This is not to be trusted.
    content: str | bytes  # Redacted; text for Markdown.
    verbatim: bool  # It needs no header of ours: it came from a vault, or is raw material.

    @property
    def version(self) -> str:
        return version_of(self.content.encode() if isinstance(self.content, str) else self.content)


@dataclass
class Bundle:
    """The files to import from a folder, and those that were skipped."""

    folder: Path
    format: str
    default_folder: str  # Where its pages go, unless they say otherwise.
    bundle_files: list[BundleFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    ledger: BundleLedger = field(default_factory=BundleLedger)

    def skip(self, file: str, why: object) -> None:
        self.skipped.append(redact(f"{file}: {getattr(why, 'strerror', None) or why}"))


def read_bundle(folder: Path, layout: Layout, screen: Screen) -> Bundle:
    studio = not (folder / okf.LEDGER_FILE).exists() and any(
        place.name in STUDIO_TYPES for place in folder.glob("wiki/*/*")
    )
    default_folder = f"{layout.folder_for('knowledge')}/{slug(redact(folder.name))}"
    bundle = Bundle(folder, STUDIO if studio else OKF, default_folder)
    _Reader(bundle, layout, screen).read()
    return bundle


class _Reader:
    """Fills a `Bundle` from its folder, within the size limits."""

    def __init__(self, bundle: Bundle, layout: Layout, screen: Screen) -> None:
        self.bundle, self.layout, self.screen = bundle, layout, screen
        self.bytes_left = LARGEST_IMPORT

    def read(self) -> None:
        bundle, files = self.bundle, sorted(self._files())
        if okf.LEDGER_FILE in files:
            files.remove(okf.LEDGER_FILE)
            bundle.ledger = parse_ledger(
                self._bytes(okf.LEDGER_FILE).decode("utf-8-sig", "replace"), self.screen.allowed
            )
        # A listing says nothing that the vault's own indexes do not, so it comes only where a link needs it.
        later = [file for file in files if not is_note(file) or okf.base(file) == okf.INDEX]
        for file in sorted(set(files) - set(later)):
            self._take(file)
        # A vault's canvases and bases stand by themselves, as its notes do.
        boards = [file for file in later if bundle.ledger.layers and holds_links(file) and not is_note(file)]
        cited = self._cited(Targets(later), boards)
        for file in later:
            listing = is_note(file)
            if listing:
                needed = not bundle.ledger.layers and (file in cited or self._is_concept(file))
            else:
                needed = file in cited or within(self._wanted(file), self.layout.raw)
            if needed:
                self._take(file)
            elif not listing:
                bundle.skip(file, msg("no page refers to it"))

    def _files(self) -> Iterator[str]:
        bundle = self.bundle
        for place, folders, files in os.walk(bundle.folder, onerror=lambda e: bundle.skip(e.filename, e)):
            for name in [*folders, *files]:
                path = Path(place, name)
                file = path.relative_to(bundle.folder).as_posix()
                why = self._refusal(path, file)
                if why is None and name not in folders:
                    yield file
                if why is not None and name in folders:
                    folders.remove(name)
                if why:
                    bundle.skip(file if file.isprintable() else ascii(file), why)

    def _refusal(self, path: Path, file: str) -> str | None:
        """Return why an entry is skipped: None if it is not, and empty if that needs no mention."""
        if path.name.startswith(".") or is_foreign(path.name):
            return ""
        if self.bundle.format == STUDIO and file.partition("/")[0] not in ("wiki", "raw"):
            return msg("only wiki/ and raw/ are imported") if file in ("drafts", "profiles") else ""
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            return msg("it is a link or a special file")
        if file.encode(errors="replace").decode() != file:
            return msg("its name is not UTF-8")
        return msg("it looks private by its name") if never_open(file) else None

    def _bytes(self, file: str) -> bytes:
        size = (self.bundle.folder / file).stat().st_size
        if size > LARGEST_FILE:
            raise ValueError(msg("it is larger than {largest_file} MB", largest_file=LARGEST_FILE // 1000000))
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise BadInput(
                msg("An import is limited to {largest_import} MB.", largest_import=LARGEST_IMPORT // 1000000),
                hint=msg("Import it in parts."),
            )
        return (self.bundle.folder / file).read_bytes()

    def _is_concept(self, file: str) -> bool:
        """Whether an `index.md` is really a page, which the specification does not allow."""
        try:
            return bool(read_header(decode(self._bytes(file))).text("type"))
        except (OSError, ValueError):
            return False

    def _take(self, file: str) -> None:
        try:
            if is_note(file):
                bundle_file = self._note(file, decode(self._bytes(file)))
            else:
                bundle_file = BundleFile(
                    file, file, self._wanted(file), self.screen.attachment(file, self._bytes(file)), True
                )
        except (OSError, ValueError) as error:
            self.bundle.skip(file, error)
        else:
            self.bundle.bundle_files.append(bundle_file)

    def _note(self, file: str, text: str) -> BundleFile:
        if "\0" in text:
            raise ValueError(msg("it is not text"))
        if original := restored(text):
            return BundleFile(
                file, original[0], self._rebased(original[0]), self.screen.text(file, original[1]), True
            )
        if okf.instructs_agents(file) and not read_header(text).text("type"):
            raise ValueError(msg("it holds instructions for agents"))
        wanted = self._wanted(file)
        text, raw = self.screen.text(file, text), within(wanted, self.layout.raw)
        if not raw and (header := read_header(text)).error:
            self.bundle.warnings.append(
                redact(
                    msg(
                        "{file}:{error_line}: the header cannot be read, so it is kept as text.",
                        file=file,
                        error_line=header.error_line,
                    )
                )
            )
            # The keys that can be read stay keys. The whole header goes into a code block.
            unread, body = text[: header.body_start], text[header.body_start :]
            fence = "~" * (3 + max(map(len, re.findall("~+", unread)), default=0))
            kept = f"\n{fence}yaml\n{unread.rstrip()}\n{fence}\n" if unread else ""
            text = f"{render_header(header.fields)}{body.rstrip()}\n{kept}"
        return BundleFile(file, file, wanted, text, raw)

    def _wanted(self, file: str) -> str:
        """Return the vault path that a file should get."""
        if self.bundle.ledger.layers and not is_note(file):
            return self._rebased(file)
        *folders, name = redact_path(file, self.screen.allowed).split("/")
        stem, suffix = posixpath.splitext(name)
        parts = [*map(file_stem, folders), file_stem(stem) + (suffix and f".{slug(suffix)}")]
        if self.bundle.format != STUDIO:
            return "/".join([self.bundle.default_folder, *parts])
        if parts[0] == "raw":
            return "/".join([self.layout.raw, *parts[1:]])
        area = slug(parts[1]) if len(parts) > 2 else slug(self.bundle.default_folder.rpartition("/")[2])
        return f"{self.layout.folder_for('knowledge')}/{area}/{parts[-1]}"

    def _rebased(self, path: str) -> str:
        """Translate a path from the exporting vault's folder names to this vault's."""
        for layer, folder in self.bundle.ledger.layers.items():
            if path.startswith(f"{folder}/"):
                return f"{getattr(self.layout, layer)}{path.removeprefix(folder)}"
        return path

    def _cited(self, targets: Targets, wanted: list[str]) -> set[str]:
        """Return the `wanted` files, and the targets that they and the files read so far link to."""
        cited: set[str] = set()
        waiting = [(f.known_as, f.content) for f in self.bundle.bundle_files if isinstance(f.content, str)]

        def follow(found: set[str]) -> None:
            for path in found - cited:
                if holds_links(path) and not is_note(path):
                    with suppress(OSError, ValueError):  # Taking the file reports this.
                        waiting.append((path, decode(self._bytes(path))))
            cited.update(found)

        follow(set(wanted))
        while waiting:
            source, text = waiting.pop()
            fields = read_header(text).fields
            named = [(link.target, link.kind) for link in links_in(source, text) if link.kind != "file"]
            named += [(path, "markdown") for key in PATH_FIELDS for path in paths_in(fields.get(key))]
            follow({path for name, kind in named if name for path in targets.find(name, source, kind)})
        return cited


def paths_in(value: object) -> list[str]:
    """Return the paths in a path-valued OKF field."""
    if isinstance(value, list):
        return [path for item in value for path in paths_in(item)]
    if isinstance(value, dict):
        return paths_in(value.get("resource"))
    return [value] if isinstance(value, str) else []
