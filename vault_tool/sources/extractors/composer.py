"""Reads composer.json."""

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.extractors.operating import add_task
from vault_tool.sources.positions import parse_json
from vault_tool.sources.registry import extractor
from vault_tool.sources.shell_commands import command_kind


@extractor("composer", files=["composer.json"], manifest=True)
def read(document: Document) -> None:
    """Add a PHP package's metadata, scripts and dependencies."""
    package = parse_json(document.text)
    for key in ("description", "version", "homepage"):
        add_node(document, key, package.at(key))
    for entry in package.at("license").items():
        add_license(document, entry.text, entry.span)
    for person in package.at("authors").items():
        add_people(document, "author", person.at("name").text, person.at("name").span)
    php = package.at("require", "php")
    document.add("language", "PHP", php.span if php.text else package.at("name").span)
    if php.text:
        document.add("runtime", f"PHP {php.text}", php.span)
    for key, attribute in (("require", "dependency"), ("require-dev", "dev-dependency")):
        for name, wanted in package.at(key).entries():
            if name != "php":
                add_dependency(document, attribute, name, wanted.text, wanted.span)
    for name, script in package.at("scripts").entries():
        steps = [step.text.removeprefix("@") for step in script.items()]
        # The step that does the work may stand between others that prepare and tidy up.
        telling = [step for step in steps if command_kind(step.removeprefix("php ")) or command_kind(step)]
        does = "".join((telling or steps)[-1:])
        purpose = package.at("scripts-descriptions", name).text or does
        add_task(document, "composer", name, purpose, script.span, " && ".join(steps))
