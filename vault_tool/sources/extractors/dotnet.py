"""Reads .NET projects and solutions, with the properties and central package versions above them."""

import re
from collections.abc import Iterator

from vault_tool.model.facts import Quote
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_people, add_text
from vault_tool.sources.extractors.operating import CONVENTIONAL, INFERRED
from vault_tool.sources.registry import extractor
from vault_tool.sources.xml_nodes import Element, parse_xml

_LANGUAGES = {"csproj": "C#", "fsproj": "F#"}
_SDKS = {"Microsoft.NET.Sdk.Web": "ASP.NET Core", "Microsoft.NET.Sdk.BlazorWebAssembly": "Blazor"}
_TESTS = re.compile(r'Microsoft\.NET\.Test\.Sdk|<IsTestProject>true|Include="(?:xunit|NUnit|MSTest)\b')
_SHARED = ("Directory.Build.props", "Directory.Packages.props")


@extractor(
    "dotnet_project", files=["*.csproj", "*.fsproj", "*.vbproj"], manifest=True, implies=["dotnet run"]
)
def read(document: Document) -> None:
    """Add a project's language, framework, metadata and packages."""
    files = [document, *filter(None, map(document.nearest, _SHARED))]
    project = parse_xml(document.text).at("Project")
    opening = (project.span[0], document.text.find(">", project.span[0]) + 1)
    document.add("language", _LANGUAGES.get(document.name.rpartition(".")[2], ""), opening, rank=INFERRED)
    document.add("framework", _SDKS.get(project.attributes.get("Sdk", ""), ""), opening)
    is_test = bool(_TESTS.search(document.text) or re.search(r"Tests?\.\w+proj$", document.name))
    if not is_test:  # What the tests run on says nothing new.
        _add_properties(files)
        if _is_the_program(document, project):
            document.add("run", "dotnet run", opening, rank=CONVENTIONAL)
    for package in project.all("ItemGroup/PackageReference"):
        name = package.attributes.get("Include", "")
        tool = is_test or _setting(package, "PrivateAssets").lower() == "all"
        written = _setting(package, "VersionOverride") or _setting(package, "Version")
        wanted, also = _resolved(files, written) if written else _central(files, name)
        if name and "$" not in name:
            add_dependency(
                document, "dev-dependency" if tool else "dependency", name, wanted, package.span, also
            )


@extractor("dotnet_props", files=["Directory.Build.props", "Directory.Packages.props"])
def read_shared(document: Document) -> None:
    """Add what the projects below share."""
    _add_properties([document])


@extractor(
    "dotnet_solution", files=["*.sln", "*.slnx"], manifest=True, implies=["dotnet build", "dotnet test"]
)
def read_solution(document: Document) -> None:
    """Add the languages of a solution's projects, and the commands that build and test them."""
    for found in re.finditer(r'"[^"\n]+\.([cf]sproj)"', document.text):
        document.add("language", _LANGUAGES[found[1]], found.span())
    listed = list(re.finditer(r'"([^"\n]+\.[cf]sproj)"', document.text))
    # With a project file beside it, `dotnet` asks which of the two is meant.
    if listed and not document.stands_alone and all(re.search(r"[\\/]", found[1]) for found in listed):
        document.add("build", "dotnet build", listed[0].span(), rank=CONVENTIONAL)
        if tests := next((found for found in listed if re.search(r"Tests?\b", found[1])), None):
            document.add("test", "dotnet test", tests.span(), rank=CONVENTIONAL)


def _is_the_program(document: Document, project: Element) -> bool:
    """Whether `dotnet run` starts a web application, or a program that is named after the project."""
    if document.stands_alone or ";" in project.at("PropertyGroup/TargetFrameworks").text:
        return False
    name, own = (
        re.sub(r"[\W_]", "", text.lower())
        for text in (document.name.rpartition(".")[0], document.project_name)
    )
    is_named = name.startswith(own) and name.removeprefix(own) in (
        "",
        "cli",
        "gui",
        "app",
        "console",
        "server",
    )
    is_program = project.at("PropertyGroup/OutputType").text.lower() in ("exe", "winexe")
    sdk = project.attributes.get("Sdk", "")
    is_served = sdk == "Microsoft.NET.Sdk.Web" and any(
        map(document.has, ("Properties/launchSettings.json", "appsettings.json"))
    )
    return "<COMReference" not in document.text and (is_served or (bool(sdk) and is_program and is_named))


def _add_properties(files: list[Document]) -> None:
    document = files[0]
    group = parse_xml(document.text).at("Project")
    for target in (*group.all("PropertyGroup/TargetFramework"), *group.all("PropertyGroup/TargetFrameworks")):
        value, also = _resolved(files, target.text)
        for version in re.findall(r"\bnet(?:coreapp)?(\d++\.\d++)", value):
            # Projects side by side may each have their own, which is no conflict.
            document.add(
                "runtime", f".NET {version}", target.span, also=also, rank=INFERRED, doubtful=";" in value
            )
    if (version := group.at("PropertyGroup/Version")).text:
        value, also = _resolved(files, version.text)
        document.add("version", value, version.span, also=also, rank=INFERRED)
    for attribute, tag in (("description", "Description"), ("homepage", "PackageProjectUrl")):
        if "$(" not in (element := group.at(f"PropertyGroup/{tag}")).text:
            add_text(document, attribute, element.text, element.span)
    license, authors = group.at("PropertyGroup/PackageLicenseExpression"), group.at("PropertyGroup/Authors")
    add_license(document, license.text, license.span)
    if "$(" not in authors.text:
        add_people(document, "author", authors.text, authors.span, single=False)


def _setting(element: Element, name: str) -> str:
    return element.attributes.get(name) or element.at(name).text


def _elements(files: list[Document], path: str) -> Iterator[tuple[Document, Element]]:
    return ((file, element) for file in files for element in parse_xml(file.text).all(f"Project/{path}"))


def _resolved(files: list[Document], written: str) -> tuple[str, list[Quote]]:
    """A value, or that of the `$(Property)` in its place if it has just one."""
    if not (name := re.fullmatch(r"\$\((\w++)\)", written)):
        return "" if "$(" in written else written, []
    found = list(_elements(files, f"PropertyGroup/{name[1]}"))
    if len(found) != 1 or "$(" in found[0][1].text:
        return "", []
    return found[0][1].text, [found[0][0].quote(found[0][1].span)]


def _central(files: list[Document], name: str) -> tuple[str, list[Quote]]:
    for file, entry in _elements(files, "ItemGroup/PackageVersion"):
        if entry.attributes.get("Include", "").lower() == name.lower():
            wanted, also = _resolved(files, _setting(entry, "Version"))
            return wanted, [file.quote(entry.span), *also] if wanted else []
    return "", []
