"""Reads ports and the names of environment variables from templates and frameworks' settings."""

import re
from collections.abc import Iterator

from vault_tool.model.purposes import CORE_VARIABLE
from vault_tool.model.technologies import technology_named
from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.operating import (
    DECLARED,
    INFERRED,
    VARIABLE,
    VARIANT,
    add_port,
    add_variable,
    brief,
    comment_above,
)
from vault_tool.sources.positions import Node, parse_json
from vault_tool.sources.registry import extractor
from vault_tool.sources.yaml_nodes import parse_yaml_documents

_ASSIGNMENT = re.compile(
    rf"^[ \t]*+(#[ \t]*+)?(?:export )?({VARIABLE})[ \t]*+=[ \t]*+([^\n]*+)", re.MULTILINE
)
_OWN_PORT = re.compile(r"(?:(?:APP|SERVER|HTTP|WEB|API|LISTEN|BACKEND|FRONTEND|\w+_HOST)_)?PORT")
_LOOK_UP = re.compile(
    r"""(?:\b(?:getenv|Getenv|LookupEnv|environ\.get|ENV\.fetch|env::var|get_env|fetch_env!?"""
    r"""|env(?:\.\w++|_?(?:bool|int|str|list|secret))?)\("""
    r"""|\b(?:environ|ENV|process\.env)\[)\s*+["'](\w++)["']"""
    r"""|\b(?:process\.env|import\.meta\.env)\.(\w++)|\b(VITE_\w++)|\benv(?:config)?:"(\w++)"""
)
_TAG = 4  # The group for a Go struct tag, before which the library may put a prefix.
_PREFIX = re.compile(r'(?:Prefix\w*+[(:]\s*+|envconfig\.(?:Must)?Process\()"([A-Za-z]\w*+)"')
_PLACEHOLDER = re.compile(rf"\$\{{({VARIABLE})(?::([^{{}}]*+))?\}}")
_SERVER_PORT = re.compile(
    r"\b(?:server|devServer)\s*+:"
    r"\s*+\{(?:[^{}]|\{[^{}]*+\})*?\b(port\s*+:\s*+(?:[^,\n|?]*+(?:\|\||\?\?)\s*+)?(\d++))"
)
_SETS_ADDRESS = re.compile(
    r'(?i)"urls"|"Endpoints"|UseUrls|\.Listen(?:AnyIP|Localhost)?\(|\.Run\w*\((?!args|\))\w'
)
_LISTENING = re.compile(
    r"""^(?:\[?(?:server|http|app|web|system)\]?:?[ \t]*+\n(?:(?:[ \t]++"""
    r"""|(?=\w++ ?=))[^\n]*+\n){0,8}?[ \t]*+)?"""
    r"""(((?:bind|listen|http)?[_-]?port)[ \t]*+[:=][ \t]*+["']?(\d++))""",
    re.MULTILINE | re.IGNORECASE,
)
_ONE_SETUP = re.compile(r"(?i)config[_.-](?!example|sample|default|dist|templ|tpl|dev|prod|local)\w++\.")


@extractor("env_template")
def read_env_template(document: Document) -> None:
    """Offer the names in a `.env.example`, each with its comment. Of the values, only a port is read."""
    for found in _ASSIGNMENT.finditer(document.text):
        unused, name = bool(found[1]), found[2]
        value, _, remark = found[3].partition(" #")
        value = value.strip("\"' \t")
        purpose = brief(remark) or comment_above(document.text, found.start())
        is_optional = unused and not CORE_VARIABLE.fullmatch(name)
        add_variable(
            document, name, purpose, found.span(2), INFERRED if unused else DECLARED, doubtful=is_optional
        )
        span = (found.start(2), found.start(3) + len(found[3].partition(" #")[0]))
        if not unused and _OWN_PORT.fullmatch(name):
            add_port(document, value, name, span, INFERRED)
        elif not unused and re.fullmatch(r"(?:\w+_)?DB_(?:CONNECTION|ENGINE|TYPE|DRIVER)", name):
            _add_database(document, value, span)


def _add_database(document: Document, name: str, span: Span) -> None:
    if (technology := technology_named(name)) and technology.kind == "database":
        document.add("database", technology.name, span, rank=DECLARED)


