"""Carrying out the owner's answer to a skill proposal."""

from vault_tool.agents import skill_proposals
from vault_tool.model.items import Decision, Item
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.find import find_page
from vault_tool.pipeline.run import Run


def apply_skill(run: Run, item: Item, decision: Decision) -> None:
    changes, name = run.changes, item.payload["name"]
    if not decision.approves:
        skill_proposals.record_rejection(changes, item, decision.remark)
    elif skill_proposals.is_edited(changes, item):
        page = find_page(changes, item.payload["page"])
        again = skill_proposals.ask_about(changes, page, item.slot, name, item.payload["drafts"])
        run.warn(f"The skill {name} changed after it was shown. Item {again.id} shows it as it is now.")
    else:
        skill_proposals.install_proposed(changes, item)
        run.did(Verdict.CREATE, Zone.YELLOW, item.entity, item.path, item.summary)
