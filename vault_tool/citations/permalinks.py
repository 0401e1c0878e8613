"""Web addresses of cited lines, at a commit that the project's host has. Only git's plumbing runs."""

import os
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from vault_tool.citations.files import CitedFiles
from vault_tool.citations.footnotes import Stored
from vault_tool.citations.matching import Lines
from vault_tool.privacy.secrets import find_secrets, redact
from vault_tool.sources.convert import is_document
from vault_tool.sources.decode import decode
from vault_tool.sources.extractors import extract
from vault_tool.storage.git import GitFailed, git_bytes, run_git

_DOMAIN = r"\.(?:[\w-]+\.)*[a-z]+"  # With no port, which may be that of SSH, and no alias's suffix.
# By a host's name: the path to a file at a commit, and the anchor of a range of lines.
_HOSTS = {
    f"github{_DOMAIN}": ("blob", "#L{first}-L{last}"),
    rf"gitlab{_DOMAIN}|jihulab\.com": ("-/blob", "#L{first}-{last}"),
    r"gitee\.com": ("blob", "#L{first}-L{last}"),
    rf"codeberg\.org|gitea{_DOMAIN}": ("src/commit", "#L{first}-L{last}"),
    r"bitbucket\.org": ("src", "#lines-{first}:{last}"),
}


class _Published(NamedTuple):
    """The newest commit of a checkout that its `origin` has too."""

    commit: str
    host: str
    address: str  # Of the repository's files at that commit.
    anchor: str


class Permalinks:
    """Makes the links of one write, asking git once for each repository and each file."""

    def __init__(self, files: CitedFiles) -> None:
        self._files = files
        self._published: Callable[[str], _Published | None] = cache(_published)
        self._lines: Callable[[str, str, str], Lines] = cache(self._committed)

    def link(self, stored: Stored) -> str:
        """A Markdown link to the lines on the web. Empty unless a pushed commit holds these very lines."""
        top, relative = self._checkout(stored.source)
        if not top or is_document(relative) or not (published := self._published(top)):
            return ""
        lines = self._lines(top, published.commit, relative)
        spans = [lines.span(at, at + stored.length) for at in lines.occurrences(stored.id, stored.length)]
        if not spans:
            return ""
        first, last = min(spans, key=lambda span: abs(span[0] - stored.first))
        plain = "?plain=1" * relative.lower().endswith((".md", ".rst", ".adoc"))  # Or it has no lines.
        anchor = published.anchor if first != last else re.split("[-:]L?{last}", published.anchor)[0]
        url = f"{published.address}/{quote(relative)}{plain}{anchor.format(first=first, last=last)}"
        link = f"[{published.host} @ {published.commit[:7]}]({url})"
        return "" if find_secrets(link, self._files.allowed) else link

    def _checkout(self, source: str) -> tuple[str, str]:
        """The nearest repository around a file, within its source folder, and the file's path in it."""
        name, *parts = source.split("/")
        folder = self._files.folders[name].path if name in self._files.folders else None
        for depth in range(len(parts) - 1, -1, -1) if folder else ():
            top = os.path.join(folder or "", *parts[:depth])
            if os.path.lexists(os.path.join(top, ".git")):
                return top, "/".join(parts[depth:])
        return "", ""

    def _committed(self, top: str, commit: str, relative: str) -> Lines:
        try:
            # A partial clone would fetch a file that it lacks.
            blob = ("--git-dir=.git", "cat-file", "blob", f"{commit}:{relative}")
            content = git_bytes(top, *blob, env={"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""})
            return Lines(redact(decode(content), self._files.allowed))
        except (GitFailed, OSError, ValueError):
            return Lines("")


def _published(top: str) -> _Published | None:
    try:
        # A worktree has no such file: its repository lies outside the source.
        with open(os.path.join(top, ".git", "config"), "rb") as file:
            config = decode(file.read())
        remote = next((found.value for found in extract("git_config", config, "config", None).findings), "")
        host, _, project = remote.partition("/")
        form = next((form for name, form in _HOSTS.items() if re.fullmatch(name, host, re.I)), None)
        if not form:
            return None
        tips = run_git(top, "--git-dir=.git", "rev-list", "--no-walk", "--remotes=origin").split()[:200]
        commit = tips and run_git(top, "--git-dir=.git", "merge-base", "HEAD", *tips).strip()
    except (GitFailed, OSError, ValueError):
        return None
    address = f"https://{host}/{quote(project)}/{form[0]}/{commit}"
    return _Published(commit, host, address, form[1]) if commit else None
