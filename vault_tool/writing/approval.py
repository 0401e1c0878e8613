"""Who is asking for a change, and whether the owner has agreed to it."""

import os
from collections import Counter
from dataclasses import dataclass, field, replace

from vault_tool.changes import ChangeSet, Edit
from vault_tool.model.digests import digest, version_of
from vault_tool.model.errors import BadInput, Refused, VersionConflict
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel, Route, Zone


@dataclass(frozen=True)
class Caller:
    """Who asks for a write: the channel, the permitted pages, and any approval."""

    channel: Channel | None = None  # None leaves each operation its default channel.
    pages: tuple[str, ...] = ()  # The paths that `main-self-empty` may write.
    route: Route = Route.NONE
    approved: str = ""  # The digest of the preview that the owner saw.

    def approving(self, route: Route, preview: "Preview | None" = None) -> "Caller":
        return replace(self, route=route, approved=preview.digest if preview else "")

    def chosen_channel(self) -> Channel | None:
        """Return the channel that was asked for, if any. No argument can override WIKI_CHANNEL."""
        pinned = os.environ.get("WIKI_CHANNEL")
        if not pinned:
            return self.channel
        if pinned not in list(Channel):
            raise BadInput(
                msg("WIKI_CHANNEL is {pinned}.", pinned=repr(pinned)),
                hint=msg("The channels are {channel}.", channel=", ".join(Channel)),
            )
        if self.channel not in (None, pinned):
            raise Refused(msg("WIKI_CHANNEL is {pinned}, and --channel cannot change it.", pinned=pinned))
        return Channel(pinned)


@dataclass(frozen=True)
class Preview:
    """The diff for approval, without ledger, inbox, report and index files."""

    summary: str
    zone: Zone
    edits: dict[str, Edit] = field(repr=False)
    excluded: frozenset[str] = frozenset()  # Paths whose text the diff does not show.
    notes: tuple[str, ...] = ()  # For the reviewer, such as that a statement goes beyond its cited lines.

    @property
    def digest(self) -> str:
        """Hash the change, so that an approval applies only to what was shown.

        A red change binds to whole files. A yellow one binds to its lines, so other writes can pass.
        """
        if self.zone is Zone.RED:
            return digest(*((p, *(c is None or version_of(c) for c in e)) for p, e in self.edits.items()))
        return digest(*((path, *_changed_lines(edit)) for path, edit in self.edits.items()))

    @property
    def diff(self) -> str:
        diffs = (diff_of(path, edit, excluded=path in self.excluded) for path, edit in self.edits.items())
        return "".join([*diffs, *(f"! {note}\n" for note in self.notes)])


class NeedsApproval(Refused):
    """The change needs the owner's approval.

    Front ends catch this, show the preview, and call again with `Caller.approving`.
    """

    def __init__(self, preview: Preview) -> None:
        if preview.zone is Zone.RED:
            message = msg("“{summary}” needs the owner's live approval.", summary=preview.summary)
            hint = msg("The owner must run this command on a terminal.")
        else:
            message = msg("“{summary}” needs confirmation.", summary=preview.summary)
            hint = msg("Pass --yes, or run it on a terminal.")
        super().__init__(message, hint=hint)
        self.preview = preview


def _changed_lines(edit: Edit) -> tuple[object, ...]:
    # Only the first of several like writes changes a page's `updated` and `by`.
    old, new = (
        Counter(
            line
            for line in (content or b"").splitlines()
            if line.strip() and not line.startswith((b"updated: ", b"by: "))
        )
        for content in edit
    )
    return edit.before is None, edit.after is None, sorted((old - new).items()), sorted((new - old).items())


def diff_of(path: str, edit: Edit, *, excluded: bool = False) -> str:
    import difflib

    if excluded:
        return f"--- {path}\n+++ {path}\n@@ The owner excludes this note, so its change is not shown. @@\n"
    old, new = ((content or b"").decode(errors="replace").splitlines() for content in edit)
    was, now = ("/dev/null" if content is None else path for content in edit)
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, was, now, lineterm=""))


def preview_of(changes: ChangeSet) -> Preview:
    layout = changes.layout
    shown = {
        path: edit
        for path, edit in sorted(changes.differences().items())
        if not layout.is_bookkeeping(path) and not layout.is_index(path)
    }
    excluded = frozenset(filter(changes.cache.exclusions.hides, shown))
    return Preview(changes.summary, changes.zone, shown, excluded, tuple(changes.review_notes))


def require_approval(changes: ChangeSet, caller: Caller) -> None:
    """Raise unless the caller has the approval that the change's zone needs."""
    if changes.zone is Zone.GREEN:
        return
    preview = preview_of(changes)
    if caller.approved and caller.approved != preview.digest:
        raise VersionConflict(
            msg("The vault changed after the change was shown."), hint=msg("Look at it again.")
        )
    enough = (
        caller.route.live and caller.approved if changes.zone is Zone.RED else caller.route is not Route.NONE
    )
    if not enough:
        raise NeedsApproval(preview)
