"""Where `wiki init --scope` puts a space."""

from pathlib import Path

from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.messages import msg
from vault_tool.storage import spaces
from vault_tool.storage.files import real_path
from vault_tool.storage.projects import PROJECT_DEPTH, project_space, repository_top
from vault_tool.storage.user_config import user_space
from vault_tool.storage.vault_dir import system_folder

PROJECT_FOLDER = "wiki"


def place_for(scope: str, path: Path | None, role: str | None) -> Path:
    """Return the folder for a new user, project or agent space."""
    if role is not None and scope != spaces.AGENT:
        raise BadInput(msg("--role goes with --scope agent."))
    if scope == spaces.PROJECT:
        return _in_repository(path)
    if path is not None:
        raise BadInput(
            msg("The {scope} space has a fixed place.", scope=scope),
            hint=msg("For a vault elsewhere, run `wiki init PATH`."),
        )
    return user_space() if scope == spaces.USER else _for_role(role)


def _for_role(role: str | None) -> Path:
    own = spaces.pinned_role()
    if role is None and not own:
        raise BadInput(msg("An agent's space needs a role."), hint=msg("Pass --role NAME."))
    role = own if role is None else spaces.checked_role(role)
    if spaces.is_agent() and role != own:  # Whether or not it exists, which the answer would give away.
        raise Refused(
            msg("An agent may make only its own role's space."), hint=msg("WIKI_ROLE names the role.")
        )
    return spaces.agent_space(role)


def _in_repository(path: Path | None) -> Path:
    """Choose and validate the folder of a project space."""
    given = real_path(path or Path.cwd())
    top = repository_top(given)
    if top is None:
        raise BadInput(
            msg("{given} is in no git repository.", given=given),
            hint=msg("A project space lives in the project's own."),
        )
    if system_folder(top):
        raise BadInput(
            msg("{top} is a vault itself.", top=top),
            hint=msg("A project space belongs in a code repository."),
        )
    existing = project_space(top)
    root = given if path and given != top else existing or top / PROJECT_FOLDER
    if root == existing:
        return root
    if existing:
        raise BadInput(msg("This repository has its project space in {existing}.", existing=existing))
    parts = root.relative_to(top).parts
    if len(parts) > PROJECT_DEPTH or {".git", "node_modules"} & set(parts):
        raise BadInput(
            msg("A project space would not be found in {root}.", root=root),
            hint=msg(
                "Choose a folder at most {project_depth} levels below {top}.",
                project_depth=PROJECT_DEPTH,
                top=top,
            ),
        )
    if vault := next(filter(system_folder, (root, root.parent)), None):
        raise BadInput(
            msg("{vault} is a vault of another kind.", vault=vault), hint=msg("Give another folder as PATH.")
        )
    if root.is_dir() and any(root.iterdir()) and root != given:
        raise BadInput(
            msg("{root} holds files already.", root=root),
            hint=msg("Give it as PATH to adopt it, or give another folder."),
        )
    return root
