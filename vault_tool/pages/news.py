"""Works out what one commit, or one staged run, changed that is worth telling."""

import re
from collections.abc import Iterator, Mapping

from vault_tool.changes import ChangeSet, Edit
from vault_tool.inbox.pending import is_item_file, parse_pending
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.header import read_header
from vault_tool.model import memory, news
from vault_tool.model.attributes import label
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import REJECT, ItemKind
from vault_tool.model.news import Change
from vault_tool.model.stack import release_order
from vault_tool.model.terms import DETAILS
from vault_tool.model.values import subject
from vault_tool.pages.related import is_overturned
from vault_tool.privacy.secrets import redact
from vault_tool.storage.entity_ledger import EntityLedger, WrittenFact, entity_id_in, parse_entity_ledger
from vault_tool.storage.layout import Layout
from vault_tool.storage.ledger import decisions_file, entities_folder, pending_folder, projects_file
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.registers import allowed_secrets

_CAME = Phrase("New project: {about}", "新项目：{about}")
_ARCHIVED = Phrase("The project was archived", "项目已归档")
_RENAMED = Phrase("Renamed: {old} → {new}", "改名：{old} → {new}")
_MERGED = Phrase("Another page was merged into it", "并入了另一个页面")
_MOVED = Phrase("Its folder: {old} → {new}", "目录：{old} → {new}")
_REJECTED = Phrase("Rejected: {what}", "已拒绝：{what}")
_CHOSEN = Phrase("Rejected: {what}, in favour of {winner}", "已拒绝：{what}，采用 {winner}")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def bears_on_news(layout: Layout, path: str) -> bool:
    """Whether `NewsReader` looks at this file."""
    return path.startswith((f"{layout.ledger}/", f"{layout.folder_for('project')}/"))


