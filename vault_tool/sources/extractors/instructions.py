"""Finds the commands, ports and environment variables in a README's or contributors' guide's instructions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.markdown.structure import fence_after
from vault_tool.model.purposes import with_purpose
from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.extractors.operating import (
    DOCUMENTED,
    INCIDENTAL,
    INFERRED,
    VARIABLE,
    add_port,
    add_variable,
    brief,
)
from vault_tool.sources.extractors.runnable import has_tasks, lacks_files
from vault_tool.sources.outline import Block, plain
from vault_tool.sources.plain_commands import is_plain
from vault_tool.sources.shell_commands import command_kind, script_in, task_kind, tasks_in, unwrapped

_SHELLS = re.compile(
    r"(?i)|(?:ba|z|fi)?sh|shell.*|console|powershell|pwsh|ps1?|cmd|bat|text|terminal|commandline"
)
# These sections are about other programs, or about going wrong.
_ASIDE = re.compile(
    r"(?i)faq|troubleshoot|bench|compar|integrat|alternativ|related|upgrad|migrat|changelog|sponsor"
    r"|with other|(?:project|directory|folder|file) (?:structure|layout)|(?:目录|文件|项目)结构"
    r"|ci/cd|常见问题|对比|相关项目|升级|赞助|配合|更新日志"
)
_SAYS_NOTHING = re.compile(
    r"(?i)\W*+(?:\d\W*+)?(?:how to )?(?:usage|use|install\w*+|setup|quick ?start|get(?:ting)? started"
    r"|run(?:ning)?"
    r"(?: (?:the )?tests)?|test(?:s|ing)?|build(?:ing)?|(?:\w++ )?commands|examples?|contributing|steps?"
    r"|notes?|tips?|x-release-\S++|basic \w++|download.*"
    r"|(?:run|build)\w*+ and (?:run|build|test)\w*+(?: locally)?"
    r"|使用(?:方法|说明)?|安装|快速(?:开始|上手)|运行|测试|构建|命令)\W*+"
)
_STARTS = re.compile(r"(?i)\b(?:start|launch)(?:ing)?\b|启动")
_NOT_ONLY_STARTS = re.compile(r"(?i)test|build|compil|deploy|测试|构建|编译|打包|部署")
_HOST = re.compile(r"(?i)\W*+(?:render|repl\.?it|railway|zeabur|koyeb|netlify|vercel|cloudflare pages)\W*+")
_WARNING = re.compile(r"(?i)\b(?:not|never|don't|instead of|avoid)\b|不要|请勿|禁止")
_ADDRESS = re.compile(r"https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d{2,5})\b")
_VISIT = re.compile(
    r"(?i)\b(?:open|visit|brows|navigat|go to|access|availab|runn|serve|listen|start)|访问|打开|启动"
)
_PORT_OPTION = re.compile(r"(?:--[\w-]*port[ =]|(?<!\S)-p (?:[\d.]+\.\d+:)?(?=\d+:))(\d{2,5})\b")
_DEFAULT_PORT = re.compile(
    r"(?i)(?:\b(?:default port(?: is)?|(?:listens?|runs?|running|starts?) on port)"
    r"|默认端口号?[为是]?)[ :：`*]*+(\d{2,5})\b"
)
_LISTED_VARIABLE = re.compile(
    rf"\s*+(?:[-*+|]|\d++[.)])\s*+[*`]*+({VARIABLE})\b[*`]*+\s*+[:：|–—-]++(.*)", re.DOTALL
)
_INLINE_CODE = re.compile(r"`([^`\n]++)`|<code>([^<>&\n]++)</code>")
# What stands before the name of a folder that the reader is to enter.
_ENTER = re.compile(
    r"(?i)(?:\b(?:navigate|go|change|switch|move|cd)(?: \w++)? (?:in)?to|\bopen|\benter)(?: the)? $"
    r"|(?:进入|切换到) ?$"
)
_OPTIONAL_PART = re.compile(r" \[(?=[\w-])(?:[^\[\]]|\[[^\[\]]*+\])*+\](?!\S)")  # As a synopsis writes it.
# A program that a build leaves at the top or in its output folder.
_BUILT = re.compile(r"(?:\./)?(?:(?:bin|build|dist|out|target|release|publish|\.output)/.+|[^/.]+(?:\.exe)?)")
_DISCOURAGED = re.compile(
    r"(?i)\A[^\n]*(?:\bexample\b|\bdocs\b|documentation|文档)"
    r"|not recommended|deprecated|\blegacy\b|no longer|不推荐|已[废弃]|不再维护"
)
_LONGEST = 200


class _Command(NamedTuple):
    text: str
    span: Span
    remark: str = ""
    folder: str = ""  # Where an earlier `cd` has led.


def add_instructions(document: Document, outline: list[Block], *, fills_gaps: bool = False) -> None:
    """Offer what a document's instructions say. With `fills_gaps`, only where no other file says anything."""
    rank = INCIDENTAL if fills_gaps else DOCUMENTED
    sections = _sections(outline)
    names = _own_names(document)
    seen: dict[tuple[str, ...], bool] = {}
    for command in sorted(
        [*_in_code(document), *_in_prose(document, outline)], key=lambda command: command.span
    ):
        titles = _titles_above(sections, command.span[0])
        kinds = (command_kind(command.text, name) for name in names if len(command.text) <= _LONGEST)
        kind = next(filter(None, kinds), "")
        if not kind or any(map(_ASIDE.search, titles)) or not _is_the_projects(document, command, names):
            continue
        if kind != "deploy" and titles and _HOST.fullmatch(plain(titles[-1])):
            continue  # It is typed into that host's settings.
        # The first example of a program stands for the later ones, up to the first plain one.
        words = unwrapped(command.text).split()
        family = (kind, *(tasks_in(command.text)[1] or words[: 1 if words[0].startswith("./") else 2]))
        if len(words) > 2 and task_kind(words[2]) == ("run", True):
            family += (words[2],)  # `app.py server` is no mere example of `app.py`.
        if kind == "run" and (option := _PORT_OPTION.search(command.text)):
            add_port(
                document,
                option[1],
                brief(command.remark) or _purpose(titles) or " ".join(words[:2]),
                command.span,
                rank + 2,
            )
        is_usual = is_plain(kind, command.text)
        if family in seen and (seen[family] or not is_usual):
            continue
        seen[family] = is_usual
        remark = "" if _SAYS_NOTHING.fullmatch(command.remark) else brief(command.remark)
        purpose = remark or _purpose(titles)
        if kind != "run" and _STARTS.search(purpose) and not _NOT_ONLY_STARTS.search(purpose):
            purpose = ""  # It is one step of starting the project, and does not start it.
        purpose = "" if command.text.lower().startswith(purpose.lower()) else purpose
        purpose = "; ".join(filter(None, [purpose, command.folder and f"in {command.folder}"]))
        document.add(
            kind,
            with_purpose(command.text, purpose),
            command.span,
            rank=INCIDENTAL if command.text == "make" else rank,
            doubtful=lacks_files(document, command.text, command.folder)
            or _is_discouraged(document, sections, command.span[0])
            or _is_bare_tool(command.text, names),
        )
    for block in outline:
        titles = _titles_above(sections, block.start)
        if not block.level and not any(map(_ASIDE.search, titles)):
            _add_ports(document, block, titles, max(rank, INFERRED))
            listed = _LISTED_VARIABLE.match(block.text)
            if listed and any(re.search(r"(?i)\benv|环境变量", title) for title in titles):
                meaning = max(listed[2].split("|"), key=lambda cell: len(re.sub("`[^`]*`", "", cell).strip()))
                is_default = re.fullmatch(r"[a-z\d_./:-]++", meaning.strip(" `"))
                add_variable(document, listed[1], "" if is_default else brief(meaning), block.span, rank)


