"""Tells whether a shell command or a named task runs, tests, builds or deploys a project."""

import re
from itertools import accumulate

_TASKS = {
    "run": "dev|start|serve|server|run|runserver|up|develop|bootrun|spring-boot:run|quarkus:dev|phx.server",
    "test": "test|tests|alltest|unittest|unit|e2e|spec|pytest|verify|integration-test",
    "build": "build|all|compile|package|dist|assemble|bootjar|spring-boot:build-image",
    "deploy": "deploy|publish",
}
_QUALIFIED = re.compile(
    r"(dev|start|serve|run|test|build|deploy|assemble)[:_-]?\w[\w:-]*"
    r"|(?:docker|compose|unit|e2e|integration|go|py|app)[:_-]?(up|run|tests?|build|deploy)"
)
_TESTING = re.compile(r"(?<![a-z])(?:(?:unit|all)?test(?:s|ing)?|e2e|specs?)(?![a-z])")
_CHORE = re.compile(
    r"clean|lint|watch|update|snapshot|cov|doc(?!ker)|types|check|deps|setup|init|help|[:_-]ci$"
    r"|trivy|audit|scan|bench|fmt|format|generate$|migrat|seed"
)
_WRAPPER = re.compile(
    r"(?:cd \S+ && |sudo |[A-Z_][A-Z\d_]*=\S* |(?:uv|poetry|pdm|hatch|pipenv) run (?:--\S+ )*"
    r"|bundle exec |npx "
    r"|(?:python[\d.]*|py) -m (?!build)|(?:ba)?sh (?=\S*/|\S+\.sh))*"
)
RUNNER = re.compile(
    r"(?P<tool>npm|pnpm|yarn|bun|composer|deno task|make|just|task|rake|mix|sbt|(?:\./)?(?:mvnw?|gradlew?))"
    r"(?: run(?:-script)?(?= (?:-\S+ )*\w))?(?P<rest>(?: .*)?)"
)
_COMPOSE = r"(?:docker|podman)[ -]compose(?: -[-\w]+[ =]\S+)*"
# These build a program together with its web front end.
DESKTOP_TOOL = r"(?:wails3?|(?:(?:npm|pnpm|yarn|bun|cargo)(?: run)? )?tauri)"
_TOOLS = {
    "test": (
        r"pytest|py\.test|unittest|tox|nox|ctest|rspec|jest|vitest|playwright test|cargo nextest run"
        r"|(?:go|cargo|dotnet|swift|flutter|dart|deno|zig build|stack|cabal|ng) test|(?:\S*/)?(?:phpunit"
        r"|pest)"
        r"|(?:bin/)?rails test|php artisan test|(?:python[\d.]* |\./)manage\.py test"
    ),
    "build": (
        rf"(?:go|cargo|dotnet|swift|flutter|gem|docker|docker buildx|podman|uv|poetry|hatch|zig|stack"
        rf"|cabal|ng"
        rf"|{_COMPOSE}) build|dotnet publish|cmake --build|cmake .*&& (?:make|cmake --build)"
        rf"|python[\d.]* -m build|(?:dart|deno) compile|{DESKTOP_TOOL} build"
    ),
    "deploy": (
        r"(?:fly|flyctl|wrangler|firebase|netlify|serverless|sls|cdk|kamal|gcloud \w+|docker stack"
        r"|azd) deploy"
        r"|azd up|vercel --prod|kubectl apply|helm (?:install|upgrade)|terraform apply|git push heroku"
        r"|ansible-playbook|cap \w+ deploy"
    ),
    "run": (
        rf"{_COMPOSE} (?:up|watch)|(?:docker|podman|go|cargo|dotnet|swift|flutter|flask|streamlit) run"
        r"|dotnet watch|deno (?:run|serve)|dart run(?! \w)|fastapi (?:dev|run)|uvicorn|gunicorn|ng serve"
        r"|(?:bin/)?rails s(?:erver)?|php artisan serve|php -S|(?:python[\d.]* |\./)manage\.py runserver"
        rf"|{DESKTOP_TOOL} dev|java (?:-\S+ )*-jar|hugo serve(?:r)?|jekyll serve|iex -S mix|foreman start"
    ),
}
_TOOL_PATTERNS = {kind: re.compile(rf"(?:{tools})(?: |$)") for kind, tools in _TOOLS.items()}
_SCRIPT = re.compile(
    r"(?:(?:python[\d.]*|node|ruby|php) (?=\S+\.\w+)|\./|(?=bin/|scripts?/))([\w./-]+)(?: |$)"
)
# A test runner, used to measure, to fuzz or only to compile.
_NO_TEST_RUN = re.compile(
    r" --?(?:bench(?:es|mark-only|mark-enable)?|fuzz|no-run|collect-only|list-tests)(?:[ =]|$)"
)
_NO_PROGRAM = re.compile(
    r"(?i)(?:\.(?:slnx?|\w+proj|json|ya?ml|toml|ini|conf|cfg|env|xml|md|txt|log|db|sql|html|css|service)|/)$"
)
_SHIPS = re.compile(
    r"\b(?:docker|podman|git|helm|nuget|gem)(?:[ -]compose| image| manifest)? push\b| --push(?!=false)\b"
    r"|\b(?:npm|pnpm|yarn|lerna|cargo|poetry|uv|hatch|flit) publish\b|\btwine upload\b|\bgh-pages -d\b"
    r"|\b(?:npm|pnpm|yarn)(?: run)? (?:deploy|release)(?!\S)"
    r"|\b(?:mvnw?|gradlew?|sbt|make|just|task|rake)(?: [^\s&|;]++)*? (?:[\w:-]*[:_-])?"
    r"(?:push|deploy|publish(?!\w*Local)\w*+|dockerPush|jib(?::build)?|release:perform)(?!\S)"
    rf"|\b(?:{_TOOLS['deploy']})(?!\S)"
)
_DELETES = re.compile(
    r"(?:^|[&;|] ?)(?:sudo )?rm |\b(?:docker|podman)(?: \w++)? (?:rmi?|prune)\b| down (?:-v|--volumes)\b"
    r"|\bgit (?:clean|reset)\b|\b(?:db:(?:drop|reset)|migrate:fresh|flyway:clean)\b"
)
_ENTRY_POINTS = frozenset({"main", "app", "index", "cli", "bot", "webui"})


