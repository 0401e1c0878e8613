"""Tells which test commands have no tests to run, or only ones that nobody keeps working."""

import re

from vault_tool.model.facts import Finding
from vault_tool.model.purposes import split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import ProjectFindings
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.script_programs import starts_tests
from vault_tool.sources.selection import Offer

_LANGUAGES = {"cargo": "Rust", "go_mod": "Go", "composer": "PHP"}
_GENERATED_SCRIPT = re.compile(r"\b(?:react-scripts|craco|ng|vue-cli-service|umi|max) test\b")
_SKIPS_TESTS = re.compile(r"<(?:maven\.test\.skip|skipTests)>\s*+true")


def is_implied_without_tests(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a manifest implies its language's test command, and no file is named as a test."""
    language = _LANGUAGES.get(file.format) if finding.rank == CONVENTIONAL else None
    return language is not None and not project.has_tests(file, language)


def may_test_nothing(project: ProjectFindings, said: Offer) -> bool:
    """Whether a command finds no tests, skips them, or runs only a generator's samples."""
    file, finding = said
    command, purpose = split_purpose(finding.value)
    workflows = [other.finding.value.lower() for other in project.said("ci")]
    if finding.rank == CONVENTIONAL and workflows and not any("test" in name for name in workflows):
        return True  # Tests that CI leaves out are seldom kept working.
    top = [other for other in project.readings if not other.component]
    if file.format != "go_mod" and not file.component and "go test" in finding.value:
        return any(project.has_tests(f, "Go") is False for f in top if f.format == "go_mod")
    if file.format == "package_json" and starts_tests(purpose):
        return project.has_tests(file, "JavaScript") is False or bool(file.component and purpose == "jest")
    is_inline = re.search(r"cargo|zig|doctest", finding.value) or "cargo" in project.top_formats
    if not is_inline and project.names(file).is_untested(file.root):
        return True
    if (
        re.search(r"\bpytest\b(?! --doctest)", command)
        and project.names(file).has_tests(file.root, "Python") is False
    ):
        return True
    if re.match(r"(?:\./)?mvnw? ", command):
        return bool(_SKIPS_TESTS.search(project.text(*(f for f in top if f.format == "maven"))))
    if file.component and (file.prose or _GENERATED_SCRIPT.search(purpose)):
        return True  # A generator leaves these behind, with a README and a sample test that soon fails.
    is_generated = _GENERATED_SCRIPT.search(finding.value) and file.format in ("package_json", "readme")
    return bool(is_generated) and project.has_tests(file, "JavaScript") is False
