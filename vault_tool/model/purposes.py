"""A value that says what it is for: `8000 — web`, `make test — uv run pytest`."""

import re
from collections.abc import Iterator

COMMANDS = ("run", "test", "build", "deploy")
# With these, the thing alone is the fact: a new purpose only rewords it.
REWORDABLE = frozenset({*COMMANDS, "port", "env", "release"})
ATTRIBUTES = REWORDABLE | {"ci"}
CI_SERVICES = (
    "GitHub Actions",
    "GitLab CI",
    "CircleCI",
    "Travis CI",
    "Jenkins",
    "Azure Pipelines",
    "Bitbucket Pipelines",
    "Drone",
    "Woodpecker",
    "Gitea Actions",
    "Forgejo Actions",
    "AppVeyor",
)
NEEDED_TO_START = re.compile(
    r"(?:^|_)(?:SECRET|KEY|TOKEN|PASSWORD|PWD|USER(?:NAME)?|COOKIE|DSN|URL|URI|HOST|PORT|DB|DATABASE|CONN\w*)(?:_|$)"
)
_PROVIDERS = (
    "AWS|S3|MINIO|AZURE|GOOGLE|GITHUB|GITLAB|GITEA|TWITTER|FACEBOOK|DISCORD|SLACK|TELEGRAM|STRIPE|PUSHER|MAILGUN"
    "|TWILIO|OIDC|OAUTH2?|LDAP|SAML|(?:RE|H)?CAPTCHA|TURNSTILE"
)
# It connects another party's service, which is most often a choice.
INTEGRATION_VARIABLE = re.compile(rf"(?:^|_)(?:{_PROVIDERS})_")
# The application's own secret, its database and its address.
CORE_VARIABLE = re.compile(
    rf"(?:(?!(?:{_PROVIDERS}|TEST|LOG)_)[A-Z]+_)?(?:SECRET_KEY(?:_BASE)?|DATABASE_UR[LI]|DB_(?:UR[LI]|DSN))"
    r"|(?:APP|JWT|SESSION|AUTH|NEXTAUTH)_SECRET|APP_(?:KEY|URL)|SITE_(?:ROOT|URL)"
    r"|(?:DB|DATABASE)_(?:HOST|PASSWORD|CONNECTION)|DB"
)
SAYS_REQUIRED = re.compile(r"(?i)\brequired\b|\bmust\b|必[填须]")
SAYS_OPTIONAL = re.compile(r"(?i)^\W*+(?:optional|可选)|\(optional\)|\bnot required\b")
PUBLISHED_IMAGE = "published image"  # Ends the purpose of a Compose file that does not build the checkout.
OTHERS_IMAGES = "none of the project's code"  # Ends that of one which does not run the project at all.
# These open the caveat on a runtime, database or service. Any other words there are part of the value.
DECLARED_MINIMUM, COMPILE_TARGET = "declared minimum", "compile target"
CLIENT_LIBRARY = "implied by the client library"
_SEPARATOR = " — "
# What a file's format supplies of a command: `"dev": "vite"` in a package.json is `npm run dev`.
_RUNNER = re.compile(
    r"(?:(?:npm|pnpm|yarn|bun|composer|pipenv|pdm)(?: run)?|make|just|task|deno task|mix|poe|python"
    r"|docker compose up|(?:mvn|\./mvnw) spring-boot:run|(?:gradle|\./gradlew) bootRun)(?: |$)"
)


def with_purpose(thing: str, purpose: str) -> str:
    """Join a command, port, variable, CI service or release to what it is for, if that is known."""
    return f"{thing}{_SEPARATOR}{purpose}" if purpose else thing


def split_purpose(value: str) -> tuple[str, str]:
    """Return the thing in a value, and what it is for or ""."""
    thing, _, purpose = value.partition(_SEPARATOR)
    return thing, purpose


def without_caveat(attribute: str, value: str) -> str:
    """A runtime, database or service without the words on how far its evidence goes."""
    thing, purpose = split_purpose(value)
    is_caveat = purpose.startswith((DECLARED_MINIMUM, COMPILE_TARGET, CLIENT_LIBRARY))
    return thing if is_caveat and attribute in ("runtime", "database", "service") else value


def only_rewords(attribute: str, old: str, new: str) -> bool:
    """Whether two values of one fact differ in no more than their purposes."""
    is_same = without_caveat(attribute, old) == without_caveat(attribute, new)
    return old != new and (attribute in REWORDABLE or is_same)


def is_telling_variable(value: str) -> bool:
    """Whether an environment variable is needed to start, or says what it is for."""
    name, purpose = split_purpose(value)
    return bool(purpose or NEEDED_TO_START.search(name))


def spelled_parts(command: str) -> Iterator[str]:
    """What a file may spell out of a command: all but a task runner, or what an extractor `implies`."""
    runner = _RUNNER.match(command)
    yield command[runner.end() :] if runner else command
    from vault_tool.sources.registry import implied_commands  # Seldom reached, and it loads the plugins.

    for implied in implied_commands():
        if f"{command} ".startswith(f"{implied} "):
            yield command[len(implied) + 1 :]


def command_key(command: str) -> str:
    """One spelling for `npm run dev` and `pnpm dev`, or `docker-compose up -d` and `docker compose up`."""
    command = re.sub(r"^(?:npm|pnpm|yarn|bun)(?: run)? ", "npm ", command).replace(
        "composer run ", "composer "
    )
    return re.sub(r"^docker[- ]compose up(?: -d)?$", "docker compose up", command)
