"""Source text as Markdown that does nothing: no link, tag, checkbox, template command or query.

Templater, Dataview and grep ignore backslashes and code spans, so the sequences that they act on are
broken up in the raw text too.
"""

import re
from functools import lru_cache

_UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_ACTIVE = re.compile(
    rf"""(?![^\W_]) (?:                                # spares letters and digits all that follows
      (?P<entity> [{_UNPRINTABLE}] | \A\s | \s\Z )
    | (?P<angle> <(?![ =\d]) | <(?=[^\s<>@]*+@) )
    | [\\`*\[\]|$]
    | (?<=\[)\^ | (?<!\S)\^(?=[A-Za-z0-9-]++\Z)        # footnote, block id
    | (?<=\{{)[{{%] | (?<=%)% | (?<=:):              # template, comment, inline field
    | (?<![A-Za-z0-9/])\#                              # tag, heading
    | (?<![^\W_])_ | _(?![^\W_])                       # emphasis
    | (?<=\S)~ | ~(?=~)
    | (?<=`)=                                          # inline query
    | &(?=\#?\w++;)
    | \A(?: >(?![=\d]) | [-+](?![^\s-]) | =(?==*+\Z) )   # what opens a block
    )""",
    re.X,
)
_NUMBERED = re.compile(r"\A(\d{1,9})([.)])(?= |\Z)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#([0-9]{1,6});|&(lt|gt|amp);")
AROUND_URL = re.compile(r"(?<!\\)<(\w{2,10}://[^\s<>]+)>")
_NAMED = {"lt": "<", "gt": ">", "amp": "&"}
_UNFIT_FOR_CODE = re.compile(
    rf"[`{_UNPRINTABLE}]|\A(?:\s|\$?=|\Z)|\s\Z|\[(?:[\[^]|.\])|\]\(|<(?![ =\d])|\{{[{{%]|%%|::"
)


@lru_cache(maxsize=1024)  # Paths and labels recur on every line of a page.
def inert(text: str) -> str:
    """The text on one line, escaped only where it would otherwise act."""
    escaped = _NUMBERED.sub(r"\1\\\2", _ACTIVE.sub(_escape, text))
    # One `==` is a version pin; two would highlight what lies between them.
    return re.sub("(?<==)=", r"\\=", escaped) if escaped.count("==") > 1 else escaped


def _escape(found: re.Match[str]) -> str:
    if found.lastgroup == "entity":
        return f"&#{ord(found[0])};"
    return "&lt;" if found.lastgroup == "angle" else "\\" + found[0]


def plain(markdown: str) -> str:
    """Undo Markdown's backslash escapes and character references."""
    return _ESCAPE.sub(_unescape, markdown) if "\\" in markdown or "&" in markdown else markdown


def shown(markdown: str) -> str:
    """As `plain`, and without the angle brackets that linters put around a bare address."""
    return plain(AROUND_URL.sub(r"\1", markdown) if "<" in markdown else markdown)


def _unescape(found: re.Match[str]) -> str:
    return found[1] or (chr(int(found[2])) if found[2] else _NAMED[found[3]])


def fenced(text: str) -> str:
    """Many lines as one code block. `unbroken` gives their words back."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}text\n{broken_up(text)}\n{fence}"


def broken_up(code: str) -> str:
    """Break up template commands with a zero-width space.

    Templater runs `<%` even in code, and Dataview runs code that starts with `=`.
    """
    return re.sub(r"(?<=<)(?=%)|\A(?=\s*+\$?=)", "\u200b", code)


def unbroken(text: str) -> str:
    """Restore the template commands that `broken_up` broke."""
    return text.replace("<\u200b%", "<%")


def quoted(text: str) -> str:
    """An evidence quote on one line: a code span when that is safe, else escaped inside “…”."""
    return f"“{inert(text)}”" if _UNFIT_FOR_CODE.search(text) else f"`{text}`"


def unquoted(markdown: str) -> str:
    """The text of a quote. One that was typed by hand may have straight quotation marks, or none."""
    ends = markdown[:1] + markdown[1:][-1:]
    if ends == "``":
        return markdown[1:-1]
    return shown(markdown[1:-1] if ends in ("“”", '""') else markdown)
