"""Reads CI configuration: which service runs it, and the commands that it tests and builds with."""

import re
from collections.abc import Iterator

from vault_tool.model.purposes import NEEDED_TO_START, with_purpose
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import (
    CONVENTIONAL,
    DECLARED,
    DOCUMENTED,
    INCIDENTAL,
    INFERRED,
    VARIANT,
    add_steps,
    brief,
)
from vault_tool.sources.positions import Node
from vault_tool.sources.registry import extractor
from vault_tool.sources.shell_commands import command_kind
from vault_tool.sources.yaml_nodes import parse_yaml

_SERVICES = {
    "/.github/": "GitHub Actions",
    "/.gitea/": "Gitea Actions",
    "/.forgejo/": "Forgejo Actions",
    "/.circleci/": "CircleCI",
    "/.woodpecker": "Woodpecker",
    "/.gitlab-ci": "GitLab CI",
    "/.travis": "Travis CI",
    "/.drone": "Drone",
    "appveyor.y": "AppVeyor",
    "/azure-pipelines": "Azure Pipelines",
    "/bitbucket-pipelines": "Bitbucket Pipelines",
}
_CHECKS = re.compile(r"(?i)(?<![a-z])(?:ci|cicd|tests?|build|main|checks?)(?![a-z])")
_THE_CI = re.compile(r"(?i)(?<![a-z])(?:ci|ci[-/]?cd|tests?)(?![a-z])")
_SHIPS = re.compile(r"(?i)deploy|release|publish|docker")
_ONLY_SHIPS = re.compile(rf"{_SHIPS.pattern}|image|container|push|pages|部署|发布|镜像")
_CHANGES = ("push", "pull_request", "pull_request_target", "merge_group", "workflow_call")
_ONE_PART = re.compile(
    r"(?i)helm|chart|(?<![a-z])docs?(?![a-z])|documentation|website|links?\b|spell|codeql|bench|fuzz"
    r"|trivy|licen[sc]e"
    r"|scan|screenshot|install|migration|partial|\bnix\b|coverage|pipeline files|snapshot|preview"
    r"|(?:docker|container).*test"
)
_SIDE_JOB = re.compile(r"(?i)(?<![a-z])(?:docs?|documentation|pages)(?![a-z])|spell|licen[sc]e|semantic.pull")
_SOME_TESTS = re.compile(r"(?i)integration[ _-]test|e2e|(?<![a-z.])js\b|javascript|front-?end|client")
_TELLING = re.compile(r"(?i)test|build|deploy|publish|release|lint|测试|构建|部署|发布|打包")
_JOBS = {
    "lint": r"lint|clippy|rubocop",
    "test": r"(?<![a-z])(?:(?:unit|py)?test|r?spec|phpunit|e2e)",
    "build": r"build",
    "deploy": r"deploy",
    "release": r"release|publish",
}
_HOUSEKEEPING = re.compile(
    r"(?i)stale|label|issue|(?<![a-z])(?:lock|cla|sync)(?![a-z])|greet|welcome|dependabot|triage|assign|merge"
    r"|comment|sponsor|contributor|conflict|translat|crowdin|mirror|notif|title|project|changelog|notes"
    r"|discord|slack|(?<![a-z])stars?\b|\bsync|bump|cleanup|renovate|closed"
)
_CONFIGURES = re.compile(rf"{NEEDED_TO_START.pattern}|SETTINGS|CONFIG(?:_|$)")
_FOR_A_TOOL = re.compile(
    r"(?:GH|GITHUB|CODECOV|COVERALLS|CC|SONAR|DOCKER\w*?|NPM|NODE_AUTH|GRADLE|TURBO|NX)_"
)
_SCRIPT_KEYS = ("run", "script", "command", "commands")


@extractor("ci", files=["azure-pipelines.yml", "bitbucket-pipelines.yml", "appveyor.yml"])
def read(document: Document) -> None:
    """Offer the workflow, and its steps that test or build."""
    service = next((name for mark, name in _SERVICES.items() if mark in document.id), "")
    # GitLab's `!reference` and the like are tags, which composing nodes leaves alone.
    root = parse_yaml(document.text)
    first = next((node for _, node in root.entries()), None)
    if not service or first is None:
        return
    name, about = root.at("name"), f"{root.at('name').text} {document.name}"
    is_workflow = "/workflows/" in document.id
    jobs = list(root.at("jobs").entries())
    own_jobs = [(key, job) for key, job in jobs if not _is_a_side_job(key, job)]
    has_several = len(jobs) > 1
    chore = is_workflow and bool(_HOUSEKEEPING.search(about) or (has_several and not own_jobs))
    work = _work(root, own_jobs, has_several=has_several)
    title = brief(name.text)
    if work and not _TELLING.search(title):  # "CI" alone does not say what is checked.
        title = f"{title} ({', '.join(work)})" if title else ", ".join(work)
    purpose = ", ".join(filter(None, [title, document.name]))
    rank = CONVENTIONAL if chore else _rank(document, name.text, work)
    doubtful = is_workflow and (chore or not _checks_changes(root, about, work))
    span = (name if name.text else first).span
    document.add("ci", with_purpose(service, purpose), span, rank=rank, doubtful=doubtful)
    # The steps of a workflow for one part, or for one release, are not how the project is tested or built.
    for step in () if rank > INFERRED or doubtful else _scripts(root):
        if not re.search(r"(?m)(?:^|&& )\s*+cd ", step.text):
            add_steps(document, step.text, step.span, f"CI, {document.name}", _setting_of(root, step))


