"""Tells whether a project's own code and settings hold a word, such as a variable's name."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from vault_tool.sources.file_names import FileNames

_CODE = (
    r"(?!.*(?:[.-](?:lock|min|d)\.|compose|[Tt]est|\.spec\.))"
    r".*\.(?:py|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|clj|[cf]s|rb|erb|php|dart|swift|exs?|lua"
    r"|c|cc|cpp|h|sh|prisma|ya?ml|toml|xml|ini|conf|properties|gradle|template)|Caddyfile"
)
_FOR_SETTINGS = r"(?i:.*(?:conf|setting|env|option|flag|const|main|app|server|data))"
_LIKELY, _OTHER = (re.compile(rf"(?{sign}{_FOR_SETTINGS})(?:{_CODE})") for sign in "=!")
_MOST_FOLDERS, _MOST_FILES = 1000, 2000  # A larger project is left undecided, so that it is not read twice.
_FEW_FILES = 5  # A smaller one is only being started, and its code may be yet to come.


class CodeText:
    """The code under one folder, read only as far as a question needs."""

    def __init__(self, folder: str, names: FileNames, content: Callable[[str], bytes]) -> None:
        self._unread = chain.from_iterable(names.below(folder, n, _MOST_FOLDERS) for n in (_LIKELY, _OTHER))
        self._content = content
        self._texts: list[bytes] = []
        self._is_whole = True

    def lacks(self, *words: str) -> bool:
        """Whether surely no file holds any of the words, in any case."""
        sought = [word.lower().encode() for word in words]
        if any(word in text for text in self._each_text() for word in sought):
            return False
        return self._is_whole and len(self._texts) > _FEW_FILES

    def _each_text(self) -> Iterator[bytes]:
        yield from self._texts
        for file in self._unread if self._is_whole else ():
            if file is None or len(self._texts) == _MOST_FILES:
                self._is_whole = False
                return
            self._texts.append(self._content(file).lower())
            yield self._texts[-1]
