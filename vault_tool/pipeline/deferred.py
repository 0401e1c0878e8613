"""Page changes that waited for the owner."""

from vault_tool.model.items import Decision, Item
from vault_tool.model.terms import Zone
from vault_tool.pages.deferred import replay
from vault_tool.pipeline.run import Run


def apply_change(run: Run, item: Item, decision: Decision) -> None:
    if decision.approves:
        run.did(item.verdict, Zone.YELLOW, item.entity, replay(run.changes, item), item.summary)
