"""Tells which files of a folder are work documents, by their names alone."""

import os
import re
from collections.abc import Iterable, Iterator

from vault_tool.privacy.paths import never_open
from vault_tool.sources import formats
from vault_tool.sources.convert import is_document, is_unreadable_kind
from vault_tool.sources.walk import Folder, PathFilter

_CODE = re.compile(
    r".*\.(?:[ch]|cc|cpp|hpp|cs|go|rs|java|kt|swift|py|rb|php|pl|lua|[jt]sx?|vue|sh|ps1|sql|r|tf|el|vim|hs|scala)"
)
_LITTER = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|.*\.tmp"
)  # Word keeps `~$name` beside an open file.


def _is_writing(name: str) -> bool:
    is_text = name.lower().endswith((".md", ".txt")) or formats.named_format(name) in formats.PROSE
    return is_text or is_document(name) or is_unreadable_kind(name)


def is_mostly_code(names: Iterable[str]) -> bool:
    """Whether a project without a manifest, such as a folder of scripts, is a code project all the same."""
    return sum(bool(_CODE.fullmatch(name.lower())) - _is_writing(name) for name in names) > 0


def document_files(
    folder: Folder, path_filter: PathFilter, project: str | None
) -> Iterator[tuple[str, str, bool]]:
    """Yield the name and path of each file, and whether it is of a kind that is read.

    `project` is the prefix of the project around the folder. What is read for that project is left out.
    """
    # Outside a repository, a folder's README may be its plan.
    kinds = ("", "prose", "overview", *["readme"] * (".git" not in folder.entries))
    for name, entry in folder.entries.items():
        relative = folder.prefix + name
        if _LITTER.fullmatch(name.lower()) or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
            continue
        if project is not None and formats.format_of(relative[len(project) :]) not in kinds:
            continue
        if path_filter.ignores(relative, folder.rules) or never_open(relative):
            continue
        if (
            (path_filter.admit(relative) and os.path.isfile(entry.path))
            if entry.is_symlink()
            else entry.is_file()
        ):
            yield name, entry.path, _is_writing(name)
