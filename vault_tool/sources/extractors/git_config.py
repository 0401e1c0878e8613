"""Reads a repository's remote, as host and path. A login reaches neither value nor quote."""

import re

from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.registry import extractor

_ADDRESS = re.compile(r"([\w.-]{2,}+)(?::\d++(?=/))?[:/]/?([^\s?#;\"]++)")


@extractor("git_config")
def read(document: Document) -> None:
    """Add the `origin` remote, or else the first one."""
    remotes: dict[str, tuple[str, Span]] = {}
    remote = ""
    for start, line in lines(document.text):
        if line.lstrip().startswith("["):
            header = re.match(r'\s*+\[remote\s++"([^"]++)"', line, re.IGNORECASE)
            remote = header[1] if header else ""
        elif remote and (url := re.match(r'\s*+url\s*+=\s*+"?((?:https?|ssh|git|git\+ssh)://)?', line, re.I)):
            address = _ADDRESS.match(line, max(url.end(), line.rfind("@") + 1))
            is_path = not url[1] and not (address and line[address.end(1)] == ":")
            if address and not is_path and address[1] != "file":
                value = address[0].replace(":", "/", not url[1]).rstrip("/").removesuffix(".git")
                remotes.setdefault(remote, (value, (start + address.start(), start + address.end())))
    # Only one: two forks share an `upstream` and are still two projects.
    if remotes:
        document.add("remote", *remotes.get("origin", next(iter(remotes.values()))))
