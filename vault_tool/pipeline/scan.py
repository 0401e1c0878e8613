"""Step 1: what a subject's sources say now."""

from collections.abc import Collection, Iterable

from vault_tool.model.facts import AGENT, OWNER, Evidence, Finding, Statement
from vault_tool.model.items import ItemKind
from vault_tool.pages.create import id_for
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline import messages
from vault_tool.pipeline.link_targets import named_in
from vault_tool.pipeline.privacy import screen_statements
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.secrets import redact
from vault_tool.sources.discover import SourceFile

MENTION_FILES = 40  # A project's first prose files, nearest its root, are searched for mentions.
_HOLDING_CLAIMS = (ItemKind.CREATE, ItemKind.LINK, ItemKind.HELD)


def scan_subject(run: Run, subject: Entity, names: dict[str, str]) -> None:
    """Fill in the subject's statements and children."""
    subject.warnings, subject.ignored, subject.raised, subject.children = [], [], [], []
    files = [file for project in subject.projects for file in project.files]
    readings = {file: run.reader.reading(file) for file in files}
    stated: list[Statement] = []
    releases: list[Statement] = []
    records: list[SourceFile] = []
    for file in sorted(files, key=lambda file: (file.component, not readings[file].complete, file.id)):
        reading = readings[file]
        if reading.error:
            subject.warnings.append(f"{file.id} cannot be read: {reading.error.rstrip('.')}. Its facts stay.")
        stated += _statements(run, subject, file, file.component, reading.findings)
        releases += _statements(run, subject, file, file.component, reading.releases)
        records += [file] if reading.decision_title else []
    stated += _mentions(run, subject, files, names, stated)
    subject.statements = [*stated, *_claims(run, subject)]
    if subject.type == "project":
        _add_timeline(run, subject, releases)
        _add_decisions(run, subject, records)
    for child in subject.children:
        child.statements += run.claims.get(child.id, [])


def _statements(
    run: Run, subject: Entity, file: SourceFile, component: str, findings: Iterable[Finding]
) -> list[Statement]:
    found = [
        Statement(component, f.attribute, " ".join(f.value.split()), run.evidence(file.id, f.line, f.quote))
        for f in findings
        if f.value.strip()
    ]
    return screen_statements(run, subject, file.id, found) if found else []


def _mentions(
    run: Run, subject: Entity, files: Collection[SourceFile], names: dict[str, str], stated: list[Statement]
) -> list[Statement]:
    # Where a fact already names an entity, a mention adds nothing.
    seen = {subject.id, *(names.get(name, "") for s in stated if (name := named_in(s.attribute, s.value)))}
    prose = [f for f in files if f.prose and not (r := run.reader.reading(f)).releases and not r.error]
    found = []
    for file in sorted(prose, key=lambda file: (file.id.count("/"), file.id))[:MENTION_FILES]:
        for finding in run.reader.mentions(file, run.mentionable):
            if names[finding.value] not in seen:
                seen.add(names[finding.value])
                found += _statements(run, subject, file, "", [finding])
    return found


def _claims(run: Run, subject: Entity) -> list[Statement]:
    """This run's claims, and earlier ones that are still waiting for the subject's page."""
    earlier = [
        entry.statement
        for item in run.waiting_on.get(subject.id, [])
        if item.kind in _HOLDING_CLAIMS
        for entry in item.entries
        if entry.statement.by in (AGENT, OWNER) and entry.statement not in run.landed
        if item.slot not in run.rejected and _still_holds(run, entry.statement.evidence)
    ]
    return list(dict.fromkeys([*earlier, *run.claims.get(subject.id, [])]))


def _still_holds(run: Run, evidence: Evidence | None) -> bool:
    if evidence is None or not run.can_judge(evidence.source):
        return True
    return evidence.quote in (run.reader.text(evidence.source) or "")


def _add_timeline(run: Run, subject: Entity, releases: list[Statement]) -> None:
    wiki_id = f"timeline-{subject.id.removeprefix('project-')}"
    if releases or run.changes.with_id(wiki_id):
        title = messages.TIMELINE.say(run.lang, title=subject.title)
        subject.children.append(Entity(wiki_id, "timeline", title, statements=releases, parent=subject))


def _add_decisions(run: Run, subject: Entity, records: list[SourceFile]) -> None:
    known = dict(read_entity_ledger(run.changes, subject.id).children)
    by_source, here = {source: child for child, source in known.items()}, {file.id for file in records}
    for file in records:
        reading = run.reader.reading(file)
        title = _screened_title(run, reading.decision_title)
        by_title = id_for("decision", f"{subject.id.removeprefix('project-')} {title}")
        name = file.id.rpartition("/")[2]
        moved = (c for c, old in known.items() if old not in here and old.rpartition("/")[2] == name)
        wiki_id = by_source.get(file.id) or next(moved, by_title)
        if any(child.id == wiki_id for child in subject.children) or known.get(wiki_id, file.id) in here - {
            file.id
        }:
            wiki_id = id_for("decision", file.id)
        said = [finding for finding in reading.decision if finding.attribute != "title"]  # The page has it.
        statements = _statements(run, subject, file, "", said or reading.decision)
        subject.children.append(
            Entity(wiki_id, "decision", title, statements=statements, source=file.id, parent=subject)
        )
    for wiki_id in sorted(known.keys() - {child.id for child in subject.children}):
        subject.children.append(Entity(wiki_id, "decision", wiki_id, source=known[wiki_id], parent=subject))


def _screened_title(run: Run, title: str) -> str:
    return " ".join(redact(title, run.allowed).split())
