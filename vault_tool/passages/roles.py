"""What part a file plays in its project, and which files give no passages. Both go by the path alone."""

import re
from enum import IntEnum
from functools import lru_cache


class Role(IntEnum):
    """A kind of file. A passage's id holds it, in four bits."""

    README = 0
    PROSE = 1
    CHANGELOG = 2
    DECISION = 3
    MANIFEST = 4  # Also Makefiles, Dockerfiles and compose files.
    SETTINGS = 5
    CI = 6
    CODE = 7
    TEST = 8
    EXAMPLE = 9
    COMMIT = 10
    MINOR = 11  # Data, styles, translations, licences and issue templates.
    FACT = 12  # This and the next come from the vault.
    PAGE = 13


PROSE_SUFFIXES = frozenset({"md", "markdown", "mdx", "rst", "txt", "adoc", "asciidoc", "org", "rdoc", "1"})
SETTINGS_SUFFIXES = frozenset(
    {"yml", "yaml", "toml", "json", "jsonc", "json5", "ini", "cfg", "conf", "config", "properties", "xml"}
    | {"example", "sample", "template", "dist", "service", "plist", "tf", "hcl"}
)
_MINOR_SUFFIXES = frozenset(
    {"css", "scss", "sass", "less", "styl", "po", "pot", "resx", "jsonl", "log", "sln"}
)

_UNREAD_SUFFIXES = """
png jpg jpeg gif webp avif heic bmp ico icns tif tiff svg psd ai eps ttf otf woff woff2 eot mp3 mp4 m4a mov
avi mkv wav ogg flac webm zip gz tgz bz2 xz zst 7z rar tar jar war whl egg apk dmg iso exe dll so dylib o a
obj lib class pyc pyo wasm bin dat db sqlite sqlite3 mo pkl pickle npy npz onnx pt pth safetensors parquet
map snap lock lockb sum crt cer csr der pub srl swp bak orig
"""
_UNREAD = frozenset(_UNREAD_SUFFIXES.split())
# The patterns are compiled on first use, since a question needs none of them.
_GENERATED_NAME = (
    r".*[.-](?:min|bundle|chunk)\.(?:m?js|css)|.*[.-]lock\.(?:json|ya?ml)|npm-shrinkwrap\.json"
    r"|.*\.pb\.(?:go|cc|h)|.*_pb2(?:_grpc)?\.pyi?|.*\.(?:g|designer|generated)\.\w+|zz_generated.*"
    r"|gradlew(?:\.bat)?|mvnw(?:\.cmd)?|\.ds_store|\.git|\.mailmap|\..*_history"
)
_VENDORED = r"_?(?:vendor(?:ed)?|third[-_]?party|3rdparty|pods|dist|htmlcov|__snapshots__)"
# Other hidden folders hold a tool's state.
_HIDDEN_FOLDERS = frozenset(
    {".github", ".gitlab", ".gitea", ".forgejo", ".circleci", ".buildkite", ".woodpecker", ".devcontainer"}
    | {".husky", ".changeset", ".cargo", ".config", ".ci"}
)

_TEST_FOLDER = r"(?:.*[-_.])?(?:tests?|specs)|spec|_*tests?_*|testing|e2e|test[-_]?data|.*tests|_*mocks?_*"
_TEST_NAME = r"test_.*|conftest\.py|.*[._-](?:test|spec)s?\.\w+"
_EXAMPLE_FOLDER = r"_?(?:examples?|samples?|demos?|playgrounds?|bench(?:marks?|es)?|fixtures|示例)"
_MINOR_FOLDER = r"locales?|i18n|l10n|translations|issue_template|pull_request_template|migrations"
_CI = (
    r"(?:.*/)?(?:\.(?:github|gitea|forgejo)/(?:workflows|actions)/.*|\.(?:circleci|buildkite|woodpecker)/.*"
    r"|\.(?:gitlab-ci|travis|drone)\.ya?ml|jenkinsfile|azure-pipelines.*\.ya?ml)"
)
_BY_NAME = {
    Role.README: r"(?:readme|自述|说明)(?:[._-].*)?",
    Role.CHANGELOG: r"(?:change-?log|changes|history|news|release(?:s|[-_]?notes)?|更新日志|变更日志)"
    r"(?:(?:[._-][a-z_-]{2,7})?\.(?:md|mdx|rst|txt|adoc))?",
    Role.MINOR: r"(?:(?:un)?licen[sc]e|copying|notice|authors|code[-_]of[-_]conduct|pull_request_template)"
    r"(?:-\w+)?(?:\.(?:md|rst|txt))?|\.\w+ignore|\.gitattributes",
    Role.MANIFEST: r"(?:package|composer|deno|global)\.json|(?:pyproject|cargo)\.toml|setup\.(?:py|cfg)"
    r"|go\.mod"
    r"|pom\.xml|.*\.(?:gradle(?:\.kts)?|[cf]sproj|props|gemspec|mk|dockerfile|cabal)"
    r"|.*requirements.*\.(?:txt|in)"
    r"|(?:gnu)?makefile.*|(?:just|rake|gem|pip|proc|container)file|dockerfile.*|cmakelists\.txt"
    r"|(?:docker-)?compose.*\.ya?ml|pubspec\.yaml|mix\.exs|package\.swift|tox\.ini|.*\.versions\.toml"
    r"|\.(?:nvmrc|tool-versions|\w+-version)|rust-toolchain.*|taskfile\.ya?ml",
}
_NAMED = "|".join(f"({pattern})" for pattern in _BY_NAME.values())
_DECISION_FOLDER = r"adrs?|rfcs?|(?:architecture[-_])?decisions?(?:[-_]\w+)?|决策(?:记录)?"
_SETTINGS_CODE = r"(?:[^/]+/)?(?:config|conf|settings)/[^/]+|.*?(?:(?<![^/.])(?:config|settings)\.\w+)"

