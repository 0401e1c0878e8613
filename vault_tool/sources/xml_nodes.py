"""XML elements together with where they stand."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple
from xml.parsers import expat

from vault_tool.model.messages import msg
from vault_tool.sources.document import Span


class Element(NamedTuple):
    """An element. One that is missing reads as empty."""

    children: dict[str, list["Element"]]
    parts: list[str]
    bounds: list[int]
    attributes: dict[str, str]

    @property
    def text(self) -> str:
        return "".join(self.parts).strip()

    @property
    def span(self) -> Span:
        return self.bounds[0], self.bounds[-1]

    def all(self, path: str) -> list["Element"]:
        found = [self]
        for tag in path.split("/"):
            found = [child for element in found for child in element.children.get(tag, ())]
        return found

    def at(self, path: str) -> "Element":
        return next(iter(self.all(path)), Element({}, [], [0], {}))


@lru_cache(maxsize=32)
def parse_xml(text: str) -> Element:
    """Parse XML into elements with spans. ElementTree does not say where an element stands."""
    content = text.encode()
    parser = expat.ParserCreate("utf-8")
    stack = [Element(defaultdict(list), [], [0], {})]
    reached = [0, 0]

    def offset() -> int:
        reached[:] = (
            parser.CurrentByteIndex,
            reached[1] + len(content[reached[0] : parser.CurrentByteIndex].decode()),
        )
        return reached[1]

    def opened(tag: str, attributes: dict[str, str]) -> None:
        stack.append(Element(defaultdict(list), [], [offset()], attributes))
        stack[-2].children[tag].append(stack[-1])

    def closed(tag: str) -> None:
        end = offset()  # Of an end tag its start, and of an empty element its end.
        stack.pop().bounds.append(text.index(">", end) + 1 if text.startswith(f"</{tag}", end) else end)

    def refuse(*_: object) -> None:
        raise ValueError(msg("it declares XML entities, which are not expanded"))

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = opened, closed, refuse
    parser.CharacterDataHandler = lambda data: stack[-1].parts.append(data)
    parser.UseForeignDTD(True)  # Maven accepts HTML's entities, such as &oslash;.
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise ValueError(msg("it is not valid XML: {error}", error=error)) from None
    return stack[0]
