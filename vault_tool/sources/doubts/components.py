"""Finds the components that stand beside a project, and are no part of what it runs."""

import re

from vault_tool.sources.doubts.project import JAVASCRIPT, ProjectFindings
from vault_tool.sources.formats import is_manifest_format

_USUAL_PART = re.compile(
    r"(?i)web|front|back|client|server|api|admin|tauri|(?<![a-z])(?:ui|app|core)(?![a-z])"
)
_GENERATORS = (".swagger-codegen", ".openapi-generator")
_BUILDS_A_MANUAL = re.compile(r"@docusaurus/core|vitepress|vuepress|docsify|@astrojs/starlight|nextra")


def side_components(project: ProjectFindings) -> set[str]:
    """The manuals' sites, the generated clients and the add-ons."""
    if not (components := {file.component for file in project.readings} - {""}):
        return set()
    packages = (*project.said("dependency"), *project.said("dev-dependency"))
    manuals = {said.file.component for said in packages if _BUILDS_A_MANUAL.match(said.finding.value)}
    manifests = (file for file in project.readings if is_manifest_format(file.format))
    generated = {file.component for file in manifests if any(project.finds(file, s) for s in _GENERATORS)}
    return (manuals | generated) & components | _add_ons(project, components)


def _add_ons(project: ProjectFindings, components: set[str]) -> set[str]:
    """Of a project with code of its own, the components in another language or that it never refers to."""
    own = project.languages.get("", set())
    runs = any(not said.file.component for said in project.said("run"))
    has_code = runs or not own <= JAVASCRIPT  # A package.json may only hold a monorepo's tools.

    def is_add_on(component: str) -> bool:
        *above, name = component.split("/")
        is_inside = any("/".join(above[:depth]) in components for depth in range(len(above) + 1))
        if is_inside or _USUAL_PART.search(name):
            return False
        used = project.languages.get(component, set()) - JAVASCRIPT
        signs = [name, *(f"{folder}/*" for folder in above)]
        is_foreign = bool(used) and own.isdisjoint(used)
        return is_foreign or (not any(sign in project.top_text for sign in signs))

    return set(filter(is_add_on, components)) if own and has_code else set()
