"""Which paths of a source folder may be read."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from vault_tool.privacy.paths import never_open
from vault_tool.storage.projects import holds_vault
from vault_tool.storage.vault_dir import VaultDir

GIT_CONFIG = ".git/config"
# The text of each .gitignore that applies, outermost first, with the length of its folder's prefix.
Rules = tuple[tuple[int, str], ...]


@lru_cache(maxsize=16384)
def _patterns(line: str) -> list[Any]:
    from pathspec import GitIgnoreSpec

    try:
        return [
            pattern for pattern in GitIgnoreSpec.from_lines([line]).patterns if pattern.include is not None
        ]
    except Exception:  # git skips a pattern that it cannot read; pathspec and re raise several kinds.
        return []


@lru_cache(maxsize=256)
def _spec(text: str) -> Any:
    from pathspec import GitIgnoreSpec

    # Projects share most of their patterns, and compiling them is the slow part.
    return GitIgnoreSpec([pattern for line in text.splitlines() for pattern in _patterns(line)])


@lru_cache(maxsize=65536)
def _verdict(text: str, path: str) -> bool | None:
    verdict: bool | None = _spec(text).check_file(path).include
    return verdict


def read_rules(folder: str, prefix: str, outer: Rules) -> Rules:
    """The rules inside a folder. Raises OSError when they cannot be known."""
    path = os.path.join(folder, ".gitignore")
    if os.path.islink(path) or not os.path.isfile(path):  # git does not follow a link here either.
        return outer
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return (*outer, (len(prefix), file.read()))


class PathFilter:
    """One source folder. Paths are relative to it, and those of folders end in a slash."""

    def __init__(self, vault_dir: VaultDir, name: str, root: Path, *, raw: bool = False) -> None:
        self.name = name
        self.root = os.path.realpath(root)
        self._vault = "" if raw else os.path.realpath(vault_dir.root)
        self._ignore = "\n".join(vault_dir.settings["scan.ignore"])
        self._rules: dict[str, Rules | None] = {}

    def ignores(self, relative: str, rules: Rules) -> bool:
        """Whether an entry is excluded, given that its folder is not."""
        if self._ignore and any(_verdict(self._ignore, p) for p in (relative, f"{self.name}/{relative}")):
            return True
        for start, text in reversed(rules):
            if (verdict := _verdict(text, relative[start:])) is not None:
                return verdict
        return False

    def is_vault(self, folder: str) -> bool:
        """Our own vault, or another space inside the source: its pages are not ours to show."""
        return folder == self._vault or (folder != self.root and holds_vault(folder))

    def _rules_in(self, prefix: str) -> Rules | None:
        """None for a folder that is excluded."""
        if prefix not in self._rules:
            above, slash, name = prefix[:-1].rpartition("/")
            outer = self._rules_in(above + slash) if prefix else ()
            folder = os.path.normpath(os.path.join(self.root, prefix))
            closed = name.lower() == ".git" or self.is_vault(folder)
            if outer is None or closed or (prefix and self.ignores(prefix, outer)):
                self._rules[prefix] = None
            else:
                repository = os.path.lexists(os.path.join(folder, ".git"))
                self._rules[prefix] = read_rules(folder, prefix, () if repository else outer)
        return self._rules[prefix]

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
    """Installed or generated, wherever it stands."""
    return name in _FOREIGN or name.endswith((".egg-info", ".dist-info"))


def is_side_folder(path: str) -> bool:
    """Vendored code, build output, tests or examples inside a project."""
    above, name = os.path.split(path)
    if not _SIDE.fullmatch(name.lower()) or os.path.basename(above) in _WORKSPACES:
        return False
    # A repository is a project whatever its name; a submodule has a file here, and stays out.
    return not os.path.isdir(os.path.join(path, ".git"))
