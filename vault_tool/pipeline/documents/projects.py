"""Connects minutes with projects: those that a meeting names, and the values that its decisions change."""

from collections.abc import Iterator

from vault_tool.documents.labels import role, stem
from vault_tool.documents.lines import read_lines
from vault_tool.documents.naming import names_in_text, opening_name
from vault_tool.documents.revisions import revised, revisions
from vault_tool.documents.subjects import Subject, Value
from vault_tool.pipeline.run import Entity, Run


def named_pages(run: Run, source: str, meeting: Subject, names: dict[str, str]) -> Iterator[Value]:
    """The projects and organisations that a meeting names."""
    start, end = meeting.span
    text = run.sources.documents.text(source)
    start = text.rfind("\n", 0, start) + 1  # With the first heading's marks.
    seen = {names.get(name) for name in meeting.texts("project")}
    for name, span in names_in_text(text[start:end], run.mentionable).items() if names else ():
        if (type := names[name].partition("-")[0]) in ("project", "organization") and names[name] not in seen:
            seen.add(names[name])
            yield Value(type, name, (start + span[0], start + span[1]))


class Revisions:
    """What one file of minutes decides about one project."""

    def __init__(self, run: Run, entity: Entity, source: str, names: dict[str, str]) -> None:
        self._run, self._entity, self._source, self._names = run, entity, source, names
        self._own = [entity.title, *(a for page in run.changes.with_id(entity.id) for a in page.aliases)]
        self._headings = [line for line in read_lines(run.sources.documents.text(source)) if line.level]

    def latest(self) -> tuple[Subject, list[Value]] | None:
        """The values as the file leaves them, with the last meeting that changed one."""
        meetings = sorted(self._run.sources.documents.reading(self._source).subjects, key=lambda m: m.day)
        changes = [(meeting, value) for meeting in meetings for value in self._in_meeting(meeting)]
        values = {stem(value.label): value for _, value in changes}
        return (changes[-1][0], list(values.values())) if changes else None

    def _in_meeting(self, meeting: Subject) -> Iterator[Value]:
        for decision in (value for value in meeting.values if value.label == "decision"):
            for revision in revisions(decision.text):
                named = any(name.casefold() in revision.what.casefold() for name in self._own)
                if (new := revised(revision, self._own)) and (named or self._is_about(meeting, decision)):
                    yield Value(*new, decision.span)

    def _is_about(self, meeting: Subject, decision: Value) -> bool:
        """Whether the nearest place that names any project names this one alone."""
        above = [line for line in self._headings if meeting.span[0] <= line.start < decision.span[0]]
        topics, level = [], 9
        for line in reversed(above):
            if line.level < level:
                topics.append("" if role(line.text) else line.text)
                level = line.level
        for text in (decision.text, *topics, *meeting.texts("project"), meeting.name):
            if projects := self._projects_in(text):
                return projects == {self._entity.id}
        filed = not set(self._own).isdisjoint(self._source.split("/"))
        return filed or dict(self._entity.revised_by)[self._source]

    def _projects_in(self, text: str) -> set[str]:
        known = self._run.mentionable
        ids = {self._names[name] for name in (opening_name(text, known), *names_in_text(text, known)) if name}
        return {wiki_id for wiki_id in ids if wiki_id.startswith("project-") or wiki_id == self._entity.id}