_OURS = r"en|zh|cn|chs|cht|chinese|english|中文"
_OTHERS = r"ja|jp|ko|kr|fr|de|es|pt|ru|it|tr|vi|pl|uk|ar|fa|nl|th"
_LANGUAGE = re.compile(
    rf"(?:[._-]|(?<=/))(?:{_OURS}|({_OTHERS}))(?:[_-](?:[a-z]{{2}}|han[st]))?(?:(?=\.\w+$)|/)", re.IGNORECASE
)
# A program's messages in one language, such as `lang/eu.json` or `locales/pt-BR/app.yml`.
_CATALOGUE = (
    r"(?<![^/])((?:locales?|i18n|l10n|translations|lang(?:uage)?s?)/)([a-z]{2,3})(?:[-_][a-z]{2,4})?"
    r"(?=(?:/[^/]+)?\.(?:json|ya?ml|toml|ini|properties|xml|php|po|ftl|arb)$)"
)


def suffix_of(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_left_out(name: str) -> bool:
    """Whether a file's name shows that it is no text, or that a program wrote it."""
    return suffix_of(name) in _UNREAD or re.fullmatch(_GENERATED_NAME, name.lower()) is not None


def is_left_out_folder(name: str) -> bool:
    """Whether a folder holds vendored code, build output or a tool's state."""
    return (
        name not in _HIDDEN_FOLDERS if name.startswith(".") else bool(re.fullmatch(_VENDORED, name.lower()))
    )


@lru_cache(maxsize=4096)
def _folder_role(folder: str) -> Role | None:
    names = folder.split("/")
    for role, pattern in (
        (Role.TEST, _TEST_FOLDER),
        (Role.EXAMPLE, _EXAMPLE_FOLDER),
        (Role.MINOR, _MINOR_FOLDER),
        (Role.DECISION, _DECISION_FOLDER),
    ):
        if any(re.fullmatch(pattern, name) for name in names):
            return role
    return None


def role_of(path: str) -> Role:
    """The role of a file, from its path within its project."""
    path = path.lower()
    folder, _, name = path.rpartition("/")
    suffix, placed = suffix_of(name), _folder_role(folder)
    prose = suffix in PROSE_SUFFIXES
    if re.fullmatch(_CI, path):
        return Role.CI
    if "lang" in folder and re.search(_CATALOGUE, path):
        return Role.MINOR
    if placed is not None and (prose or placed is not Role.DECISION):
        return placed
    if named := re.fullmatch(_NAMED, name):
        role = list(_BY_NAME)[(named.lastindex or 1) - 1]
        if role is not Role.README:
            return role
        if prose or not suffix:
            return Role.PROSE if folder else role
    if prose:
        return Role.PROSE
    if re.fullmatch(_TEST_NAME, name):
        return Role.TEST
    if suffix in _MINOR_SUFFIXES:
        return Role.MINOR
    if suffix in SETTINGS_SUFFIXES or name.startswith(".") or re.fullmatch(_SETTINGS_CODE, path):
        return Role.SETTINGS
    return Role.CODE


def original_of(path: str) -> str:
    """A file's path without its mark of language, which its translations share."""
    return _LANGUAGE.sub("", re.sub(_CATALOGUE, r"\1", path.lower()))


def in_third_language(path: str) -> bool:
    """Whether a file's path marks it as neither English nor Chinese."""
    if catalogue := re.search(_CATALOGUE, path.lower()):
        return not re.fullmatch(_OURS, catalogue[2])
    return any(found[1] for found in _LANGUAGE.finditer(path))
