"""Walks the source folders and says which projects and files they hold, without reading them."""

import contextlib
import os
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from vault_tool.model.digests import digest
from vault_tool.model.messages import msg
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import redact_path
from vault_tool.sources import formats
from vault_tool.sources.document_files import document_files, is_mostly_code
from vault_tool.sources.registry import registry
from vault_tool.sources.walk import (
    GIT_CONFIG,
    Folder,
    PathFilter,
    is_foreign,
    is_side_folder,
    is_tool_folder,
    walk,
)
from vault_tool.sources.worktrees import extra_worktrees
from vault_tool.storage.registers import allowed_secrets, project_records, source_folders
from vault_tool.storage.vault_dir import VaultDir

# File systems keep coarse times, so a file this fresh can change again without its times changing.
SETTLED_NS = 2_000_000_000
_DAY_FOLDER = re.compile(r"(?:^|/)20\d\d[-._年/]?[01]?\d[-._月/]?[0-3]\d日?/$")
_HEAD_STATE = ("HEAD", "logs/HEAD", "packed-refs", "refs/heads", "reftable")
_redacted = lru_cache(maxsize=4096)(redact_path)  # Projects share most of their names.


class SourceFile(NamedTuple):
    """A file that facts may be read from."""

    id: str  # source-name/relative/path
    path: str
    component: str
    prose: bool
    format: str = ""  # Its extractor, which depends on its place in the project. Judged by name if empty.
    root: str = ""  # Its project's, within which its extractor may consult other files.


class Project(NamedTuple):
    """A repository, or a folder with a manifest or README, and its files."""

    root: str  # source-name, or source-name/relative
    title: str
    path: str
    files: tuple[SourceFile, ...]
    stamp: str  # Changes whenever the project may have changed.


class Survey(NamedTuple):
    """What the source folders hold, and what could not be looked at."""

    projects: tuple[Project, ...]
    loose: tuple[SourceFile, ...]  # Prose in no project.
    offline: tuple[str, ...]
    unreadable: tuple[str, ...]
    ignored: int
    warnings: tuple[str, ...]
    documents: tuple[tuple[str, str], ...] = ()  # The id and path of each one outside the code projects.
    other_files: tuple[str, ...] = ()  # Those that stand among them, in a format with no reader.


