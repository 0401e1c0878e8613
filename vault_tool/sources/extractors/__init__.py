"""Runs the extractor of a format. Each file here declares its own with `@extractor`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from vault_tool import plugins
from vault_tool.model.facts import Finding, Reading
from vault_tool.model.messages import msg
from vault_tool.model.values import subject, supporting, value_key
from vault_tool.privacy.secrets import find_contacts
from vault_tool.sources.document import Document, ProjectFiles
from vault_tool.sources.formats import PROSE
from vault_tool.sources.registry import registry

LONGEST_QUOTE = 1000
_LOGIN = re.compile(r"://[^/\s@]*+@")


def _is_usable(finding: Finding) -> bool:
    """Tell whether the quote is short, holds the value, and shows no address or login."""
    quotes = [finding.quote, *(quote.text for quote in finding.also)]
    both = "\n".join([finding.value, *quotes])
    return (
        max(map(len, quotes)) <= LONGEST_QUOTE
        and not re.search("[\0-\x08\ud800-\udfff]", both)
        and not ("@" in both and (_LOGIN.search(both) or find_contacts(both)))
        and all(supporting(finding.attribute, finding.value, quotes))
    )


def _usable_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Keep the first usable finding of each value, at its best rank."""
    first: dict[tuple[str, str], Finding] = {}
    for finding in sorted(filter(_is_usable, findings), key=lambda finding: (finding.doubtful, finding.rank)):
        first.setdefault((finding.attribute, value_key(finding.attribute, finding.value)), finding)
    return _each_dependency_once(first.values())


def _each_dependency_once(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Merge the entries for one package. Versions that depend on the platform leave only the name."""
    kept: dict[object, Finding] = {}
    for finding in findings:
        name, _, wanted = finding.value.partition(" ")
        listed = finding.attribute.endswith("dependency")
        key = (finding.attribute, subject(finding.attribute, finding.value)) if listed else finding
        first = kept.setdefault(key, finding)
        if first is not finding and wanted:
            kept[key] = replace(first, value=name) if " " in first.value else finding
    return tuple(kept.values())


def extract(kind: str, text: str, id: str, project: ProjectFiles | None = None) -> Reading:
    """Extract the facts in a file's text. Raises ValueError, with the cause, if it does not parse."""
    extractors, origins, _ = registry()
    if kind not in extractors:
        return Reading()
    document = Document(text, id, project)
    try:
        extractors[kind].read(document)
    except RecursionError:
        raise ValueError(msg("it is nested too deeply")) from None
    except plugins.FAILURES as error:
        if kind not in origins:
            raise
        raise ValueError(f"the plugin {origins[kind]} raised {plugins.cause(error)}") from error
    findings = _usable_findings(document.findings)
    if kind == "changelog":
        releases = tuple(finding for finding in findings if finding.attribute == "release")
        return Reading(tuple(f for f in findings if f.attribute != "release"), releases=releases)
    if kind == "decision":
        title = next((finding.value for finding in findings if finding.attribute == "title"), "")
        return Reading(decision_title=title, decision=findings) if title else Reading()
    # An empty file is more likely half-saved than emptied on purpose.
    listing = kind not in PROSE and kind not in ("license", "license_text")
    return Reading(findings, complete=listing and document.complete and bool(text.strip()))
