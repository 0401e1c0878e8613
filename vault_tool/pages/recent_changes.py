"""`wiki changes`: what happened since a day, from the vault's commits and from dated documents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from vault_tool.changes import Edit
from vault_tool.documents.catalog import Catalog
from vault_tool.documents.subjects import Kind
from vault_tool.inbox.pending import pending_items
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.facts import stored_facts
from vault_tool.model import memory, news
from vault_tool.model.attributes import label
from vault_tool.model.days import find_date
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import Fact
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.news import Change
from vault_tool.model.periods import find_period
from vault_tool.pages.history import UNDOES_TRAILER, commits
from vault_tool.pages.news import NewsReader, bears_on_news
from vault_tool.privacy.secrets import redact
from vault_tool.sources.discover import survey
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.ledger import decisions_file, entity_ledger_path
from vault_tool.storage.records import parse_records
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.repository import Repository

DEFAULT_SINCE = "7d"
_DAYS_IN = {"d": 1, "天": 1, "w": 7, "周": 7, "m": 30, "y": 365}
_GONE = Phrase("The project {title} is gone from {root}", "项目 {title} 已不在 {root}")
_MEETING = Phrase("Meeting: {people}", "会议：{people}")
_DIARY = Phrase("Diary entry: {source}", "日志：{source}")


def recent_changes(cache: Cache, since: str | date = DEFAULT_SINCE) -> list[Change]:
    """List what changed on or after a day, with what matters most first."""
    first = (since if isinstance(since, date) else first_day(since)).isoformat()[:10]
    found = [*_committed(cache, first), *_uncommitted(cache), *_gone(cache), *_from_documents(cache)]
    return news.in_order(change for change in found if change.day >= first)


def first_day(since: str) -> date:
    """Read `7d`, `2w`, `3m`, `1y`, a date, or a period such as "last week", which gives its first day."""
    today, typed = date.today(), since.strip().lower()
    with suppress(ValueError, OverflowError):
        if span := re.fullmatch(rf"(\d+) ?({'|'.join(_DAYS_IN)})", typed):
            return today - timedelta(int(span[1]) * _DAYS_IN[span[2]])
        period = find_period(typed, today)
        # "The day before yesterday" is not yesterday.
        if period and (find_date(typed) or typed[period.start : period.end] == typed):
            year, month, number = period.first
            day = date(year or today.year, month, number)
            return day.replace(year=today.year - 1) if day > today and not year else day
    raise BadInput(
        msg("“{since}” is neither a date nor a span.", since=since),
        hint=msg("Write it as 2025-03-01, 7d, 2w or 3m."),
    )


def _committed(cache: Cache, first: str) -> Iterator[Change]:
    vault_dir, undone = cache.vault_dir, set()
    repository = Repository(vault_dir.root)
    # git reads no year before 1970, and a commit's own time zone may be a day ahead of ours.
    start = date.fromisoformat(max(first, "1971-01-01")) - timedelta(2)
    for commit in commits(vault_dir, f"--since={start}"):
        if commit.run and commit.run in undone:
            continue
        if UNDOES_TRAILER in commit.trailers:
            undone.add(commit.trailers[UNDOES_TRAILER])
        elif paths := [p for p in commit.files if bears_on_news(vault_dir.layout, p) or p in commit.moved]:
            stood = [path for path in paths if commit.files[path] != "A"]
            before = repository.contents(f"{commit.id}^", stood) if stood else {}
            after = repository.contents(commit.id, paths)
            edits = {path: Edit(before.get(path), after[path]) for path in paths}
            yield from _read(cache, edits, commit.date[:10], commit.moved)


def _uncommitted(cache: Cache) -> list[Change]:
    """Today's changes, where committing is left to the owner."""
    vault_dir, repository = cache.vault_dir, Repository(cache.vault_dir.root)
    if vault_dir.settings["git.commit"]:
        return []
    paths = [path for path in repository.edited() if bears_on_news(vault_dir.layout, path)]
    before = repository.contents("HEAD", paths) if paths and repository.head() else {}
    edits = {path: Edit(before.get(path), vault_dir.read(path)) for path in paths}
    return _read(cache, edits, date.today().isoformat(), {})


def _read(cache: Cache, edits: dict[str, Edit], day: str, moved: dict[str, str]) -> list[Change]:
    try:
        return NewsReader(cache, edits, day, backdated=True).read(moved)
    except BadInput as error:  # A file that was committed damaged may be mended long since.
        cache.warn(msg("A change of {day} is left out: {error}", day=day, error=error.message))
        return []


def _gone(cache: Cache) -> Iterator[Change]:
    """The projects that have gone since the last run."""
    vault_dir, path = cache.vault_dir, decisions_file(cache.vault_dir.layout)
    asked = {item.slot for item in pending_items(vault_dir)}
    asked.update(record["slot"] for record in parse_records(vault_dir.read(path), path))
    for wiki_id, root in Presence(vault_dir).gone().items():
        for page in cache.with_id(wiki_id):
            if not memory.is_retired(page.fields) and ItemKind.GONE.slot(wiki_id) not in asked:
                summary = _GONE.say(vault_dir.lang, title=page.title, root=root)
                yield Change(date.today().isoformat(), page.title, "gone", summary, page.path)


def _from_documents(cache: Cache) -> Iterator[Change]:
    """What dated documents say, under the day when it happened."""
    vault_dir, allowed = cache.vault_dir, allowed_secrets(cache.vault_dir)
    for page in cache.entries(pages_only=True, under=vault_dir.layout.facts):
        ledger = vault_dir.read(entity_ledger_path(vault_dir.layout, page.wiki_id)) or b""
        if b'"is": "day"' in ledger and not memory.is_retired(page.fields):
            days = defaultdict(list)
            for fact in stored_facts(cache, page, allowed):
                hidden = all(cache.exclusions.hides_source(e.source) for e in fact.evidence)
                if fact.day and not hidden and (page.type != "meeting" or fact.status != "history"):
                    days[fact.day].append(fact)
            for day, facts in days.items():
                yield from _on_day(page, day, facts, vault_dir.lang)
    for entry in Catalog(vault_dir, survey(vault_dir), SourceReader(vault_dir), allowed).entries.values():
        if entry.kind == Kind.DIARY and entry.day and not cache.exclusions.hides_source(entry.id):
            source = redact(entry.id, allowed)
            summary = _DIARY.say(vault_dir.lang, source=source)
            yield Change(entry.day, source.rpartition("/")[2].rpartition(".")[0], "document", summary)


def _on_day(page: NoteInfo, day: str, facts: list[Fact], lang: str) -> Iterator[Change]:
    def shown(fact: Fact) -> str:
        return fact.value + f" [{fact.status}]" * (fact.status != "active")

    if page.type == "meeting":
        for fact in (fact for fact in facts if fact.attribute == "decision"):
            yield Change(day, page.title, "decision", shown(fact), page.path)
        people = news.listed([fact.value for fact in facts if fact.attribute == "attendee"], lang)
        yield Change(day, page.title, "meeting", _MEETING.say(lang, people=people).rstrip(":： "), page.path)
    elif said := [f"{label(f.attribute, lang)}: {shown(f)}" for f in facts if f.attribute != "mentions"]:
        yield Change(day, page.title, "document", news.listed(said, lang), page.path)
