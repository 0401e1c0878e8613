"""What every new page needs: an id and a file name that no other has."""

import itertools
from collections.abc import Mapping
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.markdown.header import render_header
from vault_tool.markdown.slugs import slug
from vault_tool.storage.ledger import shard_path


def id_for(page_type: str, title: str) -> str:
    return f"{page_type}-{slug(title)}"


def free_id(changes: ChangeSet, page_type: str, title: str) -> str:
    """An id is not reused while the ledger remembers it."""
    first = id_for(page_type, title)
    ids = itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2)))
    return next(
        i for i in ids if not changes.with_id(i) and not changes.exists(shard_path(changes.layout, i))
    )


def suggested_path(changes: ChangeSet, page_type: str, title: str) -> str:
    return changes.free_path(changes.layout.folder_for(page_type), title, page_type)


def create_page(
    changes: ChangeSet,
    wiki_id: str,
    page_type: str,
    title: str,
    *,
    body: str = "",
    fields: Mapping[str, Any] | None = None,
    path: str = "",
) -> str:
    path = path or suggested_path(changes, page_type, title)
    header = render_header({"wiki_id": wiki_id, "title": title, "type": page_type, **(fields or {})})
    changes.put(path, f"{header}\n{body}" if body else header)
    return path
