"""Which notes a listing, a search or a recall may return."""

from collections.abc import Iterable
from typing import NamedTuple

from vault_tool.index.entries import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.model.memory import is_retired, plain_area, plain_status


class Filters(NamedTuple):
    """What a caller asks of a note. For its header, a listing uses `accepts`, and a search `as_sql`."""

    type: str | None = None
    area: str | None = None
    tag: str | None = None  # As in Obsidian, the tag `a` includes `a/b`.
    status: str | None = None
    history: bool = False  # Also retired pages, History lines and the quotes of evidence.
    where: tuple[str, ...] = ()  # Tests such as `framework=Vue`. They may need facts: see search/where.py.

    @property
    def includes_retired(self) -> bool:
        by_status = any(test.replace(" ", "").startswith(("status=", "状态=")) for test in self.where)
        return self.history or bool(self.status) or by_status

    def accepts(self, note: NoteInfo) -> bool:
        """Test one note. Its type and area must be exactly as given."""
        tag = f"{(self.tag or '').lstrip('#').casefold()}/"
        return (
            self.type in (None, note.type)
            and (self.area is None or note.area in (self.area, plain_area(self.area)))
            and (self.tag is None or any(f"{own.casefold()}/".startswith(tag) for own in note.tags))
            and (not self.status or note.status == plain_status(self.status))
            and (self.includes_retired or not is_retired(note.fields))
        )

    def as_sql(self) -> tuple[list[str], list[object]]:
        """Return conditions on the table `places`, and their values. They ignore case, and nest like tags."""
        conditions: list[str] = []
        values: list[object] = []
        for kind in ("type", "area", "tag", "status"):
            if wanted := name_key(getattr(self, kind) or ""):
                wanted = {"status": plain_status(wanted), "tag": wanted.lstrip("#")}.get(kind, wanted)
                conditions.append(
                    "EXISTS (SELECT 1 FROM names WHERE names.id = places.id AND kind = ?"
                    " AND (name IN (?, ?) OR (name > ? || '/' AND name < ? || '0')))"
                )
                values += [kind, wanted, plain_area(wanted) if kind == "area" else wanted, wanted, wanted]
        return conditions, values


def as_tuple(given: str | Iterable[str]) -> tuple[str, ...]:
    """Take one test or key as well as several."""
    return (given,) if isinstance(given, str) else tuple(given)


UNFILTERED = Filters()
