"""`wiki ingest`: files become notes under `raw/`, word for word apart from their secrets."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from vault_tool.changes import ChangeSet
from vault_tool.markdown.escape import fenced
from vault_tool.markdown.header import read_header, render_header, set_field
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.model.messages import msg
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import find_secrets, redact, redact_path
from vault_tool.privacy.tables import redact_columns
from vault_tool.sources.convert import format_of, is_unreadable_kind, text_of, why_not_taken
from vault_tool.sources.walk import Folder, PathFilter, Rules, is_foreign, prefix_of, walk
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write

_PRIVATE = msg("it is private by its name, and is never opened")


def check_openable(path: Path) -> None:
    """Refuse a private or special file. A link is judged by its own name and by its target's."""
    if any(never_open(str(place)) for place in (os.path.abspath(path), os.path.realpath(path))):
        raise Refused(_PRIVATE)
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise BadInput(msg("it is not a regular file") if path.exists() else msg("there is no such file"))


def files_under(vault_dir: VaultDir, folder: Path) -> list[tuple[Path, str]]:
    """List each entry with the reason to leave it out, which is empty for a file to take."""
    folder = folder.resolve()
    top = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), folder)
    path_filter, start = PathFilter(vault_dir, top.name, top), prefix_of(folder, top)
    found = []

    def visit(inner: Folder) -> Iterator[str]:
        for path in sorted(Path(entry.path) for entry in inner.entries.values()):
            is_folder = inner.entries[path.name].is_dir(follow_symlinks=False)
            why = _why_not(path_filter, path, inner.prefix + path.name + "/" * is_folder, inner.rules)
            if is_folder and not why:
                yield path.name
            else:
                found.append((path, why))

    def on_error(prefix: str, error: OSError) -> None:
        found.append((top / prefix, msg("it cannot be read: {strerror}", strerror=error.strerror)))

    walk(path_filter, visit, on_error, start=start, rules=path_filter.rules_above(start), depth_first=True)
    return found


def _why_not(path_filter: PathFilter, entry: Path, relative: str, rules: Rules) -> str:
    if never_open(str(entry)):
        return _PRIVATE
    if entry.is_symlink():
        return msg("it is a symbolic link")
    if entry.name.startswith((".", "~$")) or is_foreign(entry.name):
        return msg("it is hidden or installed")
    if path_filter.is_vault(str(entry)):
        return msg("it is the vault")
    return msg("it is ignored") if path_filter.ignores(relative, rules) else ""


GRADES = ("A", "B", "C")


class Material(NamedTuple):
    """A file converted to text and redacted, ready to store in `raw/`."""

    name: str
    origin: str
    format: str
    text: str
    fingerprint: str
    redacted: list[tuple[int, str]]  # Line and rule.


@dataclass
class Ingestion:
    """The result of `wiki ingest`."""

    ingested: list[dict[str, str]] = field(default_factory=list)  # origin, path, fingerprint
    duplicates: list[dict[str, str]] = field(default_factory=list)  # The same; `path` is the earlier copy.
    graded: list[str] = field(default_factory=list)  # Earlier copies whose grade changed.
    redacted: list[dict[str, object]] = field(default_factory=list)  # origin, line, rule
    skipped: list[dict[str, str]] = field(default_factory=list)  # origin, reason
    failed: list[dict[str, str]] = field(default_factory=list)
    commit: str | None = None
    warnings: tuple[str, ...] = ()
    exit_code: int = 0


def ingest(
    vault_dir: VaultDir, caller: Caller, paths: Sequence[Path], *, grade: str | None = None
) -> Ingestion:
    """Copy files into `raw/` as redacted notes.

    A file that cannot be taken is listed under `failed`, and the others land in one commit.
    """
    result, allowed = Ingestion(), allowed_secrets(vault_dir)
    materials = []
    for path in _chosen(vault_dir, paths, result):
        try:
            materials.append(_material(vault_dir, path, allowed))
        except (WikiError, OSError) as error:
            why = (
                error.message
                if isinstance(error, WikiError)
                else msg("it cannot be read: {strerror}", strerror=error.strerror)
            )
            result.failed.append({"origin": _origin(path), "reason": why})
            result.exit_code = max(result.exit_code, getattr(error, "exit_code", BadInput.exit_code))
    if materials:
        receipt = write(vault_dir, caller, lambda changes: _store(changes, materials, grade, result))
        result.commit, result.warnings = receipt.commit, receipt.warnings
    return result


