"""Errors that a user can act on. Each carries the exit code that the command line gives for it."""


class WikiError(Exception):
    """The operation failed, and nothing was changed."""

    exit_code = 1

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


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
