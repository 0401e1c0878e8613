"""The paths of the ledger's files about articles. docs/format.md has their keys."""

from vault_tool.storage.layout import Layout


def snapshots_file(layout: Layout, citation_id: str) -> str:
    """The cited lines as they were, in one of 16 files, so that no write rewrites them all."""
    return f"{layout.ledger}/citations/{citation_id[3]}.jsonl"


def cited_files_file(layout: Layout) -> str:
    """The version of each file that a page cites whole."""
    return f"{layout.ledger}/cited-files.jsonl"


def reviewed_parts_file(layout: Layout) -> str:
    """The paragraphs that the owner reviewed, of pages that have changed since."""
    return f"{layout.ledger}/reviewed-parts.jsonl"
