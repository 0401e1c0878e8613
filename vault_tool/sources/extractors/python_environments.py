"""Reads conda's environment.yml and Pipenv's Pipfile."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency
from vault_tool.sources.extractors.operating import INFERRED, add_task
from vault_tool.sources.extractors.pyproject import add_table_dependency
from vault_tool.sources.extractors.requirements import add_requirement
from vault_tool.sources.positions import parse_toml
from vault_tool.sources.registry import extractor
from vault_tool.sources.yaml_nodes import parse_yaml


@extractor("conda", files=["environment.yml", "environment.yaml"], manifest=True)
def read_conda(document: Document) -> None:
    """Add the Python version, and the packages from conda and from pip."""
    for entry in parse_yaml(document.text).at("dependencies").items():
        for requirement in entry.at("pip").items():
            add_requirement(document, "dependency", requirement.text, requirement.span)
        # `channel::name=version=build`
        found = re.match(
            r"(?:[\w/-]++::)?([\w.-]++) *+(?:=(?!=))?((?:[<>=!~]{0,2}\d[\w.*]*+,?)*+)", entry.text
        )
        if found and found[1] == "python":
            document.add("language", "Python", entry.span)
            if found[2]:
                document.add("runtime", f"Python {found[2]}", entry.span, rank=INFERRED)
        elif found and found[1] != "pip":
            add_dependency(document, "dependency", found[1], found[2], entry.span)


@extractor("pipfile", files=["Pipfile"], manifest=True)
def read_pipfile(document: Document) -> None:
    """Add the Python version, the scripts and the packages."""
    root = parse_toml(document.text)
    document.add("language", "Python", root.at("packages").span)
    for key in ("python_full_version", "python_version"):
        if (python := root.at("requires", key)).text:
            document.add("runtime", f"Python {python.text}", python.span, rank=INFERRED)
    for key, attribute in (("packages", "dependency"), ("dev-packages", "dev-dependency")):
        for name, entry in root.at(key).entries():
            add_table_dependency(document, attribute, name, entry)
    for name, script in root.at("scripts").entries():
        add_task(document, "pipenv run", name, script.text, script.span)
