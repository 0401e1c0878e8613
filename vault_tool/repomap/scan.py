"""Reading a repository: its modules and manifests. A module is parsed again only when its bytes change."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from vault_tool.model.digests import digest, version_of
from vault_tool.model.facts import Finding
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact
from vault_tool.repomap import languages, symbols
from vault_tool.repomap.languages import Language, language_of
from vault_tool.repomap.symbols import Symbol, read_symbols
from vault_tool.repomap.walking import repository_files
from vault_tool.sources import formats
from vault_tool.sources.decode import decode
from vault_tool.sources.extractors import extract
from vault_tool.sources.walk import is_side_folder
from vault_tool.storage.files import replace_file
from vault_tool.storage.vault_dir import VaultDir

Progress = Callable[[str, int, int], None]
_MINIFIED = 500  # Characters in an average line.


class Module(NamedTuple):
    path: str
    language: str
    symbols: list[Symbol]


@dataclass
class Contents:
    """The modules, manifests and description that were read from a repository."""

    modules: list[Module] = field(default_factory=list)
    manifests: dict[str, tuple[Finding, ...]] = field(default_factory=dict)
    description: str = ""
    unparsed: dict[str, str] = field(default_factory=dict)  # Why, by path.
    parsed: int = 0  # The modules that were not known from an earlier build.


class _ParseCache:
    """A cache of the symbols in each version of a file. Losing it only costs time."""

    def __init__(self, vault_dir: VaultDir, folder: Path) -> None:
        self._file = vault_dir.cache_dir / "maps" / f"{digest(folder)}.json"
        self._known: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        self.fresh = 0
        grammars = ("python", "javascript", "typescript", "go", "rust", "java")
        self._reader = digest(
            *(Path(module.__file__ or "").read_bytes() for module in (languages, symbols)),
            *(metadata.version(f"tree-sitter-{name}") for name in grammars),
        )
        with suppress(OSError, ValueError, TypeError):
            self._known = dict(json.loads(self._file.read_bytes()))

    def of(self, content: bytes, language: Language) -> tuple[list[Symbol], bool]:
        key = digest(self._reader, language.grammar, version_of(content))
        if key not in self._known:
            text = decode(content)
            if len(text) > _MINIFIED * (text.count("\n") + 10):
                raise ValueError(msg("it is minified"))
            self._known[key] = read_symbols(text, language)
            self.fresh += 1
        found, whole = self._used[key] = self._known[key]
        return [Symbol(*symbol) for symbol in found], whole

    def keep(self) -> None:
        if self.fresh:
            with suppress(OSError):
                replace_file(self._file, json.dumps(self._used).encode())


def read_contents(vault_dir: VaultDir, folder: Path, progress: Progress | None = None) -> Contents:
    contents, parses = Contents(), _ParseCache(vault_dir, folder)
    files = repository_files(vault_dir, folder, contents.unparsed)
    for done, path in enumerate(files):
        if progress:
            progress("read", done, len(files))
        try:
            if language := language_of(path):
                found, whole = parses.of(_bytes(folder / path), language)
                contents.modules.append(Module(redact(path), language.title, found))
                if not whole:
                    contents.unparsed[path] = msg("it does not parse in full, so symbols may be missing")
            _read_manifest(contents, folder, path)
        except Exception as error:  # One odd file must not stop the map of all the others.
            contents.unparsed[path] = getattr(error, "strerror", "") or str(error) or type(error).__name__
    parses.keep()
    contents.parsed = parses.fresh
    return contents


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > formats.SIZE_LIMIT:
        raise ValueError(msg("it is larger than {size_limit} MB", size_limit=formats.SIZE_LIMIT // 1000000))
    return path.read_bytes()


def _read_manifest(contents: Contents, folder: Path, path: str) -> None:
    kind = formats.format_of(path)
    if kind not in ("dockerfile", "compose", "readme") and not formats.is_manifest_format(kind):
        return
    if any(is_side_folder(str(folder / above)) for above in Path(path).parents[:-1]):
        return
    findings = extract(kind, decode(_bytes(folder / path)), f"{folder.name}/{path}").findings
    if kind != "readme":
        contents.manifests[redact(path)] = findings
    said = next((finding.value for finding in findings if finding.attribute == "description"), "")
    if said and "/" not in path and (kind != "readme" or not contents.description):
        contents.description = said