class NewsReader:
    """Reads changes from the files that were edited on `day`. Entities go by their present titles.

    With `backdated`, a new project's dated releases and decisions are told too, under their own days.
    """

    def __init__(
        self, notes: Cache | ChangeSet, edits: Mapping[str, Edit], day: str, *, backdated: bool = False
    ) -> None:
        self._notes, self._edits, self._day, self._backdated = notes, edits, day, backdated
        self._layout, self._lang = notes.vault_dir.layout, notes.vault_dir.lang
        self._exclusions = (notes if isinstance(notes, Cache) else notes.cache).exclusions
        self._ledgers = {
            entity_id_in(edit.after, path): (path, edit)
            for path, edit in edits.items()
            if path.startswith(f"{entities_folder(self._layout)}/") and edit.after
        }

    def read(self, moved: Mapping[str, str]) -> list[Change]:
        """`moved` has each renamed page's new path, with its old one."""
        found = [*self._entities(), *self._renames(moved), *self._archived(), *self._inbox()]
        allowed = allowed_secrets(self._notes.vault_dir)
        released = {(c.entity, subject("release", c.summary)) for c in found if c.kind == "release"}
        return [
            Change(c.day, c.entity, c.kind, redact(c.summary, allowed), c.page)
            for c in found
            if not (c.page and self._exclusions.hides(c.page))
            if c.kind != "version" or (c.entity, subject("release", c.summary.split()[-1])) not in released
        ]

    def _page(self, wiki_id: str) -> NoteInfo | None:
        return next(iter(self._notes.with_id(wiki_id)), None)

    def _change(self, page: NoteInfo, kind: str, summary: str, day: str = "") -> Change:
        return Change(day or self._day, page.title, kind, summary, page.path)

    def _entities(self) -> Iterator[Change]:
        merging = (v for v in self._ledgers.values() if b'"is": "merged"' in (v[1].after or b""))
        keepers = {parse_entity_ledger(edit.after, path).merged_into for path, edit in merging}
        for wiki_id, (path, edit) in self._ledgers.items():
            if not (page := self._page(wiki_id)):
                continue
            if wiki_id in keepers:  # Its new facts only changed pages.
                yield self._change(page, "rename", _MERGED.say(self._lang))
            elif page.type == "project" and edit.before is None:
                yield self._change(page, "project", _CAME.say(self._lang, about=page.summary).rstrip(":： "))
            elif edit.before or page.type in ("timeline", "decision"):
                yield from self._facts(page, *(parse_entity_ledger(content, path) for content in edit))

    def _facts(self, page: NoteInfo, before: EntityLedger, after: EntityLedger) -> Iterator[Change]:
        gone, new = self._lacking(before, after), self._lacking(after, before)
        project = self._page(after.parent) or page
        came = project.wiki_id in self._ledgers and self._ledgers[project.wiki_id][1].before is None
        if page.type == "timeline":
            yield from self._releases(project, new, before, came=came)
        elif page.type == "decision":
            yield from self._decision(project, page, new, first=not before.written, came=came)
        else:
            described = news.describe({w[:3] for w in gone}, {w[:3] for w in new}, self._lang)
            yield from (self._change(page, kind, summary) for kind, summary in described)
        for lost in sorted(after.rejected - before.rejected):
            what = f"{label(lost.attribute, self._lang)} {lost.value}"
            summary = (_CHOSEN if lost.winner else _REJECTED).say(self._lang, what=what, winner=lost.winner)
            yield self._change(project, "rejection", summary)

    def _lacking(self, ledger: EntityLedger, other: EntityLedger) -> list[WrittenFact]:
        """The facts that the other ledger has in no component or spelling.

        Those from a dated document are left out, since they are told under its day.
        """
        if not (candidates := sorted(ledger.written - other.written)):
            return []
        components = {written.component for written in ledger.written}
        known = {written.key for written in other.written}
        renamed = {key[1:] for key in known if key.component not in components}
        return [
            written
            for written in candidates
            if written.key not in known and written.key[1:] not in renamed
            if written.source not in ledger.days and not self._exclusions.hides_source(written.source)
            if written.attribute != "mentions"
        ]

    def _releases(
        self, project: NoteInfo, new: list[WrittenFact], before: EntityLedger, *, came: bool
    ) -> Iterator[Change]:
        known = {subject("release", written.value) for written in before.written}
        values = {
            w.value for w in new if w.attribute == "release" and subject("release", w.value) not in known
        }
        newest = max((release_order(written.value) for written in before.written), default=None)
        for place, value in enumerate(sorted(values, key=release_order, reverse=True)):
            # A changelog that is read for the first time, or more fully, is mostly old news.
            if not came and (release_order(value) > newest if newest else not place):
                yield self._change(project, "release", value)
            elif self._backdated and (day := _DAY.search(value.partition(" — ")[0])):
                yield self._change(project, "release", value, day[0])

    def _decision(
        self, project: NoteInfo, page: NoteInfo, new: list[WrittenFact], *, first: bool, came: bool
    ) -> Iterator[Change]:
        said = {written.attribute: written.value for written in new}
        status, day = said.get("status", ""), _DAY.match(said.get("date", ""))
        if (status or first) and (not came or (self._backdated and day)):
            kind = "rejection" if is_overturned(status) else "decision"
            summary = page.title + f" ({status})" * bool(status)
            yield Change(day[0] if came and day else self._day, project.title, kind, summary, page.path)

    def _renames(self, moved: Mapping[str, str]) -> Iterator[Change]:
        for new, old in moved.items():
            edit = self._edits.get(new)
            wiki_id = (
                read_header((edit.after or b"").decode(errors="replace")).text("wiki_id") if edit else ""
            )
            page = self._page(wiki_id) or self._notes.entry(new)
            old_name, new_name = (path.rpartition("/")[2].removesuffix(".md") for path in (old, new))
            if page and page.type != DETAILS and old_name != new_name and not self._exclusions.hides(old):
                yield self._change(page, "rename", _RENAMED.say(self._lang, old=old_name, new=new_name))
        before, after = self._records(projects_file(self._layout))
        roots, earlier = {record["id"]: record["root"] for record in before}, {r["root"] for r in before}
        for record in (r for r in after if r["root"] not in earlier and r["id"] in roots):
            if page := self._page(record["id"]):
                summary = _MOVED.say(self._lang, old=roots[record["id"]], new=record["root"])
                yield self._change(page, "rename", summary)

    def _archived(self) -> Iterator[Change]:
        for path, edit in self._edits.items():
            if path.endswith(".md") and edit.before and edit.after and b"status" in edit.after:
                old, new = (read_header((content or b"").decode(errors="replace")) for content in edit)
                page = self._page(new.text("wiki_id")) if new.text("type") == "project" else None
                if page and memory.is_retired(new.fields) and not memory.is_retired(old.fields):
                    yield self._change(page, "archived", _ARCHIVED.say(self._lang))

    def _inbox(self) -> Iterator[Change]:
        before, after = self._records(decisions_file(self._layout))
        rejected = {r["item"] for r in after if r["choice"] == REJECT} - {r["item"] for r in before}
        for path, edit in self._edits.items():
            if path.startswith(f"{pending_folder(self._layout)}/") and is_item_file(path):
                item = parse_pending(edit.before or edit.after or b"", path)
                if item.kind is ItemKind.GONE and edit.before is None:
                    yield Change(self._day, item.entity, "gone", item.summary, item.path)
                elif item.id in rejected and item.kind not in (ItemKind.GONE, ItemKind.SELF):
                    summary = _REJECTED.say(self._lang, what=item.summary)
                    yield Change(self._day, item.entity, "rejection", summary, item.path)

    def _records(self, path: str) -> tuple[list[Record], list[Record]]:
        before, after = self._edits.get(path, (None, None))
        return parse_records(before, path), parse_records(after, path)
