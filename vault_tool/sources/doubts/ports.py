"""Tells which ports may not be where the project itself answers."""

import os
import re

from vault_tool.model.facts import Finding
from vault_tool.model.purposes import split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import GUIDES, ProjectFindings

_OTHER_PORT = re.compile(r"(?:^container|\(compose\)|dev server|_HOST_PORT)$")
_DOTNET_LIBRARY = re.compile(r"""<Project\s++Sdk=["']Microsoft\.NET\.Sdk(?:\.Razor)?["']""")
_DOTNET_PROGRAM = re.compile(r"(?i)<OutputType>\s*+(?:Win)?Exe")
_DOCKERFILES = ("dockerfile", "dockerfile_variant")
_NAME_PORTS = (*GUIDES, "compose", "compose_variant", "env_template", "settings_code", "hosting", "makefile")
_WEB_SERVER = re.compile(r"(?i)nginx|apache|httpd|caddy|frankenphp|thrust")
_USUAL_IN_DEVELOPMENT = ("3000", "4000", "4200", "5000", "5173", "8000", "8080")


def doubts(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether only prose, a backing service, an override file or a long EXPOSE line gives a port."""
    port = split_purpose(finding.value)[0]
    if file.prose:
        return _is_only_written(project, file, finding)
    if file.format == "compose":
        return project.is_a_side_setup(file)
    if ".override." in os.path.basename(file.id):
        return any(
            said.file.format == "compose" and not said.finding.doubtful for said in project.said("port")
        )
    if file.format in _DOCKERFILES:
        if _is_only_exposed(project, file, port):
            return True
        # EXPOSE does not say what a port is for, so of several only the guides can tell the main one.
        exposed = {
            said.thing for said in project.said("port") if said.file == file and not said.finding.doubtful
        }
        named = {other: len(re.findall(rf":{other}\b", project.guide_text)) for other in exposed}
        return len(exposed) > 1 and named.get(port, 0) < max(1, *named.values())
    return False


def _is_only_exposed(project: ProjectFindings, file: SourceFile, port: str) -> bool:
    """Whether nothing bears out an EXPOSE line, which opens no port and is often copied with its file."""
    if "readme" not in project.top_formats or (port == "80" and _WEB_SERVER.search(project.text(file))):
        return False
    others = (f for f in project.readings if f.format in _NAME_PORTS)
    own_settings = re.sub(r"(?im)^\s*+(?:#|EXPOSE).*", "", project.text(file))
    is_offered = any(s.thing == port for s in project.said("port") if s.file.format not in _DOCKERFILES)
    return not (is_offered or re.search(rf"(?<![\d.]){port}\b", f"{own_settings} {project.text(*others)}"))


def _is_only_written(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a port in prose may be an example's or another program's."""
    port, purpose = split_purpose(finding.value)
    settings = [said for said in project.said("port") if not (said.file.prose or said.finding.doubtful)]
    if same := [said for said in settings if said.thing == port]:  # A component's own line says it better.
        return all(said.file.component != file.component for said in same)
    if any(said.thing == port and said.file.format.startswith("compose") for said in project.said("port")):
        return True  # Compose opens it for a backing service.
    if file.format != "readme" or file.component or re.search(r"(?i)\bdoc(?!ker)|文档", purpose):
        return not file.component or "readme" in project.top_formats
    if re.search(r"(?:^| )(?:-p|--[\w-]*port)[ =]", finding.quote):
        return True  # The command shows it.
    if "://" not in finding.quote:
        return False
    serves_source = any(not _OTHER_PORT.search(split_purpose(said.finding.value)[1]) for said in settings)
    # Without a front end's own server, the program listens where its container does.
    has_front_end = any(said.file.format == "package_json" for said in project.said("run"))
    exposed = (s.thing for s in settings if s.file.format == "dockerfile" and s.thing not in ("80", "8080"))
    serves_source |= not has_front_end and any(exposed)
    is_repeated = len(re.findall(rf"(?:localhost|127\.0\.0\.1):{port}\b", project.guide_text)) > 2
    return serves_source or not (port in _USUAL_IN_DEVELOPMENT or (is_repeated and project.said("framework")))


def is_a_librarys(project: ProjectFindings, file: SourceFile) -> bool:
    """Whether launch settings belong to .NET projects of which none can be started."""
    if file.format != "launch_settings":
        return False
    folder = os.path.dirname(os.path.dirname(file.id))
    files = (f for f in project.readings if f.format == "dotnet_project" and os.path.dirname(f.id) == folder)
    texts = list(map(project.text, files))
    return bool(texts) and all(_DOTNET_LIBRARY.search(t) and not _DOTNET_PROGRAM.search(t) for t in texts)
