"""`wiki reindex`, and taking back rejections."""

from vault_tool.admin.git_merge import resolve_conflicts
from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.index.refresh import Progress
from vault_tool.index.tokens import name_key
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.pages.entity import EntityPage
from vault_tool.passages.store import PassageStore
from vault_tool.storage.entity_ledger import parse_entity_ledger, render_entity_ledger
from vault_tool.storage.ledger import decisions_file, entity_ledger_path
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.write import Receipt, write


def reindex(vault_dir: VaultDir, caller: Caller, progress: Progress | None = None) -> Receipt[int]:
    """Rebuild the cache, the index pages and the inbox file. During a merge, it leaves committing to git."""
    repository = Repository(vault_dir.root)
    merging = bool(repository.under_way())
    left: set[str] = set()

    def plan(changes: ChangeSet) -> int:
        changes.summary = "Regenerate the indexes"
        if merging:
            left.update(resolve_conflicts(changes, repository))
            unsettled = (
                msg("Settle {left} by hand and `git add` it. ", left=", ".join(sorted(left))) if left else ""
            )
            changes.warnings.append(
                msg(
                    "{unsettled}Then finish the {under_way} with git.",
                    unsettled=unsettled,
                    under_way=repository.under_way(),
                )
            )
        queue.update_inbox(changes, always=True)
        update_indexes(changes, always=True)
        return len(changes.cache.versions())

    receipt = write(
        vault_dir,
        caller,
        plan,
        default_channel=Channel.MAINTENANCE,
        resolving_merge=merging,
        rebuild=True,
        progress=progress,
    )
    with PassageStore(vault_dir) as passages:
        passages.discard()
    if merging:
        repository.mark_resolved((repository.unmerged() - left) | receipt.versions.keys())
    return receipt


def reopen(vault_dir: VaultDir, caller: Caller, entity: str) -> Receipt[int]:
    """Forget what the owner rejected or deleted for an entity, so that the next run proposes it again."""

    def plan(changes: ChangeSet) -> int:
        changes.summary = f"Reopen {entity}"
        path, records = decisions_file(changes.layout), changes.records(decisions_file(changes.layout))
        closed = [r for r in records if queue.is_rejection(r) and name_key(r["entity"]) == name_key(entity)]
        changes.put_records(path, [{**r, "choice": "reopened"} if r in closed else r for r in records])
        count = len(closed)
        for page in (page for page in changes.named(entity) if page.wiki_id):
            live, ledger_file = (
                EntityPage(changes, page.wiki_id, page.path).live,
                entity_ledger_path(vault_dir.layout, page.wiki_id),
            )
            entity_ledger = parse_entity_ledger(changes.read(ledger_file), ledger_file)
            deleted = {written for written in entity_ledger.written if written.key not in live}
            if deleted or entity_ledger.rejected or entity_ledger.both:
                count += len(deleted) + len(entity_ledger.rejected) + len(entity_ledger.both)
                entity_ledger.written, entity_ledger.rejected, entity_ledger.both = (
                    entity_ledger.written - deleted,
                    set(),
                    set(),
                )
                changes.put_ledger(ledger_file, render_entity_ledger(page.wiki_id, entity_ledger))
        if not count:
            raise NotFound(msg("Nothing about “{entity}” was rejected or deleted.", entity=entity))
        return count

    return write(vault_dir, caller, plan)
