"""The answer to a question about all projects: each project's place, and evidence within the budget."""

import math

from vault_tool.index.filters import Filters
from vault_tool.model.attributes import label
from vault_tool.model.facts import Fact
from vault_tool.model.memory import DISPUTED
from vault_tool.search.across import State, survey_projects
from vault_tool.search.across_question import AcrossQuestion
from vault_tool.search.answer import OVERHEAD, Across, Answer, Passage
from vault_tool.search.excerpts import cost
from vault_tool.search.retrieval import Retriever


def answer_across(
    retriever: Retriever, question: AcrossQuestion, filters: Filters, budget: int
) -> Answer | None:
    """Answer from facts, or return None if passages must."""
    if not (findings := survey_projects(retriever, question, filters)):
        return None
    has, lacks = (
        tuple(p.title for p in findings if findings[p].state is s) for s in (State.HAS, State.LACKS)
    )
    unknown = {p.title: found.reason for p, found in findings.items() if found.state is State.UNKNOWN}
    across = Across(question.subject, "lacks" if question.lacking else "has", has, lacks, unknown)
    wanted, lang = State.LACKS if question.lacking else State.HAS, retriever.cache.vault_dir.lang
    # Each project that was asked for gets one piece of evidence before any gets a second.
    evidence = [
        ((found.state is not wanted, at), _passage(fact, project.title, lang))
        for project, found in findings.items()
        for at, fact in enumerate(found.facts if found.state is wanted else found.facts[:1])
    ]
    passages: list[Passage] = []
    used = 0.0
    for _, passage in sorted(evidence, key=lambda pair: pair[0]):
        if any((passage.path, passage.line) == (shown.path, shown.line) for shown in passages):
            continue
        if used + OVERHEAD + cost(passage.text) > budget:
            break
        passages.append(passage)
        used += OVERHEAD + cost(passage.text)
    found = bool(lacks if question.lacking else has) or not unknown
    return Answer(found, math.ceil(used), tuple(passages), (), (), (), across)


def _passage(fact: Fact, project: str, lang: str) -> Passage:
    """A fact at the line that it quotes, or on its page if the owner stated it."""
    first = fact.evidence[0] if fact.evidence else None
    path, line, place = (first.source, first.line, first.place) if first else (fact.page, 1, "")
    text = f"{label(fact.attribute, lang)}:: {fact.value}" if fact.page else fact.value
    mark = DISPUTED if fact.status == "disputed" else fact.label
    kind = "fact" if fact.page else "source"
    return Passage(path, line, line, text, kind, project, project, mark, place)
