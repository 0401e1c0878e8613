"""The attributes that the owner declared, for the vault that this thread is working on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Declared(NamedTuple):
    names: Mapping[str, str] = {}  # The attribute behind each normalised spelling.
    many: Mapping[str, bool] = {}
    zh: Mapping[str, str] = {}


NOTHING = Declared()
# Pure functions at every layer ask about attributes, and one process may serve several vaults at once.
current: ContextVar[Declared] = ContextVar("declared", default=NOTHING)


@contextmanager
def using(declared: Declared) -> Iterator[None]:
    """Apply a vault's declarations until the block ends."""
    earlier = current.get()
    current.set(declared)
    try:
        yield
    finally:
        current.set(earlier)
