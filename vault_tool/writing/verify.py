"""Finds the problems that one change introduces, looking only at the files and links that it touches."""

from collections.abc import Iterator

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import StoredLink
from vault_tool.index.link_check import LinkCheck
from vault_tool.markdown.resolve import link_key
from vault_tool.model.errors import BadInput, Problem
from vault_tool.model.messages import msg
from vault_tool.writing import checks
from vault_tool.writing.golden import Golden, Trial, read_golden, run_golden, shortfall
from vault_tool.writing.page_checks import PageChecks
from vault_tool.writing.privacy_gate import secrets_in


class ChangeCheck:
    """Compares the checks' results before and after one change.

    Made before the files are written, and asked once they are reindexed.
    """

    def __init__(self, changes: ChangeSet) -> None:
        self.hint = ""
        self._changes, self._cache, self._edits = changes, changes.cache, changes.edits()
        layout = changes.layout
        # Templates hold placeholders, and the owner's remarks in the inbox are none of our doing.
        self._notes = [
            p for p in self._edits if p.endswith(".md") and not p.startswith((".", f"{layout.system}/"))
        ]
        self._came_or_went = {link_key(path) for path, edit in self._edits.items() if None in edit}
        self._page_checks = PageChecks(self._cache) if self._notes else None
        self._had = {(p.check, changes.moves.get(p.path, p.path)) for p in self._page_problems()}
        self._led_to = dict(self._resolved())
        self._unanchored = {(changes.moves.get(path, path), name) for path, name in self._missing_anchors()}
        self._failing = {trial.golden for trial in self._trials() if trial.path and not trial.passed}

    def introduced(self) -> list[Problem]:
        return [
            *(problem for problem in self._page_problems() if (problem.check, problem.path) not in self._had),
            *self._link_problems(),
            *self._privacy_problems(),
            *self._evidence_problems(),
            *checks.generation_problems(self._cache),
            *self._golden_problems(),
        ]

    def _page_problems(self) -> Iterator[Problem]:
        for entry in filter(None, map(self._cache.entry, self._notes)):
            if entry.path not in self._changes.imported:
                yield from checks.header_problems(entry)
            yield from checks.id_problems(entry, self._cache.with_id(entry.wiki_id))
            # A check that was installed later must not stand in the way of an undo or an import.
            exempt = entry.path in self._changes.restored or entry.path in self._changes.imported
            if self._page_checks and not exempt:
                yield from self._page_checks.problems(entry, blocking=True)
        if self._page_checks:
            warnings = self._changes.warnings
            warnings += [text for text in self._page_checks.failures if text not in warnings]

    def _resolved(self) -> Iterator[tuple[StoredLink, list[str]]]:
        links = [link for path in self._notes for link in self._cache.links_from(path)]
        links += [link for key in self._came_or_went for link in self._cache.links_keyed(key)]
        check = LinkCheck(self._cache)
        return ((link, check.targets(link)) for link in dict.fromkeys(links) if check.counts(link))

    def _missing_anchors(self) -> dict[tuple[str, str], Problem]:
        """The links from and to the edited notes that name a heading or block which is not there."""
        check = LinkCheck(self._cache)
        links = [link for path in self._notes for link in self._cache.anchored_links(path)]
        return {
            (link.source, link.anchor): checks.anchor_problem(link, found[0])
            for link in links
            if check.counts(link) and check.lacks_anchor(link, found := check.targets(link))
            if not self._cache.exclusions.hides(link.source)
        }

    def _link_problems(self) -> Iterator[Problem]:
        for key, missing in self._missing_anchors().items():  # Such a link still opens its note.
            if key not in self._unanchored and missing.path not in self._changes.imported:
                self._changes.warnings.append(msg("{path}, {why}.", path=missing.path, why=missing.message))
        # By target, so that a link which was broken already may move to another line or page.
        faulty = {link_key(link.target) for link, found in self._led_to.items() if len(found) != 1}
        for link, found in self._resolved():
            if link.source in self._changes.imported:
                continue
            earlier = self._led_to.get(link) if link.source not in self._edits else None
            if problem := checks.link_problem(link, found):
                new = len(earlier) == 1 if earlier is not None else link_key(link.target) not in faulty
                if new and (self._comes_back(link) or (not found and self._is_owners(link))):
                    self._changes.warnings.append(
                        msg("{path}, {why}.", path=link.source, why=problem.message)
                    )
                elif new:
                    yield problem
            elif earlier and len(earlier) == 1 and found != earlier and self._changes.exists(earlier[0]):
                message = msg(
                    "line {line}: “{target}” would lead to {found}, not {earlier}",
                    line=link.line,
                    target=link.target,
                    found=found[0],
                    earlier=earlier[0],
                )
                yield Problem(checks.WIKILINK, link.source, message)

    def _is_owners(self, link: StoredLink) -> bool:
        """Whether the owner typed a link, who may well name a note that is yet to be written."""
        return link.source in self._changes.typed and link_key(link.target) not in self._came_or_went

    def _comes_back(self, link: StoredLink) -> bool:
        """Whether a broken link is part of restored text, and was not broken by this change."""
        ours = link_key(link.target) in self._came_or_went
        return link.source in self._changes.restored and link.source in self._edits and not ours

    def _privacy_problems(self) -> Iterator[Problem]:
        """Find secrets in files that changed after we wrote them. The guard screened our text."""
        allowed = self._changes.allowed
        for path, edit in self._edits.items():
            if (content := self._changes.vault_dir.read(path)) != edit.after:
                known = {secret.fingerprint for secret in secrets_in(edit.after, allowed)}
                for secret in secrets_in(content, allowed):
                    if secret.fingerprint not in known:
                        yield Problem(
                            checks.PRIVACY,
                            path,
                            msg("line {line} holds a {rule}", line=secret.line, rule=secret.rule),
                        )

    def _evidence_problems(self) -> Iterator[Problem]:
        check = checks.EvidenceCheck(self._cache)
        restored = self._changes.restored
        origins = {new: old for old, new in self._changes.moves.items()}
        for path in self._notes:
            entry = self._cache.entry(path)
            if not entry or not entry.wiki_id or restored.get(path) == self._edits[path].after:
                continue
            old_paths = [
                path,
                *([origins[path]] if path in origins else []),
                *self._changes.merged.get(path, []),
            ]
            known = [*map(self._changes.original, old_paths), *map(restored.get, old_paths)]
            earlier = "\n\n".join(content.decode(errors="replace") for content in known if content)
            text = self._changes.text(path)
            yield from check.problems(path, text, earlier)
            if "[^" in text:
                for evidence in check.evidence_in(text) - check.evidence_in(earlier):
                    if check.is_unknown(evidence):
                        yield Problem(
                            checks.EVIDENCE,
                            path,
                            msg("{source} is in no source folder", source=evidence.source),
                        )

    def _queries(self) -> list[Golden]:
        """Return the golden queries that exist both before and after the change."""
        path = self._changes.layout.golden
        kept = read_golden(self._changes.read(path), path)
        try:
            return [golden for golden in read_golden(self._changes.original(path), path) if golden in kept]
        except BadInput:  # The change mends the file.
            return []

    def _trials(self) -> list[Trial]:
        return run_golden(self._cache, self._queries()) if self._notes else []

    def _golden_problems(self) -> Iterator[Problem]:
        for trial in shortfall(self._trials(), self._changes.vault_dir.settings["golden.threshold"]):
            if trial.golden not in self._failing:
                self.hint = msg("To accept the new baseline, drop the query with `wiki golden remove`.")
                culprits = tuple(path for path in (trial.path, *trial.hits) if path in self._edits)
                problem = checks.golden_problem(trial)
                yield Problem(problem.check, problem.path, problem.message, culprits, trial.golden.query)
