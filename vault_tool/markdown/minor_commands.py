"""Tells which commands add little beside those that a project's main page shows."""

import re

from vault_tool.model.purposes import PUBLISHED_IMAGE, command_key, split_purpose

# It builds assets or shows a finished build, and is not how the project is started.
_WATCHER = re.compile(
    r"(?:\S+=\S+ |cross-env |npx )*+(?:rollup|webpack|tsc|tsup|esbuild|tailwindcss|postcss|sass|vite build)"
    r"(?! serve)(?: [^&|]*)? (?:-c?w|--watch)\b[^&|]*|mix(?: watch)?|vite preview.*"
)
# It works on something beside the program, on one test file, or only on one host.
_SIDE_COMMAND = re.compile(
    r"(?i)\b(?:build|test|dev|serve|start|run)[:_-](?:css|styles?|icons?|i18n|locales?|storybook|site|website"
    r"|examples?|demo|debug|analy[sz]e)\b|heroku-php"
    r"|\b(?:start|run|dev)[\w-]*[:_-](?:db|database|redis|services)\b|^docker .* --profile\b"
    r"|\be2e[:_-](?:up|run)$|(?:/test_\w+|_test|_spec|\.test|\.spec)\.\w+(?: |::|$)"
)
_NO_DEPLOYMENT = re.compile(r"(?i)landing|gh-deploy|\b(?:docs|documentation)\b|^rm [^&]*$")
_OTHER_TESTS = re.compile(r"(?i)e2e|integration")


def is_minor_command(attribute: str, value: str, earlier: list[str]) -> bool:
    """Whether a command does a side job, or says again what one of the `earlier` ones says."""
    command, purpose = split_purpose(value)
    if _SIDE_COMMAND.search(command) or (attribute == "run" and _WATCHER.fullmatch(purpose)):
        return True
    if attribute == "deploy" and _NO_DEPLOYMENT.search(purpose):
        return True
    if purpose == "Procfile: web" and not all(_gist(old).startswith("docker ") for old in earlier):
        return True  # One host's way to start what the page can start already.
    if _is_container(command) and any(_is_container(old) or attribute == "build" for old in earlier):
        return True
    return any(_repeats_command(value, old) for old in earlier)


def choice(value: str) -> int:
    """Sorts the ways to run or build the project: from its source, with Compose, and then the others."""
    command, purpose = split_purpose(value)
    if _gist(command) == "docker compose" and not purpose.endswith(PUBLISHED_IMAGE):
        return 1
    return 2 if _is_container(command) or purpose.startswith("Procfile: ") else 0


def _is_container(command: str) -> bool:
    return _gist(command).startswith("docker ")


def _calls(caller: str, called: str) -> bool:
    """Whether one task does its work through another, as `npm test — npm run test:unit` does."""
    (command, does), other = split_purpose(caller), command_key(split_purpose(called)[0])
    steps = [command_key(step.strip()) for step in re.split(r"&&|[,;]", does)]
    runner, _, task = other.partition(" ")
    if other in steps or not command_key(command).startswith(f"{runner} "):
        return other in steps
    listed = does.split() if re.search(r"\b(?:npm-run-all|run-[sp])\b", does) else steps
    return any(task == name or (name.endswith(":*") and task.startswith(name[:-1])) for name in listed)


def _gist(command: str) -> str:
    """One spelling for the ways to start a container or a Compose file, or to build an image or a JAR."""
    command = re.sub(r"^(?:sudo |[A-Z_]++=\S*+ )*+(?:podman|docker)[ -]", "docker ", command)
    command = re.sub(r"^(?:bundle exec |(?:\./)?bin/)+", "", command)
    command = re.sub(r"^(?:npm|make) docker[:_-](run|build)$", r"docker \1", command_key(command))
    command = re.sub(r"^(?:\./)?mvnw? .*\b(?:install|package)\b.*", "mvn package", command)
    container = re.match(r"docker (?:run|build|compose)", command)
    return container[0] if container else command


def _repeats_command(new: str, old: str) -> bool:
    """Whether a command is another name for one that is shown, a part of it, or a variation."""
    (command, does), (earlier, did) = split_purpose(new), split_purpose(old)
    same_work = bool(does) and does == did and _runs_script(command) and _runs_script(earlier)
    one, other = _gist(command), _gist(earlier)
    task = re.split(r"[:_-]", other)[0] if _runs_script(earlier) and " test" in other else other
    if one.startswith((f"{task}:", f"{task}-", f"{task}_")) and not _OTHER_TESTS.search(one):
        return True
    if _runs_script(command) and one[:-1] == other:  # As in `make testv`.
        return True
    with_options = one.partition(" -")[0] == other.partition(" -")[0] and not one.startswith(
        ("python", "java")
    )
    spelled_out = bool(did) and _without_options(command) == _without_options(did)
    return same_work or with_options or spelled_out or _calls(new, old) or _calls(old, new)


def _without_options(command: str) -> list[str]:
    return [word for word in command.split() if not word.startswith("-")]


def _runs_script(command: str) -> bool:
    return command_key(command).startswith(("npm ", "make ", "just ", "composer "))
