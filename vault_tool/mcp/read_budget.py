"""How much an agent may read in one turn. MCP has no turns, so a summary or a pause starts the next."""

import time
from collections.abc import Callable

from vault_tool.model.errors import BadInput, Refused
from vault_tool.pages.read import count_tokens

PAUSE = 120.0  # Seconds. Longer than a model thinks between two calls; about what a person takes to reply.
LEAST_SUMMARY = 10  # Tokens.
_LEAST_LEFT = 50  # Less than this is not worth a call.


class ReadBudget:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tokens = self._spent = 0
        self._last_read = clock()

    def open(self, tokens: int, summary: str = "") -> int:
        """Begin a read under an allowance of `tokens`, and say how many are left."""
        if summary and count_tokens(summary.strip()) < LEAST_SUMMARY:
            raise BadInput("That is too short for a summary.", hint="Say what you found and what is missing.")
        if summary or self._clock() - self._last_read >= PAUSE:
            self._spent = 0
        self._tokens = tokens
        if tokens - self._spent < _LEAST_LEFT:
            raise self._refusal()
        return tokens - self._spent

    def spend(self, tokens: int) -> None:
        if tokens > self._tokens:
            raise Refused(f"The reply would be past {self._tokens} tokens.", hint="Ask for fewer results.")
        if self._spent + tokens > self._tokens:
            raise self._refusal()
        self._spent += tokens
        self._last_read = self._clock()

    def _refusal(self) -> Refused:
        return Refused(
            f"This turn's reading allowance of {self._tokens} tokens is used up.",
            hint="Summarise what you have found, and answer from it if you can. To read on, call "
            "wiki_search or wiki_read with that summary as `summary`.",
        )
