"""Tells which environment variables add little to a project's main page."""

import re

from vault_tool.model.purposes import CORE_VARIABLE, INTEGRATION_VARIABLE, split_purpose

_FEW_VARIABLES = 3  # Past these, a variable must say what it is for.
_OF_A_FAMILY = 2  # Of `REDIS_HOST`, `REDIS_PORT` and the rest, the first tell where to look.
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
_SIDE_VARIABLE = re.compile(
    r"HEADER|PROXY|(?:^|_)(?:TEST|DEBUG|LOG|SENTRY|ANALYTICS|PLAUSIBLE|METRICS|CODECOV|LOGO|(?:FAV)?ICON|P?[UG]ID)(?:_|$)"
)


def importance(value: str) -> int:
    """Sorts first the variables that nearly every installation sets, then other secrets and addresses."""
    name = split_purpose(value)[0]
    return 0 if CORE_VARIABLE.fullmatch(name) else 1 if _VITAL_VARIABLE.fullmatch(name) else 2


def is_minor_variable(value: str, earlier: list[str]) -> bool:
    """Whether a variable only tunes, or is one more of a family that is shown."""
    name, purpose = split_purpose(value)
    kin = sum(_family(old) == _family(name) for old in earlier) if _family(name) else 0
    if kin >= _OF_A_FAMILY or _SIDE_VARIABLE.search(name):
        return True
    if name.removesuffix("_FILE") in (split_purpose(old)[0].removesuffix("_FILE") for old in earlier):
        return True
    if CORE_VARIABLE.fullmatch(name):
        return False
    if INTEGRATION_VARIABLE.search(name) and any(importance(old) == 0 for old in earlier):
        return True
    if _VITAL_VARIABLE.fullmatch(name) or (not earlier and name.endswith("_URL") and name != "BASE_URL"):
        return not purpose and len(earlier) >= _FEW_VARIABLES
    if not purpose or re.match(r"(?i)optional|可选|(?:required|必填)$", purpose):
        return True
    return not (_SETUP_VARIABLE.fullmatch(name) or re.search(r"(?i)\brequired\b|\bmust\b|必[填须]", purpose))


def _family(variable: str) -> str:
    return split_purpose(variable)[0].rpartition("_")[0]
