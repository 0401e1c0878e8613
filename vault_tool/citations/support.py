"""Whether cited lines hold what a sentence says: its code spans, numbers and quoted strings."""

import re
import unicodedata
from http import HTTPStatus

from vault_tool.citations.check import Checker
from vault_tool.citations.footnotes import REFERENCE, read_footnotes
from vault_tool.citations.statements import blocks_of, statements_of
from vault_tool.model.messages import msg
from vault_tool.model.respacing import squeezed

_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)")
_LITERAL = re.compile(r"(`+)(?P<code>[^`]+)\1|[\"“「](?P<said>[^\"“”「」]{1,200})[\"”」]")
_NUMBER = re.compile(r"\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)*")
_ALONE = re.compile(rf"(?<![A-Za-z\d._])(?<![A-Za-z]-){_NUMBER.pattern}")
_NO_CLAIM = re.compile(r"[-*+|:>\s]*(?:\[\[[^\[\]]*\]\]\s*)*|<!--.*|.*[:：]", re.DOTALL)


def unsupported(sentence: str, lines: str) -> list[str]:
    """The code spans, quoted strings and numbers of a sentence that the lines lack."""
    sentence, held = _LINK.sub("]", sentence), _comparable(lines)
    missing = []
    for found in _LITERAL.finditer(sentence):
        literal = (found["code"] or found["said"].rstrip(".,。，")).strip()
        wanted = _comparable(literal.removesuffix("()"))
        # `Settings.port` is rarely spelled so where it is defined.
        parts = wanted.split(".") if re.fullmatch(r"[a-z_]\w*(?:\.[a-z_]\w*)+", wanted) else [wanted]
        # Nor is `POST /users` or `var/config`, which code builds from their parts.
        if re.fullmatch(r"(?:[A-Z]{3,7} /|/)?[\w.-]+(?:/[\w.-]+)*", literal) and "/" in literal:
            parts = wanted.replace("/", " ").split()
        if not all(re.search(rf"(?<![a-z\d]){re.escape(part)}(?![a-z\d])", held) for part in parts):
            missing.append(" ".join(literal.split()))
    numbers = set(map(_value, _NUMBER.findall(held))) | set(map(_value, re.findall(r"\d+", held)))
    numbers |= _statuses_in(held)
    for number in _ALONE.findall(unicodedata.normalize("NFKC", _LITERAL.sub(" ", sentence))):
        if not any(f"{known}.".startswith(f"{_value(number)}.") for known in numbers):
            missing.append(number)
    return list(dict.fromkeys(missing))


def _statuses_in(held: str) -> set[str]:
    """The codes of the HTTP statuses that lines name, as `StatusNotFound` or `HttpStatus.NOT_FOUND` do."""
    letters = re.sub("[^a-z]", "", held)
    names = ((str(status.value), status.name.replace("_", "").lower()) for status in HTTPStatus)
    return {code for code, name in names if re.search(f"status(?:code)?s?{name}", letters)}


def _comparable(text: str) -> str:
    return squeezed(unicodedata.normalize("NFKC", text)).casefold().replace("'", '"')


def _value(number: str) -> str:
    return re.sub(r"[,_]|\A0+(?=\d)", "", number)


def support_notes(checker: Checker, text: str, earlier: str = "") -> list[str]:
    """A sentence for each statement that says more than its lines do. Those of `earlier` are passed over."""
    checked = {found.footnote.name: found for found in checker.check_page(text)}
    old = {note.name: note.stored.id for note in read_footnotes(earlier) if note.stored}
    notes = []
    for statement in statements_of(text, read_footnotes(text)) if checked else ():
        cited = [checked[name] for name in statement.names if name in checked]
        if statement.text in earlier and all(old.get(c.footnote.name) == c.stored.id for c in cited):
            continue
        lines = "\n".join(f"{found.source}\n{checker.quote(found)}" for found in cited)
        if cited and (missing := unsupported(statement.sentence, lines)):
            said, where = ", ".join(f"“{word}”" for word in missing), ", ".join(c.stored.where for c in cited)
            notes.append(
                msg(
                    "Line {line} says {said}, which is not in the cited lines ({where}).",
                    line=statement.line,
                    said=said,
                    where=where,
                )
            )
    return notes


def uncited_notes(text: str, earlier: str = "") -> list[str]:
    """A sentence for each paragraph that cites nothing. Those of `earlier` are passed over."""
    footnotes = read_footnotes(text)
    cited, notes = {note.name for note in footnotes if note.stored}, []
    blocks = [b for b in blocks_of(text, footnotes) if b.kind == "text"]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        said = text[block.start : block.end]
        heads_table = following and re.fullmatch(r"[|:\s-]+", text[following.start : following.end])
        if heads_table or said in earlier or _NO_CLAIM.fullmatch(said):
            continue
        if cited.isdisjoint(REFERENCE.findall(said)):
            opening = " ".join(said.split())
            notes.append(
                msg(
                    "Line {line} cites nothing: “{opening}{value}”",
                    line=block.line,
                    opening=opening[:60],
                    value="…" * (len(opening) > 60),
                )
            )
    return notes
