"""Parsing a query into weighted terms and required phrases."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from vault_tool.index.hanzi import regional_synonyms
from vault_tool.index.tokens import GAP, is_symbol, is_unspaced, phrase_of, split_tokens
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.messages import msg

MOST_CHARACTERS = 2000
MOST_TERMS = 200

# The weights of terms.
WORD = 1.0  # Also a character of an unspaced script, and a compound such as `src/app.py`.
PAIR = 0.4  # Two characters in a row.
NEIGHBOURS = 0.3  # Two words in a row.
SYNONYM = 0.8  # The word that another region uses.
PART = 0.3  # The `user` of `getUser`.
WEAK = 0.3  # A factor for a grammatical character, and for a pair that holds one.

_QUOTED = re.compile(r'"([^"]*)"|“([^“”]*)”')
_ENGLISH_FILLERS = """
a about after also am an and any anyone are as at be because been being but by can could d did do does done
for from had has have he her his how i if in into is it its just ll m me might must my no not of on or our
please re s shall she should so some such t than that the their them then there these they this those to us
ve very was we were what when where whether which while who whom whose why will with would you your
"""
# Longest first, since they are taken out in this order.
_CHINESE_FILLERS = "为什么 怎么样 是什么 什么 怎么 怎样 如何 哪些 哪个 哪里 哪儿 多少 是否 请问 我们 关于"
# These say little alone, but they do occur inside words (目的, 了解), so they are kept, at a discount.
_WEAK_CHARACTERS = "的了是在和与有我个里吗呢哪谁"


class Term(NamedTuple):
    """A weighted token or phrase of a query."""

    tokens: str  # One token, or several in a row.
    weight: float
    unit: bool = False  # A word or character of the question, as against a combination of them.
    prefix: bool = False
    stands_for: str = ""  # Of a regional synonym: the first two tokens of the word in the question.

    @property
    def needle(self) -> str:
        """The substring to look for in a note's tokens."""
        return f" {self.tokens}" if self.prefix else f" {self.tokens} "

    @property
    def core(self) -> str:
        """The needle without the spaces that it can spare, which is found several times faster.

        A character of an unspaced script is never part of a longer token.
        """
        bare = not self.tokens.isascii() and is_unspaced(self.tokens[0]) and is_unspaced(self.tokens[-1])
        return self.tokens if bare else self.needle

    @property
    def expression(self) -> str:
        # Tokens hold no quotes, so a question can never become FTS5 syntax.
        return f'"{self.tokens}"' + ("*" if self.prefix else "")


class Query(NamedTuple):
    text: str
    tokens: str  # All of it, in order, with a space at each end.
    terms: tuple[Term, ...]
    required: tuple[Term, ...]

    @property
    def unquoted(self) -> str:
        """The text outside quotes, which may be matched loosely."""
        return _QUOTED.sub(" ", self.text)


_FILLERS = frozenset([*_ENGLISH_FILLERS.split(), *_CHINESE_FILLERS.split(), *_WEAK_CHARACTERS])


def is_filler(word: str) -> bool:
    return word.lower() in _FILLERS


def _run_terms(characters: list[str]) -> list[Term]:
    """Make terms from a run of unspaced characters: each one, each pair, and regional synonyms."""
    run = " ".join(characters)
    for filler in map(phrase_of, _CHINESE_FILLERS.split()):
        run = run.replace(filler, GAP)
    synonyms = regional_synonyms("".join(characters))
    terms = [
        Term(phrase_of(other), SYNONYM, stands_for=" ".join(word[:2])) for other, word in synonyms.items()
    ]
    for stretch in map(str.split, run.split(GAP)):
        weights = {c: WEAK if c in _WEAK_CHARACTERS and len(characters) > 3 else 1 for c in stretch}
        terms += [Term(c, WORD * weight, unit=weight == 1) for c, weight in weights.items()]
        terms += [Term(f"{a} {b}", PAIR * min(weights[a], weights[b])) for a, b in pairwise(stretch)]
    return terms


def _chunk_terms(chunk: str) -> list[Term]:
    """The terms of a stretch of the question that has no space in it."""
    tokens, aside = split_tokens(chunk)
    # Fillers are told by their spelling, since a word that matters may share its stem with one.
    spelled = re.findall(r"[a-z]+", chunk.lower())
    fillers = {phrase_of(word) for word in spelled if is_filler(word)}
    terms = [Term(part, PART) for part in aside.split() if len(part) > 1 and not part.isdigit()]
    terms += [Term(part, WORD, unit=True) for part in aside.split() if is_symbol(part)]
    for unspaced, group in groupby(tokens.split(), lambda token: token == GAP or is_unspaced(token)):
        words = list(group)
        if unspaced:
            terms += _run_terms(words)
        elif len(words) > 1 and all(map(str.isdigit, words[words[0] == "v" :])):
            # The 3 of v2.3.1 means nothing alone, and its v is optional.
            terms.append(
                Term(" ".join(words[1:] if words[0] == "v" and words[2:] else words), WORD, unit=True)
            )
        else:
            kept = [word for word in words if word not in fillers]
            terms += [Term(word, WORD, unit=True) for word in kept]
            if len(words) > 1 and kept:
                terms.append(Term(" ".join(words), WORD))
    return terms


def _terms(text: str) -> list[Term]:
    chunks = [_chunk_terms(chunk) for chunk in text.split()]
    terms = [term for chunk in chunks for term in chunk]
    for left, right in pairwise(chunks):
        if len(left) == len(right) == 1 and not is_unspaced(left[0].tokens):
            terms.append(Term(f"{left[0].tokens} {right[0].tokens}", NEIGHBOURS))
    if not any(term.unit for term in terms):  # Only fillers: then they are what is sought.
        terms = [Term(phrase, WORD, unit=True) for chunk in text.split() if (phrase := phrase_of(chunk))]
    return terms


def parse_query(text: str) -> Query:
    """Split a query into terms, of which quoted phrases are required."""
    if not text.strip():
        raise BadInput(msg("The query is empty."), hint=msg("Give words or a question to search for."))
    if len(text) > MOST_CHARACTERS:
        raise Refused(
            msg(
                "A query is limited to {most_characters:,} characters; this one has {count:,}.",
                most_characters=MOST_CHARACTERS,
                count=len(text),
            )
        )
    phrases = []
    for plain, curly in _QUOTED.findall(text):
        phrases += [phrase_of(plain or curly), *filter(is_symbol, split_tokens(plain or curly)[1].split())]
    required = tuple(Term(phrase, WORD, unit=True) for phrase in dict.fromkeys(phrases) if phrase)
    unique: dict[str, Term] = {}
    for term in (*required, *_terms(text)):
        unique.setdefault(term.tokens, term)
    return Query(text, f" {phrase_of(text)} ", tuple(unique.values()), required)
