"""Claude Code's rules for this machine, in a file that git does not carry.

They name the vault by its absolute path. It is also the only project file that Claude Code reads when it is
started in a subfolder.
"""

from pathlib import Path

from vault_tool.agents.permissions import add_command_rules, add_edit_rules
from vault_tool.agents.targets import Target
from vault_tool.model.messages import msg
from vault_tool.storage.git import run_git
from vault_tool.storage.projects import repository_top
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir

LOCAL = ".claude/settings.local.json"


def add_local_rules(target: Target, vault_dir: VaultDir) -> None:
    """Stage the rules, unless git tracks their file."""
    if repository_top(target.root) and run_git(target.root, "ls-files", "--", LOCAL):
        target.warnings.append(
            msg(
                "git tracks {local}, so it gets no rule that names the vault. `wiki agent install "
                "claude --user` protects the owner's files from every folder.",
                local=LOCAL,
            )
        )
        return
    add_edit_rules(target, LOCAL, vault_dir.layout, vault_dir.root)
    add_command_rules(target, LOCAL)


def keep_out_of_git(root: Path) -> None:
    """Have this clone ignore the file, which changes nothing that is tracked."""
    if repository_top(root) and not Repository(root).ignored([LOCAL]):
        exclude = root / run_git(root, "rev-parse", "--git-path", "info/exclude").strip()
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("ab") as file:
            file.write(f"\n**/{LOCAL}\n".encode())
