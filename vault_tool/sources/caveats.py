"""Words a fact so that it claims no more than its evidence shows.

What is added stands in the purpose, so the fact stays the same one and a page that has it is only reworded.
"""

import re
from dataclasses import replace

from vault_tool.model import purposes
from vault_tool.model.facts import Finding
from vault_tool.model.purposes import COMMANDS, PUBLISHED_IMAGE, split_purpose, with_purpose
from vault_tool.model.values import subject
from vault_tool.model.versions import Version, ranges_in
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import EMBEDDED_DATABASES, ProjectFindings
from vault_tool.sources.doubts.written_commands import compose_run, is_written
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.formats import is_manifest_format
from vault_tool.sources.plain_commands import toolchain
from vault_tool.sources.selection import Offer

_ARGUMENT_PARSER = re.compile(
    r"(?:clap|structopt|argh|gumdrop|bpaf|docopt|lexopt|pico-args"
    r"|github\.com/(?:spf13/cobra|urfave/cli|alecthomas/(?:kong|kingpin)|jessevdk/go-flags|alexflint/go-arg)"
    r"|System\.CommandLine|CommandLineParser|Spectre\.Console\.Cli|CliFx|Cocona|McMaster\.Extensions)(?![\w-])"
)
_ASKS_FOR_HELP = {"cargo run": "-- --help", "dotnet run": "-- --help", "go run .": "--help"}
# Go is left out, since its toolchain keeps the minimum true.
_RANGE = re.compile(r"(Python|Node\.js|Ruby|PHP|Rust|Java|Dart|Elixir|Swift) (?:>=?|\^|~[>=]) ?\d[^|]*")
_DEV_SERVERS = {"5173": ("vite", "Vite"), "4200": ("@angular/cli", "Angular")}
_CI_KEYS = {"Node.js": "node", "Rust": "(?:rust|toolchain)", "Java": "(?:java|jdk)", "Dart": "(?:dart|sdk)"}
# A key such as `python-version`, with its value on the line or as a list below it.
_CI_SETTING = r"(?m)[ {{]{key}(?:[-_]versions?)?:([^\n#]*+(?:\n *+- *+['\"]?\d[^\n#]*+)*+)"
_FOR_TESTS = re.compile("(?i)test|e2e|example|doc(?!ker)")
_CI_VERSION = re.compile(r"(?<![\w.-])\d{1,2}+(?:\.\d{1,3}+)?")


def with_caveat(project: ProjectFindings, file: SourceFile, finding: Finding) -> Finding:
    """The finding, with what its evidence leaves open. A doubtful one needs none on the details page."""
    if finding.doubtful:
        return finding
    offer, caveat = Offer(file, finding), ""
    if finding.attribute in COMMANDS:
        caveat = _written_command(project, offer) if is_written(file) else _standard_command(project, offer)
    elif finding.attribute == "port" and file.prose:
        caveat = _front_end_port(project, offer)
    elif finding.attribute == "runtime" and is_manifest_format(file.format):
        caveat = _minimum(project, offer)
    elif finding.attribute in ("database", "service") and finding.rank and is_manifest_format(file.format):
        caveat = _client(project, offer)
    if not caveat:
        return finding
    thing, purpose = split_purpose(finding.value)
    parts = dict.fromkeys(filter(None, [*purpose.split("; "), *caveat.split("; ")]))
    # The folder, and then the published image, are looked for at the end.
    ordered = sorted(parts, key=lambda part: (part == PUBLISHED_IMAGE, bool(re.fullmatch(r"in \S++", part))))
    return replace(finding, value=with_purpose(thing, "; ".join(ordered)))


def _standard_command(project: ProjectFindings, offer: Offer) -> str:
    """Say that only the toolchain's custom gives a command, and what a program may want of its user."""
    file, finding = offer
    if finding.rank != CONVENTIONAL:
        return ""
    packages = (f.value for f in project.readings[file].findings if f.attribute == "dependency")
    if offer.thing in _ASKS_FOR_HELP and any(map(_ARGUMENT_PARSER.match, packages)):
        return f"may take arguments; see {offer.thing} {_ASKS_FOR_HELP[offer.thing]}"
    typed = r"(?: -\S++)*+ ".join(map(re.escape, offer.thing.partition(" -")[0].split()))
    own_guides = (f for f in project.readings if (f.format, f.component) == ("readme", file.component))
    if "readme" not in project.top_formats or re.search(
        typed, project.guide_text + project.text(*own_guides)
    ):
        return ""
    origin = "" if split_purpose(finding.value)[1] else "standard command, not in the README"
    return f"{origin}; may need settings" if finding.attribute == "run" else origin


