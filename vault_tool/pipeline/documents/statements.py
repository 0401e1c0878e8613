"""Step 1, scan, for documents: what they say about an entity, as statements with evidence."""

import re
from collections.abc import Iterator

from vault_tool.documents.labels import meaning, stem
from vault_tool.documents.revisions import revised, revisions
from vault_tool.documents.subjects import Kind, Subject, Value
from vault_tool.model.attributes import known, label
from vault_tool.model.facts import Statement
from vault_tool.model.terms import Condition
from vault_tool.model.values import quote_holds
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline.conditions import claim_item
from vault_tool.pipeline.privacy import screen_statements
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.identity import judges_someone, observable
from vault_tool.privacy.secrets import find_contacts
from vault_tool.sources.extractors import LONGEST_QUOTE
from vault_tool.sources.mentions import find_mentions

_LONGEST_LIST = 120  # Characters of a list of names that each of them may quote whole.


def document_statements(run: Run, entity: Entity, names: dict[str, str]) -> list[Statement]:
    """The statements in an entity's documents, and in the minutes that change it."""
    catalog, found = run.sources.documents, []
    written = sorted(read_entity_ledger(run.changes, entity.id).written)
    # `项目负责人` and `负责人` must be one attribute, or their values would never be compared.
    shared = {stem(w.attribute): w.attribute for w in reversed(written) if meaning(w.attribute)}
    for source, at in entity.documents:
        subjects = catalog.reading(source).subjects
        if at >= len(subjects):  # The file changed, or went, while the run was reading it.
            continue
        subject, values = subjects[at], list(subjects[at].values)
        if subject.type == "meeting":
            values += _projects(run, source, subject, names)
        elif not values or any(w.attribute == "name" and w.source == source for w in written):
            values.append(
                Value("name", subject.name, subject.span)
            )  # So that the page leads to its document.
        entity.days[source] = subject.day
        found += _statements(run, entity, source, subject, values, shared)
    for source, only in sorted(
        entity.revised_by, key=lambda pair: catalog.entries[pair[0]].day, reverse=True
    ):
        # A page has one day for each file, so running notes speak through their latest change.
        changes = [
            (m, list(_revisions(run, entity, source, m, names, only)))
            for m in catalog.reading(source).subjects
        ]
        changes = sorted((pair for pair in changes if pair[1]), key=lambda pair: pair[0].day)
        latest = {stem(value.label): value for _, values in changes for value in values}
        if latest:
            entity.days[source] = changes[-1][0].day
            found += _statements(run, entity, source, changes[-1][0], list(latest.values()), shared)
    return found


def _statements(
    run: Run, entity: Entity, source: str, subject: Subject, values: list[Value], shared: dict[str, str]
) -> list[Statement]:
    text, statements = run.sources.documents.text(source), {}
    people = [
        *subject.texts("attendee", "absent"),
        *(v.text for v in values if meaning(v.label) in ("lead", "contact")),
    ]
    people = [re.split(r" ?[(（,，]", name)[0] for name in people]
    for value in values:
        attribute = value.attribute
        if entity.type != "meeting" and meaning(value.label):
            attribute = _shared_attribute(shared, value, revising=subject.type == "meeting")
        own_word = value.label not in (attribute, "aliases") and attribute == value.attribute
        if entity.type != "meeting" and known(attribute) and own_word:
            entity.labels.setdefault(attribute, value.label)
        if (quoted := _quote(text, value, attribute, people)) is not None:
            evidence = run.sources.evidence(source, text.count("\n", 0, quoted[0]) + 1, quoted[1])
            statement = Statement("", attribute, value.text, evidence)
            statements.setdefault(statement.key, statement)
    passed = []
    about = "person" if entity.type == "person" else "thing"
    for statement in screen_statements(run, entity, source, list(statements.values())):
        if observable(statement.attribute, statement.value, about=about, people=people):
            passed.append(statement)
        elif run.sources.documents.entries[source].kind == Kind.REGISTER:  # An item a cell would be a flood.
            column = label(statement.attribute, run.lang)
            warning = f"{source}: values under “{column}” are left out, since they may judge someone."
            run.results.of(entity).warnings.append(warning)
        else:
            _hold(run, entity, statement)
    return passed


def _shared_attribute(shared: dict[str, str], value: Value, *, revising: bool) -> str:
    """The attribute under which the entity has this kind of value already, or else the value's own."""
    kind = meaning(value.label)
    if revising and kind != "launch" and stem(value.label) not in shared:  # A release is no delivery.
        akin = {attribute for attribute in shared.values() if meaning(attribute) == kind}
        if len(akin) == 1:
            return akin.pop()
    return shared.setdefault(stem(value.label), value.attribute)


def _quote(text: str, value: Value, attribute: str, people: list[str]) -> tuple[int, str] | None:
    """The offset and text of a value's quote: its line or, where that shows too much, the value alone."""
    line = text[value.span[0] : value.span[1]]
    at = line.find(value.text)
    longest = _LONGEST_LIST if attribute in ("attendee", "absent") else LONGEST_QUOTE
    if "‹redacted" in value.text or find_contacts(value.text):
        return None
    shows_more = (
        len(line) > longest or "‹redacted" in line or find_contacts(line) or judges_someone(line, people)
    )
    if shows_more and at >= 0:
        return value.span[0] + at, value.text
    fit = len(line) <= LONGEST_QUOTE and not find_contacts(line) and not re.search("[\0-\x08]", line)
    if fit and quote_holds(attribute, value.text, line, implied=True):
        return value.span[0] + len(line) - len(line.lstrip()), line.strip()
    return None


def _hold(run: Run, entity: Entity, statement: Statement) -> None:
    """Ask the owner, once, about a value that may judge someone."""
    item = claim_item(run, entity.title, statement, [entity], (Condition.IDENTITY,))
    if item.slot not in run.inbox.asked:
        run.inbox.asked.add(item.slot)
        run.offer(item)


def _projects(run: Run, source: str, meeting: Subject, names: dict[str, str]) -> Iterator[Value]:
    """The projects and organisations with a page that a meeting names."""
    text = run.sources.documents.text(source)
    start, end = meeting.span
    seen = {names.get(name) for name in meeting.texts("project")}
    for finding in find_mentions(text[start:end], "minutes.md", run.mentionable) if names else ():
        wiki_id = names[finding.value]
        if (type := wiki_id.partition("-")[0]) in ("project", "organization") and wiki_id not in seen:
            seen.add(wiki_id)
            at = text.find(finding.quote, start)
            yield Value(type, finding.value, (at, at + len(finding.quote)))


def _revisions(
    run: Run, entity: Entity, source: str, meeting: Subject, names: dict[str, str], only: bool
) -> Iterator[Value]:
    """The values that a meeting's decisions give this project. `only` says that it names no other."""

    def projects_in(text: str) -> set[str]:
        found = (names[f.value] for f in find_mentions(text, "minutes.md", run.mentionable))
        return {wiki_id for wiki_id in found if wiki_id.startswith("project-") or wiki_id == entity.id}

    own = [entity.title, *(alias for page in run.changes.with_id(entity.id) for alias in page.aliases)]
    topic = projects_in("\n\n".join([meeting.name, *meeting.texts("project")]))
    usual = topic or ({entity.id} if only or not set(own).isdisjoint(source.split("/")) else set())
    for decision in (value for value in meeting.values if value.label == "decision"):
        for revision in revisions(decision.text):
            named = any(name.casefold() in revision.what.casefold() for name in own)
            if (named or (projects_in(decision.text) or usual) == {entity.id}) and (
                new := revised(revision, own)
            ):
                yield Value(*new, decision.span)