@dataclass
class _OpenProject:
    """A project whose files are still being found."""

    prefix: str
    path: str
    files: list[SourceFile] = field(default_factory=list)
    marks: list[object] = field(default_factory=list)
    formats_seen: set[tuple[str, str]] = field(default_factory=set)

    def mark(self, name: str, status: os.stat_result) -> None:
        """Add a file's size and times to the project's stamp."""
        self.marks.append((name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        now = time.time_ns()
        if min(abs(now - status.st_mtime_ns), abs(now - status.st_ctime_ns)) < SETTLED_NS:
            self.marks.append(now)


class _Place(NamedTuple):
    """The project and component that a folder belongs to."""

    project: _OpenProject | None = None
    component: str = ""  # The prefix of the nearest manifest's folder, or of the project.


class _Surveyor:
    """Sorts the files that a walk finds into projects."""

    def __init__(self, source_roots: set[str], allowed: frozenset[str]) -> None:
        self.source_roots, self.allowed = source_roots, allowed
        self.projects: list[Project] = []
        self.loose: list[SourceFile] = []
        self.unreadable: list[str] = []
        self.warnings: list[str] = []
        self.ignored = 0
        self.documents: list[tuple[str, str]] = []
        self.other_files: list[str] = []

    def source(self, path_filter: PathFilter) -> bool:
        """Survey one source folder. Returns False if it holds nothing."""
        self.path_filter = path_filter
        self.open_projects: list[_OpenProject] = []
        self.code_places: set[str] = set()  # The prefixes of the folders that have a manifest.
        self.saw_a_file = False
        self.plain_folders: defaultdict[str | None, list[Folder]] = defaultdict(list)  # By project.
        self.places = {"": _Place()}  # Of the folders that wait for their visit, by prefix.
        # Breadth first, so that the top-most of two compose files is the main one.
        walk(path_filter, self._visit, self._unreadable, skip=self._skip)
        self._find_documents()
        for project in self.open_projects:
            title = os.path.basename(project.path) or path_filter.name
            files = tuple(sorted(project.files))
            self.projects.append(
                Project(self._id(project.prefix), title, project.path, files, digest(*project.marks))
            )
        return self.saw_a_file

    def _find_documents(self) -> None:
        """List the documents in no project, and in those projects that hold more writing than code."""
        for project, folders in self.plain_folders.items():
            if project is not None and is_mostly_code(name for f in folders for name in f.entries):
                continue
            for folder in folders:
                for name, path, readable in document_files(folder, self.path_filter, project):
                    source = self._id(folder.prefix + name)
                    if (shown := _redacted(name, self.allowed)) != name:
                        self.warnings.append(
                            msg(
                                "{prefix} is skipped until it is renamed.",
                                prefix=self._id(folder.prefix + shown),
                            )
                        )
                    elif readable:
                        self.documents.append((source, path))
                    else:
                        self.other_files.append(source)

    def _id(self, relative: str) -> str:
        return f"{self.path_filter.name}/{relative}".rstrip("/")

    def _unreadable(self, relative: str, error: OSError) -> None:
        self.unreadable.append(self._id(relative))
        self.warnings.append(
            msg(
                "{relative} cannot be read: {strerror}.", relative=self._id(relative), strerror=error.strerror
            )
        )

    def _skip(self, folder: Folder) -> bool:
        return is_tool_folder(folder) or self.path_filter.is_vault(folder.path)

    def _visit(self, folder: Folder) -> list[str]:
        files, below = self._sort_out(folder)
        place = self._place(folder, self.places.pop(folder.prefix), {entry.name for entry in files})
        if any(formats.is_manifest(entry.name) for entry in files):
            self.code_places.add(place.component)
        if not place.project or (
            place.component == place.project.prefix and place.component not in self.code_places
        ):
            self.plain_folders[place.project.prefix if place.project else None].append(folder)
        for entry in files:
            self._list(entry, folder.prefix + entry.name, place)
        self._name_unread(folder, place)
        names = [
            entry.name
            for entry in below
            if not (is_side_folder(entry.path) if place.project else entry.name in formats.CI_FOLDERS)
        ]
        self.places.update({f"{folder.prefix}{name}/": place for name in names})
        return names

    def _name_unread(self, folder: Folder, place: _Place) -> None:
        """Warn of the manifests that no extractor reads, at the top of a project or outside any."""
        if place.project is None or place.project.prefix == folder.prefix:
            for name in sorted(filter(formats.unread_manifest, folder.entries)):
                if not self.path_filter.ignores(folder.prefix + name, folder.rules):
                    file, tool = (
                        self._id(folder.prefix + _redacted(name, self.allowed)),
                        formats.unread_manifest(name),
                    )
                    self.warnings.append(
                        msg(
                            "{file} gives no facts: wiki cannot read the manifests of {tool}.",
                            file=file,
                            tool=tool,
                        )
                    )

    def _sort_out(self, folder: Folder) -> tuple[list[os.DirEntry[str]], list[os.DirEntry[str]]]:
        """The files and the folders that may be looked at."""
        files: list[os.DirEntry[str]] = []
        below: list[os.DirEntry[str]] = []
        # COPYING.LESSER comes first, since the COPYING beside it is only the licence that it builds on.
        for name in sorted(folder.entries, key=lambda name: (name != "COPYING.LESSER", name)):
            entry, relative = folder.entries[name], folder.prefix + name
            hidden = name.startswith(".")
            if hidden and name not in formats.CI_FOLDERS and not formats.named_format(name):
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            self.saw_a_file |= not (is_folder or hidden)
            if (
                is_foreign(name) or entry.path in self.source_roots
                if is_folder
                else not formats.may_be_read(folder.prefix, name)
            ):
                continue
            if any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
                self.warnings.append(
                    msg(
                        "{relative} is skipped: its name is not plain text.",
                        relative=ascii(self._id(relative)),
                    )
                )
            elif self.path_filter.ignores(relative + "/" * is_folder, folder.rules):
                self.ignored += 1
            elif (shown := _redacted(name, self.allowed)) != name:
                self.warnings.append(
                    msg("{prefix} is skipped until it is renamed.", prefix=self._id(folder.prefix + shown))
                )
            elif is_folder:
                below.append(entry)
            elif never_open(relative) or (entry.is_symlink() and not self.path_filter.admit(relative)):
                self.ignored += 1
            elif os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file():
                files.append(entry)
        return files, below

    def _place(self, folder: Folder, outer: _Place, names: set[str]) -> _Place:
        """Start a project or a component here, if this folder is one."""
        repository = ".git" in folder.entries
        if not formats.CI_FOLDERS.isdisjoint(folder.prefix.split("/")):
            return outer
        # Every folder of a CMake project has this file, so it starts a project but no component.
        manifest = any(map(formats.is_manifest, names - {"CMakeLists.txt"} if outer.project else names))
        # The README of `meetings/2025-10-14/` holds that day's notes.
        described = "readme" in map(formats.named_format, names) and not _DAY_FOLDER.search(folder.prefix)
        if repository or (not outer.project and (manifest or described)):
            project = _OpenProject(folder.prefix, folder.path)
            self.open_projects.append(project)
            if repository:
                self._repository(project)
            return _Place(project, folder.prefix)
        if manifest and formats.DOC_FOLDERS.isdisjoint(
            folder.prefix[len(outer.component) :].lower().split("/")
        ):
            return _Place(outer.project, folder.prefix)
        return outer

    def _repository(self, project: _OpenProject) -> None:
        """Add a repository's HEAD to the project's stamp, and its git config to the files."""
        self.saw_a_file = True
        git = os.path.join(project.path, ".git")
        if not os.path.isdir(git):  # A worktree: finding its HEAD means reading outside the folder.
            project.marks.append(time.strftime("%Y-%m-%d"))
        for name in _HEAD_STATE:
            with contextlib.suppress(OSError):
                project.mark(name, os.stat(os.path.join(git, name)))
        relative, path = project.prefix + GIT_CONFIG, os.path.join(git, "config")
        linked = os.path.islink(git) or os.path.islink(path)
        if not linked and os.path.isfile(path) and not self.path_filter.ignores(relative, ()):
            project.mark(relative, os.stat(path))
            project.files.append(SourceFile(self._id(relative), path, "", False, "git_config"))

    def _list(self, entry: os.DirEntry[str], relative: str, place: _Place) -> None:
        """Add a file to its project, or to the loose prose."""
        project = place.project
        kind = formats.format_of(relative[len(place.component) :] if project else entry.name)
        if not kind:
            if project and entry.name in formats.CONSULTED:
                with contextlib.suppress(OSError):
                    project.mark(relative, entry.stat())
            return
        try:
            status = entry.stat()
        except OSError as error:
            self._unreadable(relative, error)
            return
        if kind in ("prose", "overview") and status.st_size > formats.SIZE_LIMIT:
            self.ignored += 1
        elif project:
            if kind in formats.LESSER and (place.component, kind) in project.formats_seen:
                kind = formats.LESSER[kind]
            project.formats_seen.add((place.component, kind))
            component = place.component[len(project.prefix) :].rstrip("/")
            root = self._id(project.prefix)
            project.files.append(
                SourceFile(self._id(relative), entry.path, component, kind in formats.PROSE, kind, root)
            )
            project.mark(relative, status)
        elif kind in formats.PROSE:
            self.loose.append(SourceFile(self._id(relative), entry.path, "", True, "prose"))


def survey(vault_dir: VaultDir) -> Survey:
    """Find the projects and loose prose in every source folder."""
    folders = source_folders(vault_dir)
    path_filters = {
        name: PathFilter(vault_dir, name, folder.path) for name, folder in folders.items() if folder.path
    }
    surveyor = _Surveyor(
        {path_filter.root for path_filter in path_filters.values()}, allowed_secrets(vault_dir)
    )
    offline = [
        name
        for name in sorted(folders)
        if name not in path_filters
        or not os.path.isdir(path_filters[name].root)
        or not surveyor.source(path_filters[name])
    ]
    worktrees = extra_worktrees(project.path for project in surveyor.projects)
    if worktrees:  # One that has a page already keeps it.
        known = {record["root"] for record in project_records(vault_dir)}
        worktrees -= {project.path for project in surveyor.projects if project.root in known}
    return Survey(
        projects=tuple(sorted(project for project in surveyor.projects if project.path not in worktrees)),
        loose=tuple(sorted(surveyor.loose)),
        offline=tuple(offline),
        unreadable=tuple(surveyor.unreadable),
        ignored=surveyor.ignored + len(worktrees),
        warnings=(*registry().problems, *surveyor.warnings),
        documents=tuple(sorted(surveyor.documents)),
        other_files=tuple(sorted(surveyor.other_files)),
    )
