"""Finds the decisions that set or move a project's lead, budget or dates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.documents.labels import meaning
from vault_tool.documents.names import is_name
from vault_tool.model.days import AMOUNT, find_date

REVISABLE = ("lead", "budget", "launch", "deadline", "start")
_UNSETTLED = re.compile(
    r"(?i)[不未暂别勿否]|如果|若|建议|考虑|可能|待定|待确认|[?？]|\b(?:not|no|never|if|unless|might|could|whether|consider|propos\w+)\b|n't"
)
_ZH_VERB = (
    r"(?:推迟|延期|延后|延迟|顺延|提前|调整|变更|更换|更改|修改|改|"
    r"追加|增加|提高|上调|下调|削减|缩减|压缩|减少|降低|[增减降]|确定|定)"
)
_EN_VERB = (
    r"(?:mov|push|slip|postpon|delay|chang|rais|increas|"
    r"reduc|cut|lower|extend|reschedul|set|shift|bring|brought|revis)\w*"
)
_NAME = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){0,2}"
_FORMS = tuple(
    map(
        re.compile,
        (
            rf"(?P<what>.+?)(?:正式|将|再)?(?:[由从].+?)?(?:{_ZH_VERB}了?[到至为成于在]|改由|[为是：])\s*(?P<value>.+)",
            r"(?P<what>.+?)改?由(?P<value>.{2,4}?)(?:担任|接任|接手)",
            r"(?:.*由)?(?P<value>.{2,4}?)(?:接替.{2,4}?)?(?:担任|接任|出任)(?P<what>.+)",
            rf"(?i)(?P<what>.+?) (?:(?:is|was|has|has been|will|will be|to be|to) )?{_EN_VERB}"
            r"(?: back| forward| out| up)?(?: by .+?)?(?: from .+?)? (?:to|until|for|at) (?P<value>.+)",
            rf"(?i)(?:.*? )??{_EN_VERB}(?: back| forward)? (?P<what>.+?)(?: back| forward| out)?"
            r"(?: from .+?)? (?:to|until|at) (?P<value>.+)",
            r"(?i)(?P<what>.+?)(?: is now| is| will be|:) (?P<value>.+)",
            rf"(?P<value>{_NAME}) (?:will |to )?(?:takes? over(?: from {_NAME})? as|becomes?|is now"
            r"|is the new"
            rf"|replaces? {_NAME} as) (?P<what>.+?)(?: (?:from|on|starting|effective) .*)?$",
        ),
    )
)
_FILLER = re.compile(
    r"(?i)会议|一致|同意|决定|确认|批准|[将把]|的|新任?|整体|正式|^.*起|['’]s\b|\b(?:the|of|for|new|overall|we|agreed|decided|resolved|that|it|was)\b"
)


class Revision(NamedTuple):
    """A new value from one clause of a decision."""

    what: str  # The words that say what changes: a label, perhaps with a project's name.
    value: str


def revisions(decision: str) -> Iterator[Revision]:
    """Each reading of each clause that gives something a date, an amount or a person."""
    for sentence in re.split(r"[。；;]|\.(?:\s|$)", decision):
        for clause in re.split(r"，|,(?! ?\d)| and (?=the )", sentence):
            if re.search(r"(?i)如果|若|\b(?:if|unless)\b", clause):
                break
            if len(clause) <= 160 and not _UNSETTLED.search(clause):
                found = (form.match(clause.strip()) for form in _FORMS)
                yield from (
                    Revision(m["what"], m["value"]) for m in found if m and _may_name_a_label(m["what"])
                )


def _may_name_a_label(what: str) -> bool:
    what = " ".join(_FILLER.sub(" ", what).split())
    pieces = [what[-size:] for size in range(2, 5)] + what.split()
    return any(meaning(piece) in REVISABLE for piece in [*pieces, " ".join(what.split()[-2:])])


def revised(revision: Revision, project_names: list[str]) -> tuple[str, str] | None:
    """The label and the value, if the revision speaks of this project as a whole.

    `测试负责人` and `the marketing budget` are left with a word too many, and so are not the project's.
    """
    what = revision.what
    for name in sorted(project_names, key=len, reverse=True):
        what = re.sub(re.escape(name), " ", what, flags=re.IGNORECASE)
    label = " ".join(_FILLER.sub(" ", what.strip()).split()).strip(":：“”《》 ")
    label = label if meaning(label) else re.sub(r"(?i)^(?:项目|project) ?", "", label)
    kind, value = meaning(label), revision.value.strip()
    if kind == "lead":
        found = re.match(rf"{_NAME}|[\u4e00-\u9fff]{{2,4}}?(?=$|[\W]|担任|负责|接)", value)
        return (label, found[0]) if found and is_name(found[0], strict=not found[0].isascii()) else None
    if kind == "budget":
        found = re.match(AMOUNT, value, re.IGNORECASE)
        return (label, found[0].rstrip(",)")) if found and value[found.end() :][:1] != "%" else None
    date = find_date(value) if kind in REVISABLE else None
    return (label, value[date.start : date.end]) if date and date.start <= 11 else None
