"""Keeps the links on each project's page: its latest release, details, lessons, articles and code map."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.sync_copies import original_of
from vault_tool.markdown.escape import inert
from vault_tool.markdown.links import wikilink
from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.model.terms import DETAILS
from vault_tool.storage.memo import Memo
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import conflict_marker_line, obstacle

MOST_LINKS = 6  # Of one kind. `wiki backlinks` has the rest.
MOST_DECISIONS = 20


def update_project_links(changes: ChangeSet) -> None:
    """Regenerate the links of every project, unless no page has changed since that was last done."""
    memo = Memo(changes.vault_dir, "project-links")
    if _state(changes) not in memo:
        _Links(changes, memo).write()
        memo.get(_state(changes), bool)
        memo.save()


def _state(changes: ChangeSet) -> str:
    pages = changes.entries(pages_only=True, under=changes.layout.facts)
    return digest(changes.lang, changes.cache.exclusions.stamp, "".join(p.path + p.version for p in pages))


class _Links:
    def __init__(self, changes: ChangeSet, memo: Memo) -> None:
        from vault_tool.index.facts import parent_of  # A run with no change needs none of these.
        from vault_tool.pages import related

        self._changes, self._memo = changes, memo
        pages = changes.entries(pages_only=True, under=changes.layout.facts)
        pages = [page for page in pages if not memory.is_retired(page.fields)]
        # A sync tool's copy is neither written nor linked to, so that it can be compared and deleted.
        ids = Counter(page.wiki_id for page in pages)
        twins = {page.path for page in pages if ids[page.wiki_id] > 1}
        self._projects = [page for page in pages if page.type == "project" and page.path not in twins]
        pages = [page for page in pages if page.path not in twins or not original_of(page.path, twins)]
        pages = [page for page in pages if not changes.cache.exclusions.hides(page.path)]
        self._by_id = {page.wiki_id: page for page in pages}
        self._children: defaultdict[tuple[str, str], list[NoteInfo]] = defaultdict(list)
        for page in pages:
            self._children[parent_of(page), page.type].append(page)
        written = [page for page in pages if page.type in (*related.LESSONS, *related.ARTICLES)]
        if written:  # A tracked page must not name one that git ignores.
            ignored = Repository(changes.vault_dir.root).ignored([page.path for page in written])
            written = [page for page in written if page.path not in ignored]
        self._written = related.by_project(changes, self._projects, written)

    def write(self) -> None:
        from vault_tool.markdown.fact_syntax import RELATIONS
        from vault_tool.markdown.generated import BEGIN, EARLIER, with_links

        changes = self._changes
        for project in self._projects:
            try:
                text = (changes.read(project.path) or b"").decode()
            except UnicodeDecodeError:
                continue  # The scan has named it.
            lines, new = self._lines(project), text
            if len(decisions := self._children[project.path, "decision"]) > MOST_DECISIONS:
                new = _without_earlier(text, decisions)
                index = changes.layout.index_for("decisions")
                lines.append(f"- {EARLIER.say(changes.lang)}{wikilink(index, PurePosixPath(index).stem)}")
            if lines and BEGIN not in text:
                new = self._without_timeline(project, new)
                new = _with_section(new, changes.lang)
            titles = [RELATIONS.say(changes.lang), *RELATIONS]
            new = with_links(new, lines, titles, self._releases(project))
            if new != text and self._is_writable(project, text):
                changes.put(project.path, new)

    def _is_writable(self, project: NoteInfo, text: str) -> bool:
        from vault_tool.markdown.fact_page import FactPage

        changes = self._changes
        if project.header_error or conflict_marker_line(text.encode()) or FactPage(text).open_fence:
            return False
        if changes.is_staged(project.path):
            return True
        ignored = Repository(changes.vault_dir.root).ignored([project.path])
        return not ignored and not obstacle(changes, project.path)

    def _without_timeline(self, project: NoteInfo, text: str) -> str:
        """Drop the bare link to the releases, which the line of the latest one takes over."""
        for page in self._children[project.path, "timeline"]:
            if self._latest(page):
                line = re.escape(f"- {wikilink(page.path, page.title)}")
                text = re.sub(rf"(?m)^{line}\r?\n(?![ \t])", "", text)
        return text

    def _lines(self, project: NoteInfo) -> list[str]:
        from vault_tool.markdown import generated
        from vault_tool.pages import related

        lang = self._changes.lang
        lines = [
            f"- {generated.RELEASE.say(lang)}{inert(latest)} · {wikilink(page.path, page.title)}"
            for page in self._children[project.path, "timeline"]
            if (latest := self._latest(page))
        ]
        written = sorted(
            self._written.get(project.path, []),
            key=lambda page: (memory.is_pinned(page.fields), str(page.fields.get("created", "")), page.path),
            reverse=True,
        )
        maps = (self._by_id.get(wiki_id) for wiki_id in related.map_ids(project))
        for label, pages in (
            (generated.LESSONS, [page for page in written if page.type in related.LESSONS]),
            (generated.ARTICLES, [page for page in written if page.type in related.ARTICLES]),
            (generated.MAP, list(filter(None, maps))),
            (generated.DETAILS, self._children[project.path, DETAILS]),
        ):
            links = [wikilink(page.path, page.title) for page in pages[:MOST_LINKS]]
            more = f" (+{len(pages) - MOST_LINKS})" * (len(pages) > MOST_LINKS)
            lines += [f"- {label.say(lang)}{', '.join(links)}{more}"] * bool(links)
        return lines

    def _releases(self, project: NoteInfo) -> Iterator[str]:
        """Every release that the page's line can have named, before this change or after it."""
        from vault_tool.markdown.fact_page import FactPage
        from vault_tool.privacy.secrets import redact

        changes = self._changes
        for timeline in self._children[project.path, "timeline"]:
            for content in {changes.original(timeline.path), changes.read(timeline.path)}:
                page = FactPage((content or b"").decode(errors="replace"))
                for fact in (*page.values(), *page.values(past=True)):
                    yield inert(redact(fact.value, changes.allowed))

    def _latest(self, timeline: NoteInfo) -> str:
        def read() -> str:
            from vault_tool.markdown.fact_page import FactPage
            from vault_tool.model.stack import release_order
            from vault_tool.privacy.secrets import redact

            facts = FactPage((self._changes.read(timeline.path) or b"").decode(errors="replace")).values()
            releases = (f.value for f in facts if f.line.attribute == "release" and not f.marks)
            return redact(max(releases, key=release_order, default=""), self._changes.allowed)

        return str(self._memo.get(timeline.version, read))


def _without_earlier(text: str, decisions: list[NoteInfo]) -> str:
    """Keep the last links of a long list of decisions. A line with a remark stays too."""
    bare, lines = {f"- {wikilink(page.path, page.title)}" for page in decisions}, text.splitlines(True)
    listed = [at for at, line in enumerate(lines) if line.rstrip() in bare]
    gone = {at for at in listed[:-MOST_DECISIONS] if not lines[at + 1].startswith((" ", "\t"))}
    return "".join(line for at, line in enumerate(lines) if at not in gone)


def _with_section(text: str, lang: str) -> str:
    """Give a page its Relations heading, in its place before History."""
    from vault_tool.markdown.fact_page import FactPage
    from vault_tool.markdown.fact_syntax import RELATIONS

    page = FactPage(text, lang)
    page.ensure_section(RELATIONS)
    return page.text()
