"""Changing a page's header fields, and no other byte."""

import re
from collections.abc import Mapping

from vault_tool.changes import ChangeSet
from vault_tool.markdown.header import FieldValue, read_header, set_fields

_EMPTY_HEADER = re.compile(r"\A(\ufeff?)---\r?\n---\r?\n")


def with_fields(text: str, fields: Mapping[str, FieldValue], path: str) -> str:
    """Set or remove header fields, changing no other byte.

    None removes a key. A header that loses its last key goes too, so a note gets its bytes back.
    """
    changed = set_fields(text, fields, path=path)
    return text if changed == text else without_empty_header(changed)


def without_empty_header(text: str) -> str:
    bare = _EMPTY_HEADER.sub(r"\1", text)
    return bare if read_header(bare).body_line == 1 else text  # The body must not turn into a header.


def put_fields(changes: ChangeSet, path: str, **fields: FieldValue) -> None:
    changes.put(path, with_fields(changes.text(path), fields, path))
