"""What verification finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from vault_tool.model.errors import WikiError


@dataclass(frozen=True)
class Problem:
    check: str
    path: str
    message: str
    culprits: tuple[str, ...] = ()  # The changed pages behind it, where `path` is not one of them.
    query: str = ""  # The golden query that fails.

    def __str__(self) -> str:
        return f"{self.check}: {self.path}: {self.message}"


class RolledBack(WikiError):
    """A change was written, failed a check, and was taken back."""

    def __init__(self, problems: Sequence[Problem], *, hint: str = "") -> None:
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        super().__init__(f"Rolled back. {problems[0]}{more}", hint=hint)
        self.problems = tuple(problems)
