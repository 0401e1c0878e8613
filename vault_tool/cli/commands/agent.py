"""`wiki agent`."""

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
        session.home, caller_of(session), names, repository=repo, user=user, dry_run=dry_run
    )
    session.warn_all(done.warnings)
    where = f"for {', '.join(done.agents)} in {done.folder}"
    places = dict.fromkeys(
        path.partition("/skills/")[0] + "/skills" * ("/skills/" in path) for path in done.files
    )
    lines = [f"{'Would write' if dry_run else 'Wrote'} {where}:", *(f"  {place}" for place in places)]
    lines += [] if dry_run else ["Next: restart the agent, and type /wiki up"]
    session.show(asdict(done), "\n".join(lines) if done.files else f"Nothing to change {where}.")
