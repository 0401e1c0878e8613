"""One small extractor per format. Each takes a `Document` and notes what it finds there."""

import re
from collections.abc import Iterable
from importlib import import_module

from vault_tool.model.facts import Finding, Reading
from vault_tool.model.values import quote_holds, value_key
from vault_tool.privacy.secrets import find_contacts
from vault_tool.sources.document import Document
from vault_tool.sources.formats import PROSE

# Format: module and function. A run imports only the parsers that it needs.
_EXTRACTORS = {
    "pyproject": ("pyproject", "read"),
    "setup_cfg": ("setuptools", "read_cfg"),
    "setup_py": ("setuptools", "read_py"),
    "requirements": ("requirements", "read"),
    "package_json": ("package_json", "read"),
    "cargo": ("cargo", "read"),
    "go_mod": ("go_mod", "read"),
    "maven": ("maven", "read"),
    "gradle": ("gradle", "read"),
    "dockerfile": ("dockerfile", "read"),
    "dockerfile_variant": ("dockerfile", "read_variant"),
    "compose": ("compose", "read"),
    "compose_variant": ("compose", "read_variant"),
    "license": ("license", "read"),
    "license_text": ("license", "read_one_of_several"),
    "git_config": ("git_config", "read"),
    "readme": ("readme", "read"),
    "overview": ("readme", "read_overview"),
    "changelog": ("changelog", "read"),
    "decision": ("decision", "read"),
}
LONGEST_QUOTE = 1000
_LOGIN = re.compile(r"://[^/\s@]*+@")


def _publishable(finding: Finding) -> bool:
    both = f"{finding.value}\n{finding.quote}"
    return (
        len(finding.quote) <= LONGEST_QUOTE
        and not re.search("[\0-\x08\ud800-\udfff]", both)
        and not ("@" in both and (_LOGIN.search(both) or find_contacts(both)))
        and quote_holds(finding.attribute, finding.value, finding.quote, implied=True)
    )


def _kept(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each value once, and only if its quote bears it out and shows no address or login."""
    first: dict[tuple[str, str], Finding] = {}
    for finding in filter(_publishable, findings):
        first.setdefault((finding.attribute, value_key(finding.attribute, finding.value)), finding)
    return tuple(first.values())


def extract(kind: str, text: str, id: str) -> Reading:
    """What a file says. Raises ValueError, with the cause, for one that does not parse."""
    if kind not in _EXTRACTORS:
        return Reading()
    module, function = _EXTRACTORS[kind]
    document = Document(text, id)
    try:
        getattr(import_module(f"{__name__}.{module}"), function)(document)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    findings = _kept(document.findings)
    if kind == "changelog":
        return Reading(releases=findings)
    if kind == "decision":
        title = next((finding.value for finding in findings if finding.attribute == "title"), "")
        return Reading(decision_title=title, decision=findings) if title else Reading()
    # An empty file is more likely half-saved than emptied on purpose.
    listing = kind not in PROSE and not kind.startswith("license")
    return Reading(findings, complete=listing and document.complete and bool(text.strip()))
