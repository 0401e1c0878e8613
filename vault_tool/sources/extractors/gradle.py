"""Reads Gradle build scripts in Groovy or Kotlin. They are programs, so only literal declarations count."""

import re
from collections.abc import Iterator
from itertools import chain

from vault_tool.model.facts import Quote
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_text
from vault_tool.sources.extractors.operating import CONVENTIONAL, DECLARED, INFERRED
from vault_tool.sources.extractors.scripts import STRING, without_comments
from vault_tool.sources.positions import Node, parse_toml
from vault_tool.sources.registry import extractor

_CONFIGURATION = (
    r"\b(?P<scope>(?:[a-z]\w{0,30}?)??(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?"
    r"|[aA]nnotationProcessor|kapt|ksp|developmentOnly))[ \t(]++"
)
_DEPENDENCY = re.compile(
    _CONFIGURATION
    + r"""(?:platform\()?(?:["'](?P<name>[\w.-]++:[\w.-]++)(?::(?P<version>[^"'\n:@]*+))?[^"'\n]*+["']"""
    r"""|group ?[:=] ?["'](?P<group>[\w.-]++)["'], *+name ?[:=] ?["'](?P<artifact>[\w.-]++)["']"""
    r"""(?:, *+version ?[:=] ?["'](?P<stated>[^"'\n]*+)["'])?|libs\.(?P<alias>[\w.]++))\){0,2}"""
)
_CONSTRAINTS = r"\bconstraints\s*+\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_FIELD = re.compile(r"""^(version|description) ?=? ?["']([^"'$\n]++)["']""", re.MULTILINE)
_JAVA = re.compile(
    r"""(?:sourceCompatibility ?=? ?(?:(?:JavaVersion\.)?VERSION_|["'])?"""
    r"""|JavaLanguageVersion\.of\(|jvmToolchain\()"""
    r"""(\d++(?:[._]\d++)?)["')]?"""
)
_PLUGINS = {
    "Kotlin": r"""kotlin\("(?:jvm|android|multiplatform)"\)|org\.jetbrains\.kotlin\.\w+|kotlin-android""",
    "Java": r"""(?:id[ (]|plugin: ?)["']java(?:-library)?["']\)?|`java(?:-library)?`|(?m:^ {0,8}java$)""",
}
_ANDROID = re.compile(
    r"(?i)com\.android\.|\bandroid(?:Target)? *+[{(]|plugins\.[\w.]*android"
    r"|(?:kotlin[-.(\"]++|id[ (\"']++[\w.-]*)android"
)
_CONVENTIONS = ("buildSrc/src/main", "build-logic/src/main")
_PLUGIN = re.compile(
    r"""\b(?:id[ (]++["'](?P<id>[\w.-]++)["']\)?(?: version[ (]++["'](?P<version>[^"'\n]++)["']\)?)?"""
    r"""|alias\(libs\.plugins\.(?P<alias>[\w.]++)\))(?P<unapplied> apply false)?"""
)


@extractor(
    "gradle",
    files=["build.gradle", "build.gradle.kts"],
    manifest=True,
    implies=["./gradlew build", "./gradlew test"],
)
def read(document: Document) -> None:
    """Add what a build script declares literally."""
    code = without_comments(document.text, "//")
    unquoted = re.sub(STRING, "", code)
    document.complete = unquoted.count("{") == unquoted.count("}")
    for field in _FIELD.finditer(code):
        add_text(document, field[1], field[2], field.span())
    for language, pattern in _PLUGINS.items():
        if plugin := re.search(pattern, code):
            document.add("language", language, plugin.span())
    if java := _JAVA.search(code):
        document.add("runtime", _target(java), java.span())
    _add_conventions(document, code)
    if document.can_run("gradlew") and (first := re.search(r"\w++", code)):
        for kind in ("build", *["test"] * document.finds("src/test")):
            # An Android build makes every flavour, and some need keys.
            document.add(
                kind,
                f"./gradlew {kind}",
                first.span(),
                rank=CONVENTIONAL,
                doubtful=bool(_ANDROID.search(code)),
            )
    catalog = _Catalog(document)
    # A constraint sets the version of a library in case something else brings it in.
    declared = re.sub(_CONSTRAINTS, lambda block: " " * len(block[0]), code)
    for found in _DEPENDENCY.finditer(declared):
        for_tools = re.search(r"(?i)test|debug|processor|kapt|ksp|development", found["scope"])
        attribute = "dev-dependency" if for_tools else "dependency"
        if found["alias"]:
            for name, wanted, also in catalog.libraries(found["alias"]):
                add_dependency(document, attribute, name, wanted, found.span(), also)
        else:
            wanted, also = _resolved(document, found["version"] or found["stated"] or "")
            name = found["name"] or f"{found['group']}:{found['artifact']}"
            add_dependency(document, attribute, name, wanted, found.span(), also)
    for found in _PLUGIN.finditer(code):
        if found["alias"]:
            _add_plugin(document, *catalog.plugin(found["alias"]), found)
        else:
            _add_plugin(document, found["id"], *_resolved(document, found["version"] or ""), found)


@extractor("gradle_catalog", files=["libs.versions.toml"])
def read_catalog(document: Document) -> None:
    """Check the version catalog that the build scripts cite."""
    parse_toml(document.text)


@extractor("gradle_script", files=["*.gradle", "*.gradle.kts"])
def read_script(document: Document) -> None:
    """Add nothing. A build script may cite this one, so a change to it must be noticed."""


@extractor("gradle_properties", files=["gradle.properties"])
def read_properties(document: Document) -> None:
    """Offer the project's version."""
    if found := re.search(r"(?m)^(?:version|VERSION_NAME) *+= *+(\d[\w.+-]*+)", document.text):
        document.add("version", found[1], found.span(), rank=DECLARED)


def _target(java: re.Match[str]) -> str:
    return f"Java >={java[1].removeprefix('1_')}"


def _add_conventions(document: Document, code: str) -> None:
    """Add the language and the Java version that the project's own plugins set, where the script does not."""
    stated = {finding.attribute for finding in document.findings}
    for applied in _PLUGIN.finditer(code):
        if not applied["id"] or applied["version"] or applied["unapplied"]:
            continue
        names = (f"kotlin/{applied['id']}.gradle.kts", f"groovy/{applied['id']}.gradle")
        paths = (f"{folder}/{name}" for folder in _CONVENTIONS for name in names)
        if not (script := next(filter(None, map(document.nearest, paths)), None)):
            continue
        shared = without_comments(script.text, "//")
        for language, pattern in _PLUGINS.items():
            if "language" not in stated and (plugin := re.search(pattern, shared)):
                document.add("language", language, applied.span(), also=[script.quote(plugin.span())])
        if "runtime" not in stated and (java := _JAVA.search(shared)):
            document.add("runtime", _target(java), applied.span(), also=[script.quote(java.span())])
            stated.add("runtime")


def _add_plugin(document: Document, id: str, version: str, also: list[Quote], found: re.Match[str]) -> None:
    if re.fullmatch(r"org\.jetbrains\.kotlin\.(?:jvm|android|multiplatform)", id):
        document.add("language", "Kotlin", found.span())
    elif id == "org.springframework.boot":
        document.add(
            "framework", f"Spring Boot {version}", found.span(), also=also, rank=0 if version else INFERRED
        )
        if not found["unapplied"]:
            tool = "./gradlew" if document.can_run("gradlew") else "gradle"
            document.add("run", f"{tool} bootRun", found.span(), rank=CONVENTIONAL)


def _resolved(document: Document, written: str) -> tuple[str, list[Quote]]:
    """A version, or the value of the `$variable` in its place if exactly one line of a file sets that."""
    variable = re.fullmatch(r"\$\{?(?:(?:rootProject|project|ext)\.)*+(\w++)\}?", written)
    if not variable:
        return written, []
    setting = re.compile(
        rf"""(?m)^[ \t]*+(?:ext(?:\.| ?\{{ ?)|(?:def|va[lr]) )?{variable[1]} *+= *+["']?(\d[\w.+-]*+)["']?"""
    )
    paths = [*document.upward(document.name)[1:], *document.upward("gradle.properties")]
    for other in filter(None, chain([document], map(document.beside, paths))):
        if found := list(setting.finditer(other.text)):
            return ("", []) if found[1:] else (found[0][1], [other.quote(found[0].span())])
    return "", []


class _Catalog:
    """The entries of `gradle/libs.versions.toml`, by their accessors. One that is not there gives nothing."""

    def __init__(self, script: Document) -> None:
        found = script.nearest("gradle/libs.versions.toml") if "libs." in script.text else None
        self._document = found or Document("", "")
        self._root = parse_toml(self._document.text)

    def libraries(self, accessor: str) -> Iterator[tuple[str, str, list[Quote]]]:
        bundle = self._entry("bundles", accessor.removeprefix("bundles."))
        for alias in (
            [item.text for item in bundle.items()] if accessor.startswith("bundles.") else [accessor]
        ):
            entry = self._entry("libraries", alias)
            name = entry.at("module").text or f"{entry.at('group').text}:{entry.at('name').text}"
            if entry.data:
                parts = entry.text.split(":")
                yield self._with_version(entry, ":".join(parts[:2]) or name, "".join(parts[2:3]))

    def plugin(self, accessor: str) -> tuple[str, str, list[Quote]]:
        entry = self._entry("plugins", accessor)
        id, _, version = entry.text.partition(":")
        return self._with_version(entry, id or entry.at("id").text, version)

    def _entry(self, table: str, accessor: str) -> Node:
        wanted = re.split(r"[-_.]", re.sub(r"\.(?:get|asProvider)$", "", accessor))
        entries = self._root.at(table).entries()
        return next((node for key, node in entries if re.split(r"[-_.]", key) == wanted), Node(None, (), {}))

    def _with_version(self, entry: Node, name: str, version: str) -> tuple[str, str, list[Quote]]:
        shared = self._root.at("versions", entry.at("version", "ref").text)
        quotes = [self._document.quote(node.span) for node in (entry, shared) if node.data]
        return name, version or entry.at("version").text or shared.text, quotes
