"""Helpers that offer commands, ports and environment variables. `selection.py` keeps the best of them."""

import re
from collections.abc import Iterable

from vault_tool.model.facts import Quote
from vault_tool.model.purposes import NEEDED_TO_START, with_purpose
from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.runnable import has_tasks, lacks_files
from vault_tool.sources.outline import Block, first_sentence, plain
from vault_tool.sources.script_programs import starts_tests
from vault_tool.sources.shell_commands import command_kind, script_in, ships, task_kind

# Ranks, best first. The last two are stated only where there is nothing better.
DECLARED, DOCUMENTED, INFERRED, VARIANT, INCIDENTAL, CONVENTIONAL = 1, 2, 4, 6, 8, 9
LONGEST_PURPOSE = 90
VARIABLE = r"[A-Z][A-Z\d]*+(?:_++[A-Z\d]++)++|[A-Z]{4,}+|DB"
# The system's and the tools' own variables.
_NOT_THE_PROJECTS = re.compile(
    r"PATH|HOME|USER|USERNAME|USERPROFILE|SHELL|TERM|LANG|TMPDIR|TEMP|APPDATA|LOCALAPPDATA|HOSTNAME"
    r"|(?:NODE|RAILS|RACK)_ENV|EDITOR|(?:\w+_)?VERCEL_(?:ENV|GIT_\w+)|PACKAGE_VERSION"
    r"|BUNDLE_GEMFILE|PIDFILE|PYTHON\w+|(?:XDG|LC|GITHUB|RUNNER|CARGO|PYTEST|NPM)_(?!TOKEN|CLIENT)\w+"
)
_OF_A_TEST_LIBRARY = re.compile(
    r"(?:DATABASE_CLEANER|CAPYBARA|RSPEC|SIMPLECOV|VCR|JEST|VITEST|CYPRESS|TESTCONTAINERS|PHPUNIT)_"
)
# Java's and Node's debuggers, and HTTPS, which answers only once it has a certificate.
_SIDE_PORTS = (5005, *range(9229, 9240), 443)
# These rely on an earlier step, or choose among the toolchains of a matrix.
_ONLY_IN_A_JOB = re.compile(r" --no-(?:build|restore)(?!\S)|(?<=^cargo) \+(?:\$\{\{[^{}]*+\}\}|\S++)")
_ONE_PACKAGE = re.compile(r"go test .*(?<!\S)\./\w\S*+")
_STARTS_A_CONTAINER = re.compile(
    r"\bdocker(?:[- ]compose\b.* up\b| run\b| start\b)"
)  # Of an image that may not be built.
# Code that was commented out, a rule under a section's title, or the title of a Makefile's group.
_NO_WORDS = re.compile(r"[\s#]*+(?:export )?\w++\s*+:?=|#!|\s*+##@|\s*+# ?[-=#*~─═]{4,}+\s*+$")
_UPDATES = re.compile(r"\b(?:(?:npm|pnpm|yarn) (?:i|install|up)|update|upgrade|ncu|taze|migrate)\b")


def brief(text: str) -> str:
    """The first sentence of a comment, or its first clause if that is too long, or else nothing."""
    text = re.sub(r"^[\s#]*+(?:\d{1,2}|[a-z])(?:[.)] |、)", "", text)  # A step's number.
    sentence = plain(first_sentence(Block(0, text.strip()), at_least=8).text).replace(" — ", ", ")
    if len(sentence) > LONGEST_PURPOSE:
        sentence = re.split(r"[，；（]|[,;] | \(", sentence)[0]
        if re.match(r"(?i)(?:when|if)\b|如果|若|当", sentence):  # A condition says nothing without the rest.
            return ""
    sentence = sentence.strip(" .。:：,，;；-–—=*#")
    goes_on = re.match(r"(?i)[(（]|(?:or|and|then)\b|或", sentence)  # From a line that is not shown with it.
    return "" if len(sentence) > LONGEST_PURPOSE or "://" in sentence or goes_on else sentence


def comment_above(text: str, start: int) -> str:
    """The `#` comment that ends on the line above an offset, unless it is code that was commented out."""
    above: list[str] = []
    for line in reversed(text[max(start - 600, 0) : start].split("\n")[:-1]):
        if not line.lstrip().startswith("#") or _NO_WORDS.match(line):
            break
        above.insert(0, line.strip(" \t#"))
    words = [line for line in above if re.search(r"\w", line)]
    # A line that starts in lower case goes on with the one before.
    return brief("".join(f"{' ' if line[0].islower() else '. '}{line}" for line in words).lstrip(". "))


