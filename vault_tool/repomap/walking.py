"""Lists the files of a repository that go into its map."""

from collections.abc import Iterator
from pathlib import Path

from vault_tool.model.messages import msg
from vault_tool.privacy.paths import never_open
from vault_tool.sources.git_history import work_tree
from vault_tool.sources.walk import Folder, PathFilter, is_foreign, is_tool_folder, prefix_of, walk
from vault_tool.storage.vault_dir import VaultDir

SKIPPED = frozenset({"node_modules", "dist", "build", "out", "vendor"})


def repository_files(vault_dir: VaultDir, folder: Path, unread: dict[str, str]) -> list[str]:
    """List files relative to `folder`, following no link. What cannot be listed is noted in `unread`."""
    top = work_tree(folder) or folder
    path_filter, start = PathFilter(vault_dir, folder.name, top), prefix_of(folder, top)
    files = []

    def skip(inner: Folder) -> bool:
        return inner.prefix != start and (is_tool_folder(inner) or path_filter.is_vault(inner.path))

    def visit(inner: Folder) -> Iterator[str]:
        for relative in _wanted(path_filter, inner):
            if not relative.isprintable():
                unread[ascii(relative.removeprefix(start))] = msg("its name is not plain text")
            elif relative.endswith("/"):
                yield relative[len(inner.prefix) : -1]
            else:
                files.append(relative.removeprefix(start))

    def on_error(prefix: str, error: OSError) -> None:
        unread[prefix.removeprefix(start) or "./"] = error.strerror or msg("it cannot be listed")

    rules = path_filter.rules_above(start, unignore=True)
    walk(path_filter, visit, on_error, start=start, rules=rules, skip=skip)
    return sorted(files)


def _wanted(path_filter: PathFilter, folder: Folder) -> Iterator[str]:
    """The paths of a folder's files and subfolders that belong in a map."""
    for name, entry in folder.entries.items():
        if name.startswith(".") or never_open(entry.path):
            continue
        if entry.is_dir(follow_symlinks=False):
            relative, wanted = f"{folder.prefix}{name}/", name not in SKIPPED and not is_foreign(name)
        else:
            relative, wanted = folder.prefix + name, entry.is_file(follow_symlinks=False)
        if wanted and not path_filter.ignores(relative, folder.rules):
            yield relative
