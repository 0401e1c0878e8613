"""Telling a project's name from the everyday word that it is spelled like: "does just…" from "I just…"."""

import re
from enum import Enum, auto

from vault_tool.index.tokens import has_chinese
from vault_tool.search.query import is_filler
from vault_tool.search.vocabulary import is_common

_HELPER = r"(?:do|does|did|is|are|was|were|has|have|can|could|will|would|should)(?:n?['’]t)?|won['’]t"
_PRONOUN = r"\b(?:i|we|you|they)\b"
# A verb or an adverb comes next.
_AFTER_SUBJECT = rf"(?:{_PRONOUN}(?:['’]\w+)?(?: (?:{_HELPER}))?|\bhow to) $"
# A noun comes next: the subject of a question, or an object.
_BEFORE_NOUN = (
    rf"(?:(?:^|[,.:;?] |\b(?:how|what|why|where|when|which|who)(?: (?!it\b)\w+){{0,2}} )(?:{_HELPER})"
    r"|\b(?:in|with|for|of|from|on|about|a|the|my|our|use|using|install|configure|run|make|let)) $"
)
_QUANTITY = r" (?:an?|the|this|that|these|those|my|our|one|two|some|\d+)\b"  # "Run just the tests."


class Use(Enum):
    """How a question uses a word that is a project's name."""

    NAME = auto()
    EITHER = auto()
    WORD = auto()


def use_of(name: str, before: str, after: str) -> Use:
    """Judge a mention of a project by the question's text on each side of it."""
    if not (is_common(name) or is_filler(name)):
        return Use.NAME
    before, after = before.lower(), after.lower()
    if re.search(_AFTER_SUBJECT, before):
        return Use.WORD
    if not is_filler(name):
        return Use.EITHER  # "How does search work" may be about any project's search.
    # Grammar is never a noun, so in a noun's place it is the name.
    stands_alone = re.match(r"['’]s\b|\s*(?:[`,.:;?!]|$)", after) or has_chinese(before + after)
    if stands_alone or (re.search(_BEFORE_NOUN, before) and not re.match(_QUANTITY, after)):
        return Use.NAME
    leads_keywords = not before.strip() and not any(map(is_filler, after.split()))
    return Use.EITHER if leads_keywords else Use.WORD
