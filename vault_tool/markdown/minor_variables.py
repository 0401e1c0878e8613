"""Tells which environment variables add little to a project's main page."""

import re

from vault_tool.model.purposes import (
    CORE_VARIABLE,
    INTEGRATION_VARIABLE,
    SAYS_OPTIONAL,
    SAYS_REQUIRED,
    split_purpose,
)

_FEW_VARIABLES = 2  # Past these, a variable must be the project's own secret or address, or be required.
# The last word tells: `COOKIE_SECRET` must be set, and `COOKIE_MAX_AGE` only tunes.
_VITAL_VARIABLE = re.compile(
    r"(?:.*_)?(?:SECRET|KEY(?:_ID|_BASE)?|TOKEN|PASS(?:WORD)?|PWD|SALT|DSN|CONNECTION(?:_?STRING)?|CLIENT_ID"
    r"|BROKER(?:S|_?CONNECT)|BOOTSTRAP_SERVERS"
    r"|(?:DB|DATABASE|MONGO|MONGODB|POSTGRES|MYSQL|REDIS|API|APP|SITE|SERVER|BROKER)_(?:\w+_)?(?:UR[LI]|HOST))"
    r"(?:_FILE)?"
)
# These matter if something says what they are for.
_SETUP_VARIABLE = re.compile(
    r"(?:.*_)?(?:USER(?:NAME)?|UR[LI]|HOST|PORT|DIR|DB|DATABASE|(?:DB|DATABASE)_(?:NAME|TYPE|ENGINE|DRIVER|PATH))"
)
_SERVICE = re.compile(
    r"(?<![A-Z])(?:(DB|DATABASE|POSTGRES|MYSQL|MONGO(?:DB)?)|REDIS|SMTP|MAIL|S3|AWS)(?![A-Z])"
)
_SIDE_VARIABLE = re.compile(
    r"HEADER|PROXY|(?:^|_)(?:TEST|DEBUG|LOG|SENTRY|BUGSNAG|ANALYTICS|PLAUSIBLE|METRICS|CODECOV|LOGO|(?:FAV)?ICON|P?[UG]ID)(?:_|$)"
)


def importance(value: str) -> int:
    """Sorts first the variables that nearly every installation sets, then other secrets and addresses."""
    name = split_purpose(value)[0]
    return 0 if CORE_VARIABLE.fullmatch(name) else 1 if _VITAL_VARIABLE.fullmatch(name) else 2


def is_minor_variable(value: str, earlier: list[str]) -> bool:
    """Whether a variable only tunes, or is one more of a family that is shown."""
    name, purpose = split_purpose(value)
    names = [split_purpose(old)[0] for old in earlier]
    if _SIDE_VARIABLE.search(name) or name.removesuffix("_FILE") in (
        old.removesuffix("_FILE") for old in names
    ):
        return True
    if _family(name) and _family(name) in map(_family, names):
        return True  # Of `REDIS_HOST`, `REDIS_PORT` and the rest, the first tells where to look.
    if CORE_VARIABLE.fullmatch(name):
        return False
    if SAYS_OPTIONAL.search(purpose) or name == "PORT":
        return True
    if INTEGRATION_VARIABLE.search(name) and any(importance(old) == 0 for old in earlier):
        return True
    if SAYS_REQUIRED.search(purpose) and not re.fullmatch("(?i)required|必填", purpose):
        return False
    is_vital = _VITAL_VARIABLE.fullmatch(name) or (
        not earlier and name.endswith("_URL") and name != "BASE_URL"
    )
    return len(earlier) >= _FEW_VARIABLES or not (is_vital or (purpose and _SETUP_VARIABLE.fullmatch(name)))


def _family(name: str) -> str:
    """The service that a variable connects, or ""."""
    found = _SERVICE.search(name)
    return "" if not found else "DB" if found[1] else found[0]
