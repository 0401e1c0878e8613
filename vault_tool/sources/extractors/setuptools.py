"""Reads setup.cfg, and the literal arguments in setup.py, which is parsed and never run."""

import ast
import configparser
import re
import warnings

from vault_tool.model.messages import msg
from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.extractors.common import add_license, add_people, add_text
from vault_tool.sources.extractors.requirements import add_requirement, is_for_development
from vault_tool.sources.registry import extractor

_PLAIN = {"description": "description", "summary": "description", "version": "version", "url": "homepage"}
_LISTS = {"install_requires": "dependency", "tests_require": "dev-dependency"}


def _add(document: Document, key: str, value: str, span: Span) -> None:
    """Add one option, or one item of a list option. A nested key reads `extras_require.docs`."""
    key, _, group = key.partition(".")
    if key in _PLAIN and not value.startswith(("attr:", "file:")):
        add_text(document, _PLAIN[key], value, span)
    elif key == "license":
        add_license(document, value, span)
    elif key in ("author", "maintainer"):
        add_people(document, key, value, span)
    elif key == "python_requires":
        document.add("runtime", f"Python {value}", span)
    elif key in _LISTS:
        add_requirement(document, _LISTS[key], value, span)
    elif key == "extras_require":
        add_requirement(
            document, "dev-dependency" if is_for_development(group) else "optional-dependency", value, span
        )
    elif key == "entry_points" and group in ("console_scripts", "gui_scripts"):
        document.add("command", value.partition("=")[0], span)


@extractor("setup_cfg", files=["setup.cfg"], manifest=True)
def read_cfg(document: Document) -> None:
    """Add the metadata and options of a setup.cfg."""
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(document.text, document.name)
    except configparser.Error as error:
        raise ValueError(
            msg("it is not a valid INI file: {error}", error=error.message.splitlines()[0])
        ) from None
    for (section, option), span in _option_spans(document).items():
        value = parser.get(section, option, fallback="")
        if section in ("metadata", "options"):
            key = option.replace("-", "_")
        elif section.startswith("options."):
            key = f"{section.removeprefix('options.')}.{option}"
        else:
            continue
        if key in ("name", "python_requires"):
            document.add("language", "Python", span)
        if key in _LISTS or "." in key:
            for item in filter(None, value.splitlines()):
                _add(document, key, item, document.narrowed(span, item))
        else:
            _add(document, key, value, span)


def _option_spans(document: Document) -> dict[tuple[str, str], Span]:
    spans: dict[tuple[str, str], Span] = {}
    section, key = "", ("", "")
    for start, line in lines(document.text):
        if header := re.match(r"\[([^\]]++)\]", line):
            section = header[1]
        elif option := re.match(r"([\w.-]++)\s*+[=:]", line):
            key = (section, option[1].lower())
            spans[key] = (start, start + len(line))
        elif line[:1].isspace() and line.strip() and key in spans:
            spans[key] = (spans[key][0], start + len(line))
    return spans


@extractor("setup_py", files=["setup.py"], manifest=True)
def read_py(document: Document) -> None:
    """Add the literal arguments of the `setup()` call."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(document.text)
    except (SyntaxError, MemoryError):
        document.complete = False  # Old projects keep a Python 2 setup.py, which is no fault to warn about.
        return
    named = {ast.unparse(s.targets[0]): s.value for s in tree.body if isinstance(s, ast.Assign)}
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and getattr(call.func, "id", getattr(call.func, "attr", "")) == "setup":
            document.add("language", "Python", _span(document, call.func))
            for argument in call.keywords:
                if isinstance(argument.value, ast.Name) and argument.value.id in named:
                    _add_literals(document, argument.arg or "", named[argument.value.id])
                else:
                    _add_literals(document, argument.arg or "", argument.value, argument)


def _add_literals(document: Document, key: str, node: ast.expr, quoted: ast.keyword | None = None) -> None:
    match node:
        case ast.Constant(value=str(value)):
            _add(document, key, value, _span(document, quoted or node))
        case ast.List(elts=items) | ast.Tuple(elts=items):
            for item in items:
                _add_literals(document, key, item)
        case ast.Dict(keys=keys, values=values):
            for name, item in zip(keys, values, strict=True):
                if isinstance(name, ast.Constant):
                    _add_literals(document, f"{key}.{name.value!s}".lstrip("."), item)


def _span(document: Document, node: ast.expr | ast.keyword) -> Span:
    def offset(line: int, column: int) -> int:  # ast counts columns in bytes.
        start = document.line_start(line)
        return start + len(document.text[start : start + column].encode()[:column].decode(errors="ignore"))

    return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)
