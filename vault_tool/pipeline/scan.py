"""Step 1, scan: read what an entity's sources and claims say."""

import re
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

from vault_tool.model.facts import AGENT, OWNER, Evidence, Finding, Quote, Statement
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.pages.create import id_for
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline import messages
from vault_tool.pipeline.documents.statements import document_statements
from vault_tool.pipeline.link_targets import named_in
from vault_tool.pipeline.privacy import screen_statements, sensitive, with_safe_quote
from vault_tool.pipeline.run import Entity, Quoted, QuotedFiles, Run
from vault_tool.privacy.secrets import redact
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.git_history import is_abandoned
from vault_tool.sources.selection import select

MENTION_FILES = 40  # A project's first prose files, nearest its root, are searched for mentions.
_ABOUT_OTHERS = re.compile(r"(?i)related[-_ ](?:software|tools)|alternatives|comparison|third[-_ ]?party")
_VERSION_FILES = ("version_file", "version_code")
_HOLDING_CLAIMS = (ItemKind.CREATE, ItemKind.LINK, ItemKind.HELD)


class Scanned(NamedTuple):
    """What the sources say about an entity."""

    entity: Entity
    statements: list[Statement]
    children: tuple["Scanned", ...] = ()  # A project's timeline and decisions, which have their own pages.


def scan(run: Run, entity: Entity, names: dict[str, str]) -> Scanned:
    """Read an entity's files and claims. `names` gives the id behind each name that prose may mention.

    An unreadable file leaves a warning, and a sensitive value an inbox item, in place of a statement.
    """
    run.results.restart(entity)
    files = [file for project in entity.projects for file in project.files]
    stated, releases, records = _read_files(run, entity, files)
    if plans := dict(entity.documents):  # A README that is a plan names its lead, and no maintainer.
        stated = [s for s in stated if s.attribute != "maintainer" or s.source not in plans]
    statements = [*stated, *_mentions(run, entity, files, names, stated), *_claims(run, entity)]
    if entity.documents or entity.revised_by:
        statements += document_statements(run, entity, names)
    if entity.type != "project":
        return Scanned(entity, statements)
    children = [*_timeline(run, entity, releases), *_decisions(run, entity, records)]
    claimed = (Scanned(child, [*said, *run.results.claims.get(child.id, [])]) for child, said, _ in children)
    return Scanned(entity, statements, tuple(claimed))


def _read_files(
    run: Run, entity: Entity, files: list[SourceFile]
) -> tuple[list[Statement], list[Statement], list[SourceFile]]:
    """Return the files' facts, their releases, and those files that record a decision."""
    key = (run.allowed, *files)
    if key not in run.quoted:
        run.quoted[key] = _quoted_files(run, files)
    quoted, result, records = run.quoted[key], run.results.of(entity), []
    stated = [statement for facts in quoted.facts for statement in _screened(run, entity, facts)]
    result.doubtful = set(quoted.doubtful)
    releases: list[Statement] = []
    for file, of_file in quoted.releases.items():
        reading = run.sources.reader.reading(file)
        if reading.error:
            cause = reading.error.rstrip(".") if reading.error.endswith(".") else reading.error
            result.warnings.append(
                msg("{id} cannot be read: {error}. Its facts stay.", id=file.id, error=cause)
            )
        releases += _screened(run, entity, of_file)
        records += [file] if reading.decision_title else []
    return stated, releases, records


def _quoted_files(run: Run, files: list[SourceFile]) -> QuotedFiles:
    """Choose among the files' findings, and quote them."""
    from vault_tool.sources.caveats import with_caveat  # A run with no change never gets here.
    from vault_tool.sources.doubts import corroborated, doubted_keys
    from vault_tool.sources.doubts.project import ProjectFindings

    readings = {file: run.sources.reader.reading(file) for file in files}
    ordered = sorted(files, key=lambda file: (file.component, not readings[file].complete, file.id))
    kept_up = [f for f in ordered if not (f.format in _VERSION_FILES and is_abandoned(f.path))]
    project = ProjectFindings({file: readings[file] for file in kept_up}, run.sources.reader)
    chosen = list(select(corroborated(project)))
    facts = [
        _quoted(run, file, file.component, (with_caveat(project, file, finding) for finding in findings))
        for file, findings in chosen
    ]
    releases = {file: _quoted(run, file, file.component, readings[file].releases) for file in ordered}
    return QuotedFiles(facts, releases, doubted_keys(chosen))


def _quoted(run: Run, file: SourceFile, component: str, findings: Iterable[Finding]) -> Quoted:
    """Turn a file's findings into statements with evidence."""
    found = []
    for f in findings:
        quotes, value = (Quote(file.id, f.line, f.quote), *f.also), " ".join(f.value.split())
        lines = [Statement(component, f.attribute, value, run.sources.evidence(*quote)) for quote in quotes]
        lines = [with_safe_quote(run, statement) for statement in lines]
        # A ranked finding was only on offer, so a sample password in it is no question for the owner.
        if value and not (f.rank and any(_is_sensitive(run, statement) for statement in lines)):
            found.append(lines)
    return found


