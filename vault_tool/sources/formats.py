"""Chooses the extractor for a file, by its name and place alone."""

import re
from fnmatch import translate
from functools import cache, lru_cache

from vault_tool.sources.registry import registry

SIZE_LIMIT = 2_000_000

PROSE = frozenset({"readme", "overview", "changelog", "decision", "contributing", "prose"})
DOC_FOLDERS = frozenset({"doc", "docs", "documentation", "notes", "文档"})
# Several of these side by side describe variants. Only the first speaks for the project.
LESSER = {
    "license": "license_text",
    "dockerfile": "dockerfile_variant",
    "compose": "compose_variant",
    "changelog": "prose",
}

# The only hidden folders that are entered, for the CI files in them.
CI_FOLDERS = frozenset({".github", ".gitea", ".forgejo", ".circleci", ".woodpecker"})
# These give no facts themselves, but tell other files' extractors which tools a project uses.
CONSULTED = frozenset(
    {"pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "mvnw", "gradlew", "tsconfig.json"}
)
_HIDDEN = {
    **dict.fromkeys((".env.example", ".env.sample", ".env.template", ".env.dist"), "env_template"),
    **dict.fromkeys((".nvmrc", ".node-version", ".python-version", ".ruby-version"), "runtime_pin"),
    **dict.fromkeys(
        (".gitlab-ci.yml", ".travis.yml", ".drone.yml", ".woodpecker.yml", ".appveyor.yml"), "ci"
    ),
    ".tool-versions": "runtime_pin",
}
_CI_PATH = re.compile(
    r"(?:\.(?:github|gitea|forgejo)/workflows/[^/]+|\.circleci/config|\.woodpecker/[^/]+)\.ya?ml"
)
_SETTINGS_FOLDERS = frozenset({"conf", "config", "configs", "settings"})
_SETTINGS_FILE = re.compile(
    r"(?!test_|.*[._](?:test|spec)\.)[\w.-]+\.(?:(py|go|rb|exs|[jt]s)|toml|ya?ml|ini)"
)
# These speak for the project or component only from its own folder.
_AT_THE_TOP = frozenset(
    {"makefile", "justfile", "taskfile", "procfile", "cmake", "env_template", "runtime_pin", "ci", "conda"}
    | {"version_file", "django_manage", "settings_data", "dev_server"}
)
# Manifests that no extractor reads, with their tools.
_UNREAD = {
    "Cabal": r".+\.cabal",
    "Zig": r"build\.zig\.zon",
    "Meson": r"meson\.build",
    "Bazel": r"MODULE\.bazel",
    "rebar3": r"rebar\.config",
    "Clojure": r"project\.clj|deps\.edn",
    "R": r"DESCRIPTION",
    "Julia": r"Project\.toml",
    "Dune": r"dune-project",
    "Crystal": r"shard\.yml",
    "LuaRocks": r".+\.rockspec",
    "Nimble": r".+\.nimble",
    "Gleam": r"gleam\.toml",
    "Perl": r"cpanfile|Makefile\.PL",
    "CocoaPods": r"Podfile|.+\.podspec",
    "Conan": r"conanfile\.(?:txt|py)",
    "vcpkg": r"vcpkg\.json",
    "Pixi": r"pixi\.toml",
    "NuGet": r"packages\.config",
    "Ant": r"ivy\.xml",
}
_UNREAD_NAME = re.compile("|".join(f"({pattern})" for pattern in _UNREAD.values()))

# These formats go by conventions of name and place. All others name their files in `@extractor`.
_TEXT = r"\.(?:md|markdown|mdx|rst|txt)"
_ENGLISH_OR_CHINESE = r"(?:[._-](?:en|zh|cn|chs|cht|chinese|english|中文)(?:[_-][a-z]{2,4})?)?"
_NAMES = {
    "readme": rf"(?:readme|自述|说明){_ENGLISH_OR_CHINESE}(?:{_TEXT})?",
    "license": rf"(?:(?:mit-)?licen[sc]e|copying(?:\.lesser)?)(?:{_TEXT})?",
    "license_text": (rf"(?:unlicense|licen[sc]e[.-](?:mit|apache|bsd|[al]?gpl|mpl)[\d.-]*)(?:{_TEXT})?"),
    "changelog": rf"(?:change-?log|changes|history|news|release[-_]?notes|releases|更新日志|变更日志)"
    rf"{_ENGLISH_OR_CHINESE}{_TEXT}|changelog|changes|news",
    "dockerfile": r"dockerfile|containerfile",
    "dockerfile_variant": r"dockerfile[.-](?!.*(?:ignore|md)$)[\w.-]+|[\w.-]+\.dockerfile",
    "compose": r"(?:docker-)?compose\.ya?ml",
    "compose_variant": r"(?:docker-)?compose[.-][\w.-]+\.ya?ml",
    "contributing": rf"(?:contributing|development|developing|hacking|building"
    rf"|贡献指南){_ENGLISH_OR_CHINESE}{_TEXT}",
    "env_template": r"env\.(?:example|sample|template)|(?:example|sample)\.env",
    "version_file": r"version(?:\.txt)?",
    "version_code": r"_{0,2}(?:version|about)_{0,2}\.(?:py|rb|go)",
    "spring": r"(?:application|bootstrap)(?:-(?!test)\w+)?\.(?:ya?ml|properties)",
    "dev_server": r"(?:vite|vue|nuxt|astro|webpack|rsbuild)\.config\.[cm]?[jt]s",
    "settings_code": (
        r"(?!test_|.*[._](?:test|spec)\.)(?:\w+[_-])?(?:settings|config|env)(?:[_-]\w+|\.d)?"
        r"\.(?:py|go|rb|rs|exs|[cm]?[jt]s)"
    ),
    "settings_data": r"(?:config|settings)(?:\.(?:example|sample|default))?\.(?:toml|ya?ml|ini)",
    "requirements": (
        r"(?!.*(?:indirect|lock|frozen))"
        r"(?:[\w-]+[-_.])?requirements(?:[-_.][\w.-]+)?\.(?:txt|in)"
    ),
    "": r".*requirements.*\.txt|cmakelists\.txt|robots\.txt|constraints\.txt"
    r"|(?:notice|third[-_]?party|licen[sc]e).*",
    "prose": rf".+{_TEXT}",
}
_BY_NAME = re.compile("|".join(f"({pattern})" for pattern in _NAMES.values()))
_DECISION_FOLDER = re.compile(r"adrs?|(?:architecture[-_])?decisions?(?:[-_](?:records?|log))?|决策(?:记录)?")
_NOT_A_DECISION = re.compile(r"^(?:readme|index|toc)\.|template|模板")
_NOT_AN_OVERVIEW = re.compile(
    r"contribut|conduct|security|tutorial|guide|example|migrat|upgrad|faq|api|reference|config|option|bench"
    r"|compar|roadmap|todo|template|release|change|howto|how-to|quick|usage|test|readme"
    r"|教程|指南|示例|迁移|配置"
)


@cache
def _declared() -> tuple[dict[str, str], list[tuple[re.Pattern[str], str]]]:
    """Map the extractors' exact file names, and their patterns, to formats."""
    files = {file: found.name for found in registry().extractors.values() for file in found.files}
    return files, [(re.compile(translate(f)), kind) for f, kind in files.items() if set(f) & set("*?[")]


@lru_cache(maxsize=8192)
def named_format(name: str) -> str:
    """Return the format that a file's name suggests, or "" for a file that is not read."""
    exact, patterns = _declared()
    if name in exact or name.startswith("."):
        return exact.get(name) or _HIDDEN.get(name, "")
    match = _BY_NAME.fullmatch(name.lower())
    kind = list(_NAMES)[(match.lastindex or 1) - 1] if match else ""
    if kind in ("", "prose"):  # A wide pattern must not take READMEs and the like.
        return next((declared for pattern, declared in patterns if pattern.match(name)), kind)
    return kind


def may_be_read(prefix: str, name: str) -> bool:
    """Tell whether a file is worth a closer look, by its name and its folder's path."""
    if named_format(name) or name in CONSULTED:
        return True
    folder = prefix[:-1].rpartition("/")[2]
    return folder in _SETTINGS_FOLDERS or folder in CI_FOLDERS or folder == "workflows"


def is_translation(path: str) -> bool:
    """Tell whether a file is a README with a language in its name."""
    name = path.rpartition("/")[2].lower()
    return named_format(name) == "readme" and not re.fullmatch(rf"(?:readme|自述|说明)(?:{_TEXT})?", name)


def unread_manifest(name: str) -> str:
    """Return the tool whose manifest this is, if no extractor reads it."""
    match = _UNREAD_NAME.fullmatch(name)
    return list(_UNREAD)[(match.lastindex or 1) - 1] if match and not named_format(name) else ""


def is_manifest_format(kind: str) -> bool:
    """Tell whether a format's extractor is declared with `manifest=True`."""
    found = registry().extractors.get(kind)
    return found is not None and found.manifest


@lru_cache(maxsize=8192)
def is_manifest(name: str) -> bool:
    """Tell whether a file of this name makes its folder a project or a component."""
    exact, patterns = _declared()
    kind = named_format(name)
    # `requirements-dev.txt` has a manifest's format, but is not among the names that it declares.
    declared = name in exact or any(of == kind and pattern.match(name) for pattern, of in patterns)
    return declared and is_manifest_format(kind)


def format_of(path: str) -> str:
    """Return the format of the file at `path`, which is relative to its project or component."""
    *folders, name = path.split("/")
    kind, name, folders = named_format(name), name.lower(), [folder.lower() for folder in folders]
    if not CI_FOLDERS.isdisjoint(folders):
        return "ci" if _CI_PATH.fullmatch(path) else ""
    if (
        not kind
        and folders
        and folders[-1] in _SETTINGS_FOLDERS
        and (found := _SETTINGS_FILE.fullmatch(name))
    ):
        kind = "settings_code" if found[1] else "settings_data"
    if kind == "settings_data" and len(folders) == 1 and folders[0] in _SETTINGS_FOLDERS:
        return kind
    if kind == "env_template" and folders == ["docker"]:
        return kind
    if (kind in _AT_THE_TOP and folders) or (kind in ("settings_code", "version_code") and len(folders) > 3):
        return ""
    if folders[-1:] == ["requirements"] and name.endswith((".txt", ".in")):
        return "requirements"
    if kind in ("license", "license_text"):
        return "" if folders else kind
    if kind in ("dockerfile", "compose") and len(folders) > 1:
        kind = LESSER[kind]  # This far down, it serves a script or one deployment.
    if kind not in PROSE:
        in_docs = not DOC_FOLDERS.isdisjoint(folders)
        return "" if in_docs and kind != "requirements" else kind
    top_level = not folders or (len(folders) == 1 and folders[0] in DOC_FOLDERS)
    numbered = re.match(r"adr[-_ ]?\d", name)
    if (numbered or any(map(_DECISION_FOLDER.fullmatch, folders[-2:]))) and not _NOT_A_DECISION.search(name):
        return "decision"
    if (kind == "readme" and not folders) or (kind in ("changelog", "contributing") and top_level):
        return kind
    if name.endswith(".txt") and not top_level and DOC_FOLDERS.isdisjoint(folders):
        return ""  # Deep in a source tree, .txt is data.
    return "overview" if top_level and not _NOT_AN_OVERVIEW.search(name) else "prose"