def _setting_of(root: Node, script: Node) -> str:
    """The services and variables that a workflow gives a step, which whoever copies its command lacks."""
    if script.path[0] != "jobs":
        return ""
    job = root.at("jobs", str(script.path[1]))
    own = (step for step in job.at("steps").items() if step.path == script.path[:-1])
    names = dict.fromkeys(name for node in (*own, job, root) for name, _ in node.at("env").entries())
    needed = [name for name in names if _CONFIGURES.search(name) and not _FOR_A_TOOL.match(name)]
    given = [*(name for name, _ in job.at("services").entries()), *needed]
    return f"the job provides {', '.join(given[:3])}{' and more' * (len(given) > 3)}" if given else ""


def _checks_changes(root: Node, about: str, work: list[str]) -> bool:
    """Whether a workflow checks each change, and does not only ship the project or wait to be started."""
    on = root.at("on")
    events = {name for name, _ in on.entries()} or {event.text for event in on.items()}
    if on.at("push", "tags").data and not on.at("push", "branches").data:
        events.discard("push")
    if on.data and events.isdisjoint(_CHANGES):
        return False
    if "test" in work or "lint" in work or re.search(r"(?i)(?<![a-z])tests?\b", about):
        return True
    if "release" in work or "deploy" in work:
        return "pull_request" in events and not _ONLY_SHIPS.search(about)
    tries_an_image = "pull_request" in events and not re.search("(?i)publish|push|deploy|release", about)
    return not _ONE_PART.search(about) and (tries_an_image or not _ONLY_SHIPS.search(about))


def _work(root: Node, jobs: list[tuple[str, Node]], *, has_several: bool) -> list[str]:
    """What a workflow does, going by the names of its jobs and steps and by its commands."""
    commands = [line.strip() for step in _scripts(root) for line in step.text.split("\n")]
    kinds = set(map(command_kind, commands))
    steps = " ".join(step.at("name").text for _, job in jobs for step in job.at("steps").items())
    kinds.update(kind for kind in ("lint", "test") if re.search(_JOBS[kind], steps, re.IGNORECASE))
    if any(
        re.search(r"\b(?:make|npm|yarn|pnpm|composer|just)\b[^&|]*(?<![a-z])tests?\b", c) for c in commands
    ):
        kinds.add("test")
    names = " ".join(f"{key} {job.at('name').text}" for key, job in jobs)
    # A lone job is called `build` in most templates, whatever it does.
    names = names if has_several else re.sub("(?i)build", "", names)
    return [kind for kind, words in _JOBS.items() if kind in kinds or re.search(words, names, re.IGNORECASE)]


def _is_a_side_job(key: str, job: Node) -> bool:
    """Whether a job sees to the manual or to a pull request's title, or does nothing, whatever its name."""
    steps = job.at("steps").items()
    is_idle = bool(steps) and all(re.fullmatch(r"echo [^\n&;|>]*+\n?", step.at("run").text) for step in steps)
    return is_idle or bool(_SIDE_JOB.search(f"{key} {job.at('name').text} {job.at('uses').text}"))


def _rank(document: Document, name: str, work: list[str]) -> int:
    """Put first the workflow that checks each change, then those that build, then those that ship."""
    stem = document.name.rpartition(".")[0]
    about = f"{name} {stem}"
    if "/workflows/" not in document.id:
        return INFERRED if stem == ".travis" else DECLARED  # That file often outlives its use.
    if _THE_CI.fullmatch(name) or _THE_CI.fullmatch(stem):
        return DECLARED
    if _ONE_PART.search(about):
        return VARIANT
    if _SHIPS.search(about):
        return INFERRED
    if "test" in work or _THE_CI.search(about):
        return DOCUMENTED + ("test" not in work or bool(_SOME_TESTS.search(about)))
    return DOCUMENTED + 1 if _CHECKS.search(about) or "build" in work else VARIANT if work else INCIDENTAL


def _scripts(node: Node) -> Iterator[Node]:
    """The scripts at any depth that run in the project's own folder."""
    if node.at("working-directory").data or node.at("defaults", "run", "working-directory").data:
        return
    for key, child in node.entries():
        for item in child.items():
            if key in _SCRIPT_KEYS and item.text:
                yield item
            else:
                yield from _scripts(item)


@extractor("jenkins", files=["Jenkinsfile"])
def read_jenkins(document: Document) -> None:
    """Offer the pipeline, and its `sh` steps that test or build."""
    if found := re.search(r"(?m)^[ \t]*+(?:pipeline|node)\b", document.text):
        document.add("ci", with_purpose("Jenkins", document.name), found.span(), rank=DECLARED)
    for step in re.finditer(r"""(?m)^[ \t]*+sh[ (]*+(["'])([^\n]+?)\1""", document.text):
        add_steps(document, step[2], step.span(), f"CI, {document.name}")