@extractor("settings_code")
def read_code(document: Document) -> None:
    """Offer the variables that a settings module looks up."""
    prefix = _PREFIX.search(document.text)
    for found in _LOOK_UP.finditer(document.text):
        line = document.text[document.text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if not line.lstrip().startswith(("#", "//", "*")):
            group = found.lastindex or 0
            name, span = found[group], found.span(group)
            if prefix and group == _TAG:  # It is stated only if the file spells it out somewhere.
                name, span = f"{prefix[1].rstrip('_')}_{name}", (0, len(document.text))
            if name in document.text:
                add_variable(document, name, "", span, VARIANT)
    for found in re.finditer(r"""["']django\.(?:contrib\.gis\.)?db\.backends\.([a-z]++\d?)""", document.text):
        if "#" not in document.text[document.text.rfind("\n", 0, found.start()) + 1 : found.start()]:
            _add_database(document, found[1], found.span())


@extractor("dev_server")
def read_dev_server(document: Document) -> None:
    """Offer the port and the variables in the settings of Vite and its kin."""
    read_code.read(document)
    code = re.sub(r"(?m)^[ \t]*+//[^\n]*+", lambda comment: " " * len(comment[0]), document.text)
    if found := _SERVER_PORT.search(code):
        add_port(document, found[2], f"{document.name.partition('.')[0]} dev server", found.span(1), DECLARED)


@extractor("settings_data")
def read_data(document: Document) -> None:
    """Offer the port that a configuration file listens on. Such files are often templates, and not parsed."""
    if re.search(r"(?i)database|redis|mail|smtp|cache|mysql|postgres|mongo|full", document.name):
        return
    if found := _LISTENING.search(document.text):
        purpose, doubtful = f"{found[2]} in {document.name}", bool(_ONE_SETUP.match(document.name))
        add_port(document, found[3], purpose, found.span(1), INFERRED, doubtful=doubtful)


@extractor("spring")
def read_spring(document: Document) -> None:
    """Offer the ports and the variables in Spring's or Quarkus's `application.yml` or `.properties`."""
    profile = document.name.partition(".")[0].partition("-")[2]
    for key, value, span in _spring_settings(document):
        for found in _PLACEHOLDER.finditer(value):
            add_variable(
                document,
                found[1],
                key,
                span,
                INFERRED if profile else DECLARED,
                doubtful=found[2] is not None,
            )
        if key in ("server.port", "management.server.port", "quarkus.http.port"):
            purpose = f"{key} ({profile})" if profile else key
            port = re.sub(r"\$\{[\w.]++:(\d++)\}", r"\1", value)
            add_port(document, port, purpose, span, INFERRED if profile else DECLARED)


def _spring_settings(document: Document) -> Iterator[tuple[str, str, Span]]:
    if document.name.endswith(".properties"):
        for found in re.finditer(r"(?m)^[ \t]*+([\w.-]++)[ \t]*+[=:][ \t]*+([^\n]*+)", document.text):
            yield found[1], found[2].strip(), found.span()
        return
    # Maven fills in `@name@` before the file is read as YAML, where `@` is reserved.
    for root in parse_yaml_documents(document.text.replace("@", "_")):
        yield from _flattened(root)


def _flattened(node: Node) -> Iterator[tuple[str, str, Span]]:
    for _, child in node.entries():
        if child.text:
            yield ".".join(map(str, child.path)), child.text, child.span
        yield from _flattened(child)


@extractor("launch_settings", files=["launchSettings.json"])
def read_launch_settings(document: Document) -> None:
    """Offer the ports of an ASP.NET Core project. `dotnet run` takes the first profile that it can."""
    beside = (
        document.beside(f"../{name}")
        for name in ("Program.cs", "appsettings.json", "appsettings.Development.json")
    )
    overridden = any(_SETS_ADDRESS.search(file.text) for file in beside if file)
    profiles = list(parse_json(document.text, comments=True).at("profiles").entries())
    started = (name for name, profile in profiles if profile.at("commandName").text in ("Project", ""))
    default = next(started, "")
    for name, profile in profiles:
        url = profile.at("applicationUrl")
        how = "dotnet run" if name == default else f"launch profile {name}"
        for scheme, port in re.findall(r"(https?)://[^:;/]++:(\d++)", url.text):
            add_port(
                document,
                port,
                f"{scheme}, {how}",
                url.span,
                DECLARED + (name != default),
                doubtful=overridden,
            )
