"""Step 1, scan, for documents: what they say about an entity, as statements with evidence."""

import re
from dataclasses import replace
from itertools import islice

from vault_tool.documents.labels import meaning, stem
from vault_tool.documents.subjects import Kind, Subject, Value
from vault_tool.model.attributes import known, label, normalised
from vault_tool.model.facts import FactKey, Statement
from vault_tool.model.messages import msg
from vault_tool.model.terms import Condition, Verdict
from vault_tool.model.values import agree, quote_holds
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline.conditions import claim_item
from vault_tool.pipeline.documents.projects import Revisions, named_pages
from vault_tool.pipeline.privacy import screen_statements, with_safe_quote
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.identity import is_remark_on_someone, judges_someone, observable
from vault_tool.privacy.secrets import find_contacts
from vault_tool.sources.extractors import LONGEST_QUOTE

_LONGEST_LIST = 120  # Characters of a list of names that each of them may quote whole.
_MOST_HELD = 10  # Doubtful cells of one file that each get an item. More would flood the inbox.
_PHONE = re.compile(r"\d{11}|\d{3}[ -]\d{3,4}[ -]\d{4}")


def document_statements(run: Run, entity: Entity, names: dict[str, str]) -> list[Statement]:
    """The statements in an entity's documents, and in the minutes that change it."""
    catalog, found = run.sources.documents, []
    written = sorted(read_entity_ledger(run.changes, entity.id).written)
    # `项目负责人` and `负责人` must be one attribute, or their values would never be compared.
    shared = {stem(w.attribute): w.attribute for w in reversed(written) if meaning(w.attribute)}
    for source, at in entity.documents:
        for subject in catalog.reading(source).subjects[at : at + 1]:  # None, if it changed a moment ago.
            values = list(subject.values)
            if subject.type == "meeting":
                values += named_pages(run, source, subject, names)
            elif not values or any(w.attribute == "name" and w.source == source for w in written):
                # A page with no other fact still leads to its document.
                values.append(Value("name", subject.name, subject.span))
            found += _statements(run, entity, source, subject, values, shared, names)
    newest_first = sorted(dict(entity.revised_by), key=lambda id: (catalog.entries[id].day, id), reverse=True)
    planned = list(found)
    for source in newest_first:
        if latest := Revisions(run, entity, source, names).latest():
            for revised in _statements(run, entity, source, *latest, shared, names):
                found += [
                    revised,
                    *(replace(revised, attribute=a) for a in _twins(revised.attribute, planned)),
                ]
    return found


def _twins(attribute: str, statements: list[Statement]) -> list[str]:
    """The labels under which other documents give the same lead or budget, so that a change reaches them too.

    Labels that one document uses side by side name two things.
    """
    if (kind := meaning(attribute)) not in ("lead", "budget"):
        return []
    own = [s for s in statements if s.attribute == attribute]
    akin = [s for s in statements if meaning(s.attribute) == kind]
    beside = {s.attribute for s in akin if any(s.source == o.source for o in own)}
    return sorted(
        {s.attribute for s in akin if agree(attribute, [s.value], [o.value for o in own]) and own} - beside
    )


