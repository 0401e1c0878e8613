"""Reads the literal declarations in a Gemfile and a gemspec."""

import re

from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.extractors.common import add_dependency, add_license, add_people, add_text
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.extractors.scripts import without_comments
from vault_tool.sources.registry import extractor

_GEM = r"""[ (]++(?:["']|%q<)([\w.-]++)["'>](?:\.freeze)?((?:, *+\[?["'][<>=~! ]*+\d[^"'\n]*+["']\]?)*+)"""
_FIELD = re.compile(r"""^[ \t]*+\w++\.(\w++) *+= *+(\[[^\[\]]*+\]|"[^"\n]*+"|'[^'\n]*+')""", re.MULTILINE)
_TEXTS = {"summary": "description", "version": "version", "homepage": "homepage"}


def _strings(code: str) -> list[str]:
    return [found[2] for found in re.finditer(r"""(["'])(.*?)\1""", code) if "#{" not in found[2]]


@extractor(
    "gemfile",
    files=["Gemfile"],
    manifest=True,
    implies=["bin/dev", "bin/rails server", "bin/rails test", "bundle exec rspec"],
)
def read_gemfile(document: Document) -> None:
    """Add the Ruby version and the gems."""
    blocks: list[str] = []  # The lines that opened those around this one.
    for start, line in lines(without_comments(document.text, "#")):
        if re.match(r"\s*+(?:source|gemspec|gem)\b", line):
            document.add("language", "Ruby", (start, start + len(re.split(r"""[("']""", line)[0])))
        if ruby := re.match(r"""\s*+ruby[ (]++["']([<>=~ ]*+\d[\d.]*+)["']""", line):
            document.add("runtime", f"Ruby {ruby[1]}", (start, start + ruby.end()))
        elif gem := re.match(rf"\s*+gem{_GEM}", line):
            stated = " ".join(text.partition("group")[2] for text in (*blocks, line[gem.end() :]))
            groups = set(re.findall(r"development|test|production|default", stated))
            attribute = "dev-dependency" if groups and groups <= {"development", "test"} else "dependency"
            add_dependency(
                document, attribute, gem[1], ", ".join(_strings(gem[2])), (start, start + gem.end())
            )
            _add_commands(document, gem[1], (start, start + gem.end()))
        if re.search(r"\bdo(?: \|[^|]*+\|)?\s*+$|^\s*+(?:if|unless|case|begin|def)\b", line):
            blocks.append(line)
        elif re.match(r"\s*+end\b", line):
            blocks = blocks[:-1]
    document.complete = not blocks


def _add_commands(document: Document, gem: str, span: Span) -> None:
    """Offer the standard commands of Rails and RSpec."""
    if gem in ("rspec", "rspec-rails") and not document.stands_alone and document.finds("spec"):
        document.add("test", "bundle exec rspec", span, rank=CONVENTIONAL)
    elif gem == "rails" and document.has("bin/rails") and document.has("config/application.rb"):
        document.add(
            "run",
            "bin/dev" if document.has("bin/dev") and document.has("Procfile.dev") else "bin/rails server",
            span,
            rank=CONVENTIONAL,
        )
        if document.has("test/test_helper.rb"):
            document.add("test", "bin/rails test", span, rank=CONVENTIONAL)


@extractor("gemspec", files=["*.gemspec"], manifest=True)
def read_gemspec(document: Document) -> None:
    """Add a gem's metadata, commands and dependencies."""
    code = without_comments(document.text, "#")
    if opening := re.search(r"Gem::Specification\.new", code):
        document.add("language", "Ruby", opening.span())
    for field in _FIELD.finditer(code):
        for value in _strings(field[2]):
            if field[1] in _TEXTS:
                add_text(document, _TEXTS[field[1]], value, field.span())
            elif field[1] in ("license", "licenses"):
                add_license(document, value, field.span())
            elif field[1] in ("author", "authors"):
                add_people(document, "author", value, field.span())
            elif field[1] == "required_ruby_version":
                document.add("runtime", f"Ruby {value}", field.span())
            elif field[1] == "executables":
                document.add("command", value, field.span())
    for gem in re.finditer(rf"\badd_(?:runtime_|(development)_)?dependency{_GEM}", code):
        attribute = "dev-dependency" if gem[1] else "dependency"
        add_dependency(document, attribute, gem[2], ", ".join(_strings(gem[3])), gem.span())
    document.complete = code.rstrip().endswith(("end", "}"))
