"""Which files a page command may change."""

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Entry
from vault_tool.model.errors import Refused
from vault_tool.pages.find import find_page
from vault_tool.storage.layout import Layout, within
from vault_tool.writing.guards import in_self_layer


def changeable_page(changes: ChangeSet, name: str) -> Entry:
    page = find_page(changes, name)
    refuse_beyond_reach(changes.layout, page.path)
    return page


def refuse_beyond_reach(layout: Layout, path: str) -> None:
    if in_self_layer(layout, path):
        raise Refused(
            f"{path} is protected: no page command changes the self layer.",
            hint="Suggest the owner's own words with `wiki self propose`.",
        )
    # The write path lets any channel keep the books, so an edit here could tick a box in the inbox.
    if within(path, layout.system) or within(path, layout.evolution) or layout.is_index(path):
        raise Refused(f"{path} is kept by wiki itself, and no page command changes it.")
    if within(path, layout.raw):
        raise Refused(f"{path} is a source, and sources are read-only.")
