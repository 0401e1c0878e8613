"""Drafts in a run: the owner's answers are carried out, old candidates expire, and edits are listed anew."""

from vault_tool.model.errors import VersionConflict
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import DraftPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline.run import Run

_EXPIRED = Phrase("the draft expired; `{command}` brings it back", "草稿已过期；`{command}` 可以恢复")
_REJECTED = Phrase("the draft was rejected; `{command}` brings it back", "草稿已拒绝；`{command}` 可以恢复")


def keep_drafts(run: Run) -> None:
    changes = run.changes
    if changes.entries(under=changes.layout.drafts) or any(
        i.kind is ItemKind.DRAFT for i in run.inbox.waiting.values()
    ):
        from vault_tool.intake.drafts.expiry import expire, relist

        for path in expire(changes):
            _report_removal(run, path, path, _EXPIRED)
        relist(changes)


def apply_draft(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.intake.drafts.decide import accept, discard
    from vault_tool.intake.drafts.draft import content_version

    draft = item.payload_as(DraftPayload)
    if content_version(run.changes, item.path) != draft["version"]:
        raise VersionConflict(
            msg("{path} changed after it was shown.", path=item.path),
            hint=msg("Look at it again in the inbox."),
        )
    if not decision.approves:
        discard(run.changes, item.path)
        _report_removal(run, item.entity, item.path, _REJECTED)
        return
    way = decision.choice.removeprefix(APPROVE).strip()
    other = draft["similar"]["id"] if way else ""
    page = accept(run.changes, item.path, reviewed=True, way=way, other=other)
    run.did(Verdict.MERGE if way == "merge" else Verdict.CREATE, Zone.YELLOW, item.entity, page, item.summary)


def _report_removal(run: Run, title: str, path: str, phrase: Phrase) -> None:
    from vault_tool.intake.drafts.decide import restoring

    run.did(Verdict.ARCHIVE, Zone.GREEN, title, path, phrase.say(run.lang, command=restoring(path)))
