"""A fact about the owner that goes against the owner's own words. Neither side changes."""

import re

from vault_tool.model.attributes import canonical
from vault_tool.model.digests import digest
from vault_tool.model.facts import Statement
from vault_tool.model.items import APPROVE, REJECT, Entry, Item
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.model.values import agree
from vault_tool.pipeline import wording
from vault_tool.pipeline.run import Run
from vault_tool.privacy.secrets import redact

_STATED = re.compile(r"(?<!\w)(\w{1,30}+)\**[:：]{1,2}\** {0,8}([^\n:：]{1,200})$", re.MULTILINE)


def contradiction_item(run: Run, entity: str, statement: Statement) -> Item | None:
    """Only words in the form `attribute: value` can be compared. Nothing is read into prose."""
    folder = run.home.layout.self_layer
    page = f"{folder}/thoughts/contradictions.md"
    for entry in run.changes.entries(under=folder):
        text = redact(run.changes.text(entry.path), run.allowed) if entry.path != page else ""
        own = [
            value.strip() for name, value in _STATED.findall(text) if canonical(name) == statement.attribute
        ]
        if own and not agree(statement.attribute, own, [statement.value]):
            summary = wording.about(wording.CONTRADICTS, statement, run.lang, page=entry.path, own=own[-1])
            return Item(
                id="",
                kind="self",
                slot=f"self:{digest(statement.key, own[-1])}",
                verdict=Verdict.CONFLICT,
                zone=Zone.RED,
                entity=entity,
                summary=summary,
                path=page,
                failed=(Condition.CONFLICT,),
                entries=(Entry(statement),),
                choices={APPROVE: "", REJECT: ""},
                payload={"text": summary},
            )
    return None
