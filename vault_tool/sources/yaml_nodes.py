"""YAML values together with where they stand. Scalars stay text, so that `3.10` is not `3.1`."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml
from yaml.composer import Composer

from vault_tool.model.messages import msg
from vault_tool.sources.document import Span
from vault_tool.sources.positions import Node

_MOST_VALUES = 100_000  # Aliases of aliases can multiply a small file without end.


@lru_cache(maxsize=8)  # A workspace's file is consulted for each member.
def parse_yaml(text: str) -> Node:
    """Parse a file's first document."""
    return next(iter(parse_yaml_documents(text)), Node(None, (), {}))


def parse_yaml_documents(text: str) -> list[Node]:
    """Parse each document of a file, with aliases and `<<` merges followed."""
    # YAML allows a tab between words, where PyYAML wants a space.
    spaced = re.sub(r"(?<=\S)[ \t]++", lambda gap: " " * len(gap[0]), text) if "\t" in text else text
    try:
        roots = _compose(spaced)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(
            msg("it is not valid YAML") + (msg(" (at line {line})", line=mark.line + 1) if mark else "")
        ) from None
    documents = []
    for root in roots:
        spans: dict[tuple[str | int, ...], Span] = {}
        documents.append(Node(_data(root, None, (), spans), (), spans))
    return documents


def _compose(text: str) -> list[yaml.Node]:
    """Compose with libyaml's quicker parser if it can. PyYAML's own has the last word on what is invalid."""
    # The two treat byte order marks and tabs differently.
    if yaml.__with_libyaml__ and "\ufeff" not in text and "\t" not in text:

        class Loader(Composer, yaml.CSafeLoader):  # libyaml's own composer crashes on deep nesting.
            def __init__(self, stream: str) -> None:
                yaml.CSafeLoader.__init__(self, stream)
                Composer.__init__(self)

        with suppress(yaml.YAMLError, UnicodeError):
            return list(yaml.compose_all(text, Loader=Loader))
    return list(yaml.compose_all(text, Loader=yaml.SafeLoader))


def _pairs(node: yaml.Node, seen: set[int]) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values. Its own win over merged ones, and earlier merges over later ones."""
    if not isinstance(node, yaml.MappingNode) or id(node) in seen:
        return {}
    seen.add(id(node))
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {
        key.value: (key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)
    }
    if merge := own.pop("<<", None):
        for other in merge[1].value if isinstance(merge[1], yaml.SequenceNode) else [merge[1]]:
            own = _pairs(other, seen) | own
    return own


def _data(
    node: yaml.Node,
    key: yaml.Node | None,
    path: tuple[str | int, ...],
    spans: dict[tuple[str | int, ...], Span],
) -> Any:
    if len(spans) > _MOST_VALUES:
        raise ValueError(msg("its aliases expand too far"))
    start = min(node.start_mark.index, (key or node).start_mark.index)
    if isinstance(node, yaml.ScalarNode):
        spans[path] = (start, node.end_mark.index)
        return node.value
    spans[path] = ((key or node).start_mark.index, (key or node).end_mark.index)
    if isinstance(node, yaml.SequenceNode):
        return [_data(item, None, (*path, place), spans) for place, item in enumerate(node.value)]
    return {name: _data(value, k, (*path, name), spans) for name, (k, value) in _pairs(node, set()).items()}
