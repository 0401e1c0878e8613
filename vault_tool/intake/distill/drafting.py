"""A candidate as a draft. It is an agent's text, so it keeps its formatting but cannot link or run."""

import re

from vault_tool.intake.distill.candidates import Candidate, Void
from vault_tool.intake.distill.turns import Listing
from vault_tool.intake.drafts.decide import expiry
from vault_tool.intake.drafts.draft import Draft
from vault_tool.intake.transcripts.base import ASSISTANT, USER
from vault_tool.markdown.code import FILLER, without_code
from vault_tool.markdown.escape import broken_up, inert
from vault_tool.markdown.links import find_links
from vault_tool.model.i18n import Phrase
from vault_tool.privacy.secrets import find_secrets

_CITATION = Phrase(
    "{who}, in turn {number} of the conversation {place}", "{who}，对话 {place} 第 {number} 轮"
)
_SPEAKERS = {USER: Phrase("the user", "用户"), ASSISTANT: Phrase("the assistant", "助手")}
_ACTIVE = re.compile(r"\\.|(\[|<(?![ =\d])|(?<=:):|(?<=%)%|(?<=\{)[{%])")
_RUNNABLE = re.compile(r"(?<=```|~~~)(?= *+(?:dataview|query|tasks|base\b))|(?<=`)(?= *+\$?=)", re.I)


def draft_of(candidate: Candidate, listing: Listing, lang: str, today: str, allowed: frozenset[str]) -> Draft:
    place = f"“{listing.title}”" if listing.title else listing.conversation
    turn = candidate.turn
    citation = _CITATION.say(lang, who=_SPEAKERS[turn.role].say(lang), number=turn.number, place=inert(place))
    quote = f"> {inert(' '.join(candidate.excerpt.split()))}\n> — {citation}"
    name = re.sub(r"[^\w.-]", "-", listing.id or listing.conversation)
    draft = Draft(
        title=candidate.title,
        body=f"{_disarmed(candidate.body or candidate.summary)}\n\n{quote}",
        type=candidate.type,
        area=candidate.area,
        summary=candidate.summary,
        tags=candidate.tags,
        sources=(f"{listing.format}:{name}#{turn.number}",),
        expires=expiry(today),
    )
    text = draft.render(today)
    if find_secrets(text, allowed):
        raise Void("it holds a credential or a private detail")
    if find_links(text) or without_code(draft.body).endswith(FILLER):
        raise Void("its Markdown leaves a code block open, or cannot be made inert")
    return draft


def _disarmed(markdown: str) -> str:
    parts, done = [], 0
    for found in _ACTIVE.finditer(without_code(markdown)):
        if found[1]:
            parts += [markdown[done : found.start()], "&lt;" if found[1] == "<" else f"\\{found[1]}"]
            done = found.end()
    return _RUNNABLE.sub("\u200b", broken_up("".join(parts) + markdown[done:]))
