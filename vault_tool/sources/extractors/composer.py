"""Reads composer.json."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.extractors.operating import CONVENTIONAL, add_task
from vault_tool.sources.positions import parse_json
from vault_tool.sources.registry import extractor
from vault_tool.sources.shell_commands import command_kind, task_kind

# What a script must mention in order to do as its name says.
_WORK = {
    "run": re.compile(r"serve|php -S|\bup\b|start"),
    "test": re.compile(r"(?i)test|unit|codecept|behat|spec"),
}


@extractor(
    "composer", files=["composer.json"], manifest=True, implies=["php artisan serve", "vendor/bin/phpunit"]
)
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
    if document.has("artisan"):
        document.add(
            "run", "php artisan serve", package.at("require", "laravel/framework").span, rank=CONVENTIONAL
        )
    if any(map(document.has, ("phpunit.xml", "phpunit.xml.dist"))):
        document.add(
            "test", "vendor/bin/phpunit", package.at("require-dev", "phpunit/phpunit").span, rank=CONVENTIONAL
        )
    for name, script in package.at("scripts").entries():
        steps = [step.text.removeprefix("@") for step in script.items()]
        # The step that does the work may stand between others that prepare and tidy up.
        telling = [step for step in steps if command_kind(step.removeprefix("php ")) or command_kind(step)]
        does = "".join(telling[-1:]) or " && ".join(steps)
        purpose = package.at("scripts-descriptions", name).text or does
        is_idle = task_kind(name)[0] in _WORK and not _WORK[task_kind(name)[0]].search(" ".join(steps))
        add_task(document, "composer", name, purpose, script.span, " && ".join(steps), doubtful=is_idle)
