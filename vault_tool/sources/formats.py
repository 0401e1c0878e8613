"""Chooses the extractor for a file, by its name and place alone."""

import re
from fnmatch import translate
from functools import cache, lru_cache

from vault_tool.sources.registry import registry

SIZE_LIMIT = 2_000_000

PROSE = frozenset({"readme", "overview", "changelog", "decision", "prose"})
DOC_FOLDERS = frozenset({"doc", "docs", "documentation", "notes", "文档"})
# Several of these side by side describe variants. Only the first speaks for the project.
LESSER = {
    "license": "license_text",
    "dockerfile": "dockerfile_variant",
    "compose": "compose_variant",
    "changelog": "prose",
}

# These formats go by conventions of name and place. All others name their files in `@extractor`.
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
        return exact.get(name, "")
    match = _BY_NAME.fullmatch(name.lower())
    kind = list(_NAMES)[(match.lastindex or 1) - 1] if match else ""
    if kind in ("", "prose"):  # A wide pattern must not take READMEs and the like.
        return next((declared for pattern, declared in patterns if pattern.match(name)), kind)
    return kind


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
