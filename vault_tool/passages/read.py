"""Reading a source file, or a commit's message, by the path that a passage gives."""

import os
from pathlib import Path

from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.messages import msg
from vault_tool.passages import commits
from vault_tool.passages.schema import COMMITS
from vault_tool.passages.store import PassageStore, projects_in
from vault_tool.passages.text import is_converted, source_text
from vault_tool.sources.walk import GIT_CONFIG, PathFilter
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir


def read_source(vault_dir: VaultDir, path: str) -> str | None:
    """The redacted text at `source-name/relative/path`, or None if no source has that name."""
    source, _, relative = path.partition("/")
    with PassageStore(vault_dir) as store:
        if not relative or source not in store.sources:
            return None
        if not store.is_present(source):
            raise NotFound(
                msg("The source {source} is offline, so {path} cannot be read.", source=source, path=path)
            )
        roots = [project.root for project in store.consult(projects_in) if project.title]
    allowed = allowed_secrets(vault_dir)
    root, _, commit = path.partition(f"/{COMMITS}/")
    if root in roots and commit:
        if message := commits.recent_commits(store.folder_of(root), allowed).get(commit):
            return message
        raise NotFound(msg("{commit} is not one of the recent commits of {root}.", commit=commit, root=root))
    real = PathFilter(vault_dir, source, Path(store.folders[source])).admit(relative)
    if real is None or real.replace(os.sep, "/").endswith(f"/{GIT_CONFIG}"):
        raise Refused(
            msg(
                "{path} is never opened: it is ignored, may hold secrets, or lies outside the source.",
                path=path,
            )
        )
    if not os.path.isfile(real):
        raise NotFound(msg("There is no file {path}.", path=path))
    converted = is_converted(real, in_project=any(path.startswith(f"{root}/") for root in roots))
    try:
        return source_text(vault_dir, real, allowed, converted=converted).text
    except BadInput as error:
        raise BadInput(msg("{path} cannot be read: {error}.", path=path, error=error.message)) from None
