"""The links in a note, in CommonMark's and Obsidian's forms: finding them, and pointing them elsewhere."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from vault_tool.markdown.code import without_code
from vault_tool.markdown.header import body_start
from vault_tool.model.splice import splice

_WRAP = r"\n(?![ \t\r>]*+(?:\n|---|[-*+#]\ ))"  # A line break that a paragraph goes on after.
_GAP = rf"[ \t\r]*+ (?: {_WRAP} [ \t>]*+ )?"
_BARE = r"[^\s()\\]++ | \\\S"
_LINK = rf"""
    \[(?: \[ (?P<wiki> (?: [^\[\]\n]++ | {_WRAP} )++ (?: \[ [^\[\]\n]*+ \] [^\[\]\n]*+ )*+ ) \]\]
      | (?P<label> (?: [^\[\]\\\n]++ | \\. | \n(?![ \t\r]*\n)
          | \[ (?: [^\[\]\n]++ | \[ [^\[\]\n]*+ \] )*+ \] )*+ )
        \]\( {_GAP}
        (?: < (?P<angled> (?: [^<>\n\\]++ | \\. )*+ ) >
          | (?P<bare> (?: {_BARE} | \( (?: {_BARE} | \( (?: {_BARE} | \( [^\s()]*+ \) )*+ \) )*+ \) )*+ ) )
        {_GAP}
        (?: (?<=[\s>]) (?: " (?: [^"\\\n]++ | \\. | {_WRAP} )*+ " | ' (?: [^'\\\n]++ | \\. | {_WRAP} )*+ '
          | \( (?: [^()\\\n]++ | \\. | {_WRAP} )*+ \) ) {_GAP} )? \) )"""
# mdformat writes `\[[a]\]`, or escapes every bracket when it wraps the link or the label has markup.
_ESCAPED_WIKILINK = rf"""\\\[ (?: \[ | \\\[ (?= [^\[\]\n|]*+ (?: \n | (?<!\\)\| ) ) )
    (?P<escaped> (?: [^\[\]\n\\]++ | \\[^\[\]\n] | {_WRAP} )++ ) \\?\]\\\]"""
_DEFINITION = rf"""(?xm) ^ [ \t>]*+ (?: (?: [-*+] | \d++[.)] ) [ \t]++ )?
    \[ (?!\^) (?P<label> (?: [^\[\]\\\n]++ | \\. | {_WRAP} )++ ) \]: {_GAP}
    (?: < (?P<angled> [^<>\n]++ ) > | (?P<bare> [^\s<\[\0] \S*+ ) )
    (?= [ \t\r]*+ $ | [ \t]++ (?: ".*" | '.*' | \(.*\) ) [ \t\r]*+ $ )"""
_HTML = r"""(?xi) < (?<!\\<) (?P<tag> a | img | video | audio | source | track | iframe | embed | object )
    (?=\s) (?: [^<>"']++ | "[^"<]*+" | '[^'<]*+' )*+ >"""
_ATTRIBUTE = r"""(?x) ([\w-]++) \s*+ = \s*+ (?: "([^"]*+)" | '([^']*+)' | ([^\s"'<>]++) )"""
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_LABEL = str.maketrans(
    {"[": "(", "]": ")", "|": "¦", "<": "‹", ">": "›", "`": "'", "\\": "/", "{": "(", "}": ")", "$": "＄"}
)

# `reference` is the definition `[label]: address`, and `path` is a canvas's card for a file.
Kind = Literal["wiki", "markdown", "reference", "html", "file", "path"]


class Link(NamedTuple):
    """`text[start:end]` is the whole link, with the `!` of an embed; in a definition or HTML, its address.

    The target of a `file` link is its URL as written, still %-encoded; other targets are decoded.
    """

    target: str
    anchor: str
    label: str
    line: int
    start: int
    end: int
    kind: Kind
    embed: bool


class _Found(NamedTuple):
    """A link before its line is counted, with the place of its target."""

    target: str
    anchor: str
    label: str
    start: int
    end: int
    kind: Kind
    embed: bool
    target_start: int
    target_end: int


def find_links(text: str) -> list[Link]:
    """List the links in a note, leaving out those in code."""
    return _numbered(text, _scan(text))


def _numbered(text: str, found: list[_Found]) -> list[Link]:
    line, counted, links = 1, 0, []
    for target, anchor, label, start, end, kind, embed, _, _ in found:
        line += text.count("\n", counted, start)
        counted = start
        links.append(Link(target, anchor, label, line, start, end, kind, embed))
    return links


def _scan(text: str) -> list[_Found]:
    inline = "[[" in text or "](" in text or "\\[\\[" in text
    may_define = "]:" in text
    defined = may_define and re.search(r"\[(?!\^)[^\[\]]*+\]:", text)
    tagged = "<" in text and re.search(r"<[A-Za-z]++\s", text)
    if not (inline or defined or tagged):
        return []
    body = body_start(text)
    prose = text[:body] + without_code(text[body:])
    found = [*_inline_links(text, prose, body)] if inline else []
    if defined or tagged:
        found += _definitions(text, prose, body) if may_define else ()
        found += _html_links(text, prose, body)
        found.sort(key=lambda each: each.start)
    return found


@cache
def _link_pattern(escapes: bool) -> re.Pattern[str]:
    """The pattern that finds inline links.

    With no escapes to pass over, it starts with one character, which is quick to find.
    """
    return re.compile(rf"{_ESCAPED_WIKILINK} | \\. | {_LINK}" if escapes else _LINK, re.X)


def _matches(link: re.Pattern[str], prose: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for found in link.finditer(prose, start, end):
        if found.lastgroup:
            yield found
            if "[" in (found["label"] or ""):  # A linked image holds a second link.
                yield from _matches(link, prose, *found.span("label"))


def _inline_links(text: str, prose: str, body: int) -> Iterator[_Found]:
    for match in _matches(_link_pattern("\\" in prose), prose, 0, len(prose)):
        (start, end), group = match.span(), match.lastgroup or ""
        embed = text[start - 1 : start] == "!" and text[max(start - 2, 0) : start] != "\\!"
        whole = (start - embed, end)
        if group == "escaped" and "|" not in match[group] and _is_in_a_fact(text, start, body):
            continue
        if group in ("wiki", "escaped"):
            quoted = start < body and _in_single_quotes(text, start - embed)
            found = _wikilink(text, match.span(group), whole, embed, quoted)
        else:
            label = text[match.start("label") : match.end("label")]
            found = _addressed(text, match.span(group), whole, "markdown", label, embed)
        if found:
            yield found


def _is_in_a_fact(text: str, start: int, body: int) -> bool:
    """Whether brackets stand in a fact's value on a page, where they are a source's text, escaped by us."""
    before = text[max(start - 1000, 0) : start]  # No value is longer.
    opening = max(map(before.rfind, ("\n- ", "\n\n", "\n\r\n")))
    return "wiki_id" in text[:body] and "::" in before[opening + 1 :]


def _wikilink(
    text: str, inside: tuple[int, int], whole: tuple[int, int], embed: bool, quoted: bool
) -> _Found | None:
    start, end = inside
    place, bar, label = text[start:end].partition("|")
    written, _, anchor = (place.removesuffix("\\") if bar else place).partition("#")
    target, anchor = _unformatted(written), anchor and _unformatted(anchor)
    if not target and not anchor:
        return None
    target = target.replace("''", "'") if quoted else target
    at = start + len(written) - len(written.lstrip())
    label = label and _unwrapped(label)
    return _Found(target, anchor, label, *whole, "wiki", embed, at, at + len(written.strip()))


def _unwrapped(text: str) -> str:
    return (re.sub(r"[ \t\r]*+\n[ \t>]*+", " ", text) if "\n" in text else text).strip()


def _unformatted(name: str) -> str:
    """A name in a wikilink, without the line breaks and escapes that a formatter put there."""
    return _unwrapped(_ESCAPED.sub(r"\1", name) if "\\" in name else name)


def _in_single_quotes(text: str, start: int) -> bool:
    """Whether a place in a header is inside a value in single quotes, where `'` is written twice."""
    before = text[text.rfind("\n", 0, start) + 1 : start]
    return before.endswith("'") or bool(re.search(r"(?:: |- |[\[,] ?)'(?:[^']|'')*+\Z", before))


def _addressed(
    text: str, place: tuple[int, int], whole: tuple[int, int], kind: Kind, label: str, embed: bool
) -> _Found | None:
    """Read the link whose address stands at `place`, unless it leads to the web."""
    address = text[place[0] : place[1]]
    is_file = address[:8].lower() == "file:///"
    if not address or (not is_file and _SCHEME.match(address)):
        return None
    written, *rest = re.split(r"(?<!&)\\?#", address, maxsplit=1) if "#" in address else [address]
    if "?" in written and not is_file:  # `plan.png?raw=true`; a note's name may hold a `?` too.
        written = re.sub(r"(\.\w++)\?[^./]*+\Z", r"\1", written)
    target, anchor = _decoded(written), unquote(_decoded("".join(rest)))
    if is_file:
        kind = "file"
    else:
        target = unquote(target)
    return _Found(target, anchor, label, *whole, kind, embed, place[0], place[0] + len(written))


def _decoded(written: str) -> str:
    if "&" in written and ";" in written:
        import html

        written = re.sub(r"(?<!\\)&#?\w++;", lambda entity: html.unescape(entity[0]), written)
    return _ESCAPED.sub(r"\1", written) if "\\" in written else written


def _definitions(text: str, prose: str, body: int) -> Iterator[_Found]:
    """The definitions of reference links. An unused one such as `[todo]: soon` counts if it names a file."""
    matches = list(re.compile(_DEFINITION).finditer(prose, body))
    labels = re.findall(r"\[([^\[\]]++)\](?!\(|:\s*+\S++[ \t\r]*+(?:\n|\Z))", prose[body:]) if matches else []
    used = {_unwrapped(label).casefold() for label in labels}
    for match in matches:
        place = match.span(match.lastgroup or 0)
        found = _addressed(text, place, place, "reference", "", False)
        wanted = _unwrapped(match["label"]).casefold() in used
        if found and (wanted or re.search(r"\.[A-Za-z]\w{1,5}\Z", found.target)):
            yield found


def _html_links(text: str, prose: str, body: int) -> Iterator[_Found]:
    for tag in re.compile(_HTML).finditer(prose, body):
        for attribute in re.compile(_ATTRIBUTE).finditer(prose, *tag.span()):
            place = attribute.span(attribute.lastindex or 0)
            if attribute[1].lower() in ("href", "src", "poster", "data") and (
                found := _addressed(text, place, place, "html", "", tag["tag"].lower() != "a")
            ):
                yield found


def retarget(text: str, changes: Sequence[tuple[Link, str]]) -> str:
    """Point links found in this text at new targets, each written in the style of the old one."""
    targets = {link.start: target for link, target in changes}
    body = body_start(text)
    found, edits = _scan(text), []
    for link, (*_, start, end) in zip(_numbered(text, found), found, strict=True):
        if targets.get(link.start, link.target) != link.target:
            new = _restyle(targets[link.start], text[start:end], link, angled=text[start - 1] == "<")
            if start < body and _in_single_quotes(text, link.start):
                new = new.replace("'", "''")
            edits.append((start, end, new))
    return splice(text, sorted(edits))


def with_ending_of(link: Link, target: str) -> str:
    """The target with `.md` if the link's present one has it, and otherwise without."""
    if not link.target.lower().endswith(".md"):
        return target.removesuffix(".md")
    return target if target.lower().endswith(".md") else f"{target}.md"


def _restyle(target: str, old: str, link: Link, *, angled: bool) -> str:
    if link.kind == "file":
        return re.sub(r"[\s()<>]", lambda found: quote(found[0]), target)
    target = with_ending_of(link, target)
    if link.kind == "wiki":
        return target
    if re.search(r"%[89A-Fa-f][0-9A-Fa-f]", old):
        return quote(target)
    unsafe = r"[%#<>\\:]" if angled and "%20" not in old else r"[%#<>\\:\s()\[\]`$]"
    unsafe += r"""|["'&=]""" if link.kind == "html" else r"|&(?=\w+;)"
    return re.sub(unsafe, lambda found: quote(found[0]), target)


def wikilink(path: str, label: str) -> str:
    """A path-qualified link. Labels cannot hold escapes, so risky characters become look-alikes."""
    target = path.removesuffix(".md")
    safe = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", label).translate(_LABEL).split())
    safe = re.sub(r"(?<=%)%|(?<=:):", lambda found: "％" if found[0] == "%" else "：", safe)
    return f"[[{target}|{safe}]]" if safe else f"[[{target}]]"
