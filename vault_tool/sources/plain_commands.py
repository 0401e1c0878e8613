"""Tells whether a command has a well-known shape, so that it can be trusted with no task file behind it."""

import re

from vault_tool.sources.shell_commands import DESKTOP_TOOL, script_in, task_kind, tasks_in, unwrapped

# Blanks to fill in, a shell's variables and pipes: it cannot be typed as it stands.
_UNFINISHED = re.compile(r"<[^<>]++>|\[\w|\{\w++\}|%\w++%|\||[$`*]")
_HERE = re.compile(r"\$\(pwd\)|`pwd`|\$\{?(?:PWD|HOME)\b\}?|\$\(id -[ug]\)")
# They choose the output, the configuration or the address, or take in the whole project.
_USUAL_OPTION = re.compile(
    r"-(?:[BSbcdfmopqrtv]|vv|jar|race|cover|config|ldflags|count|DskipTests|D(?:maven\.test\.skip|file\.encoding))"
    r"|--(?:release|locked|all|all-targets|all-features|workspace|verbose|verbosity|race|batch-mode|file|project"
    r"|config|configuration|port|host|bind|reload|build|detach|tag|parallel|sdist|wheel|failfast|test-dir)"
    r"|-(?:coverprofile|covermode)|--(?:test-threads|update-snapshots|cov|cov-report)"
)
_USUAL_SETTING = re.compile(r"ENV$|PATH$|^CGO|^GO|^CI$|^RUST|^TZ$|DB_|DATABASE|DSN|URL$|SETTINGS|XDEBUG")
# By kind, what does only a part of the job or another one: some tests, a release, or whatever comes first.
_SOMETHING_ELSE = {
    "run": re.compile(r"(?:swift|cargo|go|dotnet|dart) run .*\b(?:install|help|init|version)\b"),
    "test": re.compile(r"dotnet test \S*(?:Tests?\b|\.[cf]sproj)|pytest .*\w/\w"),
    "build": re.compile(r"dotnet publish|rake |make(?: -\S++)*+$"),
}
_USUAL_PLACE = re.compile(r"(?:(?:vendor/)?bin/|scripts?/)?[^/]++")
_QUOTED = re.compile(r"\"[^\"]*+\"|'[^']*+'")
_REACHABLE = re.compile(r" (?:-\w*p|--publish)[ =]?\"?[\d.:]*\d:\d| --net(?:work)?[ =]host| -it\b| -ti\b")
# An image with no namespace must be built first.
_PUBLISHED = re.compile(
    r"(?<!-v)(?<!--volume) [a-z][\w.-]*+(?:/[\w.-]++)++(?::[\w.-]++)?(?: serve\w*+| --\S.*)?$"
)
_NEEDS_MORE = re.compile(r"/path/|path to| --link\b| --net(?:work)?[ =](?!host)| --env-file")
_LONGEST_CONTAINER_RUN = 180


def toolchain(command: str) -> str:
    """What a command needs. Two with the same needs and of the same kind are variants of each other."""
    bare = unwrapped(command)
    if re.match(r"(?:docker|podman) run", bare):
        return "image"
    if bare.startswith(("docker", "podman")):
        return "container"
    if re.match(r"\./[\w-]++(?!\S)|java ", bare) and not tasks_in(bare)[0] and not task_kind(bare[2:])[0]:
        return "program"  # It is built already.
    if re.match(rf"{DESKTOP_TOOL} ", bare):
        return "native"
    return "javascript" if re.match(r"(?:npm|pnpm|yarn|bun|node|ng|jest|vitest)\b", bare) else "native"


def is_plain(kind: str, command: str) -> bool:
    """Whether a command is complete, and has no option or subcommand that may change what it does."""
    bare = _HERE.sub(".", unwrapped(command))
    if _UNFINISHED.search(bare) or re.search(r"(?i)your[-_]|\bowner/|=x{3,}\b", command):
        return False
    settings = re.findall(r"\b([A-Z][A-Z\d_]++)=", command.removesuffix(unwrapped(command)))
    if kind == "test" and not all(map(_USUAL_SETTING.search, settings)):
        return False
    if toolchain(command) == "image":
        return _starts_a_published_image(bare)
    has_steps = "&&" in re.sub(r"^cd [\w-]++ && ", "", command) and "cmake" not in command
    if has_steps or (kind in _SOMETHING_ELSE and _SOMETHING_ELSE[kind].match(bare)):
        return False
    words = _QUOTED.sub("_", bare).split()
    if script := script_in(command):
        if kind in ("test", "build") and not _USUAL_PLACE.fullmatch(script):
            return False  # It sees to its own folder.
        if kind == "deploy":  # `deploy_api.py` may as well start a server.
            return task_kind(script.rpartition("/")[2].partition(".")[0])[1]
        after = words[1 if words[0].endswith(script) else 2 :]
        if (
            kind == "run"
            and after
            and re.fullmatch(r"[a-zA-Z][a-zA-Z:-]*+", after[0])
            and task_kind(after[0])[0] != "run"
        ):
            return False
    tool, tasks = tasks_in(command)
    if tool == "make" and any(re.match(r"\w++=", word) for word in words):
        return False  # A variable changes what a target does, as an option would.
    if tool.startswith("mvn") and any(":" in task and not task_kind(task)[1] for task in tasks):
        return False
    options = (word.partition("=")[0] for word in words if word.startswith("-") and word != "--")
    return kind == "deploy" or all(map(_USUAL_OPTION.fullmatch, options))


def _starts_a_published_image(command: str) -> bool:
    """Whether a `docker run` works as typed. Any option is allowed, since they are its ports and volumes."""
    is_complete = _REACHABLE.search(command) and _PUBLISHED.search(command)
    return bool(is_complete) and len(command) <= _LONGEST_CONTAINER_RUN and not _NEEDS_MORE.search(command)
