"""Applying the corrections that the owner typed into an inbox item."""

from dataclasses import replace

from vault_tool.model.facts import AGENT, EXTRACTOR, OWNER, Statement
from vault_tool.model.items import Decision, ItemLine
from vault_tool.model.purposes import without_caveat
from vault_tool.model.terms import Route
from vault_tool.model.values import quote_holds
from vault_tool.pages.entity import EntityPage


def approved_statements(
    entity_page: EntityPage, entries: list[tuple[int, ItemLine]], decision: Decision
) -> list[Statement]:
    """The entries as the owner approved them. A value that was corrected or struck out does not return."""
    statements = []
    for number, entry in entries:
        statement, value = entry.statement, decision.corrections.get(number)
        if value is not None:
            entity_page.reject(statement)
            stated = without_caveat(statement.attribute, value) if statement.by == EXTRACTOR else value
            holds = statement.evidence and quote_holds(statement.attribute, stated, statement.evidence.quote)
            statement = replace(
                statement, value=value, evidence=statement.evidence if holds else None, by=OWNER
            )
        elif statement.by == AGENT and decision.route is not Route.YES:
            statement = replace(statement, by=OWNER)  # Reviewed, so no longer inferred.
        statements += [statement] if statement.value else []
    return statements
