"""`wiki skill`."""

from dataclasses import asdict

import click

from vault_tool.cli.confirm import caller_of
from vault_tool.cli.session import Group, Session, pass_session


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

    receipt = propose_skill(session.home, caller_of(session), page, name=name, description=description)
    proposal, inbox = receipt.result, session.home.layout.inbox
    session.warn_all(receipt.warnings)
    session.show(
        {**asdict(proposal), "commit": receipt.commit},
        f"Drafted {' and '.join(proposal.drafts)}.\n"
        f"Next: tick item {proposal.item} in {inbox} and run wiki up.",
    )
