"""`wiki facts`."""

from dataclasses import asdict
from itertools import groupby

import click

from vault_tool.cli.output import say, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.facts import Fact


@click.command(cls=Command)
@click.argument("entity", required=False)
@pass_session
def facts(session: Session, entity: str | None) -> None:
    """List facts with their evidence, for one entity or for all."""
    found = session.api.facts(entity)
    session.show(
        {"facts": [asdict(fact) for fact in found]}, (lambda: _draw(found)) if found else "No facts."
    )


def _draw(found: list[Fact]) -> None:
    for place, ((entity, page), group) in enumerate(groupby(found, lambda fact: (fact.entity, fact.page))):
        say("\n" * bool(place) + f"{entity} ({page})", bold=True)
        table(("Attribute", "Value", "", "Evidence"), map(_row, group))


def _row(fact: Fact) -> tuple[str, str, str, str]:
    marks = [f"[{fact.status}]"] * (fact.status in ("disputed", "history")) + [fact.label] * (
        fact.label != "[verified]"
    )
    where = ", ".join(evidence.where for evidence in fact.evidence)
    return (
        fact.attribute + (f" ({fact.component})" if fact.component else ""),
        fact.value,
        " ".join(marks),
        where,
    )
