"""Copying the bundled skills, and upgrading the copies that the owner has not edited."""

import json
from functools import cache

from vault_tool.agents.targets import Target
from vault_tool.model.digests import version_of
from vault_tool.model.messages import msg
from vault_tool.storage.files import bundled

RECORD = ".wiki-skills.json"  # In a skills folder: the version of each file as it was installed.


@cache
def bundled_files() -> dict[str, bytes]:
    folder = bundled("skills")
    files = (path for path in sorted(folder.rglob("*")) if path.suffix in (".md", ".py"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _version(content: bytes) -> str:
    return version_of(content.replace(b"\r\n", b"\n"))  # git may have checked it out with CRLF.


def _installed(target: Target, folder: str) -> dict[str, str]:
    try:
        return dict(json.loads(target.read(f"{folder}/{RECORD}") or b"{}"))
    except (ValueError, TypeError):
        return {}  # Every file that differs then counts as edited, which loses nothing.


def add_skills(target: Target, folder: str, *, upgrade: bool) -> None:
    """Copy the missing skills into `folder`. With `upgrade`, also replace the unedited ones."""
    before = _installed(target, folder)
    after = dict(before)
    for name, content in bundled_files().items():
        path, new = f"{folder}/{name}", _version(content)
        found = _version(target.read(path) or b"") if target.exists(path) else None
        if found is None or (upgrade and found == before.get(name) != new):
            target.put(path, content)
        elif found != new:
            if upgrade and before.get(name) != new:
                target.warnings.append(
                    msg(
                        "{path} has your edits, so it stays. To get the new one, delete it and "
                        "install again.",
                        path=path,
                    )
                )
            continue
        after[name] = new
    if after != before:
        target.put(f"{folder}/{RECORD}", json.dumps(after, indent=2, sort_keys=True) + "\n")
