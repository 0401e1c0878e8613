"""Upgrades a format 1 vault, as part of the first `wiki up` and in its commit."""

from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline.failures import blocker
from vault_tool.pipeline.run import Run


def upgrade_pages(run: Run) -> None:
    """Put each project's facts in reading order, and move its long lists to a details page.

    Lines move whole, with their remarks and footnotes. No ledger changes, so every decision still holds.
    """
    changes = run.changes
    for page in changes.entries(pages_only=True, under=changes.layout.facts):
        if page.type != "project" or memory.is_retired(page.fields) or page.wiki_id in run.inbox.failures:
            continue
        try:
            entity_page = EntityPage(changes, page.wiki_id, page.path)
        except BadInput as error:
            run.warn(msg("{path} keeps its layout: {error}", path=page.path, error=error.message))
            continue
        if why := blocker(run, entity_page):
            run.warn(msg("{path} keeps its layout: {why}.", path=page.path, why=why))
            continue
        entity_page.fact_page.main.sort()
        if entity_page.save():
            run.results.responsible.update(dict.fromkeys(entity_page.paths, page.wiki_id))
