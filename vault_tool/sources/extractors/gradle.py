"""Reads Gradle build scripts in Groovy or Kotlin. They are programs, so only literal declarations count."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_text
from vault_tool.sources.registry import extractor

_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?""")
_CONFIGURATION = (
    r"\b(?P<scope>(?:[a-z]\w{0,30}?)??(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?"
    r"|[aA]nnotationProcessor|kapt|ksp|developmentOnly))[ \t(]++"
)
_DEPENDENCY = re.compile(
    _CONFIGURATION
    + r"""(?:(?:platform\()?["'](?P<name>[\w.-]++:[\w.-]++)(?::(?P<version>[^"'\n:@]*+))?[^"'\n]*+["']"""
    r"""|group ?[:=] ?["'](?P<group>[\w.-]++)["'], *+name ?[:=] ?["'](?P<artifact>[\w.-]++)["']"""
    r"""(?:, *+version ?[:=] ?["'](?P<stated>[^"'\n]*+)["'])?|libs\.(?P<alias>[\w.]++))\){0,2}"""
)
_FIELD = re.compile(r"""^(version|description) ?=? ?["']([^"'$\n]++)["']""", re.MULTILINE)
_JAVA = re.compile(
    r"""(?:sourceCompatibility ?=? ?(?:JavaVersion\.VERSION_|["'])?"""
    r"""|JavaLanguageVersion\.of\(|jvmToolchain\()"""
    r"""(\d++(?:[._]\d++)?)["')]?"""
)
_PLUGINS = {
    "Kotlin": r"""kotlin\("(?:jvm|android|multiplatform)"\)|org\.jetbrains\.kotlin\.\w+|kotlin-android""",
    "Java": r"""(?:id[ (]|plugin: ?)["']java(?:-library)?["']\)?|`java(?:-library)?`|(?m:^ {0,8}java$)""",
}


@extractor("gradle", files=["build.gradle", "build.gradle.kts"], manifest=True)
def read(document: Document) -> None:
    """Add what a build script declares literally."""
    code = _COMMENT.sub(lambda match: match[1] or " " * len(match[0]), document.text)
    unquoted = _COMMENT.sub("", code)
    document.complete = unquoted.count("{") == unquoted.count("}")
    for field in _FIELD.finditer(code):
        add_text(document, field[1], field[2], field.span())
    for language, pattern in _PLUGINS.items():
        if plugin := re.search(pattern, code):
            document.add("language", language, plugin.span())
    if java := _JAVA.search(code):
        document.add("runtime", f"Java >={re.sub(r'^1_', '', java[1])}", java.span())
    for found in _DEPENDENCY.finditer(code):
        name = found["name"] or found["alias"] or f"{found['group']}:{found['artifact']}"
        for_tools = re.search(r"(?i)test|debug|processor|kapt|ksp|development", found["scope"])
        wanted = found["version"] or found["stated"] or ""
        add_dependency(document, "dev-dependency" if for_tools else "dependency", name, wanted, found.span())
