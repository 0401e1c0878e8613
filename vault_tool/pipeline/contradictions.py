"""A fact about the owner that goes against the owner's own words. Neither side changes."""

import re

from vault_tool.model.attributes import canonical
from vault_tool.model.digests import digest
from vault_tool.model.facts import Statement
from vault_tool.model.items import APPROVE, REJECT, Entry, Item
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.model.values import agree
from vault_tool.pipeline import messages
from vault_tool.pipeline.run import Run
from vault_tool.privacy.secrets import redact
from vault_tool.self_layer.words import CONTRADICTIONS, as_finding, dated_lines, page_for

_STATED = re.compile(r"(?<!\w)(\w{1,30}+)\*{0,2}[:：]{1,2}\*{0,2} {0,8}([^:：]{1,200})\Z")
_SENTENCE_END = re.compile(r"[。；！;!]|\.(?!\S)")


def contradiction_item(run: Run, entity: str, statement: Statement) -> Item | None:
    """Only words in the form `attribute: value` can be compared. Nothing is read into prose."""
    page, noted = page_for(run.changes, CONTRADICTIONS)
    own = _latest_words(run, statement.attribute)
    if not own or agree(statement.attribute, list(own), [statement.value]):
        return None
    value, path = own.popitem()
    summary = messages.about(messages.CONTRADICTS, statement, run.lang, page=path, own=value)
    slot = f"self:{digest(statement.key, value)}"
    if as_finding(summary) in noted:
        run.rejected.add(slot)  # It stands on the page already, so it is not asked again.
    return Item(
        id="",
        kind="self",
        slot=slot,
        verdict=Verdict.CONFLICT,
        zone=Zone.RED,
        entity=entity,
        summary=summary,
        path=page,
        failed=(Condition.CONFLICT,),
        entries=(Entry(statement),),
        choices={APPROVE: "", REJECT: ""},
        payload={"text": summary},
    )


def _latest_words(run: Run, attribute: str) -> dict[str, str]:
    """The values that the owner gave on the last day that names the attribute, each with its page."""
    by_day: dict[str, dict[str, str]] = {}
    for entry in run.changes.entries(under=run.home.layout.self_layer):
        text = redact((run.changes.read(entry.path) or b"").decode(errors="replace"), run.allowed)
        for day, line in dated_lines(text):
            if entry.wiki_id == f"self-{CONTRADICTIONS}" and line.startswith("- "):
                continue  # What `wiki` noted there is not the owner's word.
            for stated in filter(None, map(_STATED.search, _SENTENCE_END.split(line))):
                if canonical(stated[1].removeprefix("我的")) == attribute and stated[2].strip():
                    by_day.setdefault(day, {})[stated[2].strip()] = entry.path
    return by_day[max(by_day)] if by_day else {}
