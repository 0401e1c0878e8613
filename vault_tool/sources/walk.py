"""Walks a source folder under its .gitignore files, and says which of its paths may be read."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.exclusions import Exclusions
from vault_tool.privacy.paths import never_open
from vault_tool.sources.gitignore import verdict_of
from vault_tool.storage.projects import holds_vault
from vault_tool.storage.vault_dir import VaultDir

GIT_CONFIG = ".git/config"
# The text of each .gitignore that applies, outermost first, with the length of its folder's prefix.
Rules = tuple[tuple[int, str], ...]


def _read_rules(folder: str, prefix: str, outer: Rules) -> Rules:
    """Add a folder's .gitignore to the rules from above it. Raises OSError if it cannot be read."""
    path = os.path.join(folder, ".gitignore")
    if os.path.islink(path) or not os.path.isfile(path):  # git does not follow a link here either.
        return outer
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return (*outer, (len(prefix), file.read()))


class PathFilter:
    """Decides which paths of one source folder may be read.

    Paths are relative to the folder, and those of folders end in a slash.
    """

    def __init__(self, vault_dir: VaultDir, name: str, root: Path, *, raw: bool = False) -> None:
        self.name = name
        self.root = os.path.realpath(root)
        self._vault = "" if raw else os.path.realpath(vault_dir.root)
        self._ignore = "\n".join(vault_dir.settings["scan.ignore"])
        self._exclusions = Exclusions(vault_dir) if vault_dir.settings["search.exclude"] and not raw else None
        self._rules: dict[str, Rules | None] = {}

    def ignores(self, relative: str, rules: Rules) -> bool:
        """Whether an entry is excluded, given that its folder is not."""
        if self._ignore and any(verdict_of(self._ignore, p) for p in (relative, f"{self.name}/{relative}")):
            return True
        if self._exclusions and self._exclusions.hides_source(f"{self.name}/{relative}"):
            return True
        for start, text in reversed(rules):
            if (verdict := verdict_of(text, relative[start:])) is not None:
                return verdict
        return False

    def is_vault(self, folder: str) -> bool:
        """Whether a folder is our own vault or another space, whose pages are not ours to show."""
        return folder == self._vault or (folder != self.root and holds_vault(folder))

    def rules_above(self, prefix: str, *, unignore: bool = False) -> Rules:
        """The rules that the folders above `prefix` set, for a walk that starts there.

        With `unignore`, rules that exclude the way there are dropped, since it was asked for by name.
        """
        rules: Rules = ()
        above = ""
        for name in prefix.split("/")[:-1]:
            rules = _read_rules(os.path.join(self.root, above), above, rules)
            above += f"{name}/"
            if unignore and self.ignores(above, rules):
                rules = ()
        return rules

    def _rules_in(self, prefix: str) -> Rules | None:
        """The rules that apply inside a folder, or None if it is excluded."""
        if prefix not in self._rules:
            above, slash, name = prefix[:-1].rpartition("/")
            outer = self._rules_in(above + slash) if prefix else ()
            folder = os.path.normpath(os.path.join(self.root, prefix))
            closed = name.lower() == ".git" or self.is_vault(folder)
            if outer is None or closed or (prefix and self.ignores(prefix, outer)):
                self._rules[prefix] = None
            else:
                repository = os.path.lexists(os.path.join(folder, ".git"))
                self._rules[prefix] = _read_rules(folder, prefix, () if repository else outer)
        return self._rules[prefix]

    def allows(self, relative: str) -> bool:
        """Whether a file may be read or a folder entered, by its path alone. `admit` also follows links."""
        try:
            return self._rules_in(relative) is not None if relative[-1:] in "/" else self._allows(relative)
        except OSError:  # Its rules cannot be read.
            return False

    def _allows(self, relative: str) -> bool:
        if f"/{relative}".endswith(f"/{GIT_CONFIG}"):
            return self._rules_in(relative.removesuffix(GIT_CONFIG)) is not None and not self.ignores(
                relative, ()
            )
        above, slash, _ = relative.rpartition("/")
        rules = self._rules_in(above + slash)
        return rules is not None and not self.ignores(relative, rules) and not never_open(relative)

    def relative(self, path: str) -> str | None:
        inside = os.path.join(self.root, "")
        return path[len(inside) :].replace(os.sep, "/") if path.startswith(inside) else None

    def admit(self, relative: str) -> str | None:
        """The real path of a file that may be read. Both a link and its target must be allowed."""
        if "\0" in relative or any(part in ("", ".", "..") for part in relative.split("/")):
            return None
        try:
            path = os.path.realpath(os.path.join(self.root, relative))
            target = self.relative(path)
            allowed = target and all(map(self._allows, {relative, target}))
        except (OSError, ValueError, RecursionError):
            return None
        return path if allowed else None