def _screened(run: Run, entity: Entity, found: Quoted) -> list[Statement]:
    """The statements of the findings that pass the privacy check."""
    by_source: dict[str, list[Statement]] = {}
    for statement in chain.from_iterable(found):
        by_source.setdefault(statement.source, []).append(statement)
    passed = {s for source, said in by_source.items() for s in screen_statements(run, entity, source, said)}
    return [statement for lines in found if passed.issuperset(lines) for statement in lines]


def _is_sensitive(run: Run, statement: Statement) -> bool:
    return bool(sensitive(statement, run.sources.reader.text(statement.source) or "", run.allowed))


def _mentions(
    run: Run, entity: Entity, files: Collection[SourceFile], names: dict[str, str], stated: list[Statement]
) -> list[Statement]:
    """The first mention of each other entity in the project's prose."""
    # Where a fact already names an entity, a mention adds nothing.
    named = {name for s in stated if (name := named_in(s.attribute, s.value))}
    seen = {entity.id, *(names.get(name, "") for name in named)}
    skip = frozenset(name for name in (entity.title, *named) if names.get(name) in seen)
    prose = [
        f
        for f in files
        if f.prose and not (r := run.sources.reader.reading(f)).releases and not r.error
        if f.format != "changelog" and not _ABOUT_OTHERS.search(f.id.rpartition("/")[2])
    ]
    found = []
    for file in sorted(prose, key=lambda file: (file.id.count("/"), file.id))[:MENTION_FILES]:
        for finding in run.sources.reader.mentions(file, run.mentionable, skip):
            skip |= {finding.value}  # Most later files then hold no name, and need no closer look.
            if names[finding.value] not in seen:
                seen.add(names[finding.value])
                found += _screened(run, entity, _quoted(run, file, "", [finding]))
    return found


def _claims(run: Run, entity: Entity) -> list[Statement]:
    """This run's claims, and earlier ones that are still waiting for the entity's page."""
    earlier = [
        entry.statement
        for item in run.inbox.waiting_on.get(entity.id, [])
        if item.kind in _HOLDING_CLAIMS
        for entry in item.entries
        if entry.statement.by in (AGENT, OWNER) and entry.statement not in run.results.written
        if item.slot not in run.inbox.rejected and _still_holds(run, entry.statement.evidence)
    ]
    return list(dict.fromkeys([*earlier, *run.results.claims.get(entity.id, [])]))


def _still_holds(run: Run, evidence: Evidence | None) -> bool:
    if evidence is None or not run.sources.can_judge(evidence.source):
        return True
    return run.sources.reader.find(evidence.source, evidence.quote) is not None


def _timeline(run: Run, entity: Entity, releases: list[Statement]) -> list[Scanned]:
    """The project's timeline, if it has releases or such a page already."""
    wiki_id = f"timeline-{entity.id.removeprefix('project-')}"
    if not releases and not run.changes.with_id(wiki_id):
        return []
    title = messages.TIMELINE.say(run.lang, title=entity.title)
    return [Scanned(Entity(wiki_id, "timeline", title, parent=entity), releases)]


def _decisions(run: Run, entity: Entity, records: list[SourceFile]) -> list[Scanned]:
    """One child for each decision record, and an empty one for each known decision whose record is gone."""
    known = dict(read_entity_ledger(run.changes, entity.id).children)
    by_source, here = {source: child for child, source in known.items()}, {file.id for file in records}
    children: list[Scanned] = []
    for file in records:
        reading = run.sources.reader.reading(file)
        title = " ".join(redact(reading.decision_title, run.allowed).split())
        by_title = id_for("decision", f"{entity.id.removeprefix('project-')} {title}")
        name = file.id.rpartition("/")[2]
        moved = (c for c, old in known.items() if old not in here and old.rpartition("/")[2] == name)
        wiki_id = by_source.get(file.id) or next(moved, by_title)
        taken = any(child.entity.id == wiki_id for child in children)
        if taken or known.get(wiki_id, file.id) in here - {file.id}:
            wiki_id = id_for("decision", file.id)
        said = [finding for finding in reading.decision if finding.attribute != "title"]  # The page has it.
        statements = _screened(run, entity, _quoted(run, file, "", said or reading.decision))
        children.append(
            Scanned(Entity(wiki_id, "decision", title, source=file.id, parent=entity), statements)
        )
    for wiki_id in sorted(known.keys() - {child.entity.id for child in children}):
        children.append(
            Scanned(Entity(wiki_id, "decision", wiki_id, source=known[wiki_id], parent=entity), [])
        )
    return children
