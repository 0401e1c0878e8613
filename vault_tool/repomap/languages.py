"""The languages that are mapped, and which of each grammar's nodes declare a symbol."""

from typing import NamedTuple


class Language(NamedTuple):
    """A tree-sitter grammar, and the node types that declare or enclose symbols."""

    title: str
    grammar: str  # `module:function`
    declarations: frozenset[str]
    scopes: frozenset[str]  # Nodes whose members are listed under their name.
    wrappers: frozenset[str]  # Nodes to look inside. A function's body is in none of them.


def _language(title: str, grammar: str, *kinds: str) -> Language:
    declarations, scopes, wrappers = (frozenset(names.split()) for names in kinds)
    return Language(title, grammar, declarations | scopes, scopes, wrappers | {"ERROR"})


_PYTHON = _language(
    "Python",
    "tree_sitter_python:language",
    "function_definition assignment",
    "class_definition",
    "block decorated_definition expression_statement if_statement elif_clause else_clause try_statement "
    "except_clause finally_clause with_statement",
)
_SCRIPT = (
    "function_declaration generator_function_declaration function_signature method_definition "
    "method_signature abstract_method_signature type_alias_declaration enum_declaration variable_declarator "
    "assignment_expression field_definition public_field_definition pair",
    "class_declaration abstract_class_declaration interface_declaration internal_module module",
    "export_statement ambient_declaration lexical_declaration variable_declaration expression_statement "
    "class_body interface_body statement_block object",
)
_JAVASCRIPT = _language("JavaScript", "tree_sitter_javascript:language", *_SCRIPT)
_TYPESCRIPT = _language("TypeScript", "tree_sitter_typescript:language_typescript", *_SCRIPT)
_TSX = _language("TypeScript", "tree_sitter_typescript:language_tsx", *_SCRIPT)
_GO = _language(
    "Go",
    "tree_sitter_go:language",
    "function_declaration method_declaration method_elem type_alias const_spec var_spec",
    "type_spec",
    "type_declaration const_declaration var_declaration var_spec_list interface_type",
)
_RUST = _language(
    "Rust",
    "tree_sitter_rust:language",
    "function_item function_signature_item struct_item enum_item union_item type_item const_item static_item "
    "macro_definition",
    "trait_item impl_item mod_item",
    "declaration_list foreign_mod_item",
)
_JAVA = _language(
    "Java",
    "tree_sitter_java:language",
    "method_declaration constructor_declaration compact_constructor_declaration "
    "annotation_type_element_declaration",
    "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
    "class_body interface_body enum_body enum_body_declarations annotation_type_body",
)
_BY_SUFFIX = {
    **dict.fromkeys(("py", "pyi"), _PYTHON),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), _JAVASCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), _TYPESCRIPT),
    "tsx": _TSX,
    "go": _GO,
    "rs": _RUST,
    "java": _JAVA,
}


def language_of(path: str) -> Language | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot and not path.endswith(".min.js") else None
