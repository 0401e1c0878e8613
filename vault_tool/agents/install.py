"""`wiki agent install`, and the part of it that `wiki init` does."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vault_tool.agents.hooks import add_hook, remove_hook
from vault_tool.agents.instructions import add_instructions, repository_instructions, vault_instructions
from vault_tool.agents.local_settings import LOCAL, add_local_rules, keep_out_of_git
from vault_tool.agents.permissions import add_command_rules, add_edit_rules
from vault_tool.agents.products import AGENTS, SHARED_SKILLS, Agent, for_user, in_use
from vault_tool.agents.project import project_around
from vault_tool.agents.servers import add_server
from vault_tool.agents.skills import RECORD, add_skills
from vault_tool.agents.targets import FolderTarget, Target, VaultTarget
from vault_tool.changes import ChangeSet
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.messages import msg
from vault_tool.storage.connections import connect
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


@dataclass(frozen=True)
class Request:
    """What `wiki agent install` is asked for."""

    names: Sequence[str] = ()
    hooks: bool | None = None  # True adds the hook, False removes it, and None leaves it as it is.
    dry_run: bool = False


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
        add_edit_rules(target, claude.permissions, changes.layout, Path())
        add_command_rules(target, claude.permissions)
    for path in theirs:
        if b"wiki" not in (target.read(path) or b""):
            target.warnings.append(
                msg("{path} stays as it is. `wiki agent install` adds wiki's entries to it.", path=path)
            )
    target.write_staged()


def add_local_file(vault_dir: VaultDir) -> None:
    """For `wiki init`: make this machine's rules where Claude Code has settings but no such file."""
    folder = (vault_dir.root / LOCAL).parent
    if folder.is_dir() and not folder.is_symlink() and not os.path.lexists(vault_dir.root / LOCAL):
        target = FolderTarget(vault_dir.root, confined=True)
        add_local_rules(target, vault_dir)
        _write(target, dry_run=False)


def install_agents(
    vault_dir: VaultDir,
    caller: Caller,
    request: Request,
    *,
    repository: Path | None = None,
    user: bool = False,
) -> Installed:
    """Install the skills, instructions and settings of the named agents.

    By default, where this vault's agents start: in the vault, or around it for a project space.
    """
    around = repository_top(vault_dir.root) if project_space(vault_dir.root) == vault_dir.root else None
    root = real_path(repository or around or vault_dir.root)
    if root == vault_dir.root and not user:
        return _install_in_vault(vault_dir, caller, request)
    if channel := caller.chosen_channel():
        raise Refused(msg("The channel {channel} may not change an agent's settings.", channel=channel))
    if user:
        return _install_for_user(vault_dir, request)
    if not root.is_dir():
        raise BadInput(msg("{root} is not a folder.", root=root))
    return _install_in_repository(vault_dir, request, root)


def _install_in_vault(vault_dir: VaultDir, caller: Caller, request: Request) -> Installed:
    agents = _chosen(vault_dir.root, AGENTS, request.names)
    local = FolderTarget(vault_dir.root, confined=True)  # Not part of the vault, so not of its commit.
    if "claude" in agents and not caller.chosen_channel() and not (vault_dir.root / LOCAL).parent.is_file():
        add_local_rules(local, vault_dir)

    def plan(changes: ChangeSet) -> list[str]:
        changes.summary = f"Set the vault up for {', '.join(agents)}"
        target = VaultTarget(changes)
        if "claude" in agents:
            add_edit_rules(target, agents["claude"].permissions, vault_dir.layout, Path())
        _add_settings(target, agents, request, [])
        add_instructions(target, list(agents), vault_instructions(vault_dir), merge=True)
        if request.hooks:
            target.warnings.append(
                msg(
                    "The hook speaks only inside a code project. Add --repo DIR or --user to install "
                    "it there."
                )
            )
        files = target.write_staged()
        changes.setup.update(files)
        return files

    receipt = write(vault_dir, caller, plan, dry_run=request.dry_run)
    files = (*receipt.result, *_write(local, dry_run=request.dry_run))
    warnings = (*receipt.warnings, *local.warnings)
    return Installed(str(vault_dir.root), tuple(agents), files, receipt.commit, warnings)