def _statements(
    run: Run,
    entity: Entity,
    source: str,
    subject: Subject,
    values: list[Value],
    shared: dict[str, str],
    names: dict[str, str],
) -> list[Statement]:
    """Turn one document's values into statements, without those that are private or judge someone."""
    text, entity.days[source] = run.sources.documents.text(source), subject.day
    named = (value.text for value in values if meaning(value.label) in ("lead", "contact"))
    people = [re.split(r" ?[(（,，]", name)[0] for name in (*subject.texts("attendee", "absent"), *named)]
    people += _known_people(" ".join(subject.texts("decision", "task")), names)
    statements: dict[FactKey, Statement] = {}
    for value in values:
        attribute = value.attribute
        if entity.type != "meeting":
            attribute = _shared_attribute(shared, value, revising=subject.type == "meeting")
            own_word = normalised(value.label) not in (attribute, "aliases")
            if own_word and known(attribute) and attribute == value.attribute:
                entity.labels.setdefault(attribute, value.label)
        if quoted := _quote(text, value, attribute, people):
            evidence = run.sources.evidence(source, text.count("\n", 0, quoted[0]) + 1, quoted[1])
            statement = with_safe_quote(run, Statement("", attribute, value.text, evidence))
            statements.setdefault(statement.key, statement)
        elif attribute in ("decision", "task"):
            line = text.count("\n", 0, value.span[0]) + 1
            run.results.of(entity).warnings.append(
                msg(
                    "{source}:{line}: a decision or a task is left out, since it cannot be quoted safely.",
                    source=source,
                    line=line,
                )
            )
    passed, about = [], "person" if entity.type == "person" else "thing"
    for statement in screen_statements(run, entity, source, list(statements.values())):
        said = statement.attribute, statement.value
        quote = statement.evidence.quote if statement.evidence else ""
        judged = judges_someone(quote, people) or is_remark_on_someone(*said, people)
        if not judged and observable(*said, about=about, people=people):
            passed.append(statement)
        else:
            _hold(run, entity, statement)
    return passed


def _known_people(text: str, names: dict[str, str]) -> set[str]:
    """The people with a page whom a text names, whether or not they came to the meeting."""
    shapes = (*(f"[\u4e00-\u9fff]{{{length}}}" for length in (2, 3, 4)), r"\b[A-Z]\w+ [A-Z]\w+")
    found = (name for shape in shapes for name in re.findall(f"(?=({shape}))", text))
    return {name for name in found if names.get(name, "").startswith("person-")}


def _shared_attribute(shared: dict[str, str], value: Value, *, revising: bool) -> str:
    """The attribute under which the entity has this kind of value already, or else the value's own."""
    if not (kind := meaning(value.label)):
        return value.attribute
    if revising and kind != "launch" and stem(value.label) not in shared:  # A release is no delivery.
        akin = {attribute for attribute in shared.values() if meaning(attribute) == kind}
        if len(akin) == 1:
            return akin.pop()
    return shared.setdefault(stem(value.label), value.attribute)


def _quote(text: str, value: Value, attribute: str, people: list[str]) -> tuple[int, str] | None:
    """The offset and text of a value's quote: its line or, where that shows too much, the value alone."""
    if "‹redacted" in value.text or find_contacts(value.text):
        return None
    line = text[value.span[0] : value.span[1]]
    longest = _LONGEST_LIST if attribute in ("attendee", "absent") else LONGEST_QUOTE
    private = "‹redacted" in line or _PHONE.search(line) or find_contacts(line)
    if (len(line) > longest or private or judges_someone(line, people)) and value.text in line:
        return value.span[0] + line.find(value.text), value.text
    fit = len(line) <= LONGEST_QUOTE and not find_contacts(line) and not re.search("[\0-\x08]", line)
    if fit and quote_holds(attribute, value.text, line, implied=True):
        return value.span[0] + len(line) - len(line.lstrip()), line.strip()
    return None


def _has_many_doubtful_cells(run: Run, source: str) -> bool:
    if run.sources.documents.entries[source].kind != Kind.REGISTER:
        return False
    doubtful = (
        value
        for row in run.sources.documents.reading(source).subjects
        for value in row.values
        if value.attribute == "note"
        or not observable(value.attribute, value.text, about="person" if row.type == "person" else "thing")
    )
    return any(islice(doubtful, _MOST_HELD, None))


def _hold(run: Run, entity: Entity, statement: Statement) -> None:
    """Ask the owner, once, about a value that may judge someone."""
    if _has_many_doubtful_cells(run, statement.source):
        column = label(statement.attribute, run.lang)
        run.results.of(entity).warnings.append(
            msg(
                "{source}: values under “{column}” are left out, since they may be personal.",
                source=statement.source,
                column=column,
            )
        )
        return
    item = claim_item(run, entity.title, statement, [entity], (Condition.IDENTITY,))
    if item.slot not in run.inbox.asked:
        run.inbox.asked.add(item.slot)
        run.offer(replace(item, verdict=Verdict.UPDATE))  # A new page has an item of its own.