def _sections(outline: list[Block]) -> list[tuple[int, list[str]]]:
    """Where each section starts, and the headings that it stands under, without the document's title."""
    sections: list[tuple[int, list[str]]] = [(0, [])]
    above: list[Block] = []
    for place, heading in enumerate(block for block in outline if block.level):
        if place or heading.level > 1:
            above = [*(outer for outer in above if outer.level < heading.level), heading]
            sections.append((heading.start, [outer.text for outer in above]))
    return sections


def _titles_above(sections: list[tuple[int, list[str]]], offset: int) -> list[str]:
    return sections[bisect_right(sections, offset, key=lambda section: section[0]) - 1][1]


def _is_discouraged(document: Document, sections: list[tuple[int, list[str]]], offset: int) -> bool:
    """Whether a section is about an example or the manual, or opens by advising against its own way."""
    start = sections[bisect_right(sections, offset, key=lambda section: section[0]) - 1][0]
    return bool(start and _DISCOURAGED.search(document.text[start : min(offset, start + 300)]))


def _purpose(titles: list[str]) -> str:
    title = re.sub(r"^[\W\d]++", "", re.sub(r":[a-z_\d+-]++:", "", plain(titles[-1]))) if titles else ""
    title = re.sub(r" ?[(（][^()（）]*\d\.\d[^()（）]*[)）]", "", title)  # A version there is seldom kept up.
    return "" if _SAYS_NOTHING.fullmatch(title) else brief(title)


