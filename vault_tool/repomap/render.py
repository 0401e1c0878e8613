"""The text of a map's pages. It holds no date, commit or path of this machine, so it is repeatable."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from vault_tool.markdown.escape import inert, quoted
from vault_tool.model import attributes
from vault_tool.model.i18n import Phrase
from vault_tool.privacy.secrets import find_secrets
from vault_tool.repomap.grouping import Group, rows_of
from vault_tool.repomap.registry import DIRECTORIES, OVERVIEW, STACK
from vault_tool.repomap.scan import Contents, Module
from vault_tool.repomap.symbols import Symbol

MOST_FOLDERS, MOST_MANIFESTS, MOST_UNPARSED = 200, 40, 100
_STACK_ATTRIBUTES = (
    "language", "runtime", "framework", "database", "cache", "service", "base-image", "dependency",
    "optional-dependency", "dev-dependency",
)  # fmt: skip

_TITLES = {
    OVERVIEW: Phrase("{name} code map", "{name} 代码地图"),
    DIRECTORIES: Phrase("{name} directories", "{name} 目录"),
    STACK: Phrase("{name} tech stack", "{name} 技术栈"),
}
_SYMBOLS_TITLE = Phrase("{name} symbols in {folder}", "{name} 符号表 {folder}")
_ROOT_TITLE = Phrase("{name} symbols", "{name} 符号表")
_ABOUT = {
    OVERVIEW: Phrase("Where things are in the code of {name}.", "{name} 的代码里各部分在哪里。"),
    DIRECTORIES: Phrase("The folders of {name} that hold code.", "{name} 中含有代码的目录。"),
    STACK: Phrase("What the manifests of {name} declare.", "{name} 的清单文件所声明的内容。"),
}
_COUNTS = Phrase("Modules: {modules}, symbols: {symbols}.", "模块 {modules} 个，符号 {symbols} 个。")
_NOTICE = Phrase(
    "`wiki repo build` writes these pages. A page that you edit becomes yours, and is left alone.",
    "这些页面由 `wiki repo build` 生成。你编辑过的页面归你所有，不会再被改写。",
)
_LANGUAGES = Phrase("Language|Modules|Symbols", "语言|模块|符号")
_FOLDERS = Phrase("Folder|Modules|Symbols|Listed in", "目录|模块|符号|所在页面")
_COLUMNS = Phrase("Line|Symbol|Signature", "行|符号|签名")
_TABLES = Phrase("## Symbol tables", "## 符号表")
_UNPARSED = Phrase("## Files not read in full", "## 未能完整解析的文件")
_MORE = Phrase("And {count} more.", "另有 {count} 个。")
_NO_MANIFEST = Phrase("No manifest was found.", "没有找到清单文件。")
GONE = Phrase("This page is no longer part of the map. {link}", "此页已不在代码地图中。{link}")


def _code(text: str) -> str:
    """Format text as a code span, or escape it where a span is unsafe in a table."""
    span = quoted(text)
    return span if span.startswith("`") and "|" not in span else inert(text)


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _listed(lines: list[str], most: int, lang: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], "", _MORE.say(lang, count=len(lines) - most)]


class Renderer:
    """Renders the titles and bodies of a map's pages."""

    def __init__(self, name: str, lang: str, contents: Contents, groups: Sequence[Group]) -> None:
        self._name, self._lang, self._contents = name, lang, contents
        self._groups = {group.key: group for group in groups}
        self.titles = {key: title.say(lang, name=name) for key, title in _TITLES.items()}
        for group in groups:
            # A Java package's path is long, and only its end tells it from the others.
            parts = group.folder.rstrip("/").split("/")
            folder = "/".join(parts if len(parts) <= 6 else [*parts[:3], "…", *parts[-2:]])
            title = (_SYMBOLS_TITLE if folder else _ROOT_TITLE).say(lang, name=name, folder=folder)
            self.titles[group.key] = title if group.part == 1 else f"{title} ({group.part})"

    def body(self, key: str, links: Mapping[str, str]) -> str:
        """Render one page's body. `links` has a wikilink for each page of the map that exists."""
        if key in self._groups:
            lead, lines = self._counts(self._groups[key].modules), self._symbols(self._groups[key])
        else:
            lead = _ABOUT[key].say(self._lang, name=inert(self._name))
            lines = {OVERVIEW: self._overview, DIRECTORIES: self._directories, STACK: self._stack}[key](links)
        back = ["", links[OVERVIEW]] if key != OVERVIEW and OVERVIEW in links else []
        return "\n".join([lead, *back, *lines]) + "\n"

    def _counts(self, modules: Sequence[Module]) -> str:
        return _COUNTS.say(self._lang, modules=len(modules), symbols=rows_of(modules))

    def _table(self, columns: Phrase, rows: Iterable[str]) -> list[str]:
        names = columns.say(self._lang).split("|")
        return ["", _row(*names), "|---" * len(names) + "|", *rows]

    def _overview(self, links: Mapping[str, str]) -> Iterable[str]:
        contents, lang = self._contents, self._lang
        if contents.description:
            yield from ("", f"> {inert(' '.join(contents.description.split()))}")
        yield from ("", _NOTICE.say(lang), "")
        yield from (f"- {links[key]}" for key in (DIRECTORIES, STACK) if key in links)
        rows = (
            _row(language, count, rows_of([m for m in contents.modules if m.language == language]))
            for language, count in Counter(module.language for module in contents.modules).most_common()
        )
        yield from self._table(_LANGUAGES, rows)
        yield from ("", _TABLES.say(lang), "")
        yield from (
            f"- {links[k]} — {self._counts(g.modules)}" for k, g in self._groups.items() if k in links
        )
        if contents.unparsed:
            yield from ("", _UNPARSED.say(lang), "")
            yield from _listed(
                [f"- {_code(path)}" for path in sorted(contents.unparsed)], MOST_UNPARSED, lang
            )

    def _directories(self, links: Mapping[str, str]) -> Iterable[str]:
        page_of = {module.path: key for key, group in self._groups.items() for module in group.modules}
        depth = max(module.path.count("/") for module in self._contents.modules)
        while len(folders := self._folders(depth)) > MOST_FOLDERS and depth > 1:
            depth -= 1
        rows = []
        for folder, modules in sorted(folders.items()):
            keys = dict.fromkeys(page_of.get(module.path, "") for module in modules)
            pages = ", ".join(links[key].replace("|", "\\|") for key in keys if key in links)
            rows.append(_row(_code(f"{folder or '.'}/"), len(modules), rows_of(modules), pages))
        return self._table(_FOLDERS, rows)

    def _folders(self, depth: int) -> dict[str, list[Module]]:
        folders = defaultdict(list)
        for module in self._contents.modules:
            folders["/".join(module.path.split("/")[:-1][:depth])].append(module)
        return folders

    def _stack(self, _: Mapping[str, str]) -> Iterable[str]:
        sections, manifests = [], self._contents.manifests
        for path in sorted(manifests, key=lambda path: (path.count("/"), path)):
            lines = [
                f"- {attributes.label(attribute, self._lang)}: {', '.join(values)}"
                for attribute in _STACK_ATTRIBUTES
                if (values := [inert(f.value) for f in manifests[path] if f.attribute == attribute])
            ]
            sections += ["\n".join(["", f"## {_code(path)}", "", *lines])] if lines else []
        return _listed(sections, MOST_MANIFESTS, self._lang) or ["", _NO_MANIFEST.say(self._lang)]

    def _symbols(self, group: Group) -> Iterable[str]:
        for module in group.modules:
            yield from ("", f"## {_code(module.path)}")
            yield from self._table(_COLUMNS, map(_symbol_row, module.symbols))


def _symbol_row(symbol: Symbol) -> str:
    row = _row(symbol.line, _code(symbol.name), _code(symbol.signature))
    # Two harmless cells can read as a label and its value. The name is what must stay.
    return _row(symbol.line, _code(symbol.name), "…") if find_secrets(row) else row
