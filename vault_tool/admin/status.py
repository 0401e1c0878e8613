"""What is pending in a vault, and what to do next."""

from dataclasses import dataclass

from vault_tool.citations.stale import StaleStatement, stale_statements
from vault_tool.inbox.document import InboxDocument
from vault_tool.inbox.pending import pending_items
from vault_tool.index.cache import Cache
from vault_tool.index.sync_copies import copy_warnings
from vault_tool.intake.distill.watermarks import why_nothing
from vault_tool.model.messages import joined, msg
from vault_tool.passages.store import PassageStore
from vault_tool.sources.presence import Presence
from vault_tool.storage.layout import FAILURE, FAILURE_REPORT
from vault_tool.storage.registers import source_folders
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import in_self_layer
from vault_tool.writing.journal import RUN_TRAILER


@dataclass(frozen=True)
class Status:
    """The result of `wiki status`."""

    vault: str
    pages: int
    notes: int
    sources: tuple[str, ...]
    offline: tuple[str, ...]
    inbox: int
    ticked: int
    unsaved: tuple[str, ...]  # Files edited by hand and not committed.
    self_edits: tuple[str, ...]  # Pages of the self layer that were last changed outside `wiki`.
    notices: tuple[str, ...]
    next: str
    stale: tuple[StaleStatement, ...] = ()
    unsearched: tuple[str, ...] = ()  # Sentences on the source files that are past a limit or unreadable.


def status(cache: Cache) -> Status:
    vault_dir, layout = cache.vault_dir, cache.vault_dir.layout
    repository, items, sources = (
        Repository(vault_dir.root),
        pending_items(vault_dir),
        tuple(source_folders(vault_dir)),
    )
    document = InboxDocument((vault_dir.read(layout.inbox) or b"").decode(errors="replace"), vault_dir.lang)
    ticked = sum(bool(document.answer(item).ticked) for item in items)
    unsaved, merge = repository.edited(), repository.under_way()
    pages = len(cache.entries(pages_only=True, under=layout.facts))
    failed = (vault_dir.root / FAILURE).exists()
    presence = Presence(vault_dir)
    nothing = why_nothing(vault_dir)
    notices = {
        msg("The last run was rolled back: see {failure_report}.", failure_report=FAILURE_REPORT): failed,
        msg("The last distill gave nothing: {nothing}.", nothing=nothing): nothing,
        msg("HEAD is detached, so commits are on no branch."): not merge and repository.is_detached(),
    }
    stale = tuple(stale_statements(cache))
    with PassageStore(vault_dir) as passages:
        unsearched = tuple(passages.problems())
    unconnected = presence.how_to_connect()
    steps = {
        msg("Finish the git {merge}; `wiki reindex` settles the indexes and the inbox.", merge=merge): merge,
        msg("Run `wiki up` to carry out your decisions."): ticked,
        msg(
            "Tick your choices in {inbox} and run `wiki up`, or run `wiki inbox review`.", inbox=layout.inbox
        ): items,
        msg("Repair the stale statements: `wiki page stale` shows their old and new lines."): stale,
        msg("Add a folder of your projects with `wiki source add DIR`."): not sources,
        joined(" ", unconnected): len(unconnected) == len(sources),
        msg("Run `wiki up` to look for changes in the sources."): True,
    }
    return Status(
        vault=str(vault_dir.root),
        pages=pages,
        notes=cache.count_notes(),
        sources=sources,
        offline=presence.offline(),
        inbox=len(items),
        ticked=ticked,
        unsaved=tuple(unsaved),
        self_edits=tuple(
            sorted(
                {p for p in unsaved if in_self_layer(layout, p)}
                | _committed_outside(repository, layout.self_layer)
            )
        ),
        notices=(
            *(notice for notice, applies in notices.items() if applies),
            *unconnected,
            *copy_warnings(vault_dir, cache.entries(pages_only=True)),
        ),
        next=next(step for step, applies in steps.items() if applies),
        stale=stale,
        unsearched=unsearched,
    )


def _committed_outside(repository: Repository, folder: str) -> set[str]:
    """Return the files in `folder` whose last commit was not made by `wiki`."""
    return {
        path for path, message in repository.last_messages(folder).items() if f"{RUN_TRAILER}:" not in message
    }