def _written_command(project: ProjectFindings, offer: Offer) -> str:
    """Say what a guide's Docker command starts, which its heading seldom does."""
    if offer.finding.attribute != "run":
        return ""
    if toolchain(offer.thing) == "image":
        return PUBLISHED_IMAGE
    run = compose_run(project, offer)
    parts = split_purpose(run.value)[1].split("; ") if run else []
    return "; ".join(part for part in parts if not part.startswith("in "))


def _front_end_port(project: ProjectFindings, offer: Offer) -> str:
    """Say that a guide's port is that of the front end's tool, which its heading seldom does."""
    package, tool = _DEV_SERVERS.get(offer.thing, ("", ""))
    installed = (
        o.thing.partition(" ")[0] for o in (*project.said("dev-dependency"), *project.said("dependency"))
    )
    return f"{tool}'s dev server" if package and package in installed else ""


def _minimum(project: ProjectFindings, offer: Offer) -> str:
    """Set a manifest's oldest version, which nothing enforces, beside those that the project is run with."""
    found = _RANGE.fullmatch(offer.thing)
    if not found or project.top_formats.isdisjoint(("ci", "dockerfile", "runtime_pin")):
        return ""
    name, lowest = found[1], _short(found[1], ranges_in(offer.thing)[0][0])
    claim = purposes.COMPILE_TARGET if name == "Java" else purposes.DECLARED_MINIMUM
    for where, versions in (("in CI", _in_ci(project, name)), *_in_other_files(project, name)):
        if any(version <= lowest for version in versions):
            return ""  # It is in use.
        if versions:
            span = dict.fromkeys(".".join(map(str, version)) for version in (min(versions), max(versions)))
            return f"{claim}; {' to '.join(span)} {where}"
    return claim


def _short(name: str, version: Version) -> Version:
    """A version as far as people tell its releases apart: Node.js 20, Java 8, Python 3.12."""
    if name == "Java" and version[:1] == (1,):
        version = version[1:]
    return (*version, 0, 0)[: 1 if name in ("Java", "Node.js") else 2]


def _in_ci(project: ProjectFindings, name: str) -> list[Version]:
    settings = re.findall(_CI_SETTING.format(key=_CI_KEYS.get(name, name.lower())), project.ci_text)
    numbers = _CI_VERSION.findall(re.sub(r"\$\{\{.*?\}\}", "", " ".join(settings)))
    exact = (number for number in numbers if "." in number or name in ("Java", "Node.js"))  # Not `3.x`.
    return [_short(name, tuple(map(int, number.split(".")))) for number in exact]


def _in_other_files(project: ProjectFindings, name: str) -> list[tuple[str, list[Version]]]:
    """The versions of a runtime that a pin or a Dockerfile names, with the words that say which."""
    named = re.compile(rf"{re.escape(name)} \d++" + ("" if name in ("Java", "Node.js") else r"\.\d"))
    offers = [
        offer
        for offer in project.said("runtime")
        if named.match(offer.thing) and not _FOR_TESTS.search(offer.file.component)
    ]
    return [
        (where, [_short(name, ranges_in(o.thing)[0][0]) for o in offers if o.file.format == kind])
        for kind, where in (("runtime_pin", "is pinned"), ("dockerfile", "in the Dockerfile"))
    ]


def _client(project: ProjectFindings, offer: Offer) -> str:
    """Name the package that alone shows a database or service: it can be used, and may not be needed."""
    file, finding = offer
    if finding.value in EMBEDDED_DATABASES:  # There is no server to be mistaken about.
        return ""
    name = subject(finding.attribute, finding.value)
    others = (o for kind in ("database", "service") for o in project.said(kind) if o.file != file)
    if any(subject("service", o.thing) == name and not is_manifest_format(o.file.format) for o in others):
        return ""
    packages = (f for f in project.readings[file].findings if f.attribute == "dependency")
    package = next((f.value for f in packages if (f.line, f.quote) == (finding.line, finding.quote)), "")
    return package and f"{purposes.CLIENT_LIBRARY} {package.partition(' ')[0].rpartition(':')[2]}"
