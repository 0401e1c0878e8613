"""The vault's part in an answer: notes cut into passages."""

import json
import re
from collections.abc import Iterator, Sequence

from vault_tool.index import regions
from vault_tool.markdown.component_title import component_titled
from vault_tool.model.attributes import built_in_name
from vault_tool.model.memory import STALE, VERIFIED
from vault_tool.model.terms import DETAILS
from vault_tool.passages.cut import cut
from vault_tool.passages.headings import SEPARATOR
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.search.answer import OFTEN_UNSURE
from vault_tool.search.citation_labels import by_state, line_states, with_stale_marks
from vault_tool.search.gone import gone_mark
from vault_tool.search.project_scope import KnownProject
from vault_tool.search.search import label_and_marks
from vault_tool.search.search_run import SearchRun
from vault_tool.search.snippets import fact_label
from vault_tool.search.waiting import waiting_mark

MOST_NOTES = 8
_LINKS_ALONE = re.compile(r"(?:\s*- \[\[[^\n]*\]\]|#+ [^\n]*|\s)*")


def passages_of(
    search_run: SearchRun, ids: Sequence[int], projects: Sequence[KnownProject]
) -> list[Candidate]:
    """Cut notes into passages: one for each line of facts, and the rest along its headings."""
    titles = {project.page: project.title for project in projects if project.page}
    passages = [passage for note in dict.fromkeys(ids) for passage in _passages(search_run, note, titles)]
    return [passage._replace(id=-number) for number, passage in enumerate(passages, 1)]


def _passages(search_run: SearchRun, note: int, titles: dict[str, str]) -> Iterator[Candidate]:
    row = search_run.connection.execute(
        "SELECT path, title, type, level, label, status, fields, body_line, current, history "
        "FROM notes JOIN texts USING (id) WHERE id = ?",
        (note,),
    ).fetchall()[0]
    path, title, kind, level, label, status, fields, body_line, current, history = row
    parent = str(json.loads(fields).get("parent", "")).strip("[]").partition("|")[0]
    project = titles.get(path) or titles.get(f"{parent}.md")
    lines = current.split("\n")
    marks = gone_mark(search_run, note) + waiting_mark(search_run.cache.vault_dir.layout, path)
    states = line_states(search_run, note)
    lines = with_stale_marks(lines, states, search_run.cache.vault_dir.lang)
    past = history.split("\n") if history and search_run.filters.history else [""] * len(lines)
    lines[: body_line - 1] = [""] * (body_line - 1)
    component = ""
    for number, (line, then) in enumerate(zip(lines, past, strict=True), 1):
        if project and line.startswith(("## ", "### ")):
            component = component_titled(line[4:].strip()) if line.startswith("### ") else ""
        if then or regions.is_fact(line):
            lines[number - 1] = ""
            warnings = [mark for mark in regions.marks_in(line) if mark != "inferred"] + marks
            warnings += ["stale"] * (number in states.stale)
            own = label_and_marks(label, level, status, fact_label(line), warnings, past=bool(then))[0]
            text = (then or line).removeprefix("- ")
            within = "" if then else component
            heading = SEPARATOR.join(filter(None, (title, within)))
            aside = kind == DETAILS and not then and built_in_name(text.partition("::")[0]) in OFTEN_UNSURE
            fact = Candidate(0, Role.FACT, "", path, number, heading, text)
            yield fact._replace(project=project, label=own, aside=aside, component=within)
    for state, part in by_state(lines, states):
        own = VERIFIED if state == VERIFIED and label != STALE else label
        own = label_and_marks(own, level, status, warnings=["stale"] * (state == STALE) + marks)[0]
        for first, heading, text, lead_line, lead, _ in cut("\n".join(part), "note.md"):
            if not (project and _LINKS_ALONE.fullmatch(text)) and not _is_emptied(text, current):
                heading = (
                    heading if heading.startswith(title) else SEPARATOR.join(filter(None, (title, heading)))
                )
                yield Candidate(
                    0, Role.PAGE, "", path, first, heading, text, lead_line, lead, "", project, own
                )


def _is_emptied(text: str, note: str) -> bool:
    """Whether a passage is only the heading above a page's facts, which are passages of their own."""
    return "::" in note and re.fullmatch(r"\s*## [^\n]*\s*", text) is not None
