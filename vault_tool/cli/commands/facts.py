"""`wiki facts`."""

import sys
from collections import Counter
from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING

import click

from vault_tool.cli.language import language, tr
from vault_tool.cli.output import say, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.cli.where_option import where_option
from vault_tool.markdown.minor_facts import LONG_LISTS
from vault_tool.model.attributes import label
from vault_tool.model.facts import Fact
from vault_tool.model.memory import STALE
from vault_tool.model.stack import release_order

if TYPE_CHECKING:
    from vault_tool.citations.stale import Citation

_SCREEN = 24  # So few facts are all shown.


@click.command(cls=Command)
@click.argument("entity", required=False)
@where_option
@click.option("--all", "everything", is_flag=True, help="On a terminal, also list packages and History.")
@pass_session
def facts(session: Session, entity: str | None, where: tuple[str, ...], everything: bool) -> None:
    """List facts with their evidence, for one entity or for all, and a page's citations.

    ENTITY may also be a value that has no page, such as a dependency.
    On a terminal, a project's long lists are only counted. A pipe and --json get everything.
    """
    found = session.api.facts(entity, where=where)
    cited = _citations(session, entity) if entity and not where else []

    def draw() -> None:
        shown, left_out = (
            (found, {}) if everything or where or not (entity and sys.stdout.isatty()) else _short(found)
        )
        _draw(shown)
        if left_out:
            counts = ", ".join(f"{name} ({count})" for name, count in left_out.items())
            say(tr("\nNot shown: {counts}. Add --all to list them.", counts=counts))
        if cited:
            rows = [(f"[^{c.footnote}]", f"{c.source}:{c.line}", f"[{c.status}]") for c in cited]
            table((tr("Citation"), tr("Lines"), ""), rows)

    result = {"facts": [asdict(fact) for fact in found], "citations": [asdict(c) for c in cited]}
    session.show(result, draw if found or cited else tr("No facts."))


def _citations(session: Session, page: str) -> "list[Citation]":
    from vault_tool.citations.stale import citations_of
    from vault_tool.pages.find import matches

    with session.cache() as cache:
        return [citation for found in matches(cache, page) for citation in citations_of(cache, found)]


def _short(found: list[Fact]) -> tuple[list[Fact], Counter[str]]:
    """The facts of a project's main page with its latest release, and how many of each kind are left out."""
    if len(found) <= _SCREEN or len({fact.entity for fact in found}) > 1:
        return found, Counter()
    releases = [fact for fact in found if fact.attribute == "release" and fact.status != "history"]
    latest = max(releases, key=lambda fact: release_order(fact.value), default=None)
    shown, left_out = [], Counter[str]()
    for fact in found:
        if fact.status == "history":
            left_out["history"] += 1
        elif fact.status != "active" or fact.label == STALE or fact is latest:
            shown.append(replace(fact, page=found[0].page))
        elif fact.attribute in (*LONG_LISTS, "release"):
            left_out[fact.attribute] += 1
        elif fact.page != found[0].page:
            left_out[tr("other details")] += 1
        else:
            shown.append(fact)
    return shown, left_out


def _draw(found: list[Fact]) -> None:
    for place, ((entity, page), group) in enumerate(groupby(found, lambda fact: (fact.entity, fact.page))):
        say("\n" * bool(place) + f"{entity} ({page})", bold=True)
        table((tr("Attribute"), tr("Value"), "", tr("Evidence")), map(_row, group))


def _row(fact: Fact) -> tuple[str, str, str, str]:
    marks = [f"[{fact.status}]"] * (fact.status in ("disputed", "history")) + [fact.label] * (
        fact.label != "[verified]"
    )
    where = ", ".join(evidence.where for evidence in fact.evidence)
    return (
        (fact.attribute if language() == "en" else label(fact.attribute, language()))
        + (f" ({fact.component})" if fact.component else ""),
        fact.value,
        " ".join(marks),
        where,
    )
