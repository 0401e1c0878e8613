"""A value that says what it is for: `8000 — web`, `make test — uv run pytest`."""

ATTRIBUTES = frozenset({"run", "test", "build", "deploy", "port", "env", "ci", "release"})
_SEPARATOR = " — "


def with_purpose(thing: str, purpose: str) -> str:
    """Join a command, port, variable, CI service or release to what it is for, if that is known."""
    return f"{thing}{_SEPARATOR}{purpose}" if purpose else thing


def split_purpose(value: str) -> tuple[str, str]:
    """Return the thing in a value, and what it is for or ""."""
    thing, _, purpose = value.partition(_SEPARATOR)
    return thing, purpose
