"""`wiki reindex`, and taking back rejections."""

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.index.refresh import Progress
from vault_tool.index.tokens import name_key
from vault_tool.model.errors import NotFound
from vault_tool.model.terms import Channel
from vault_tool.storage.ledger import parse_shard, render_shard, shard_path
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import Home
from vault_tool.writing.approval import Caller
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.write import Receipt, write


def reindex(home: Home, caller: Caller, progress: Progress | None = None) -> Receipt[int]:
    """Rebuild the cache, the index pages and the inbox file. During a merge, it leaves committing to git."""
    repository = Repository(home.root)
    merging = bool(repository.under_way())
    left: set[str] = set()

    def plan(changes: ChangeSet) -> int:
        changes.summary = "Regenerate the indexes"
        if merging:
            from vault_tool.admin.git_merge import settle_conflicts

            left.update(settle_conflicts(changes, repository))
            unsettled = f"Settle {', '.join(sorted(left))} by hand and `git add` it. " if left else ""
            changes.warnings.append(f"{unsettled}Then finish the {repository.under_way()} with git.")
        queue.update_inbox(changes, always=True)
        update_indexes(changes, always=True)
        return len(changes.cache.versions())

    options = {"settling_merge": merging, "rebuild": True}
    receipt = write(home, caller, plan, natural=Channel.MAINTENANCE, progress=progress, **options)
    if merging:
        repository.mark_resolved((repository.unmerged() - left) | receipt.versions.keys())
    return receipt


def reopen(home: Home, caller: Caller, entity: str) -> Receipt[int]:
    """Forget what the owner rejected or deleted for an entity, so that the next run proposes it again."""

    def plan(changes: ChangeSet) -> int:
        from vault_tool.pages.entity import Dossier

        changes.summary = f"Reopen {entity}"
        path, records = queue.decisions_file(changes), changes.records(queue.decisions_file(changes))
        closed = [r for r in records if queue.is_rejection(r) and name_key(r["entity"]) == name_key(entity)]
        changes.put_records(path, [{**r, "choice": "reopened"} if r in closed else r for r in records])
        count = len(closed)
        for page in (page for page in changes.named(entity) if page.wiki_id):
            live, shard_file = (
                Dossier(changes, page.wiki_id, page.path).live,
                shard_path(home.layout, page.wiki_id),
            )
            shard = parse_shard(changes.read(shard_file), shard_file)
            deleted = {written for written in shard.written if written.key not in live}
            if deleted or shard.rejected or shard.both:
                count += len(deleted) + len(shard.rejected) + len(shard.both)
                shard.written, shard.rejected, shard.both = shard.written - deleted, set(), set()
                changes.put_ledger(shard_file, render_shard(page.wiki_id, shard))
        if not count:
            raise NotFound(f"Nothing about “{entity}” was rejected or deleted.")
        return count

    return write(home, caller, plan)
