"""`wiki agent install`, and the part of it that `wiki init` does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vault_tool.agents.instructions import add_instructions, repository_instructions, vault_instructions
from vault_tool.agents.products import AGENTS, SHARED_SKILLS, Agent, for_user, in_use
from vault_tool.agents.settings import add_permissions, add_server
from vault_tool.agents.skills import RECORD, add_skills
from vault_tool.agents.targets import FolderTarget, Target, VaultTarget
from vault_tool.changes import ChangeSet
from vault_tool.model.errors import BadInput, Refused
from vault_tool.storage.files import real_path
from vault_tool.storage.projects import project_space, repository_top
from vault_tool.storage.user_config import user_space
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write


@dataclass(frozen=True)
class Installed:
    """The result of `wiki agent install`."""

    folder: str
    agents: tuple[str, ...]
    files: tuple[str, ...]  # Those that were made or changed.
    commit: str | None
    warnings: tuple[str, ...]


def add_agent_files(changes: ChangeSet) -> None:
    """For `wiki init`: make the files that are absent, and change none that exists."""
    target, claude = VaultTarget(changes), AGENTS["claude"]
    for folder in (claude.skills, SHARED_SKILLS):
        add_skills(target, folder, upgrade=False)
    add_instructions(target, ["claude"], vault_instructions(changes.vault_dir), merge=False)
    theirs = [path for path in (claude.servers[0], claude.permissions) if target.exists(path)]
    if claude.servers[0] not in theirs:
        add_server(target, claude.servers[0], ["mcp"])
    if claude.permissions not in theirs:
        add_permissions(target, claude.permissions, changes.layout, "")
    for path in theirs:
        if b"wiki" not in (target.read(path) or b""):
            target.warnings.append(f"{path} stays as it is. `wiki agent install` adds wiki's entries to it.")
    target.write_staged()


def install_agents(
    vault_dir: VaultDir,
    caller: Caller,
    names: Sequence[str],
    *,
    repository: Path | None = None,
    user: bool = False,
    dry_run: bool = False,
) -> Installed:
    """Install the skills, instructions and settings of the named agents.

    By default, where this vault's agents start: in the vault, or around it for a project space.
    """
    if user:
        return _install_outside(vault_dir, caller, names, None, dry_run=dry_run)
    around = repository_top(vault_dir.root) if project_space(vault_dir.root) == vault_dir.root else None
    root = real_path(repository or around or vault_dir.root)
    if root == vault_dir.root:
        return _install_in_vault(vault_dir, caller, names, dry_run=dry_run)
    if not root.is_dir():
        raise BadInput(f"{root} is not a folder.")
    return _install_outside(vault_dir, caller, names, root, dry_run=dry_run)


def _install_in_vault(
    vault_dir: VaultDir, caller: Caller, names: Sequence[str], *, dry_run: bool = False
) -> Installed:
    agents = _chosen(vault_dir.root, AGENTS, names)

    def plan(changes: ChangeSet) -> list[str]:
        changes.summary = f"Set the vault up for {', '.join(agents)}"
        target = VaultTarget(changes)
        _add_settings(target, agents, vault_dir, [], "")
        add_instructions(target, list(agents), vault_instructions(vault_dir), merge=True)
        files = target.write_staged()
        changes.setup.update(files)
        return files

    receipt = write(vault_dir, caller, plan, dry_run=dry_run)
    return Installed(
        str(vault_dir.root), tuple(agents), tuple(receipt.result), receipt.commit, receipt.warnings
    )


def _install_outside(
    vault_dir: VaultDir,
    caller: Caller,
    names: Sequence[str],
    repository: Path | None,
    *,
    dry_run: bool = False,
) -> Installed:
    """Point the agents of a code repository, or with None all of the user's, at the vault."""
    if channel := caller.chosen_channel():
        raise Refused(f"The channel {channel} may not change an agent's settings.")
    root = repository or Path.home().resolve()
    target = FolderTarget(root, confined=repository is not None)
    agents = _chosen(root, AGENTS if repository else {name: for_user(name) for name in AGENTS}, names)
    within = repository is not None and vault_dir.root.is_relative_to(root)
    vault = (vault_dir.root.relative_to(root) if within else vault_dir.root).as_posix()
    options = [] if repository and project_space(root) == vault_dir.root else ["--vault", vault]
    _add_settings(target, agents, vault_dir, options, f"/{vault}")
    if repository:
        add_instructions(target, list(agents), repository_instructions(vault_dir, options), merge=True)
    files = target.write_staged(dry_run=dry_run)
    if repository and files and not within:
        target.warnings.append("These files name the vault by its path on this machine. None is committed.")
    if not repository and vault_dir.root != user_space().resolve():
        target.warnings.append(
            f"The MCP entry names this vault. For the skills, set WIKI_VAULT={vault_dir.root}"
        )
    return Installed(str(root), tuple(agents), tuple(files), None, tuple(target.warnings))


def _chosen(root: Path, known: dict[str, Agent], names: Sequence[str]) -> dict[str, Agent]:
    return {name: known[name] for name in names or in_use(root, known) or ["claude"]}


def _add_settings(
    target: Target, agents: Mapping[str, Agent], vault_dir: VaultDir, options: list[str], rule_prefix: str
) -> None:
    # The copies for other agents are upgraded too, so that no two agents follow different rules.
    earlier = [agent.skills for agent in AGENTS.values() if target.exists(f"{agent.skills}/{RECORD}")]
    for folder in dict.fromkeys([*(agent.skills for agent in agents.values()), *earlier]):
        add_skills(target, folder, upgrade=True)
    for agent in agents.values():
        add_server(target, next(filter(target.exists, agent.servers), agent.servers[0]), ["mcp", *options])
        if agent.permissions:
            add_permissions(target, agent.permissions, vault_dir.layout, rule_prefix)
