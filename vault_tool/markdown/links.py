"""Wikilinks, Markdown links and `file:///` links: finding them, and pointing them elsewhere."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from vault_tool.markdown.code import without_code
from vault_tool.markdown.header import body_start
from vault_tool.model.splice import splice

_LINK = r"""
    \[(?: \[ (?P<wiki> [^\[\]\n]++ (?: \[ [^\[\]\n]*+ \] [^\[\]\n]*+ )*+ ) \]\]
      | (?P<label> (?: [^\[\]\\\n]++ | \\. | \n(?![ \t\r]*\n) | \[ [^\[\]\n]*+ \] )*+ ) \]\( [ \t]*+
        (?: < (?P<angled> [^<>\n]*+ ) > | (?P<bare> (?: [^\s()\\]++ | \\\S | \( [^\s()]*+ \) )*+ ) )
        (?: [ \t]++ (?: "[^"\n]*+" | '[^'\n]*+' ) )? [ \t]*+ \) )"""
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_LABEL = str.maketrans(
    {"[": "(", "]": ")", "|": "¦", "<": "‹", ">": "›", "`": "'", "\\": "/", "{": "(", "}": ")", "$": "＄"}
)


class Link(NamedTuple):
    """`text[start:end]` is the whole link, with the `!` of an embed.

    The target of a `file` link is its URL as written, still %-encoded; other targets are decoded.
    """

    target: str
    anchor: str
    label: str
    line: int
    start: int
    end: int
    kind: Literal["wiki", "markdown", "file"]
    embed: bool


def find_links(text: str) -> list[Link]:
    """List the links in a file, leaving out those in code."""
    return [link for link, _ in _scan(text)]


def _scan(text: str) -> Iterator[tuple[Link, int]]:
    """Each link, with the offset at which its target is written."""
    if "[[" not in text and "](" not in text:
        return
    body = body_start(text)
    prose = text[:body] + without_code(text[body:])
    line, counted = 1, 0
    for found in _matches(_link_pattern("\\" in prose), prose, 0, len(prose)):
        start = found.start()
        line += text.count("\n", counted, start)
        counted = start
        read = _wikilink(text, found, body) if found["wiki"] else _markdown_link(text, found)
        if read:
            kind, target, anchor, label, at = read
            embed = text[start - 1 : start] == "!" and text[max(start - 2, 0) : start] != "\\!"
            yield Link(target, anchor, label, line, start - embed, found.end(), kind, embed), at


@cache
def _link_pattern(escapes: bool) -> re.Pattern[str]:
    """The pattern that finds links.

    With no escapes to pass over, it starts with one character, which is quick to find.
    """
    return re.compile(rf"\\. | {_LINK}" if escapes else _LINK, re.X)


def _matches(link: re.Pattern[str], prose: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for found in link.finditer(prose, start, end):
        if found.lastgroup:
            yield found
            if "[" in (found["label"] or ""):  # A linked image holds a second link.
                yield from _matches(link, prose, *found.span("label"))


_Parts = tuple[Literal["wiki", "markdown", "file"], str, str, str, int]


def _wikilink(text: str, found: re.Match[str], body: int) -> _Parts | None:
    start, end = found.span("wiki")
    place, bar, label = text[start:end].partition("|")
    written, _, anchor = (place.removesuffix("\\") if bar else place).partition("#")
    target = written.strip()
    if not target and not anchor.strip():
        return None
    if start < body and _in_single_quotes(text, found.start()):
        target = target.replace("''", "'")
    return "wiki", target, anchor.strip(), label.strip(), start + len(written) - len(written.lstrip())


def _in_single_quotes(text: str, start: int) -> bool:
    return text[start - 1 : start] == "'"


def _markdown_link(text: str, found: re.Match[str]) -> _Parts | None:
    start, end = found.span("bare" if found["angled"] is None else "angled")
    address = text[start:end]
    is_file = address[:8].lower() == "file:///"
    if not address or (not is_file and _SCHEME.match(address)):
        return None
    target, _, anchor = (_ESCAPED.sub(r"\1", address) if "\\" in address else address).partition("#")
    label = text[found.start("label") : found.end("label")]
    if is_file:
        return "file", target, unquote(anchor), label, start
    return "markdown", unquote(target), unquote(anchor), label, start


def retarget(text: str, changes: Sequence[tuple[Link, str]]) -> str:
    """Point links found in this text at new targets, each written in the style of the old one."""
    targets = {link.start: target for link, target in changes}
    body = body_start(text)
    edits = []
    for link, at in _scan(text):
        if targets.get(link.start, link.target) != link.target:
            old = _written_target(text, link, at)
            new = _restyle(targets[link.start], old, link, angled=text[at - 1] == "<")
            if at < body and _in_single_quotes(text, link.start):
                new = new.replace("'", "''")
            edits.append((at, at + len(old), new))
    return splice(text, sorted(edits))


def _written_target(text: str, link: Link, at: int) -> str:
    if link.kind == "wiki":
        return re.split(r"#|\\?\|", text[at : link.end - 2])[0].rstrip()
    return re.split(r"\\?#|>" if text[at - 1] == "<" else r"\\?#|\s", text[at : link.end - 1])[0]


def _restyle(target: str, old: str, link: Link, *, angled: bool) -> str:
    if link.kind == "file":
        return re.sub(r"[\s()<>]", lambda found: quote(found[0]), target)
    if not link.target.lower().endswith(".md"):
        target = target.removesuffix(".md")
    elif not target.lower().endswith(".md"):
        target += ".md"
    if link.kind == "wiki":
        return target
    if re.search(r"%[89A-Fa-f][0-9A-Fa-f]", old):
        return quote(target)
    unsafe = r"[%#<>\\:]" if angled and "%20" not in old else r"[%#<>\\:\s()\[\]`$]"
    return re.sub(unsafe, lambda found: quote(found[0]), target)


def wikilink(path: str, label: str) -> str:
    """A path-qualified link. Labels cannot hold escapes, so risky characters become look-alikes."""
    target = path.removesuffix(".md")
    safe = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", label).translate(_LABEL).split())
    safe = re.sub(r"(?<=%)%|(?<=:):", lambda found: "％" if found[0] == "%" else "：", safe)
    return f"[[{target}|{safe}]]" if safe else f"[[{target}]]"
