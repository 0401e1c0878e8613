"""Checks what each file says against the rest of its project, and marks what that does not bear out.

A doubtful finding is still a fact, but stands on the details page. What a file can tell by itself, its
extractor marks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import FactKey, Finding, fact_key
from vault_tool.model.folders import BUNDLED
from vault_tool.model.purposes import COMMANDS
from vault_tool.model.technologies import NAMING
from vault_tool.model.values import agree
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts import databases, identity, ports, stack, variables
from vault_tool.sources.doubts.commands import CommandChecks
from vault_tool.sources.doubts.components import side_components
from vault_tool.sources.doubts.empty_tests import is_implied_without_tests
from vault_tool.sources.doubts.project import Check, ProjectFindings
from vault_tool.sources.selection import Offer

_CHECKS: dict[str, Check] = {
    **identity.CHECKS,
    **stack.CHECKS,
    "database": databases.doubts,
    "port": ports.doubts,
    "env": variables.doubts,
}


def corroborated(project: ProjectFindings) -> dict[SourceFile, list[Finding]]:
    """Each file's findings, with the doubtful ones marked."""
    commands, aside = CommandChecks(project), side_components(project)

    def is_doubtful(file: SourceFile, finding: Finding) -> bool:
        if finding.attribute.endswith("dependency"):  # They are many, and on the details page in any case.
            return False
        if file.component in aside:
            return True
        if file.format == "overview" and finding.attribute in NAMING and project.languages:
            return True  # A note falls behind sooner than the manifests do.
        if finding.attribute in COMMANDS:
            return commands.doubts(Offer(file, finding))
        return finding.attribute in _CHECKS and _CHECKS[finding.attribute](project, file, finding)

    return {
        file: [
            replace(finding, doubtful=True) if is_doubtful(file, finding) else finding
            for finding in reading.findings
            if not _is_unfounded(project, file, finding)
        ]
        for file, reading in project.readings.items()
    }


def _is_unfounded(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a finding is no fact of this project at all."""
    match finding.attribute:
        case "author" | "maintainer":
            return bool(BUNDLED.search(f"{file.component}/"))
        case "port":
            return ports.is_a_librarys(project, file)
        case "version":
            return identity.is_an_old_release(project, file, finding)
        case "test":
            return is_implied_without_tests(project, file, finding)
    return False


def doubted_keys(chosen: Sequence[tuple[SourceFile, list[Finding]]]) -> set[FactKey]:
    """The facts of which no file is sure. One that another file contradicts stays in the owner's sight."""
    said = [(file.component, finding) for file, findings in chosen for finding in findings]
    doubted = {fact_key(component, f.attribute, f.value) for component, f in said if f.doubtful}
    kinds = {key[:2] for key in doubted}
    sure = (
        fact_key(c, f.attribute, f.value) for c, f in said if not f.doubtful and (c, f.attribute) in kinds
    )
    return doubted.difference(sure, _contradicted(chosen))


def _contradicted(chosen: Sequence[tuple[SourceFile, list[Finding]]]) -> Iterator[FactKey]:
    """The facts that one file states outright and that cannot be true beside another's."""
    stated: dict[tuple[str, str], dict[SourceFile, list[str]]] = {}
    for file, findings in chosen:
        for finding in (f for f in findings if not (f.rank or holds_many(f.attribute))):
            stated.setdefault((file.component, finding.attribute), {}).setdefault(file, []).append(
                finding.value
            )
    for (component, attribute), by_file in stated.items():
        for values in by_file.values():
            if not all(agree(attribute, values, other) for other in by_file.values()):
                yield from (fact_key(component, attribute, value) for value in values)
