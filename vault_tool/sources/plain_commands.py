"""Tells whether a command has a well-known shape, so that it can be trusted with no task file behind it."""

import re

from vault_tool.sources.shell_commands import script_in, task_kind, tasks_in, unwrapped

# Blanks to fill in, a shell's variables and pipes: it cannot be typed as it stands.
_UNFINISHED = re.compile(r"<[^<>]++>|\[\w|%\w++%|\||[$`]")
_HERE = re.compile(r"\$\(pwd\)|`pwd`|\$\{?(?:PWD|HOME)\b\}?|\$\(id -[ug]\)")
# They choose the output, the configuration or the address, or take in the whole project.
_USUAL_OPTION = re.compile(
    r"-(?:[BSbcdfmopqrtv]|vv|jar|race|cover|config|ldflags|count|DskipTests|D(?:maven\.test\.skip|file\.encoding))"
    r"|--(?:release|locked|all|all-targets|all-features|workspace|verbose|verbosity|race|batch-mode|file|project"
    r"|config|configuration|port|host|bind|reload|build|detach|tag|parallel|sdist|wheel|failfast|test-dir)"
    r"|-(?:tags|coverprofile|covermode)|--(?:test-threads|update-snapshots|cov|cov-report)"
)
_QUOTED = re.compile(r"\"[^\"]*+\"|'[^']*+'")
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
    return "javascript" if re.match(r"(?:npm|pnpm|yarn|bun|node|ng|jest|vitest)\b", bare) else "native"


def is_plain(kind: str, command: str) -> bool:
    """Whether a command is complete, and has no option or subcommand that may change what it does."""
    bare = _HERE.sub(".", unwrapped(command))
    if _UNFINISHED.search(bare):
        return False
    if toolchain(command) == "image":  # Its options are its ports and volumes.
        return len(bare) <= _LONGEST_CONTAINER_RUN
    words = _QUOTED.sub("_", bare).split()
    if script := script_in(command):
        if kind == "deploy":  # `deploy_api.py` may as well start a server.
            return task_kind(script.rpartition("/")[2].partition(".")[0])[1]
        after = words[1 if words[0].endswith(script) else 2 :]
        if kind == "run" and after and after[0].isalpha() and task_kind(after[0])[0] != "run":
            return False
    tool, tasks = tasks_in(command)
    if tool.startswith("mvn") and any(":" in task and not task_kind(task)[1] for task in tasks):
        return False
    options = (word.partition("=")[0] for word in words if word.startswith("-") and word != "--")
    return kind == "deploy" or all(map(_USUAL_OPTION.fullmatch, options))
