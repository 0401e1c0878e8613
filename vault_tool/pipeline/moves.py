"""Follows a source file to its new place, so that its facts neither go stale nor come back deleted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from vault_tool.model.facts import EXTRACTOR, Evidence, Statement
from vault_tool.model.respacing import has_quote
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.component_moves import rename_components
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.reader import locate
from vault_tool.storage.entity_ledger import WrittenFact

_MOST_NAMED = 3  # Files of one moved folder that the report names singly.


def follow_moves(run: Run, entity: Entity, entity_page: EntityPage, statements: list[Statement]) -> None:
    """Repoint the page's evidence at each source whose project folder or file has moved."""
    if entity.top.moves and entity.top.follows_moves:
        _Mover(run, entity, entity_page).follow_folders()
    _Mover(run, entity, entity_page).follow_files(statements)


class _Mover:
    """Moves the footnotes and ledger records of one page."""

    def __init__(self, run: Run, entity: Entity, entity_page: EntityPage) -> None:
        self._run, self._entity, self._page = run, entity, entity_page
        self._ledger, self._text = entity_page.entity_ledger, run.sources.reader.text
        self._written = self._by_source()

    def _by_source(self) -> dict[str, list[WrittenFact]]:
        by_source: dict[str, list[WrittenFact]] = {}
        for written in sorted(self._ledger.written):
            if written.source:
                by_source.setdefault(written.source, []).append(written)
        return by_source

    def follow_folders(self) -> None:
        top = self._entity.top
        moves = {move.old: move for move in top.moves}
        # One root may lie inside another, and a file belongs to the innermost.
        roots = sorted({*moves, *(project.root for project in top.projects)}, key=len, reverse=True)
        earlier = defaultdict(list)
        for source, version in self._ledger.superseded:
            earlier[source].append(version)
        followed = set()
        for source in sorted(self._written):
            root = next((root for root in roots if source.startswith(f"{root}/")), "")
            if root not in moves or (not moves[root].certain and self._run.sources.reader.exists(source)):
                continue
            new = moves[root].new + source.removeprefix(root)
            if moves[root].certain or self._has_moved_on(source, new):
                self._move(source, new, None)
                version = self._ledger.versions.pop(source, "")
                current = self._ledger.versions.setdefault(new, version) if version else ""
                self._ledger.superseded.update((new, old) for old in earlier[source] if old != current)
                if moves[root].certain:
                    self._ledger.superseded.difference_update((source, old) for old in earlier[source])
                followed.add(moves[root])
        for move in sorted(followed):
            if self._entity is top and move.certain and top.projects:
                self._report(move.old, move.new)

    def _has_moved_on(self, theirs: str, ours: str) -> bool:
        """Whether our copy of a file in another machine's folder is newer, and has lost a quote.

        Otherwise the footnotes stay, or two machines would take them from each other in every run.
        """
        text = self._text(ours)
        version = source_version(text)
        if text is None:
            return False
        if not self._ledger.superseded.isdisjoint({(theirs, version), (ours, version)}):
            if self._ledger.versions.get(ours) != version:
                self._ledger.superseded.add((ours, version))
            return False
        return any(not has_quote(text, quote) for quote in self._quotes(theirs))

    def follow_files(self, statements: list[Statement]) -> None:
        places = self._places(statements)
        destinations = [
            (w.component, places[source].component if source in places else w.component)
            for source, written in self._written.items()
            for w in written
            if places and _is_placed(w) and self._entity.type != "decision"
        ]
        if rename_components(self._page, destinations):
            self._written = self._by_source()
        moved_away = self._run.sources.seen.moved_away
        for source, file in places.items():
            self._move(source, file.id, file.component)
            if file.id != source:
                version = self._ledger.versions.get(source)
                self._ledger.note_version(source, None)
                self._ledger.superseded.discard((file.id, source_version(self._text(file.id))))
                self._ledger.note_version(file.id, version)
                moved_away.add(source)
                moved_away.discard(file.id)
        self._report_files([(source, file.id) for source, file in places.items() if file.id != source])

    def _places(self, statements: list[Statement]) -> dict[str, SourceFile]:
        """The file that each source has become, for those that moved or are in another component."""
        stated = {(statement.source, statement.component) for statement in statements}
        files = {file.id: file for project in self._entity.top.projects for file in project.files}
        places, cited = {}, set(self._written)
        for source, written in sorted(self._written.items()):
            if source in files:
                # A manifest that came or went puts the files beside it into another component.
                held = {w.component for w in written if _is_placed(w)}
                if held - {files[source].component} and stated.isdisjoint((source, c) for c in held):
                    places[source] = files[source]
            elif self._run.sources.is_gone(source) and (file := self._new_place(source, cited)):
                places[source] = file
                cited.add(file.id)
        return places

    def _report_files(self, moves: list[tuple[str, str]]) -> None:
        """Report the files that moved, and those that moved together as their folder."""
        by_folders = defaultdict(list)
        for old, new in moves:
            by_folders[_differing_folders(old, new)].append((old, new))
        for both, files in by_folders.items():
            for old, new in [both] if len(files) > _MOST_NAMED else files:
                self._report(old, new)

    def _report(self, old: str, new: str) -> None:
        summary = messages.MOVED.say(self._run.lang, old=old, new=new)
        self._run.did(Verdict.UPDATE, Zone.GREEN, self._entity.title, self._page.path, summary)

    def _quotes(self, source: str) -> set[str]:
        facts = (self._page.live.get(written.key) for written in self._written[source])
        cited = self._page.fact_page.cited
        return {e.quote for fact in facts if fact for e in cited(fact) if e.source == source}

    @cached_property
    def _uncited(self) -> list[SourceFile]:
        """The files that a source may have become. A project's own never move into another project."""
        top, survey = self._entity.top, self._run.sources.survey
        documents = [SourceFile(id, "", "", True) for id, _ in (*top.documents, *top.revised_by)]
        projects = top.projects if top.type == "project" else survey.projects
        files = [*(file for project in projects for file in project.files), *survey.loose, *documents]
        files = documents if top.type == "meeting" else files  # Other minutes have the same names.
        return [file for file in files if file.id not in self._written and self._text(file.id) is not None]

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[SourceFile]]:
        """Those files by their version, by their name with its folder's, and by the stem of their name."""
        index = defaultdict(list)
        for file in self._uncited:
            index["version", source_version(self._text(file.id))].append(file)
            index["tail", _tail(file.id)].append(file)
            index["stem", _stem(file.id)].append(file)
        return index

    def _candidates(self, source: str) -> Iterator[SourceFile]:
        """The files that are the same as one that is gone, or hold all its quotes. The likeliest first."""
        version, quotes = self._ledger.versions.get(source, ""), self._quotes(source)

        def holding(files: list[SourceFile]) -> Iterator[SourceFile]:
            return (f for f in files if quotes and all(has_quote(self._text(f.id) or "", q) for q in quotes))

        yield from holding(self._index["tail", _tail(source)])
        yield from sorted(self._index["version", version], key=lambda file: _stem(file.id) != _stem(source))
        yield from holding(self._index["stem", _stem(source)])
        if len(quotes) > 1:
            yield from holding(self._uncited)
        # A manifest that was edited as its folder moved. Its reading then says which facts are left.
        edited = [file for file in self._index["tail", _tail(source)] if file.id not in self._written]
        if len(edited) == 1 and edited[0].component and self._run.sources.reader.reading(edited[0]).complete:
            yield edited[0]

    def _new_place(self, source: str, cited: set[str]) -> SourceFile | None:
        for file in self._candidates(source):
            # At a place that it left on another machine, the file is part of an older checkout.
            left = (file.id, source_version(self._text(file.id))) in self._ledger.superseded
            if file.id not in cited and (not left or file.id in self._run.sources.seen.moved_away):
                return file
        return None

    def _move(self, old: str, new: str, component: str | None) -> None:
        """Rewrite the footnotes and records of one source. A `component` of None leaves facts in place."""
        page = self._page
        for written in self._written[old]:
            stays = not _is_placed(written) or self._entity.type == "decision"
            place = written.component if stays or component is None else component
            moved = written._replace(source=new, component=place)
            if moved == written:
                continue
            page.entity_ledger.written.discard(written)
            fact = page.live.get(written.key)
            cited = [e for e in page.fact_page.cited(fact) if e.source == old] if fact else []
            if fact and cited:
                statement = replace(page.statement(fact, old), component=place, by=written.by)
                evidence = [self._evidence(new, e) for e in cited]
                page.fact_page.uncite(fact, old)
                if moved.key != written.key:
                    if not fact.refs:
                        page.remove(written.key, to_history=False)
                    statement = replace(statement, evidence=evidence[0])
                    fact = page.add(statement, markdown=fact.markdown, marks=fact.marks)
                if moved.key != written.key or all(e.source != new for e in page.fact_page.cited(fact)):
                    for quote in evidence:
                        page.fact_page.cite(fact, quote)
            page.entity_ledger.written.add(moved)

    def _evidence(self, source: str, old: Evidence) -> Evidence:
        line = locate(self._text(source) or "", old.quote) or old.line
        return self._run.sources.evidence(source, line, old.quote)


def _is_placed(written: WrittenFact) -> bool:
    """Whether a fact's component follows from where its file is."""
    return written.by == EXTRACTOR and written.attribute != "mentions"


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    """Two paths without the ending that they share."""
    while min(old.count("/"), new.count("/")) > 1 and old.rpartition("/")[2] == new.rpartition("/")[2]:
        old, new = old.rpartition("/")[0], new.rpartition("/")[0]
    return old, new


def _tail(source: str) -> str:
    return "/".join(source.split("/")[-2:])


def _stem(source: str) -> str:
    return source.rpartition("/")[2].partition(".")[0]
