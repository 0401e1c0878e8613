"""Follows a source file to its new place, so that its facts neither go stale nor come back deleted."""

from dataclasses import replace

from vault_tool.model.facts import EXTRACTOR
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.reader import locate


def follow_moves(run: Run, entity: Entity, entity_page: EntityPage) -> None:
    """Repoint the page's evidence at each source whose file or project folder has moved."""
    cited = {written.source for written in entity_page.entity_ledger.written} - {""}
    for source in sorted(cited):
        if entity.top.moved and source.startswith(f"{entity.top.moved[0]}/"):
            _move(
                run,
                entity_page,
                source,
                entity.top.moved[1] + source.removeprefix(entity.top.moved[0]),
                None,
            )
        elif run.sources.is_gone(source) and (file := _new_place(run, entity, entity_page, source, cited)):
            _move(run, entity_page, source, file.id, file.component if entity.type != "decision" else None)
            cited.add(file.id)
            run.did(
                Verdict.UPDATE,
                Zone.GREEN,
                entity.title,
                entity_page.path,
                messages.MOVED.say(run.lang, old=source, new=file.id),
            )


def _new_place(
    run: Run, entity: Entity, entity_page: EntityPage, source: str, cited: set[str]
) -> SourceFile | None:
    """A file that is new to this page, and is the same as the one that is gone or holds all its quotes."""
    quotes = {
        e.quote
        for fact in entity_page.fact_page.values()
        for e in entity_page.fact_page.cited(fact)
        if e.source == source
    }
    name, projects = source.rpartition("/")[2], entity.top.projects or run.sources.survey.projects
    files = [*(file for project in projects for file in project.files), *run.sources.survey.loose]
    for file in sorted(files, key=lambda file: not file.id.endswith(f"/{name}")):
        text = run.sources.reader.text(file.id) if file.id not in cited else None
        version = source_version(text)
        if text is None or (file.id, version) in entity_page.entity_ledger.superseded:
            continue
        kin = file.id.rpartition("/")[2].partition(".")[0] == name.partition(".")[0] or len(quotes) > 1
        if version == entity_page.entity_ledger.versions.get(source) or (
            kin and quotes and all(q in text for q in quotes)
        ):
            return file
    return None


def _move(run: Run, entity_page: EntityPage, old: str, new: str, component: str | None) -> None:
    """Rewrite the footnotes and ledger records of one source. A `component` of None leaves facts in place."""
    text, entity_ledger = run.sources.reader.text(new), entity_page.entity_ledger
    for written in sorted(w for w in entity_ledger.written if w.source == old):
        keeps_place = component is None or written.by != EXTRACTOR or written.attribute == "mentions"
        moved = written._replace(source=new, component=written.component if keeps_place else component or "")
        fact = entity_page.live.get(written.key)
        statement = entity_page.statement(fact, old) if fact else None
        entity_ledger.written.discard(written)
        if not fact or not statement or not statement.evidence:
            entity_ledger.written.add(moved)
            continue
        quote = statement.evidence.quote
        evidence = run.sources.evidence(new, locate(text or "", quote) or statement.evidence.line, quote)
        entity_page.uncite(fact, old)
        if moved.key != written.key and not fact.refs:
            entity_page.remove(written.key, to_history=False)
        statement = replace(statement, component=moved.component, evidence=evidence, by=written.by)
        entity_page.add(statement, markdown=fact.markdown, marks=fact.marks)
    version = entity_ledger.versions.get(old)
    entity_ledger.note_version(old, None)
    entity_ledger.note_version(new, version)
