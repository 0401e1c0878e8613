"""Marking a query's words in a passage, by the tokens that search itself matched."""

import re
from itertools import groupby

from markupsafe import Markup

from vault_tool.index.tokens import is_unspaced, split_tokens
from vault_tool.markdown.fact_syntax import value_of
from vault_tool.search.query import parse_query

_ADDRESS = re.compile(r"\[([^\[\]\n]*+)\]\([^()\s]*+\)")
_SYNTAX = re.compile(r"^(?:#{1,6}|[-*+>]) |\*\*|\[\^[^\[\]\s]++\]|!?\[\[(?:[^\[\]|]*+\|)?|\]\]", re.MULTILINE)


def readable(snippet: str) -> str:
    """Strip from a snippet the Markdown syntax that would get in the reader's way."""
    return value_of(_SYNTAX.sub("", _ADDRESS.sub(r"\1", snippet))).replace(":: ", ": ")


def highlighted(text: str, query: str) -> Markup:
    """Escape a text, and mark the words of a query in it."""
    wanted = {term.tokens for term in parse_query(query).terms if term.unit}
    marked = []
    for kind, characters in groupby(text, _kind):
        run = "".join(characters)
        for piece in run if kind == "unspaced" else [run]:
            marked.append((piece, not wanted.isdisjoint(_forms(piece))))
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