def add_task(
    document: Document,
    runner: str,
    name: str,
    purpose: str,
    span: Span,
    script: str = "",
    *,
    doubtful: bool = False,
) -> None:
    """Offer a task runner's task, if its name says that it runs, tests, builds or deploys.

    `script` is what it runs, where `purpose` is not.
    """
    kind, is_plain = task_kind(name)
    if kind == "run" and (starts_tests(script) or starts_tests(purpose)):
        kind, is_plain = "test", False
    if kind == "run" and command_kind(script.rpartition("&& ")[2]) == "build":
        doubtful = True  # As a `dev` that only compiles.
    doubtful |= kind in ("run", "deploy") and bool(_STARTS_A_CONTAINER.search(script))
    doubtful |= kind == "build" and bool(re.search(r"\bdocker[- ]compose\b[^&;]* up\b", script))
    misnamed = kind not in ("", "deploy") and ships(script or purpose)
    if misnamed:
        kind, is_plain = "deploy", False
    if kind and not (name == "up" and _UPDATES.search(purpose)):
        purpose = " ".join(purpose.split())
        variant = INCIDENTAL if kind == "build" else VARIANT  # `build:css` is only a part of the build.
        value = with_purpose(f"{runner} {name}", purpose if len(purpose) <= LONGEST_PURPOSE else "")
        document.add(kind, value, span, rank=DECLARED if is_plain else variant, doubtful=doubtful or misnamed)


def add_steps(document: Document, script: str, span: Span, purpose: str, setting: str = "") -> None:
    """Offer the lines of a CI job or a Dockerfile that test or build, if they work outside it too.

    `setting` says what the job provides for its tests.
    """
    for line in re.split(r"\n|&&|;", script.replace("\\\n", " ")):
        command = _ONLY_IN_A_JOB.sub("", " ".join(line.split()))
        kind = command_kind(command)
        found = document.narrowed(span, line.strip())
        if kind in ("test", "build") and found[1] - found[0] <= 120 and not re.search(r"[$%`]", command):
            is_one_part = _ONE_PACKAGE.fullmatch(command) or (kind == "build" and script_in(command))
            doubtful = bool(is_one_part) or not _works_in_a_checkout(document, command)
            said = f"{purpose}; {setting}" if setting and kind == "test" else purpose
            document.add(kind, with_purpose(command, said), found, rank=INCIDENTAL, doubtful=doubtful)


def _works_in_a_checkout(document: Document, command: str) -> bool:
    """Whether a step's task or script is beside its file or at the top, and not only made by the job."""
    top = "/".join(".." for part in document.folder.split("/") if part)
    return document.stands_alone or any(
        has_tasks(document, command, folder) and not lacks_files(document, command, folder)
        for folder in ("", top)
    )


def add_port(
    document: Document,
    port: str,
    purpose: str,
    span: Span,
    rank: int,
    also: Iterable[Quote] = (),
    *,
    doubtful: bool = False,
) -> None:
    if re.fullmatch(r"[0-9]{2,5}", port) and 0 < int(port) < 65536:
        doubtful |= int(port) in _SIDE_PORTS
        document.add("port", with_purpose(port, purpose), span, rank=rank, also=also, doubtful=doubtful)


def add_variable(
    document: Document, name: str, purpose: str, span: Span, rank: int, *, doubtful: bool = False
) -> None:
    """Offer an environment variable. The quote is its name alone, so that no value comes along."""
    if re.fullmatch(VARIABLE, name) and not _NOT_THE_PROJECTS.fullmatch(name):
        rank += rank < INCIDENTAL and not NEEDED_TO_START.search(name)
        doubtful |= bool(_OF_A_TEST_LIBRARY.match(name))
        document.add(
            "env", with_purpose(name, purpose), document.narrowed(span, name), rank=rank, doubtful=doubtful
        )


def with_defaults(text: str) -> str:
    """Replace each `${NAME:-default}` by its default."""
    return re.sub(r"\$\{\w++:?-([^{}]*+)\}", r"\1", text)
