"""Which extractor reads a file, judged by its name and place alone."""

import re
from functools import lru_cache

SIZE_LIMIT = 2_000_000

MANIFESTS = {
    "pyproject.toml": "pyproject",
    "setup.cfg": "setup_cfg",
    "setup.py": "setup_py",
    "package.json": "package_json",
    "Cargo.toml": "cargo",
    "go.mod": "go_mod",
    "pom.xml": "maven",
    "build.gradle": "gradle",
    "build.gradle.kts": "gradle",
    "requirements.txt": "requirements",
}
PROSE = frozenset({"readme", "overview", "changelog", "decision", "prose"})
DOC_FOLDERS = frozenset({"doc", "docs", "documentation", "notes", "文档"})
# Several of these side by side describe variants. Only the first speaks for the project.
LESSER = {
    "license": "license_text",
    "dockerfile": "dockerfile_variant",
    "compose": "compose_variant",
    "changelog": "prose",
}

_TEXT = r"\.(?:md|markdown|mdx|rst|txt)"
_ENGLISH_OR_CHINESE = r"(?:[._-](?:en|zh|cn|chs|cht|chinese|english|中文)(?:[_-][a-z]{2,4})?)?"
_NAMES = {
    "readme": rf"(?:readme|自述|说明){_ENGLISH_OR_CHINESE}(?:{_TEXT})?",
    "license": rf"(?:licen[sc]e|copying(?:\.lesser)?)(?:{_TEXT})?",
    "license_text": (
        rf"(?:unlicense|licen[sc]e[.-](?:mit|apache|bsd|[al]?gpl|mpl)[\d.-]*"
        rf"|mit-licen[sc]e)(?:{_TEXT})?"
    ),
    "changelog": rf"(?:change-?log|changes|history|news|release[-_]?notes|releases|更新日志|变更日志)"
    rf"{_ENGLISH_OR_CHINESE}{_TEXT}|changelog|changes|news",
    "dockerfile": r"dockerfile|containerfile",
    "dockerfile_variant": r"dockerfile[.-](?!.*(?:ignore|md)$)[\w.-]+|[\w.-]+\.dockerfile",
    "compose": r"(?:docker-)?compose\.ya?ml",
    "compose_variant": r"(?:docker-)?compose[.-][\w.-]+\.ya?ml",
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


@lru_cache(maxsize=8192)
def named_format(name: str) -> str:
    """The format that a file's name suggests, or "" for a file that is not read."""
    if name in MANIFESTS:
        return MANIFESTS[name]
    match = None if name.startswith(".") else _BY_NAME.fullmatch(name.lower())
    return list(_NAMES)[(match.lastindex or 1) - 1] if match else ""


def format_of(path: str) -> str:
    """The format of a file at `path`, which is relative to its project or component."""
    *folders, name = path.split("/")
    kind, name, folders = named_format(name), name.lower(), [folder.lower() for folder in folders]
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
    if (kind == "readme" and not folders) or (kind == "changelog" and top_level):
        return kind
    if name.endswith(".txt") and not top_level and DOC_FOLDERS.isdisjoint(folders):
        return ""  # Deep in a source tree, .txt is data.
    return "overview" if top_level and not _NOT_AN_OVERVIEW.search(name) else "prose"
