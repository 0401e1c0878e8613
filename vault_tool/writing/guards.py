"""What a change set may touch: its channel, the self layer, and the kind of file at each path."""

import itertools
import os
import re
import stat
from pathlib import Path

from vault_tool.changes import ChangeSet, Edit
from vault_tool.markdown.structure import fence_after
from vault_tool.model.errors import Refused, WikiError
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel, Zone
from vault_tool.storage.layout import Layout, fold, within
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.repository import Repository
from vault_tool.writing.approval import Caller
from vault_tool.writing.vault_format import only_raises_format

_AGENT_FILES = {"agents.md", "claude.md", "gemini.md", "opencode.json"}


class IgnoredByGit(Refused):
    """A change touches a file that git ignores."""

    def __init__(self, paths: list[str]) -> None:
        message = msg("git ignores {paths}, so a change to it could not be undone.", paths=paths[0])
        super().__init__(message, hint=msg("Change it by hand, or take it out of .gitignore."))
        self.paths = paths


def in_self_layer(layout: Layout, path: str) -> bool:
    # Windows drops a name's trailing dots and spaces.
    return within("/".join(part.rstrip(". ") for part in path.split("/")), layout.self_layer)


def is_setup(layout: Layout, path: str) -> bool:
    """Whether a path holds settings, rules or agents' instructions, which set the boundaries."""
    if within(path, layout.system):
        return not layout.is_bookkeeping(path) and path != layout.golden
    return path.startswith(".") or "/." in path or fold(path) in _AGENT_FILES


def guard_channel(changes: ChangeSet, caller: Caller, default_channel: Channel) -> Channel:
    """Refuse what the channel may not write, and make any change to the self layer red."""
    layout, chosen = changes.layout, caller.chosen_channel()
    channel = chosen or default_channel
    for path, edit in changes.differences().items():
        setup_file = path in changes.setup and edit.before is None and path not in changes.saved
        if channel is Channel.READ:
            raise Refused(msg("The channel {channel} writes nothing.", channel=channel))
        if path == layout.config and path not in changes.saved and only_raises_format(edit):
            continue
        if in_self_layer(layout, path) or (within(path, layout.snapshots) and edit.before is not None):
            if setup_file and default_channel is not Channel.SELF:
                continue
            if channel is not Channel.SELF or default_channel is not Channel.SELF:
                raise Refused(
                    msg(
                        "{path} is protected: only the owner changes it, through {self}.",
                        path=path,
                        self=Channel.SELF,
                    ),
                    hint=msg("Suggest the owner's own words with `wiki self propose`."),
                )
            changes.zone = Zone.RED
        elif is_setup(layout, path) or (
            path == allowed_file(changes.layout) and default_channel is not Channel.MAINTENANCE
        ):
            approved = path in changes.installs and channel in (Channel.MAINTENANCE, Channel.UPDATE)
            if not approved and (path not in changes.setup or chosen is not None):
                raise Refused(
                    msg(
                        "{path} holds the vault's settings or rules, which this change may not write.",
                        path=path,
                    )
                )
        elif not _may_write(changes, caller, channel, default_channel, path, edit):
            hint = msg("Name its pages with --pages.") if channel is Channel.TASK else ""
            raise Refused(
                msg("The channel {channel} may not write {path}.", channel=channel, path=path), hint=hint
            )
    return channel


def _may_write(
    changes: ChangeSet, caller: Caller, channel: Channel, default_channel: Channel, path: str, edit: Edit
) -> bool:
    layout = changes.layout
    if layout.is_bookkeeping(path) or layout.is_index(path):
        return True
    new_draft = within(path, layout.drafts) and edit.before is None
    if channel is Channel.TASK:
        return new_draft or path in caller.pages
    if channel is Channel.MAINTENANCE:
        return new_draft or default_channel is Channel.MAINTENANCE
    return channel is Channel.UPDATE


def guard_files(changes: ChangeSet) -> None:
    for path in changes.edits():
        if error := obstacle(changes, path):
            raise error


def guard_conflict_markers(changes: ChangeSet, repository: Repository) -> None:
    """Refuse to commit the markers of a git conflict, unless the last commit has them too."""
    for path, edit in changes.differences().items():
        line = conflict_marker_line(edit.after)
        if line and not conflict_marker_line(repository.content("HEAD", path)):
            raise Refused(
                msg("{path}:{line} holds the markers of a git conflict.", path=path, line=line),
                hint=msg("Keep the lines that you want, and delete the markers."),
            )


def conflict_marker_line(content: bytes | None) -> int:
    """The line on which a git conflict starts, or 0. One in a code block is taken for an example."""
    if not content or b"\n>>>>>>> " not in content:
        return 0
    fence, start, divided = "", 0, False
    for number, line in enumerate(content.decode(errors="replace").split("\n"), 1):
        if start and divided and line.startswith(">>>>>>> "):
            return start
        if start:
            divided |= line.rstrip() == "======="
        elif not fence and line.startswith("<<<<<<< "):
            start = number
        else:
            fence = fence_after(line.rstrip("\r"), fence)
    return 0


def obstacle(changes: ChangeSet, path: str) -> WikiError | None:
    """Return the error for a path that is read-only, behind a symbolic link or in another repository."""
    place = changes.vault_dir.root / path
    if fold(os.path.realpath(place)) != fold(str(place)):
        return Refused(msg("{path} is reached through a symbolic link, so it is not written.", path=path))
    if inner := _inner_repository(changes.vault_dir.root, path):
        return Refused(
            msg(
                "{path} is inside {inner}, a submodule or git repository of its own, so wiki cannot "
                "commit it.",
                path=path,
                inner=inner,
            ),
            hint=msg("Edit it by hand, and commit it there."),
        )
    if os.path.exists(place) and not place.stat().st_mode & stat.S_IWUSR:
        return WikiError(msg("{path} is read-only.", path=path), hint=msg("Make it writable and try again."))
    return None


def _inner_repository(root: Path, path: str) -> str:
    """The folder above a path that is a repository of its own, or a submodule that is not checked out."""
    modules = (root / ".gitmodules").read_bytes() if os.path.isfile(f"{root}/.gitmodules") else b""
    declared = re.findall(r'(?m)^\s*path\s*=\s*"?(.+?)"?\s*$', modules.decode(errors="replace"))
    folders = itertools.accumulate(path.split("/")[:-1], "{}/{}".format)
    return next((f for f in folders if f in declared or os.path.lexists(f"{root}/{f}/.git")), "")


def guard_ignored(changes: ChangeSet, repository: Repository) -> None:
    if ignored := sorted(repository.ignored(changes.differences())):
        raise IgnoredByGit(ignored)
