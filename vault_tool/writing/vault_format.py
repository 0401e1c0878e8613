"""Raises a vault's format number, in the first change that an earlier release would misread."""

import re

from vault_tool.changes import ChangeSet, Edit
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.settings import FORMAT, parse_toml

UPGRADES_TRAILER = "Wiki-Upgrades"
_NUMBER = re.compile(rb"""^((?:\xef\xbb\xbf)?[ \t]*["']?format["']?[ \t]*=[ \t]*)\+?\d+""", re.MULTILINE)
_CITATION = re.compile(rb"^\[\^[^\]\s]+\]: \[[^\n]+:\d[\d-]*\]\(", re.MULTILINE)


def is_current(changes: ChangeSet) -> bool:
    """Whether the vault has today's format, or gets it in this change."""
    path = changes.layout.config
    content = changes.read(path)
    return content is None or bool(parse_toml(content, path).get("format") == FORMAT)


def raise_format(changes: ChangeSet) -> None:
    """Stage the new number. Every other byte of the settings stays."""
    path = changes.layout.config
    changes.put(path, _raised(changes.read(path) or b""))
    if not is_current(changes):
        raise BadInput(
            msg("The format in {path} cannot be raised.", path=path), hint=msg("Write it as `format = 1`.")
        )
    changes.trailers[UPGRADES_TRAILER] = str(FORMAT)
    changes.warnings.append(
        msg(
            "This change upgrades the vault to format {format}, which earlier versions of wiki "
            "refuse to open. `wiki undo` takes it back.",
            format=FORMAT,
        )
    )


def raise_format_if_needed(changes: ChangeSet) -> None:
    """Raise the number if a command other than `wiki up` writes what format 1 does not have."""
    if changes.is_staged(changes.layout.config) or not (edits := changes.edits()) or is_current(changes):
        return
    if any(_is_new_kind(changes, path, edit) for path, edit in edits.items()):
        raise_format(changes)


def only_raises_format(edit: Edit) -> bool:
    """Whether an edit of the settings changes nothing else. Any channel that writes may make it."""
    return edit.before is not None and edit.after == _raised(edit.before) != edit.before


def _raised(settings: bytes) -> bytes:
    return _NUMBER.sub(lambda found: found[1] + str(FORMAT).encode(), settings, count=1)


def _is_new_kind(changes: ChangeSet, path: str, edit: Edit) -> bool:
    if not (page := changes.entry(path)) or not page.wiki_id:
        return False
    if page.type in ("meeting", "organization", "details"):
        return True
    before, after = (len(_CITATION.findall(content or b"")) for content in edit)
    return after > before and path.startswith(f"{changes.layout.folder_for('knowledge')}/")