def task_kind(name: str) -> tuple[str, bool]:
    """Return a task's attribute or "", and whether it is the plain task, unlike `test:e2e`."""
    name = name.lower()
    for kind, names in _TASKS.items():
        if name in names.split("|"):
            return kind, name not in ("all", "publish", "verify", "e2e")
    found = None if _CHORE.search(name) else _QUALIFIED.fullmatch(name)
    if found and found[1] == "run" and _TESTING.search(name.removeprefix("run")):
        return "test", False
    return (task_kind(found[1] or found[2])[0], False) if found else ("", False)


def unwrapped(command: str) -> str:
    """The command without what only sets its scene, such as `sudo` or `uv run`."""
    bare = _WRAPPER.sub("", command, count=1)
    return f"python {bare}" if command.endswith(f" run {bare}") and re.match(r"[\w/-]+\.py\b", bare) else bare


def tasks_in(command: str) -> tuple[str, list[str]]:
    """The task runner that a command calls, and the tasks that it names."""
    found = RUNNER.fullmatch(unwrapped(command))
    if not found:
        return "", []
    words = re.split(r" (?:--|&&|\|\|?|;) ", found["rest"])[0].split()
    names = [word for word in words if not word.startswith("-") and "=" not in word]
    several = re.search("mvn|gradle|sbt|make", found["tool"])
    return found["tool"].removeprefix("./"), names if several else names[:1]


def script_in(command: str) -> str:
    """The path of the script or program that a command starts, or ""."""
    found = None if tasks_in(command)[0] else _SCRIPT.match(unwrapped(command))
    return found[1] if found else ""


def module_in(command: str) -> str:
    """The module that a command starts with `python -m`, unless it is a well-known tool. Else ""."""
    bare = unwrapped(command)
    is_a_tool = any(pattern.match(bare) for pattern in _TOOL_PATTERNS.values())
    return bare.partition(" ")[0] if command.endswith(f" -m {bare}") and not is_a_tool else ""


def ships(script: str) -> bool:
    """Whether any step of a script pushes, publishes or deploys."""
    return bool(_SHIPS.search(script))


def command_kind(command: str, program: str = "") -> str:
    """Return the attribute of a command, or "". `program` is the project's name, as its programs' may be.

    What runs, tests or builds is typed without a second thought, so it must not ship or delete as well.
    """
    kind = _apparent_kind(command, program)
    return "" if kind not in ("", "deploy") and (ships(command) or _DELETES.search(command)) else kind


def _apparent_kind(command: str, program: str) -> str:
    bare = unwrapped(command)
    if re.search(r" (?:--help|-h|--version)\b|^(?:npm|pnpm|yarn|bun) run$", bare) or _NO_TEST_RUN.search(
        bare
    ):
        return ""
    if re.match(r"(?i)dotnet run .*(?<![\w.-])_?build\.[cf]sproj\b", bare):  # A build script written in .NET.
        return "build"
    if re.match(r"dotnet (?:build|publish) \S*Tests?\b", bare):
        return ""
    for kind, pattern in _TOOL_PATTERNS.items():
        if pattern.match(bare):
            return kind
    tool, tasks = tasks_in(command)
    if tool:
        if tool.startswith("mvn") and "install" in tasks:
            return "build"
        if tool.startswith("mvn"):
            tasks = [task for task in tasks if task != "build"]  # Maven has no such phase.
        if re.search(r"-DskipTests(?!=false)|maven\.test\.skip(?!=false)|-x test\b", bare):
            tasks = [{"test": "", "verify": "package"}.get(task, task) for task in tasks]
        kinds = (
            task_kind(task.rpartition(":")[2] if tool.startswith("gradle") else task)[0] for task in tasks
        )
        return next(filter(None, kinds), "") if tasks else "build" * (tool == "make")
    if (script := _SCRIPT.match(bare)) and not _NO_PROGRAM.search(script[1]):
        stem = script[1].rpartition("/")[2].partition(".")[0]
        kind = task_kind(stem)[0] or "run" * _is_the_program(
            stem, program, is_source=script[1] == f"{stem}.py"
        )
        if kind == "run" and _TESTING.search(script[1]):  # It runs the tests, or something that they need.
            return "test" if stem.startswith("run") else ""
        return kind
    if module := module_in(command).rpartition(".")[2]:
        return "run" * (
            task_kind(module) == ("run", True) or _is_the_program(module, program, is_source=True)
        )
    return ""


def _is_the_program(stem: str, program: str, *, is_source: bool) -> bool:
    """Whether a script is named as an entry point or for the project. `tea.py` may be that of `tea-shop`."""
    name, words = re.sub("[-_]", "", stem), re.split("[-_]", program)
    own = list(accumulate(words))[0 if is_source else -1 :]
    return name in _ENTRY_POINTS or any(
        re.fullmatch(rf"(?i){re.escape(o)}(?:\w|server)?", name) for o in own if o
    )
