"""The function that carries out a decision, for each kind of item that waits as it is."""

from vault_tool.agents import skill_proposals
from vault_tool.model.items import Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import SkillPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.deferred import replay
from vault_tool.pages.find import find_page
from vault_tool.pipeline.conditions import apply_claim
from vault_tool.pipeline.drafts import apply_draft
from vault_tool.pipeline.duplicates import apply_merge
from vault_tool.pipeline.gone import apply_gone
from vault_tool.pipeline.memories import apply_challenge, apply_eviction, apply_review
from vault_tool.pipeline.privacy import apply_privacy
from vault_tool.pipeline.run import Run


def apply_change(run: Run, item: Item, decision: Decision) -> None:
    """Replay an approved page operation."""
    if decision.approves:
        run.did(item.verdict, Zone.YELLOW, item.entity, replay(run.changes, item), item.summary)


def apply_skill(run: Run, item: Item, decision: Decision) -> None:
    """Install an approved skill, ask again about one that was edited, or record its rejection."""
    changes, skill = run.changes, item.payload_as(SkillPayload)
    if not decision.approves:
        skill_proposals.record_rejection(changes, item, decision.remark)
    elif skill_proposals.is_edited(changes, item):
        name, page = skill["name"], find_page(changes, skill["page"])
        again = skill_proposals.ask_about(changes, page, item.slot, name, skill["drafts"])
        why = msg(
            "The skill {name} changed after it was shown. Item {id} shows it as it is now.",
            name=name,
            id=again.id,
        )
        run.inbox.refused[item.id] = why
    else:
        skill_proposals.install_proposed(changes, item)
        run.did(Verdict.CREATE, Zone.YELLOW, item.entity, item.path, item.summary)


# A handler is called for a rejection too. If it raises, what it staged is dropped and the item is held.
HANDLERS = {
    ItemKind.PRIVACY: apply_privacy,
    ItemKind.MERGE: apply_merge,
    ItemKind.GONE: apply_gone,
    ItemKind.CLAIM: apply_claim,
    ItemKind.DRAFT: apply_draft,
    ItemKind.SKILL: apply_skill,
    ItemKind.CHANGE: apply_change,
    ItemKind.CHALLENGE: apply_challenge,
    ItemKind.EVICT: apply_eviction,
    ItemKind.REVIEW: apply_review,
}
