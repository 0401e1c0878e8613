"""Following a source file to its new place, so that its facts neither go stale nor come back deleted."""

from dataclasses import replace

from vault_tool.model.facts import EXTRACTOR
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.entity import Dossier
from vault_tool.pipeline import messages
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Run, Subject
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.reader import locate


def follow_moves(run: Run, subject: Subject, dossier: Dossier) -> None:
    cited = {written.source for written in dossier.shard.written} - {""}
    for source in sorted(cited):
        if subject.top.moved and source.startswith(f"{subject.top.moved[0]}/"):
            _move(
                run, dossier, source, subject.top.moved[1] + source.removeprefix(subject.top.moved[0]), None
            )
        elif run.is_gone(source) and (file := _new_place(run, subject, dossier, source, cited)):
            _move(run, dossier, source, file.id, file.component if subject.type != "decision" else None)
            cited.add(file.id)
            run.did(
                Verdict.UPDATE,
                Zone.GREEN,
                subject.title,
                dossier.path,
                messages.MOVED.say(run.lang, old=source, new=file.id),
            )


def _new_place(
    run: Run, subject: Subject, dossier: Dossier, source: str, cited: set[str]
) -> SourceFile | None:
    """A file that is new to this page, and is the same as the one that is gone or holds all its quotes."""
    quotes = {
        e.quote for cell in dossier.sheet.cells() for e in dossier.sheet.cited(cell) if e.source == source
    }
    name, projects = source.rpartition("/")[2], subject.top.projects or run.survey.projects
    files = [*(file for project in projects for file in project.files), *run.survey.loose]
    for file in sorted(files, key=lambda file: not file.id.endswith(f"/{name}")):
        text = run.reader.text(file.id) if file.id not in cited else None
        version = source_version(text)
        if text is None or (file.id, version) in dossier.shard.superseded:
            continue
        kin = file.id.rpartition("/")[2].partition(".")[0] == name.partition(".")[0] or len(quotes) > 1
        if version == dossier.shard.versions.get(source) or (
            kin and quotes and all(q in text for q in quotes)
        ):
            return file
    return None


def _move(run: Run, dossier: Dossier, old: str, new: str, component: str | None) -> None:
    text, shard = run.reader.text(new), dossier.shard
    for written in sorted(w for w in shard.written if w.source == old):
        keeps_place = component is None or written.by != EXTRACTOR or written.attribute == "mentions"
        moved = written._replace(source=new, component=written.component if keeps_place else component or "")
        cell = dossier.live.get(written.key)
        statement = dossier.statement(cell, old) if cell else None
        shard.written.discard(written)
        if not cell or not statement or not statement.evidence:
            shard.written.add(moved)
            continue
        quote = statement.evidence.quote
        evidence = run.evidence(new, locate(text or "", quote) or statement.evidence.line, quote)
        dossier.uncite(cell, old)
        if moved.key != written.key and not cell.refs:
            dossier.remove(written.key, to_history=False)
        statement = replace(statement, component=moved.component, evidence=evidence, by=written.by)
        dossier.add(statement, markdown=cell.markdown, marks=cell.marks)
    version = shard.versions.get(old)
    shard.note_version(old, None)
    shard.note_version(new, version)
