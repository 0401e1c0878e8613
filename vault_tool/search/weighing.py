"""Weighing a query's terms, and their translations, by how rare they are in the vault."""

import math
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.tokens import is_unspaced, name_key
from vault_tool.search.query import MOST_TERMS, PAIR, WEAK, Query, Term

_SHORTEST_PREFIX = 4
_COMMON = 1000  # Notes that hold a character.
_MANY_PAIRS = 8
_PLENTY = 200  # Notes that spell a word as the question does.
_PAIRED = 4  # About one in this many of the notes with the rarer character of a pair has the pair.
# What a translated word counts for. A Chinese word that matches as written scores for each character.
INTO_ENGLISH, INTO_CHINESE = 2.0, 1.2


class Holders(NamedTuple):
    """The notes that hold a term."""

    notes: int
    ids: str | None  # With commas between them. Kept only for a phrase, which is slow to look up again.


class Translated(NamedTuple):
    """A word of the query with those of its translations that the vault holds."""

    own: Term
    others: tuple[Term, ...]  # Best first. They count as one term, each by its weight.
    worth: float  # Their rarity together, on the scale of the query's own terms.
    unit_weight: float  # The word's part of `Weighed.unit_weight`.


class Weighed(NamedTuple):
    """A query with the rarity of each of its terms in this vault."""

    query: Query
    rarity: dict[Term, float]  # For the terms that occur at all.
    holders: dict[Term, Holders]  # For the terms that were counted, and for the translations.
    unit_weight: float  # Of those of its words and characters.
    known: float  # The share of its words and characters that occur at all.
    average_length: float
    translated: tuple[Translated, ...] = ()

    def worths(self) -> dict[Term, float]:
        """What each term and each translation adds to a text that holds it."""
        others = {term: term.weight * word.worth for word in self.translated for term in word.others}
        return others | {term: term.weight * rarity for term, rarity in self.rarity.items()}


class _Shortcuts(NamedTuple):
    """What a long Chinese question can do without, since it has enough other pairs to find its notes by."""

    is_long: bool
    chinese_notes: int

    @property
    def sparing(self) -> bool:
        """Whether the vault is also large enough for common terms to be slow."""
        return self.is_long and self.chinese_notes >= _COMMON

    @property
    def most_counted(self) -> float:
        """How many notes may hold both characters of a pair before its own count is guessed."""
        return self.chinese_notes / 2 if self.is_long else math.inf

    def is_needless_synonym(self, term: Term, counts: Mapping[str, int]) -> bool:
        """Whether a term stands for a word that many notes have. Being rarer, it would outweigh that word."""
        return self.is_long and counts.get(term.stands_for, 0) >= _PLENTY

    def is_needless_grammar(self, term: Term) -> bool:
        """Whether a term is Chinese grammar, which is in nearly every note."""
        return self.sparing and term.weight in (WEAK, PAIR * WEAK) and is_unspaced(term.tokens[0])


def rarity(holders: int, notes: int) -> float:
    """BM25's inverse document frequency of a term that `holders` of the notes contain."""
    return math.log(1 + (notes - holders + 0.5) / (holders + 0.5))


def holders_of(connection: sqlite3.Connection, term: Term) -> Holders:
    ids = "group_concat(rowid)" if " " in term.tokens else "NULL"
    return Holders(
        *connection.execute(f"SELECT count(*), {ids} FROM words(?)", (term.expression,)).fetchall()[0]
    )


