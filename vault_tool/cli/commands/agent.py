"""`wiki agent` and `wiki skill`."""

from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.agents.products import AGENTS
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.session import Group, Session, pass_session


@click.group(cls=Group)
def agent() -> None:
    """Set coding agents up to use the vault."""


@agent.command()
@click.argument("names", nargs=-1, type=click.Choice(list(AGENTS)))
@click.option(
    "--repo", metavar="DIR", type=click.Path(path_type=Path), help="Install in this code repository instead."
)
@click.option("--user", is_flag=True, help="Install for all your projects instead.")
@click.option("--dry-run", is_flag=True, help="List the files that would change, and write nothing.")
@pass_session
def install(session: Session, names: tuple[str, ...], repo: Path | None, user: bool, dry_run: bool) -> None:
    """Add the skills, the MCP server and permission rules to an agent's settings.

    With no agent named, it takes those that have settings there, or else claude. Your own settings and
    your edits to skills stay. Run it again after upgrading wiki.
    """
    from vault_tool.agents.install import install_agents

    if repo and user:
        raise click.UsageError("Give --repo or --user, not both.")
    done = install_agents(
        session.vault_dir, caller_of(session), names, repository=repo, user=user, dry_run=dry_run
    )
    session.warn_all(done.warnings)
    where = f"for {', '.join(done.agents)} in {done.folder}"
    places = dict.fromkeys(
        path.partition("/skills/")[0] + "/skills" * ("/skills/" in path) for path in done.files
    )
    lines = [f"{'Would write' if dry_run else 'Wrote'} {where}:", *(f"  {place}" for place in places)]
    lines += [] if dry_run else ["Next: restart the agent, and type /wiki up"]
    session.show(asdict(done), "\n".join(lines) if done.files else f"Nothing to change {where}.")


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
        f"Drafted {' and '.join(proposal.drafts)}.\n"
        f"Next: tick item {proposal.item} in {inbox} and run wiki up.",
    )
