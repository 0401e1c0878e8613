"""Finds known names in prose, and tells the project `orders` from the word."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, chain, pairwise

from vault_tool.model.facts import Finding
from vault_tool.model.segmenting import words
from vault_tool.privacy.secrets import find_contacts, find_secrets
from vault_tool.sources.document import Document, Span
from vault_tool.sources.outline import visible

_HAN = "\u3400-\u9fff"
_PIECE = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]++")
_LETTER = rf"[^\W{_HAN}]"
_JOINED_BEFORE = re.compile(rf"(?:{_LETTER}[-./\\]?|[@$/.\\-])\Z")
_JOINED_AFTER = re.compile(rf"[-./\\@]?{_LETTER}|[+#(=]")
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[!-~]*+|(?<=\]\()[^()\s]*+|</?[a-zA-Z][^<>]*+>|(?m:^ {0,3}\[[^\[\]\n]*+\]:.*+)"
)
_KIND_AFTER = re.compile(
    r"[`*]{0,2} ?(?:(?:project|service|library|package|repo|repository|crate)\b|项目|服务|仓库)"
)
_AS_A_VERB = re.compile(r"(?i)\b(?:a|an|to|each|every|any|your|this|that) \Z")
# Folders are often called this, and so are variables: even a code span is no sign of the project.
_GENERIC = re.compile(
    "api|apps?|backend|blog|build|cli|client|code|common|config|core|data|demo|docs?|example|frontend|home"
    "|lib|main|notes|project|scripts|server|service|site|src|tests?|tmp|tools?|ui|utils|web|website"
)
_CONTEXT = 60
_FEW_NAMES = 300  # Up to here, searching a text for each name is quicker than splitting it into words.

# Names in lower case and as spelled, by where their first word starts and by their length, longest first.
_Shapes = dict[tuple[int, int], dict[str, str]]


@cache
def _common_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("common_words.txt").read_text("utf-8").split())


def is_ordinary(name: str) -> bool:
    """Whether a name is very short, or made of common English words."""
    parts = name.lower().split()
    stems = (
        {part, *(part.removesuffix(end) for end in ("s", "es", "ed", "d", "ing", "er", "r"))}
        for part in parts
    )
    return len(name) <= 3 or all(not _common_words().isdisjoint(forms) for forms in stems)


@lru_cache(maxsize=4)
def _index(names: frozenset[str]) -> dict[str, _Shapes]:
    """The names by their first word, so that a text is passed over once however many there are."""
    index: dict[str, _Shapes] = {}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if len(name) > 1 and not name.isdigit() and (first := _PIECE.search(name)):
            shapes = index.setdefault(first[0].lower(), {})
            shapes.setdefault((first.start(), len(name)), {}).setdefault(name.lower(), name)
    return index


def _lines_naming(text: str, names: Collection[str], skip: Collection[str]) -> list[Span]:
    """The lines in which a name may start. With many names, that is the whole text."""
    if len(names) > _FEW_NAMES:
        return [(0, len(text))]
    folded = text.casefold()
    sought = {name.casefold().strip() for name in names if name not in skip} - {""}
    if not (places := sorted(at for name in sought for at in _places_apart(name, folded))):
        return []
    # Folding may change a text's length, but not its lines.
    numbers = accumulate(folded.count("\n", *gap) for gap in pairwise([0, *places]))
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return [(starts[at], starts[at + 1]) for at in dict.fromkeys(numbers)]


def _places_apart(name: str, folded: str) -> Iterator[int]:
    """Where a name stands in a text, unless Latin letters join it to a longer word, as `gin` in `plugin`."""
    at = folded.find(name)
    while at >= 0:
        end = at + len(name)
        edges = (folded[max(at - 1, 0) : at + 1], folded[end - 1 : end + 1])
        if not any(len(edge) == 2 and edge.isascii() and edge.isalpha() for edge in edges):
            yield at
        at = folded.find(name, at + 1)


def _occurrences(prose: str, names: frozenset[str], lines: list[Span]) -> Iterator[tuple[str, int, int]]:
    index, reached = _index(names), 0
    for piece in chain.from_iterable(_PIECE.finditer(prose, *line) for line in lines):
        shapes = index.get(piece[0].lower())
        for (lead, length), spellings in shapes.items() if shapes else ():
            start = piece.start() - lead
            if start >= reached and (name := spellings.get(prose[start : start + length].lower())):
                reached = start + length
                yield name, start, reached


def _on_word_boundaries(before: str, name: str, after: str) -> bool:
    """Whether a match is a whole word. In Chinese, 同步 is not in 不同步骤."""
    head = re.split(rf"[^{_HAN}]", before)[-1] + name
    tail = re.split(rf"[^{_HAN}]", after)[0]
    pieces = re.findall(rf"[{_HAN}]+|[^{_HAN}]+", head + tail)
    cuts = {0, *accumulate(len(w) for p in pieces for w in (words(p) if re.match(f"[{_HAN}]", p) else [p]))}
    return {len(head) - len(name), len(head)} <= cuts


def _is_a_mention(name: str, before: str, written: str, after: str) -> bool:
    if re.match(_LETTER, written) and _JOINED_BEFORE.search(before[-2:]):
        return False
    if re.match(_LETTER, written[-1]) and _JOINED_AFTER.match(after):
        return False
    is_span = before.endswith("`") and after.startswith("`")
    if before.count("`") % 2 and not is_span:
        return False
    is_link = before.rstrip("`*").endswith("[") and after.lstrip("`*").startswith(("](", "][", "]]"))
    is_called_one = bool(_KIND_AFTER.match(after)) and not _AS_A_VERB.search(before)
    if re.search(f"[{_HAN}]", name):
        is_marked = is_span or is_link or is_called_one or before.endswith(("《", "「", "“", "**"))
        return (is_marked or len(name) > 2) and _on_word_boundaries(before, written, after)
    if not is_ordinary(name):
        return True
    if _GENERIC.fullmatch(name.lower()):
        return is_link and bool(re.match(rf"[`*]*+\]\((?:\.\./|https?:[^()]*/){re.escape(name)}/?\)", after))
    # A capital in mid-sentence, or a Latin word in a Chinese sentence, is a name.
    is_capitalised = written == name and not name.islower() and re.search(r"(?:\b[a-z]++|,) \Z", before)
    in_chinese = (
        written == name and re.search(f"[{_HAN}] ?\\Z", before) and re.match(f" ?[{_HAN}，。、]", after)
    )
    return bool(is_span or is_link or is_called_one or is_capitalised or in_chinese)


def _quoted(text: str, prose: str, start: int, end: int) -> Span:
    """The words around a name, or the name alone where those hold something private."""
    before = re.split(r"\n|[.!?] |[。！？|]|\0", prose[max(start - _CONTEXT, 0) : start])[-1]
    after = re.split(r"\n|(?<=[.!?]) |(?<=[。！？])|\||\(?\0", prose[end : end + _CONTEXT])[0]
    before = before.partition(" ")[2] if len(before) == _CONTEXT else before
    after = after.rpartition(" ")[0] if len(after) == _CONTEXT else after
    around = text[max(start - 300, 0) : end + 300]
    private = find_secrets(around) or find_contacts(around)
    return (start, end) if private else (start - len(before), end + len(after))


def find_mentions(text: str, id: str, names: Collection[str], skip: Collection[str] = ()) -> list[Finding]:
    """Find the first mention of each name in a text, outside code and addresses.

    A name in `skip` is not reported, but still hides any shorter name inside it.
    """
    if not (lines := _lines_naming(text, names, skip)):
        return []
    shown = visible(text, id)
    prose = _ADDRESS.sub(lambda match: "\0" * len(match[0]), shown)
    document, found = Document(text, id), set(skip)
    for name, start, end in _occurrences(prose, frozenset(names), lines):
        if name in found:
            continue
        before = shown[max(start - 200, 0) : start].rpartition("\n")[2]
        if _is_a_mention(name, before, prose[start:end], shown[end : end + 200]):
            found.add(name)
            document.add("mentions", name, _quoted(text, prose, start, end))
    return document.findings