def weigh(connection: sqlite3.Connection, query: Query, cache_dir: Path) -> Weighed:
    """Look up how rare each term and its translations are."""
    sql = "SELECT notes, 1.0 * length / notes, chinese FROM totals"
    notes, average, chinese = connection.execute(sql).fetchall()[0]
    held_by: dict[Term, Holders] = {}
    rarities, unit_weight = {}, 0.0
    shortcuts = _Shortcuts(sum(term.weight == PAIR for term in query.terms) > _MANY_PAIRS, chinese)
    counts: dict[str, int] = {}
    for term in sorted(query.terms, key=lambda term: bool(term.stands_for)):
        if shortcuts.is_needless_synonym(term, counts) or shortcuts.is_needless_grammar(term):
            continue
        if guess := _guessed_holders(term, held_by, shortcuts.most_counted):
            rarities[term], counts[term.tokens] = rarity(guess, notes), guess
            continue
        holders = holders_of(connection, term)
        is_word = term.tokens.isalpha() and len(term.tokens) >= _SHORTEST_PREFIX
        if not holders.notes and is_word and term.unit and term not in query.required:
            term = term._replace(prefix=True)  # Perhaps the start of a word, as in `kube`.
            holders = holders_of(connection, term)
        if holders.notes:
            rarities[term], held_by[term] = rarity(holders.notes, notes), holders
            counts[term.tokens] = holders.notes
            unit_weight += term.unit * term.weight * rarities[term]
    for term in sorted(rarities, key=lambda term: -term.weight * rarities[term])[MOST_TERMS:]:
        del rarities[term]
    translated = []
    if (chinese or not query.text.isascii()) and not _names_a_page(connection, query):
        translated = _translated(
            connection,
            cache_dir,
            query,
            rarities,
            held_by,
            notes,
            to_chinese=bool(chinese),
            whole=shortcuts.sparing,
        )
    own = {term.tokens for term in rarities if term.unit}
    unit_weight += sum(word.unit_weight for word in translated if own.isdisjoint(word.own.tokens.split()))
    own.update(token for word in translated for token in word.own.tokens.split())
    units = [term.tokens for term in query.terms if term.unit]
    known = sum(unit in own for unit in units) / (len(units) or 1)
    return Weighed(query, rarities, held_by, unit_weight, known, max(average or 0, 1), tuple(translated))


def _guessed_holders(term: Term, held_by: Mapping[Term, Holders], most_counted: float) -> int:
    """Guess how many notes hold a pair of common characters, or return 0 if it is to be counted.

    Such pairs tell the least, and take the longest to count.
    """
    if term.weight not in (PAIR, PAIR * WEAK):
        return 0
    pair = term.tokens.split()
    counts = [held.notes for other, held in held_by.items() if other.tokens in pair]
    common = max(_COMMON, most_counted) if term.weight == PAIR else _COMMON
    return min(counts) // _PAIRED if len(counts) == 2 and min(counts) >= common else 0


def _names_a_page(connection: sqlite3.Connection, query: Query) -> bool:
    """Whether the query is a page's name, which is not translated. Most golden queries are."""
    sql = "SELECT 1 FROM names JOIN notes USING (id) WHERE kind = 'name' AND name = ? AND wiki_id != ''"
    return bool(connection.execute(sql, (name_key(query.text),)).fetchall())


def _translated(
    connection: sqlite3.Connection,
    cache_dir: Path,
    query: Query,
    rarities: Mapping[Term, float],
    held_by: dict[Term, Holders],
    notes: int,
    *,
    to_chinese: bool,
    whole: bool,
) -> list[Translated]:
    """Translate the query's words, and add the holders of each translation to `held_by`.

    With `whole`, a word that is only a part of a translation is left out.
    """
    from vault_tool.search.translation import translate  # A vault in one alphabet never needs it.

    units = {term.tokens: term.weight * rarity for term, rarity in rarities.items() if term.unit}
    found = []
    for word in translate(cache_dir, query.unquoted, to_chinese=to_chinese):
        others = (
            Term(*other) for other in word.translations if not (whole and other.tokens in word.fragments)
        )
        holders = {term: held for term in others if (held := holders_of(connection, term)).notes}
        if holders:
            held_by |= holders
            best = max(term.weight for term in holders)
            together = sum(term.weight / best * held.notes for term, held in holders.items())
            scale = INTO_ENGLISH if is_unspaced(word.tokens[0]) else INTO_CHINESE
            worth = scale * rarity(min(round(together), notes), notes)
            unit_weight = sum(units.get(token, 0) for token in word.tokens.split()) or worth
            found.append(Translated(Term(word.tokens, 1), tuple(holders), worth, unit_weight))
    return found
