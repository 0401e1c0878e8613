"""Counting many terms in a note's tokens at once."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick

from vault_tool.search.query import Term


class TermCounter:
    """Counts a query's terms, by their `core`, in one pass over a text."""

    def __init__(self, terms: Iterable[Term]) -> None:
        cores = dict.fromkeys(term.core for term in terms)
        # One character has so many matches that counting it is quicker than listing them.
        self._characters = [core for core in cores if len(core) == 1]
        self._longer = [core for core in cores if len(core) > 1]
        self._search = BytesAhoCorasick([core.encode() for core in self._longer])

    def counts(self, tokens: str) -> dict[str, int]:
        """How often each term occurs. Those that do not are left out."""
        counts = {core: tokens.count(core) for core in self._characters if core in tokens}
        for number, _, _ in self._search.find_matches_as_indexes(tokens.encode(), overlapping=True):
            core = self._longer[number]
            counts[core] = counts.get(core, 0) + 1
        return counts
