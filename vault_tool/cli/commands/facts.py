"""`wiki facts`."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

import click

from vault_tool.cli.output import say, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.facts import Fact

if TYPE_CHECKING:
    from vault_tool.citations.stale import Citation


@click.command(cls=Command)
@click.argument("entity", required=False)
@pass_session
def facts(session: Session, entity: str | None) -> None:
    """List facts with their evidence, for one entity or for all, and a page's citations."""
    found = session.api.facts(entity)
    cited = _citations(session, entity) if entity else []

    def draw() -> None:
        _draw(found)
        if cited:
            rows = [(f"[^{c.footnote}]", f"{c.source}:{c.line}", f"[{c.status}]") for c in cited]
            table(("Citation", "Lines", ""), rows)

    result = {"facts": [asdict(fact) for fact in found], "citations": [asdict(c) for c in cited]}
    session.show(result, draw if found or cited else "No facts.")


def _citations(session: Session, page: str) -> "list[Citation]":
    from vault_tool.citations.stale import citations_of
    from vault_tool.pages.find import find_page

    with session.cache() as cache:
        return citations_of(cache, find_page(cache, page))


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
