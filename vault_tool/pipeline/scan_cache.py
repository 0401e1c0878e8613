"""Finds the entities that may have changed since the last run. Without its file, all are scanned."""

import json
from typing import Any

from vault_tool.model.digests import digest, version_of
from vault_tool.model.messages import from_stored, to_stored
from vault_tool.pipeline.projects import entity_names, source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.sources.registry import registry
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import SCANNED
from vault_tool.storage.ledger import sources_file

# Another release may extract other facts from the same files.
READERS = (
    "documents",
    "index",
    "markdown",
    "model",
    "pipeline",
    "plugins.py",
    "privacy",
    "sources",
    "storage",
)


def context_of(run: Run, names: dict[str, str]) -> str:
    """A digest of what every entity's result depends on."""
    changes = run.changes
    ids = set(names.values())
    paged = sorted(
        page.wiki_id
        for page in changes.entries(pages_only=True, under=changes.layout.facts)
        if page.wiki_id in ids
    )
    settled = (
        sorted(run.allowed),
        sorted(run.inbox.rejected),
        run.lang,
        run.vault_dir.attributes,
        registry().origins,  # With each plugin's version.
        changes.read(sources_file(run.vault_dir.layout)),
    )
    return digest(sorted(names.items()), paged, *settled)


class ScanCache:
    """For each entity, a digest of all that its last scan depended on, and that scan's warnings."""

    def __init__(self, run: Run) -> None:
        self._context = context_of(run, entity_names(run))
        self._run, self._code = run, code_stamp(*READERS)
        self._versions = run.changes.cache.versions(run.vault_dir.layout.facts)
        try:
            self._stored = json.loads(run.vault_dir.read(SCANNED) or b"{}")
            usable = self._stored["context"] == [self._context, self._code]
            self._seen: dict[str, Any] = dict(self._stored["entities"]) if usable else {}
        except (ValueError, KeyError, TypeError):
            self._stored, self._seen = {}, {}

    def changed_entities(self) -> list[Entity]:
        """The entities to scan: those with an answer, a claim, a failure or a changed file."""
        return [entity for entity in self._run.entities.values() if self._needs_scan(entity)]

    def warnings(self) -> list[str]:
        """The warnings from each entity's latest scan, in this run or an earlier one."""
        scans = (self._seen.get(key, {}) for key in self._run.entities)
        return [from_stored(text) for scan in scans for text in scan.get("warnings", [])]

    def ignored(self) -> int:
        """How many statements those scans ignored."""
        return sum(self._seen.get(key, {}).get("ignored", 0) for key in self._run.entities)

    def _needs_scan(self, entity: Entity) -> bool:
        inbox = self._run.inbox
        items = inbox.waiting_on.get(entity.id, [])
        answered = any(item.id in inbox.decisions or (inbox.yes and item.confirmable) for item in items)
        pending = entity.id in self._run.results.has_new_claims or entity.id in inbox.failures
        return answered or pending or not self._is_unchanged(entity)

    def _is_unchanged(self, entity: Entity) -> bool:
        seen = self._seen.get(entity.id)
        items = [item.id for item in self._run.inbox.waiting_on.get(entity.id, [])]
        return bool(seen and seen["state"] == self._state(entity, seen["files"], seen["cited"], items))

    def note(self, entity: Entity, items: list[str]) -> None:
        """Record an entity's result, with the ids of its waiting items."""
        result = self._run.results.of(entity)
        files, cited = sorted(result.files), sorted(result.cited)
        state = "" if result.held else self._state(entity, files, cited, items)
        warnings = list(map(to_stored, result.warnings))
        seen = {"files": files, "cited": cited, "ignored": len(result.ignored), "warnings": warnings}
        self._seen[entity.id] = {"state": state, **seen}

    def note_context(self) -> None:
        """Record the names and pages as the passes left them."""
        self._context = context_of(self._run, entity_names(self._run))

    def _state(self, entity: Entity, files: list[str], cited: list[str], items: list[str]) -> str:
        run, documents = self._run, [*entity.documents, *entity.revised_by]
        return digest(
            [(project.root, project.stamp) for project in entity.projects],
            [(*pair, run.sources.documents.entries[pair[0]].stamp) for pair in documents],
            [self._version(path) for path in files],
            [
                (run.sources.can_judge(source), source_version(run.sources.reader.text(source)))
                for source in cited
            ],
            sorted(items),
        )

    def _version(self, path: str) -> str:
        changes = self._run.changes
        if path in self._versions and not changes.is_staged(path):
            return self._versions[path]
        return version_of(
            (changes.read(path) if changes.is_staged(path) else changes.vault_dir.read(path)) or b""
        )

    def save(self) -> None:
        entities = {wiki_id: seen for wiki_id, seen in self._seen.items() if wiki_id in self._run.entities}
        state = {"context": [self._context, self._code], "entities": entities}
        if state != self._stored:
            replace_file(self._run.vault_dir.root / SCANNED, json.dumps(state).encode())
