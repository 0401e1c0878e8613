"""What a project's files show when its facts are silent: a CI file, a test, or a name in a manifest."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from vault_tool.index.database import Result
from vault_tool.index.tokens import phrase_of
from vault_tool.model.technologies import Technology
from vault_tool.passages.lookup import Lookup
from vault_tool.passages.roles import Role
from vault_tool.passages.schema import LAST_PASSAGE, role_number
from vault_tool.passages.store import PassageStore, projects_in

# These stand at the top of a project, or of the repository around it.
_AT_TOP = {
    "ci": ".github/workflows/*.y*ml .gitea/workflows/* .forgejo/workflows/* .workflow/*.yml .gitlab-ci.yml "
    "Jenkinsfile* .circleci/config.yml .travis.yml *azure-pipelines* .drone.yml .woodpecker* .buildkite/* "
    "bitbucket-pipelines.yml *appveyor.yml .cirrus.yml cloudbuild.y*ml buildspec.yml .teamcity/* .cnb.yml",
    "license": "*LICEN[CS]E* [Ll]icen[cs]e* COPYING*",
}
# A template, a sample or data in a folder named `test` tests nothing.
_CODE = (
    r"\.(?:py|[cm]?[jt]sx?|coffee|vue|go|rs|java|kts?|scala|groovy|clj[cs]?|rb|php|phpt|cs|fs|vb|swift|dart|exs?"
    r"|erl|hs|ml|lua|c|cc|cpp|cxx|mm?|zig|nim|cr|jl|[rR]|pl|t|el|vim|sh|bash|zsh|bats|ps1|feature|robot|sol)$"
)
_ANYWHERE = {
    "Docker": r"(?i)(?:^|/)(?:[^/]*dockerfile[^/]*|(?:docker-)?compose[^/]*\.ya?ml)$",
    "test": rf"(?:(?:^|/)(?:(?:tests?|specs?|__tests__)/.*|test_[^/]*)|[._](?:test|spec)|Tests?){_CODE}",
}
SIGNS = (*_AT_TOP, *_ANYWHERE)
_MOST_MENTIONS = 200


class ProjectFiles:
    """Looks at the files of projects, as they are."""

    def __init__(self, store: PassageStore) -> None:
        self._store = store

    def sign_of(self, roots: Sequence[str], thing: str) -> str:
        """The path of a file that shows one of SIGNS, or ""."""
        if thing in _AT_TOP:
            return next((path for root in roots for path in self._at_top(root, _AT_TOP[thing].split())), "")

        def first(lookup: Lookup) -> str:
            places = sorted(map(lookup.place, lookup.sizes))
            return next(
                (f"{root}/{path}" for root, path, _ in places if re.search(_ANYWHERE[thing], path)), ""
            )

        return self._look(roots, first)

    def mention_of(self, roots: Sequence[str], name: str, technology: Technology | None) -> str:
        """The path of a manifest that names a package, or also of settings that name a technology; or ""."""
        if technology and technology.kind == "language":
            return ""  # Every manifest gives its language as a fact.
        roles = (Role.MANIFEST, Role.SETTINGS, Role.README) if technology else (Role.MANIFEST,)
        names = (name, technology.name, *technology.aliases) if technology else (name,)
        spelled = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, names))})(?![a-z])", re.IGNORECASE)

        def first(lookup: Lookup) -> str:
            holders = {number for each in names for number in lookup.holders(phrase_of(each))}
            numbers = [n for n in holders if n & LAST_PASSAGE and role_number(n) in roles]
            passages = lookup.load(sorted(numbers, key=lookup.place)[:_MOST_MENTIONS])
            return min((p.full_path for p in passages if spelled.search(p.text)), key=len, default="")

        return self._look(roots, first)

    def _at_top(self, root: str, patterns: list[str]) -> Iterator[str]:
        source, *parts = root.split("/")
        top = Path(self._store.folders[source])
        folders = [top.joinpath(*parts[:depth]) for depth in range(len(parts), -1, -1)]
        for folder in (folders[0], *[folder for folder in folders if (folder / ".git").exists()][:1]):
            for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
                yield f"{source}/{path.relative_to(top).as_posix()}"

    def _look(self, roots: Sequence[str], read: Callable[[Lookup], Result]) -> Result:
        def work(connection: sqlite3.Connection) -> Result:
            projects = [project for project in projects_in(connection) if project.root in roots]
            self._store.refresh(connection, projects)
            return read(Lookup(connection, projects, whole=False))

        return self._store.consult(work)
