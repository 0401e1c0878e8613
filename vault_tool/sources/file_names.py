"""Tells by names alone whether a folder holds tests, or files of another kind."""

import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from vault_tool.sources.walk import PathFilter, is_foreign

_MOST_FOLDERS = 200  # What is larger is left undecided, so that no large tree is walked twice.
_TESTS = {
    "JavaScript": re.compile(r"(?i)_*(?:tests?|specs?|e2e)_*|(?:.*[._-])?(?:tests?|spec|cy)\.[cm]?[jt]sx?"),
    "Go": re.compile(r".*_test\.go"),
    "PHP": re.compile(r"(?!Example)\w+Test\.php"),
    "Python": re.compile(r"test_.*\.py|.*_tests?\.py|tests\.py"),
    "Rust": re.compile(r"tests|(?:.*_)?tests?\.rs"),
}
_ANY_TEST = re.compile(r"(?i).*(?:test|spec|e2e).*|t|features|cypress")
CODE_FILE = re.compile(
    r".*\.(?:(?<!\.d\.)ts|tsx|(?<!\.min\.)js|jsx|[cm]js|mts|vue|py|rs|rb|go|java|kt|swift|dart|cs|php|exs?)"
)
_FEW_FILES = 3  # Up to here, the code is only being started, and its tests may be yet to come.


class FileNames:
    """The names in the folders of one source, each folder listed once. Files and folders go by their ids."""

    def __init__(self, path_filter: PathFilter) -> None:
        self._filter = path_filter
        self._listings: dict[str, dict[str, bool] | None] = {}

    def has_tests(self, folder: str, language: str) -> bool | None:
        """Whether anything in a folder or below it is named as the language's tests are. None if unknown."""
        return self.holds(folder, _TESTS[language])

    def is_untested(self, folder: str) -> bool:
        """Whether a folder has code, and surely nothing that is named as a test in any language."""
        code = islice(self.below(folder, CODE_FILE), _FEW_FILES, None)
        return self.holds(folder, _ANY_TEST) is False and any(code)

    def holds(self, folder: str, name: re.Pattern[str]) -> bool | None:
        """Whether anything in a folder or below it has such a name. None if unknown."""
        for found in self.below(folder, name):
            return True if found else None
        return False

    def below(
        self, folder: str, name: re.Pattern[str], most_folders: int = _MOST_FOLDERS
    ) -> Iterator[str | None]:
        """Yield what has such a name, the nearest first. None ends a listing that is not complete.

        An excluded file is left out. An excluded folder is named, but not entered.
        """
        waiting = deque([folder])
        for _ in range(most_folders):
            if not waiting:
                return
            folder = waiting.popleft()
            if not self._filter.allows(_prefix(folder)):
                continue
            if (listing := self.listing(folder)) is None:
                break
            for found in filter(name.fullmatch, listing):
                if listing[found] or self._filter.allows(_prefix(folder) + found):
                    yield f"{folder}/{found}"
            inner = (entry for entry, is_folder in listing.items() if is_folder and entry[0] != ".")
            waiting += (f"{folder}/{entry}" for entry in inner if not is_foreign(entry))
        yield None

    def listing(self, folder: str) -> dict[str, bool] | None:
        """Each name in a folder, and whether it is a folder's. None if it is unreadable or kept out.

        A folder that only git ignores is listed, since it shows whether something has been built.
        """
        if folder not in self._listings:
            self._listings[folder] = self._list(_prefix(folder))
        return self._listings[folder]

    def _list(self, prefix: str) -> dict[str, bool] | None:
        if prefix and self._filter.ignores(prefix, ()):
            return None
        try:
            with os.scandir(os.path.join(self._filter.root, prefix)) as entries:
                return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError:
            return None


def _prefix(folder: str) -> str:
    """A folder's id as a path filter takes it."""
    return f"{folder}/".partition("/")[2]
