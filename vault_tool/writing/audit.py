"""`wiki verify`: every check on the whole vault."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from vault_tool.citations.stale import stale_statements
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.link_check import LinkCheck
from vault_tool.model import memory
from vault_tool.model.errors import BadInput, Problem
from vault_tool.model.messages import msg
from vault_tool.model.terms import DETAILS
from vault_tool.privacy.secrets import redact
from vault_tool.sources.registry import registry
from vault_tool.storage.registers import allowed_secrets
from vault_tool.writing import checks
from vault_tool.writing.golden import read_golden, run_golden, shortfall
from vault_tool.writing.page_checks import PageChecks
from vault_tool.writing.privacy_gate import secrets_in

# Real vaults hold these from the start, and a changed source is the next `wiki up`'s business.
_WARNINGS = (checks.HEADER, checks.WIKILINK, checks.FILE_LINK, checks.EVIDENCE)


@dataclass(frozen=True)
class Finding:
    """A problem that `wiki verify` found, with its severity."""

    check: str
    path: str
    message: str
    severity: str  # `error` or `warning`.


@dataclass(frozen=True)
class Audit:
    ok: bool
    problems: tuple[Finding, ...]


def audit(cache: Cache, *, strict: bool = False) -> Audit:
    """Run every check on the whole vault. With `strict`, a warning also fails it."""
    cache.include_excluded()
    allowed, entries = allowed_secrets(cache.vault_dir), cache.entries()
    pages = {entry.path for entry in entries if entry.wiki_id}
    findings = []
    for problem in (
        *_note_problems(cache, entries, allowed),
        *_link_problems(cache),
        *_search_problems(cache),
    ):
        mild = problem.check in _WARNINGS or (problem.check == checks.PRIVACY and problem.path not in pages)
        message = redact(problem.message, allowed)
        findings.append(Finding(problem.check, problem.path, message, "warning" if mild else "error"))
    for stale in stale_statements(cache):
        line = f"line {stale.line}" if stale.line else msg("the page")
        findings.append(
            Finding(
                "citation",
                stale.page,
                msg("{line} is stale: {source} has changed", line=line, source=stale.source),
                "warning",
            )
        )
    for problem, severity in _page_check_problems(cache, entries):
        findings.append(Finding(problem.check, problem.path, redact(problem.message, allowed), severity))
    # Other warnings would quote a note that the owner keeps from agents.
    findings = [
        f
        for f in findings
        if f.severity == "error" or f.check == checks.PRIVACY or not cache.exclusions.hides(f.path)
    ]
    ok = not any(strict or finding.severity == "error" for finding in findings)
    return Audit(ok, tuple(dict.fromkeys(findings)))


def _note_problems(cache: Cache, entries: list[NoteInfo], allowed: frozenset[str]) -> Iterator[Problem]:
    vault_dir, evidence = cache.vault_dir, checks.EvidenceCheck(cache)
    generated = {vault_dir.layout.folder_for(kind) for kind in ("project", "timeline", "decision")}
    generated.add(f"{vault_dir.layout.facts}/{DETAILS}")
    holders = defaultdict(list)
    for entry in entries:
        holders[entry.wiki_id].append(entry)
    for entry in entries:
        content = vault_dir.read(entry.path) or b""
        for secret in secrets_in(content, allowed):
            yield Problem(
                checks.PRIVACY,
                entry.path,
                msg("line {line} holds a sensitive value ({rule})", line=secret.line, rule=secret.rule),
            )
        if not entry.path.startswith(f"{vault_dir.layout.templates}/"):
            yield from checks.header_problems(entry)
            yield from checks.id_problems(entry, holders[entry.wiki_id])
        if not entry.wiki_id and entry.path.rpartition("/")[0] in generated:
            yield from filter(None, [checks.lost_header(entry.path, content)])
        if entry.wiki_id and not memory.is_retired(entry.fields):
            yield from evidence.problems(entry.path, content.decode(errors="replace"))


def _page_check_problems(cache: Cache, entries: list[NoteInfo]) -> Iterator[tuple[Problem, str]]:
    """Yield what the registered checks find, then each plugin that is skipped, with their severities."""
    page_checks, system = PageChecks(cache), f"{cache.vault_dir.layout.system}/"
    for entry in entries:
        if not entry.path.startswith(system):
            yield from ((problem, "error") for problem in page_checks.problems(entry, blocking=True))
            yield from ((problem, "warning") for problem in page_checks.problems(entry, blocking=False))
    for failure in (*registry().problems, *page_checks.failures):
        yield Problem("plugin", "", failure), "warning"


def _link_problems(cache: Cache) -> Iterator[Problem]:
    check = LinkCheck(cache)
    for link, found in check.all():
        if check.lacks_anchor(link, found):
            yield checks.anchor_problem(link, found[0])
        yield from filter(None, [checks.link_problem(link, found)])


def _search_problems(cache: Cache) -> Iterator[Problem]:
    vault_dir = cache.vault_dir
    yield from checks.generation_problems(cache)
    try:
        trials = run_golden(
            cache, read_golden(vault_dir.read(vault_dir.layout.golden), vault_dir.layout.golden)
        )
    except BadInput as error:
        yield Problem(checks.GOLDEN, vault_dir.layout.golden, error.message)
    else:
        yield from map(checks.golden_problem, shortfall(trials, vault_dir.settings["golden.threshold"]))
