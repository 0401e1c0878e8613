"""`wiki agent` and `wiki skill`."""

import os
from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.agents.products import AGENTS
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import shown, tr
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.model.messages import joined, msg
from vault_tool.storage.projects import project_space, repository_top

_NEXT = {
    "claude": msg("Next: restart Claude Code, and type /wiki up"),
    "codex": msg("Next: restart Codex, trust the folder and any hook (/hooks), and type $wiki up"),
    "gemini": msg("Next: restart Gemini CLI, trust the folder, and type /wiki up"),
    "cursor": msg("Next: restart Cursor, and type /wiki up"),
    "opencode": msg("Next: restart OpenCode, and type /wiki up"),
}


@click.group(cls=Group)
def agent() -> None:
    """Set coding agents up to use the vault."""


@agent.command()
@click.argument("names", nargs=-1, type=click.Choice(list(AGENTS)))
@click.option(
    "--repo", metavar="DIR", type=click.Path(path_type=Path), help="Install in this code repository instead."
)
@click.option("--user", is_flag=True, help="Install for all your projects instead.")
@click.option(
    "--hooks/--no-hooks",
    default=None,
    help="Add, or remove, a read-only hook that gives the agent its project's brief as it starts.",
)
@click.option("--dry-run", is_flag=True, help="List the files that would change, and write nothing.")
@pass_session
def install(
    session: Session, names: tuple[str, ...], repo: Path | None, user: bool, hooks: bool | None, dry_run: bool
) -> None:
    """Add the skills, the MCP server and permission rules to an agent's settings.

    With no agent named, it takes those that have settings there, or else claude. Your own settings and
    your edits to skills stay. Run it again after upgrading wiki. A code repository is also connected to
    the vault, so that a bare `wiki` finds it there.
    """
    from vault_tool.agents.install import Request, install_agents

    if repo and user:
        raise click.UsageError(msg("Give --repo or --user, not both."))
    request = Request(names, hooks, dry_run)
    repo = repo or _code_folder(session)
    done = install_agents(session.vault_dir, caller_of(session), request, repository=repo, user=user)
    session.warn_all(done.warnings)
    where = {"agents": joined(", ", done.agents), "folder": done.folder}
    places = dict.fromkeys(
        path.partition("/skills/")[0] + "/skills" * ("/skills/" in path) for path in done.files
    )
    lines = [
        tr("Would write for {agents} in {folder}:", **where)
        if dry_run
        else tr("Wrote for {agents} in {folder}:", **where),
        *(f"  {place}" for place in places),
    ]
    lines += [] if dry_run else [shown(_NEXT[name]) for name in done.agents]
    session.show(
        asdict(done),
        "\n".join(lines) if done.files else tr("Nothing to change for {agents} in {folder}.", **where),
    )


def _code_folder(session: Session) -> Path | None:
    """The code folder around the working directory, if that is how the vault was found."""
    from vault_tool.agents.project import project_around
    from vault_tool.storage.connections import connection
    from vault_tool.storage.user_config import user_space

    here, root = Path.cwd(), session.vault_dir.root
    named = session.vault or session.space or os.environ.get("WIKI_VAULT") or os.environ.get("WIKI_SPACE")
    if named or here.is_relative_to(root):
        return None
    if (connected := connection(here)) and connected[1] == root:
        return connected[0]
    if root in (user_space().resolve(), project_space(here)):
        return None
    project = project_around(session.vault_dir, here)
    return repository_top(here) or (project.folder if project else None)


@agent.command()
@pass_session
def hook(session: Session) -> None:
    """Give a starting agent its project's brief. `wiki agent install --hooks` makes agents run this.

    It reads the agent's JSON on standard input and only reads the vault. Outside a known project it prints
    nothing. It always exits with 0, within five seconds.
    """
    from vault_tool.cli.hook import run_hook

    run_hook(session)


@click.group(cls=Group)
def skill() -> None:
    """Turn what the vault knows into skills for agents."""


@skill.command()
@click.argument("page")
@click.option("--name", default="", help="Lower-case letters, digits and hyphens (default: from the title).")
@click.option("--description", default="", help="What the skill does, and when an agent should use it.")
@pass_session
def propose(session: Session, page: str, name: str, description: str) -> None:
    """Draft a skill from a confirmed page.

    It waits in the inbox, and is installed only when you approve it there.
    """
    from vault_tool.agents.skill_proposals import propose_skill

    receipt = propose_skill(session.vault_dir, caller_of(session), page, name=name, description=description)
    proposal, inbox = receipt.result, session.vault_dir.layout.inbox
    session.warn_all(receipt.warnings)
    session.show(
        {**asdict(proposal), "commit": receipt.commit},
        tr(
            "Drafted {names}.\nNext: tick item {item} in {inbox} and run wiki up.",
            names=joined(" and ", proposal.drafts),
            item=proposal.item,
            inbox=inbox,
        ),
    )
