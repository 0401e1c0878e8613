"""A value that says what it is for: `8000 — web`, `make test — uv run pytest`."""

import re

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
_SEPARATOR = " — "
# What a file's format supplies of a command: `"dev": "vite"` in a package.json is `npm run dev`.
_RUNNER = re.compile(
    r"(?:(?:npm|pnpm|yarn|bun|composer|pipenv|pdm)(?: run)?|make|just|task|deno task|mix|poe|python"
    r"|docker compose up|(?:mvn|\./mvnw) spring-boot:run|(?:gradle|\./gradlew) bootRun"
    r"|netlify deploy --prod|vercel --prod|fly deploy|wrangler (?:pages )?deploy)(?: |$)"
)


def with_purpose(thing: str, purpose: str) -> str:
    """Join a command, port, variable, CI service or release to what it is for, if that is known."""
    return f"{thing}{_SEPARATOR}{purpose}" if purpose else thing


def split_purpose(value: str) -> tuple[str, str]:
    """Return the thing in a value, and what it is for or ""."""
    thing, _, purpose = value.partition(_SEPARATOR)
    return thing, purpose


def without_runner(command: str) -> str:
    """The part of a command that a task runner's file spells out."""
    runner = _RUNNER.match(command)
    return command[runner.end() :] if runner else command


def command_key(command: str) -> str:
    """One spelling for `npm run dev` and `pnpm dev`, or `docker-compose up -d` and `docker compose up`."""
    command = re.sub(r"^(?:npm|pnpm|yarn|bun)(?: run)? ", "npm ", command).replace(
        "composer run ", "composer "
    )
    return re.sub(r"^docker[- ]compose up(?: -d)?$", "docker compose up", command)