def _code_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines of shell blocks, fenced or indented, and the other lines with an offset of -1."""
    fence, is_shell = "", False
    for start, line in lines(text):
        before, fence = fence, fence_after(line.lstrip(" \t>"), fence)
        if fence and not before:
            is_shell = bool(_SHELLS.fullmatch(line.strip(" \t>`~").partition(" ")[0]))
        if is_shell if fence and before else not (fence or before) and re.match(r"\t|   +|\$ ", line):
            yield start, line
        elif line.strip():
            yield -1, "" if fence else line


def _in_code(document: Document) -> Iterator[_Command]:
    remark = folder = joined = ""
    first, cloned, fresh = 0, False, True
    for start, line in _code_lines(document.text):
        code = re.sub(r"^[ \t]*+(?:[$>%] )?", "", line)
        if start < 0:
            remark, joined, fresh = "", "", True
            folder = (
                "" if line.startswith(("#", "==", "--")) else folder
            )  # A `cd` holds to its section's end.
        elif code.startswith("#") or not code.strip():
            remark = code
        elif code.rstrip().endswith("\\"):
            first, joined = (
                first if joined else start + len(line) - len(code),
                joined + code.rstrip()[:-1] + " ",
            )
        else:
            first = first if joined else start + len(line) - len(code)
            written, _, trailing = code.partition(" #")
            command, joined = " ".join((joined + written).split()), ""
            if command.startswith("git clone"):
                folder, cloned = "", True
            elif moved := re.fullmatch(r"cd (\S+?)/?", command):
                folder = "" if fresh and not moved[1].startswith("..") else folder
                folder, cloned, fresh = _moved(document, folder, moved[1], cloned=cloned), False, False
            else:
                end = start + len(line) - len(code) + len(written)
                # After `git clone`, this is the way into the project itself.
                entering = re.match(rf"(?i)cd {re.escape(document.project_name)}/? && ", written)
                if entering and not document.finds(document.project_name):
                    command, first = command[entering.end() :], first + entering.end()
                yield _Command(_OPTIONAL_PART.sub("", command), (first, end), trailing or remark, folder)
            remark = ""


def _moved(document: Document, folder: str, target: str, *, cloned: bool) -> str:
    """The folder within the project after a `cd`. The first one after cloning enters the project."""
    if target.startswith(("~", "/", "$")):
        return ""  # Where the reader keeps it says nothing about the project.
    parts = folder.split("/") if folder else []
    for place, part in enumerate(target.split("/")):
        if part == "..":
            parts = parts[:-1]
        elif not parts and (part.lower() == document.project_name.lower() or (cloned and not place)):
            continue
        elif part != ".":
            parts.append(part)
    return "/".join(parts)


def _in_prose(document: Document, outline: list[Block]) -> Iterator[_Command]:
    folder = ""  # Where an earlier step of the same list has led.
    for block in outline:
        folder = folder if block.is_item else ""
        for found in () if _WARNING.search(block.text) else _INLINE_CODE.finditer(block.text):
            group = found.lastindex or 1
            code = " ".join(found[group].split())
            entered = code if _ENTER.search(block.text[: found.start()][-40:]) else code.partition("cd ")[2]
            is_folder = re.fullmatch(r"(?:\.{0,2}/)?[\w-]++(?:/[\w.-]++)*+/?", entered)
            if is_folder and code in (entered, f"cd {entered}"):
                folder = _moved(document, "", entered.rstrip("/"), cloned=False)
            # One word in a sentence names a tool, and is no instruction.
            elif " " in code or "/" in code:
                label = re.match(r"\s*+(?:[:：|]|[–—-] )([^|`\n]++)(?:\||$)", block.text[found.end() :])
                span = (block.start + found.start(group), block.start + found.end(group))
                yield _Command(code, span, label[1] if label else "", folder)


def _is_bare_tool(command: str, names: list[str]) -> bool:
    """Whether it is the project's own tool with no subcommand, which most likely prints its usage."""
    return any(command.removeprefix("./").lower() == f"bin/{name.lower()}" for name in (*names, "cli"))


