"""The paths of the ledger's files. Each holds JSON Lines (see `records.py`); docs/format.md has the keys."""

from vault_tool.storage.layout import Layout


def sources_file(layout: Layout) -> str:
    """The source folders, by name."""
    return f"{layout.ledger}/sources.jsonl"


def projects_file(layout: Layout) -> str:
    """The page that each project folder belongs to."""
    return f"{layout.ledger}/projects.jsonl"


def documents_file(layout: Layout) -> str:
    """The pages that each document gives facts to."""
    return f"{layout.ledger}/documents.jsonl"


def allowed_file(layout: Layout) -> str:
    """Fingerprints of the suspected secrets that the owner marked as false alarms."""
    return f"{layout.ledger}/allowed.jsonl"


def decisions_file(layout: Layout) -> str:
    """How each inbox item was decided."""
    return f"{layout.ledger}/decisions.jsonl"


def distilled_file(layout: Layout) -> str:
    """The turns of conversations that `wiki distill` has read."""
    return f"{layout.ledger}/distilled.jsonl"


def imports_file(layout: Layout) -> str:
    """The files that `wiki import` has brought in."""
    return f"{layout.ledger}/imports.jsonl"


def entities_folder(layout: Layout) -> str:
    return f"{layout.ledger}/entities"


def entity_ledger_path(layout: Layout, wiki_id: str) -> str:
    """One entity's ledger. The owner may have typed any id, so it is made safe as a file name."""
    from vault_tool.markdown.slugs import file_stem  # Search needs this module, but not that one's imports.

    return f"{entities_folder(layout)}/{file_stem(wiki_id)}.jsonl"


def pending_folder(layout: Layout) -> str:
    return f"{layout.ledger}/pending"


def pending_path(layout: Layout, item_id: str) -> str:
    """One inbox item that waits for the owner."""
    return f"{pending_folder(layout)}/{item_id}.jsonl"


def maps_folder(layout: Layout) -> str:
    return f"{layout.ledger}/maps"


def map_file(layout: Layout, name: str) -> str:
    """The commit and pages of one repository map."""
    return f"{maps_folder(layout)}/{name}.jsonl"


def read_marks_file(layout: Layout, name: str) -> str:
    """The versions of the source files in one folder that an agent has read."""
    return f"{layout.ledger}/read/{name}.jsonl"


def ledger_glob(layout: Layout) -> str:
    """A git pattern for all of these files."""
    return f"{layout.ledger}/**/*.jsonl"
