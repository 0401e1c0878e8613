"""Errors that a user can act on, each with its exit code, and the problems that verification finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from vault_tool.model.messages import joined, msg


class WikiError(Exception):
    """The operation failed, and nothing was changed."""

    exit_code = 1

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return joined(" ", (self.message, self.hint))


class BadInput(WikiError):
    """An argument or a file cannot be understood."""

    exit_code = 2


class NotFound(BadInput):
    """No page, item or run has that name."""


class Refused(WikiError):
    """A boundary, a version check or a budget forbids the operation."""

    exit_code = 3


class VersionConflict(Refused):
    """A file changed after it was read."""


def system_error(error: OSError) -> str:
    """The system's words for an error, translatable where they are common ones."""
    common = (
        msg("Permission denied"),
        msg("No such file or directory"),
        msg("No space left on device"),
        msg("Read-only file system"),
        msg("Is a directory"),
        msg("Not a directory"),
        msg("File exists"),
        msg("File name too long"),
    )
    return next((words for words in common if words == error.strerror), error.strerror or str(error))


@dataclass(frozen=True)
class Problem:
    """One failed check on one file."""

    check: str
    path: str
    message: str
    culprits: tuple[str, ...] = ()  # The changed pages behind it, where `path` is not one of them.
    query: str = ""  # The golden query that fails.

    def __str__(self) -> str:
        return msg("{check}: {path}: {message}", check=self.check, path=self.path, message=self.message)


class RolledBack(WikiError):
    """A change was written, failed a check, and was taken back."""

    def __init__(self, problems: Sequence[Problem], *, hint: str = "") -> None:
        more = msg(" (and {count} more)", count=len(problems) - 1) if len(problems) > 1 else ""
        super().__init__(msg("Rolled back. {problem}{more}", problem=problems[0], more=more), hint=hint)
        self.problems = tuple(problems)
