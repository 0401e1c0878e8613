"""Marking a query's words in a passage, by the tokens that search itself matched."""

import re
from itertools import groupby, pairwise

from markupsafe import Markup

from vault_tool.index.tokens import is_unspaced, split_tokens
from vault_tool.markdown.fact_syntax import value_of
from vault_tool.search.query import parse_query

_ADDRESS = re.compile(r"\[([^\[\]\n]*+)\]\([^()\s]*+\)")
_SYNTAX = re.compile(
    r"^(?:#{1,6}|[-*+>]) |\*\*|\[\^[^\[\]\s]++\]|!?\[\[(?:[^\[\]|]*+\|)?|\]\]|\[![\w-]++\][+-]? ?",
    re.MULTILINE,
)


def readable(snippet: str) -> str:
    """Strip from a snippet the Markdown syntax that would get in the reader's way."""
    return value_of(_SYNTAX.sub("", _ADDRESS.sub(r"\1", snippet))).replace(":: ", ": ")


def highlighted(text: str, query: str) -> Markup:
    """Escape a text, and mark the words of a query in it."""
    wanted = {term.tokens for term in parse_query(query).terms if term.unit}
    runs = ["".join(run) for kind, run in groupby(query, _kind) if kind == "unspaced"]
    # A character of a longer word is marked only beside its neighbour in that word.
    pairs = {pair for run in runs for pair in pairwise(map(_form, run))}
    alone = {_form(run) for run in runs if len(run) == 1}
    marked: list[tuple[str, bool]] = []
    for kind, characters in groupby(text, _kind):
        run = "".join(characters)
        if kind != "unspaced":
            marked.append((run, not wanted.isdisjoint(_forms(run))))
            continue
        forms = ["", *map(_form, run), ""]
        for character, before, own, after in zip(run, forms, forms[1:], forms[2:], strict=False):
            paired = (before, own) in pairs or (own, after) in pairs
            marked.append((character, own in wanted and (paired or own in alone)))
    return Markup("").join(
        (Markup("<mark>{}</mark>") if hit else Markup("{}")).format("".join(piece for piece, _ in pieces))
        for hit, pieces in groupby(marked, lambda pair: pair[1])
    )


def _kind(character: str) -> str:
    if is_unspaced(character):
        return "unspaced"
    return "word" if character.isalnum() or character in "+#" else "gap"


def _forms(piece: str) -> list[str]:
    return " ".join(split_tokens(piece)).split()


def _form(character: str) -> str:
    return next(iter(_forms(character)), character)
