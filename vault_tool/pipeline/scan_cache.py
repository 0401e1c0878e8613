"""Which subjects may have changed since the last run. It only saves time: without it, all are looked at."""

import json
from typing import Any

from vault_tool.model.digests import digest, version_of
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.sources.registry import registry
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import CACHE
from vault_tool.storage.ledger import sources_file

_FILE = f"{CACHE}/scanned.json"
# Another release may extract other facts from the same files.
READERS = ("markdown", "model", "pipeline", "privacy", "sources")


def context_of(run: Run, names: dict[str, str]) -> str:
    """What every subject's result depends on."""
    changes = run.changes
    ids = set(names.values())
    paged = sorted(
        page.wiki_id
        for page in changes.entries(pages_only=True, under=changes.layout.facts)
        if page.wiki_id in ids
    )
    settled = (
        sorted(run.allowed),
        sorted(run.rejected),
        run.lang,
        run.vault_dir.attributes,
        registry().origins,  # With each plugin's version.
        changes.read(sources_file(run.vault_dir.layout)),
    )
    return digest(sorted(names.items()), paged, *settled)


class ScanCache:
    def __init__(self, run: Run, context: str) -> None:
        self._run, self._code = run, code_stamp(*READERS)
        self._versions = run.changes.cache.versions(run.vault_dir.layout.facts)
        try:
            self._stored = json.loads(run.vault_dir.read(_FILE) or b"{}")
            usable = self._stored["context"] == [context, self._code]
            self.seen: dict[str, Any] = dict(self._stored["subjects"]) if usable else {}
        except (ValueError, KeyError, TypeError):
            self._stored, self.seen = {}, {}

    def is_unchanged(self, subject: Entity) -> bool:
        seen = self.seen.get(subject.id)
        items = [item.id for item in self._run.waiting_on.get(subject.id, [])]
        return bool(seen and seen["state"] == self._state(subject, seen["files"], seen["cited"], items))

    def note(self, subject: Entity, items: list[str]) -> None:
        files, cited = sorted(subject.files), sorted(subject.cited)
        state = "" if subject.held else self._state(subject, files, cited, items)
        seen = {"files": files, "cited": cited, "ignored": len(subject.ignored), "warnings": subject.warnings}
        self.seen[subject.id] = {"state": state, **seen}

    def _state(self, subject: Entity, files: list[str], cited: list[str], items: list[str]) -> str:
        run = self._run
        return digest(
            [(project.root, project.stamp) for project in subject.projects],
            [self._version(path) for path in files],
            [(run.can_judge(source), source_version(run.reader.text(source))) for source in cited],
            sorted(items),
        )

    def _version(self, path: str) -> str:
        changes = self._run.changes
        if path in self._versions and not changes.is_staged(path):
            return self._versions[path]
        return version_of(
            (changes.read(path) if changes.is_staged(path) else changes.vault_dir.read(path)) or b""
        )

    def save(self, context: str) -> None:
        subjects = {wiki_id: seen for wiki_id, seen in self.seen.items() if wiki_id in self._run.subjects}
        state = {"context": [context, self._code], "subjects": subjects}
        if state != self._stored:
            replace_file(self._run.vault_dir.root / _FILE, json.dumps(state).encode())
