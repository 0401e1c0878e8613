"""Spaces: the user's vault, one inside a code repository, and one for each agent's role."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.messages import msg
from vault_tool.storage.agent_shell import in_agent_shell
from vault_tool.storage.files import replace_file
from vault_tool.storage.projects import project_space, repository_top
from vault_tool.storage.user_config import config_dir, data_dir, user_space
from vault_tool.storage.vault_dir import VaultDir, open_vault, system_folder

USER, PROJECT, AGENT = SCOPES = ("user", "project", "agent")
_ROLE = re.compile(r"\w[\w-]{0,39}")


class Space(NamedTuple):
    """A vault that can be opened by name."""

    name: str  # `user`, `project:NAME` or `agent:ROLE`.
    scope: str
    path: Path


def checked_role(role: str) -> str:
    """A role's name in lower case. Raises BadInput if it cannot be one."""
    if not _ROLE.fullmatch(role):
        raise BadInput(
            msg("“{role}” cannot be a role.", role=role), hint=msg("Use up to 40 letters, digits, - and _.")
        )
    return role.casefold()


def pinned_role() -> str:
    """The role that WIKI_ROLE names, or ""."""
    role = os.environ.get("WIKI_ROLE")
    return checked_role(role) if role else ""


def is_agent() -> bool:
    """Whether an agent is running this command."""
    return bool(pinned_role()) or in_agent_shell()


def agent_space(role: str) -> Path:
    """The folder of a role's vault."""
    return _agents_folder() / checked_role(role)


def _agents_folder() -> Path:
    return (data_dir() / "agents").resolve()


def is_another_roles(root: Path) -> bool:
    """Whether a vault belongs to a role other than the one in WIKI_ROLE."""
    role = pinned_role()
    return bool(role) and root.is_relative_to(_agents_folder()) and not root.is_relative_to(agent_space(role))


def remember_project(root: Path) -> None:
    """Record a project space in the user's configuration, so that `list_spaces` finds it."""
    replace_file(config_dir() / "projects" / digest(root), os.fsencode(root))


def list_spaces(*, for_agent: bool) -> list[Space]:
    """List the spaces that the caller may see.

    An agent is shown the user's space, the project that it works in, and its own role's.
    """
    projects = {here} if (here := project_space(Path.cwd())) else set()
    roles = [agent_space(role)] if (role := pinned_role()) else []
    if not for_agent and not role:
        projects.update(Path(os.fsdecode(f.read_bytes())) for f in config_dir().glob("projects/[!.]*"))
        roles = sorted(_agents_folder().glob("*"))
    spaces = [
        Space(USER, USER, user_space().resolve()),
        *_named_projects([root for root in sorted(projects) if system_folder(root)]),
        *(Space(f"{AGENT}:{root.name}", AGENT, root) for root in roles),
    ]
    return [space for space in spaces if system_folder(space.path)]


def _named_projects(roots: list[Path]) -> list[Space]:
    names = {root: (repository_top(root) or root).name for root in roots}
    bearers = Counter(names.values())
    return [
        Space(
            f"{PROJECT}:{name}" + (f"-{digest(root, length=4)}" if bearers[name] > 1 else ""), PROJECT, root
        )
        for root, name in names.items()
    ]


def open_space(name: str, *, for_agent: bool = False) -> VaultDir:
    """Open a space by its name; `project` and `agent` mean one's own.

    A hidden space gives the same error as one that is not there.
    """
    spaces = list_spaces(for_agent=for_agent or is_agent())
    wanted = f"{AGENT}:{pinned_role()}" if name == AGENT else name
    here = project_space(Path.cwd()) if name == PROJECT else None
    for space in spaces:
        if space.name.casefold() == wanted.casefold() or space.path == here:
            return open_vault(space.path)
    known = (
        msg("The spaces are: {names}. ", names=", ".join(space.name for space in spaces)) if spaces else ""
    )
    raise NotFound(
        msg("There is no space “{name}”.", name=name),
        hint=msg("{known}`wiki init --scope` makes one.", known=known),
    )