def _chosen(vault_dir: VaultDir, paths: Sequence[Path], result: Ingestion) -> Iterator[Path]:
    for given in paths:
        if not os.path.lexists(given) and given.parts[:1] == Path(vault_dir.layout.raw).parts[:1]:
            given = vault_dir.root / given  # A path as `wiki` prints it.
        if not given.is_dir():
            yield given
            continue
        for path, why in files_under(vault_dir, given):
            if why or not format_of(path):
                reason = why or (
                    why_not_taken(path) if is_unreadable_kind(path) else msg("its kind is not taken")
                )
                result.skipped.append({"origin": _origin(path), "reason": reason})
            else:
                yield path


def _origin(path: Path) -> str:
    place, own = Path(os.path.abspath(path)), Path.home()
    shown = f"~/{place.relative_to(own).as_posix()}" if place.is_relative_to(own) else place.as_posix()
    return redact_path(os.fsencode(shown).decode(errors="replace"))


def _material(vault_dir: VaultDir, path: Path, allowed: frozenset[str]) -> Material:
    check_openable(path)
    text, origin, kind = text_of(path), _origin(path), format_of(path)
    redacted: list[tuple[int, str]] = []
    if kind not in ("json", "yaml", "toml"):
        text, redacted = redact_columns(text, ",;\t|" if kind == "csv" else "\t|", allowed)
    redacted += [(secret.line, secret.rule) for secret in find_secrets(text, allowed)]
    text = redact(text, allowed).rstrip()
    if left := find_secrets(fenced(text), allowed):
        raise BadInput(
            msg(
                "line {line} holds a {rule} that could not be redacted",
                line=left[0].line - 1,
                rule=left[0].rule,
            )
        )
    # Of the redacted text, so that it gives no secret away, and is the same in every encoding.
    fingerprint = version_of(text.encode())
    if path.resolve().is_relative_to(vault_dir.root / vault_dir.layout.raw):
        fingerprint = read_header(text).text("fingerprint", fingerprint)
    return Material(origin.rpartition("/")[2], origin, kind, text, fingerprint, sorted(redacted))


def _store(changes: ChangeSet, materials: list[Material], grade: str | None, result: Ingestion) -> None:
    raw = changes.layout.raw
    known = {str(entry.fields.get("fingerprint")): entry.path for entry in changes.entries(under=raw)}
    for material in materials:
        earlier = known.get(material.fingerprint)
        # The suffix keeps `Docker.md` from ever competing with the owner's [[Docker]].
        stem = f"{Path(material.name).stem}-{material.fingerprint[:6]}"
        path = earlier or changes.free_path(f"{raw}/{changes.today.replace('-', '/')}", stem)
        listed = {"origin": material.origin, "path": path, "fingerprint": material.fingerprint}
        (result.duplicates if earlier else result.ingested).append(listed)
        if not earlier:
            known[material.fingerprint] = path
            changes.put(path, _note(material, changes.today, grade))
            result.redacted += [
                {"origin": material.origin, "line": line, "rule": rule} for line, rule in material.redacted
            ]
        elif grade and read_header(changes.text(path)).text("grade") != grade:
            changes.put(path, set_field(changes.text(path), "grade", grade, path=path))
            result.graded.append(path)
    verb = "Ingest" if result.ingested else "Grade"
    paths = [entry["path"] for entry in result.ingested] or result.graded
    changes.summary = f"{verb} {paths[0] if len(paths) == 1 else f'{len(paths)} files'}"


def _note(material: Material, today: str, grade: str | None) -> str:
    fields = {
        "title": _plain(material.name),
        "origin": _plain(material.origin),
        "format": material.format,
        "fingerprint": material.fingerprint,
        "created": today,
        "grade": grade,
    }
    return f"{render_header(fields)}\n{fenced(material.text)}\n"


def _plain(name: str) -> str:
    """Percent-encode brackets, since a header cannot escape a link or a template command."""
    return re.sub(r"[\[\]<{\x00-\x1f]", lambda found: quote(found[0]), name)
