"""The symbols that one source file declares."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from vault_tool.privacy.secrets import redact
from vault_tool.repomap.languages import Language

LONGEST = 120  # Characters of a signature, or of the names that qualify a symbol's own.
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "class")
_FIELDS = ("field_definition", "public_field_definition", "pair", "assignment_expression")
_NOISE = ("comment", "line_comment", "block_comment", "decorator", "annotation", "marker_annotation")
_NAME_FIELDS = ("name", "left", "property", "key", "type")


class Symbol(NamedTuple):
    line: int  # Where its name stands, from 1.
    name: str  # With the class or type that holds it.
    signature: str  # Never a variable's value, which is where code keeps its secrets.


@cache
def _parser(grammar: str) -> tree_sitter.Parser:
    module, _, function = grammar.partition(":")
    return tree_sitter.Parser(tree_sitter.Language(getattr(import_module(module), function)()))


def read_symbols(text: str, language: Language) -> tuple[list[Symbol], bool]:
    """The symbols, redacted, and whether the whole file parsed."""
    root = _parser(language.grammar).parse(text.encode("utf-8", "replace")).root_node
    symbols = []
    waiting = [(child, "") for child in reversed(root.named_children)]
    while waiting:
        node, scope = waiting.pop()
        inside = node.named_children if node.type in language.wrappers else _wrapped(node)
        if node.type in language.declarations:
            for name in _names(node, scope):
                qualified = ".".join(filter(None, (_short(scope or _receiver(node)), redact(_text(name)))))
                symbols.append(Symbol(name.start_point[0] + 1, qualified, _short(_signature(node))))
            inside, scope = _members(node, language, scope)
        waiting += [(child, scope) for child in reversed(inside)]
    return symbols, not root.has_error


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _short(text: str) -> str:
    # Redacted first: half a secret would no longer be recognised.
    line = " ".join(redact(text).split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return line if len(line) <= LONGEST else f"{line[: LONGEST - 1]}…"


def _value(node: Node) -> Node | None:
    return node.child_by_field_name("value") or node.child_by_field_name("right")


def _name(node: Node) -> Node | None:
    name = next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None)
    return _bare_type(name) if name and node.type == "impl_item" else name


def _bare_type(node: Node) -> Node:
    """Strip pointers, references and parameters from a type: `*Tree[K]` gives `Tree`."""
    while inner := node.child_by_field_name("type") or (
        node.named_child(0)
        if node.type in ("pointer_type", "parameter_list") and node.named_children
        else None
    ):
        node = inner
    return node


def _receiver(node: Node) -> str:
    receiver = node.child_by_field_name("receiver")
    return _text(_bare_type(receiver)) if receiver else ""


def _names(node: Node, scope: str) -> list[Node]:
    """Return the names that a declaration adds. Variables count only if exported or constant."""
    name, value = _name(node), _value(node)
    if name is None or name.is_missing or name.start_point[0] != name.end_point[0]:
        return []
    function = value is not None and value.type in _FUNCTIONS
    match node.type:
        case "const_spec" | "var_spec":
            return [each for each in node.children_by_field_name("name") if _text(each)[:1].isupper()]
        case "assignment":
            wanted = not scope and name.type == "identifier" and _text(name).isupper()
        case "variable_declarator":
            holder = node.parent and node.parent.parent
            exported = holder is not None and holder.type in ("export_statement", "ambient_declaration")
            wanted = name.type == "identifier" and (function or exported)
        case "mod_item":
            wanted = node.child_by_field_name("body") is not None
        case kind:
            wanted = function or kind not in _FIELDS
    return [name] if wanted else []


def _members(node: Node, language: Language, scope: str) -> tuple[list[Node], str]:
    """Return the nodes that hold a declaration's members, and the scope that qualifies them."""
    name, value = _name(node), _value(node)
    if node.type in language.scopes:
        body = node.child_by_field_name("body") or node.child_by_field_name("type")
    elif value and value.type == "assignment_expression":  # exports = module.exports = function …
        return [value], scope
    elif value and value.type == "class":
        body = value.child_by_field_name("body")
    else:
        body = value if value and value.type == "object" and node.type != "pair" else None
    return ([body], ".".join(filter(None, (scope, _text(name))))) if body and name else ([], scope)


def _wrapped(node: Node) -> list[Node]:
    """The body of a function that is called where it stands, which is how older scripts make a module."""
    if node.type in ("unary_expression", "parenthesized_expression"):
        return node.named_children
    if node.type != "call_expression":
        return []
    called = node.child_by_field_name("function")
    if called and called.type == "parenthesized_expression" and called.named_children:
        called = called.named_children[0]
    body = called.child_by_field_name("body") if called and called.type in _FUNCTIONS else None
    return [body] if body else []


def _signature(node: Node) -> str:
    """The declaration up to its body or value, without comments and annotations."""
    value = _value(node)
    holder = value if value and value.type in _FUNCTIONS else node
    rest = holder.child_by_field_name("body") or _value(holder)
    end = rest.start_byte if rest else node.end_byte
    if node.type == "macro_definition":
        end = (_name(node) or node).end_byte
    source, parts, done = node.text or b"", [], 0
    for noise in _noise(node, end):
        parts.append(source[done : noise.start_byte - node.start_byte])
        done = noise.end_byte - node.start_byte
    text = b" ".join([*parts, source[done : end - node.start_byte]]).decode(errors="replace")
    if node.type in ("type_spec", "type_alias"):
        text = f"type {text.partition('{')[0]}"
    return text.strip().rstrip(" \t\n:;=")


def _noise(node: Node, end: int) -> Iterator[Node]:
    """Yield the comments and annotations before `end`."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type in _NOISE:
            yield node
        else:
            waiting += [child for child in reversed(node.named_children) if child.start_byte < end]