def _own_names(document: Document) -> list[str]:
    """The name of the project's folder, and those that its instructions give it, which outlast a rename."""
    stated = (
        r"\A\s*+# ([A-Za-z][\w.-]{3,60}+)[ \t\r]*+\n",
        r"\bgit clone [^\n]{1,200}?/([A-Za-z][\w.-]{3,60}?)(?:\.git)?/?(?![^\s`])",
        r"\b(?:docker|podman) build -t (?:[\w.-]++/)*+([A-Za-z][\w.-]{3,60}+)(?::\S++)? \.(?![^\s`])",
    )
    # Another document's title is its topic, as in "# Redis".
    at_top = not document.folder and document.name.lower().startswith("readme")
    found = (re.search(pattern, document.text) for pattern in stated if at_top)
    return list(dict.fromkeys([document.project_name, *(name[1] for name in found if name)]))


def _is_the_projects(document: Document, command: _Command, names: list[str]) -> bool:
    """Whether a command works on this project, and not on the reader's own or on another program."""
    bare = unwrapped(command.text)
    if re.search(
        r"\.\.\.$|…|(?<!\S)<[\w -]++>|=x{3,}\b|your[-_]|my[-_]?(?:app|project)|path/to|apply -[fk] /",
        f"{bare} {command.folder}",
    ):
        return False
    entered = re.match(r"cd (\S++)", command.text)
    if re.search(r"(?i)(?<![a-z])bench", f"{entered[1] if entered else command.folder} {script_in(bare)}"):
        return False
    if re.match(r"(?:docker|podman) run", bare):
        image = re.sub(r" (?:--(?:name|network|env|volume|link|mount|hostname)|-[evwh])[ =]\S++", "", bare)
        return any(re.sub(r"\W|_", "", name.lower()) in re.sub(r"\W|_", "", image.lower()) for name in names)
    # A lone path in a sentence that leads to no file is a folder, or somebody else's.
    is_lone = " " not in command.text and not _BUILT.fullmatch(command.text)
    if is_lone and lacks_files(document, command.text, command.folder):
        return False
    return has_tasks(document, command.text, command.folder)


def _add_ports(document: Document, block: Block, titles: list[str], rank: int) -> None:
    for offset, line in lines(block.text):
        found = _ADDRESS.search(line) or _DEFAULT_PORT.search(line)
        if found and not re.search(r"(?i)proxy|代理|e\.g\.|\bi\.e\b|for example|例如", line):
            label = re.fullmatch(r"[\s*|+-]*+([^:：|`]{3,50}?)\W*?[:：|][\s*`<\[]*+", line[: found.start()])
            span = (block.start + offset + found.start(), block.start + offset + found.end())
            purpose = brief(label[1]) if label else _purpose(titles)
            is_address = "://" in found[0]
            doubtful = is_address and not (label or _VISIT.search(block.text))
            add_port(document, found[1], purpose or found[0] * is_address, span, rank, doubtful=doubtful)