class Folder(NamedTuple):
    """One folder of a walk, with its listing."""

    path: str
    prefix: str  # Relative to the source folder. It ends in a slash, or is empty for the source folder.
    entries: dict[str, os.DirEntry[str]]
    rules: Rules  # For `PathFilter.ignores`.


def walk(
    path_filter: PathFilter,
    visit: Callable[[Folder], Iterable[str]],
    on_error: Callable[[str, OSError], None],
    *,
    start: str = "",
    rules: Rules = (),
    skip: Callable[[Folder], bool] | None = None,
    depth_first: bool = False,
) -> None:
    """List folders from the prefix `start` down, breadth first, keeping track of the .gitignore rules.

    The caller decides what is left out. `skip` drops a folder before its .gitignore is read, and `visit`
    returns the names of the subfolders to enter. A folder that cannot be read goes to `on_error` by its
    prefix. `rules` are those from above `start`; a nested repository starts afresh, as in git.
    """
    waiting = deque([(os.path.normpath(os.path.join(path_filter.root, start)), start, rules)])
    while waiting:
        path, prefix, rules = waiting.pop() if depth_first else waiting.popleft()
        try:
            with os.scandir(path) as listing:
                entries = {entry.name: entry for entry in listing}
            folder = Folder(path, prefix, entries, () if ".git" in entries else rules)
            if skip and skip(folder):
                continue
            if ".gitignore" in entries:
                folder = folder._replace(rules=_read_rules(path, prefix, folder.rules))
            waiting += [(entries[name].path, f"{prefix}{name}/", folder.rules) for name in visit(folder)]
        except OSError as error:
            on_error(prefix, error)


def prefix_of(folder: Path, top: Path) -> str:
    """A folder's path below `top`, as `walk` takes it."""
    return "".join(f"{name}/" for name in folder.relative_to(top).parts)


def is_tool_folder(folder: Folder) -> bool:
    """Whether a folder is a virtual environment or a tagged cache."""
    return "pyvenv.cfg" in folder.entries or "CACHEDIR.TAG" in folder.entries


_FOREIGN = frozenset({"node_modules", "bower_components", "site-packages", "__pycache__", "__MACOSX"})
_SIDE = re.compile(
    r"_*(?:vendor(?:ed)?|third[-_]?party|3rdparty|external|extern|deps|pods"
    r"|build|dist|target|out|coverage|htmlcov|tmp|temp|debian"
    r"|(?:[\w-]*[-_])?(?:tests?|fixtures?|examples?|samples?|benchmarks?)|test[-_]?data|test[-_]\w+|testing|e2e"
    r"|mocks|snapshots|benches|bench|fuzz|demos?|playgrounds?|templates?|archetype-resources|示例)_*"
)
# Whatever stands directly in one of these is a member of the monorepo, even if it is called `build`.
_WORKSPACES = frozenset({"packages", "apps", "crates", "services", "modules", "libs"})


def is_foreign(name: str) -> bool:
    """Whether a folder's name marks it as installed or generated, wherever it stands."""
    return name in _FOREIGN or name.endswith((".egg-info", ".dist-info"))


def is_side_folder(path: str) -> bool:
    """Whether a project's folder holds vendored code, build output, tests or examples."""
    above, name = os.path.split(path)
    if not _SIDE.fullmatch(name.lower()) or os.path.basename(above) in _WORKSPACES:
        return False
    # A repository is a project whatever its name; a submodule has a file here, and stays out.
    return not os.path.isdir(os.path.join(path, ".git"))