def _install_in_repository(vault_dir: VaultDir, request: Request, root: Path) -> Installed:
    """Set a code repository's agents up, and connect it to the vault. No shared file names the vault."""
    target, agents = FolderTarget(root, confined=True), _chosen(root, AGENTS, request.names)
    own_space, within = project_space(root), vault_dir.root.is_relative_to(root)
    vault = vault_dir.root.relative_to(root) if within else vault_dir.root
    named = ["--vault", vault.as_posix()]
    options = named if within and own_space != vault_dir.root else []
    if own_space not in (None, vault_dir.root):
        target.warnings.append(
            msg(
                "{own_space} is this repository's own space, and a bare wiki uses it first.",
                own_space=own_space,
            )
        )
    if "claude" in agents and within:
        add_edit_rules(target, agents["claude"].permissions, vault_dir.layout, vault)
    _add_settings(target, agents, request, options, outdated=named)
    if "claude" in agents:
        add_local_rules(target, vault_dir)
    project = project_around(vault_dir, root)
    text = repository_instructions(vault_dir, options, project.title if project else root.name)
    add_instructions(target, list(agents), text, merge=True)
    files = _write(target, dry_run=request.dry_run)
    if not request.dry_run and own_space != vault_dir.root:
        connect(root, vault_dir.root)
    if not project:
        target.warnings.append(
            msg(
                "The vault has no page for a project in {root}. `wiki source add DIR` and `wiki up` "
                "make one.",
                root=root,
            )
        )
    return Installed(str(root), tuple(agents), tuple(files), None, tuple(target.warnings))


def _install_for_user(vault_dir: VaultDir, request: Request) -> Installed:
    root = Path.home().resolve()
    target = FolderTarget(root, confined=False)
    agents = _chosen(root, {name: for_user(name) for name in AGENTS}, request.names)
    if "claude" in agents:
        add_edit_rules(target, agents["claude"].permissions, vault_dir.layout, vault_dir.root)
    _add_settings(target, agents, request, ["--vault", vault_dir.root.as_posix()])
    files = target.write_staged(dry_run=request.dry_run)
    if vault_dir.root != user_space().resolve():
        target.warnings.append(
            msg("The MCP entry names this vault. For the skills, set WIKI_VAULT={root}", root=vault_dir.root)
        )
    return Installed(str(root), tuple(agents), tuple(files), None, tuple(target.warnings))


def _write(target: FolderTarget, *, dry_run: bool) -> list[str]:
    files = target.write_staged(dry_run=dry_run)
    if LOCAL in files and not dry_run:
        keep_out_of_git(target.root)
    return files


def _chosen(root: Path, known: dict[str, Agent], names: Sequence[str]) -> dict[str, Agent]:
    return {name: known[name] for name in names or in_use(root, known) or ["claude"]}


def _add_settings(
    target: Target,
    agents: Mapping[str, Agent],
    request: Request,
    options: list[str],
    outdated: Sequence[str] = (),
) -> None:
    # The copies for other agents are upgraded too, so that no two agents follow different rules.
    earlier = [agent.skills for agent in AGENTS.values() if target.exists(f"{agent.skills}/{RECORD}")]
    for folder in dict.fromkeys([*(agent.skills for agent in agents.values()), *earlier]):
        add_skills(target, folder, upgrade=True)
    for name, agent in agents.items():
        servers = next(filter(target.exists, agent.servers), agent.servers[0])
        add_server(target, servers, ["mcp", *options], ["mcp", *outdated] if outdated else [])
        if agent.permissions:
            add_command_rules(target, agent.permissions)
        if agent.hook and request.hooks:
            add_hook(target, agent.hook, options)
        elif agent.hook and request.hooks is False:
            remove_hook(target, agent.hook)
        elif request.hooks:
            target.warnings.append(msg("{name} has no hook that runs a command, so it gets none.", name=name))
