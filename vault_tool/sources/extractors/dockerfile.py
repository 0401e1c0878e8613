"""Reads a Dockerfile: the images that it builds on, and the ports that it exposes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.model.facts import Quote
from vault_tool.model.technologies import technology_in
from vault_tool.model.versions import tag_version
from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.extractors.operating import CONVENTIONAL, DECLARED, INFERRED, add_port, add_steps
from vault_tool.sources.registry import extractor

_HEREDOC = re.compile(r"""(?<![<\w])<<-?["']?([A-Za-z_]\w*+)""")
_REFERENCE = re.compile(r"\$(?:\{(\w++)(?::?-([^{}]*+))?\}|(\w++))")
_MOST_LINES = 8  # That one value cites: an argument may be built from itself, line after line.
_Variables = dict[str, tuple[str, tuple[Quote, ...]]]  # Each with the lines that define it.


class _Instruction(NamedTuple):
    verb: str
    words: list[str]
    span: Span


class _Stage(NamedTuple):
    image: str
    span: Span
    also: tuple[Quote, ...]


@extractor("dockerfile_variant")
def read_variant(document: Document) -> None:
    """Add the images of a secondary Dockerfile."""
    _read(document, main=False)


@extractor("dockerfile")
def read(document: Document) -> None:
    """Add the images, the runtime and the ports of the project's main Dockerfile."""
    _read(document, main=True)


def _instructions(text: str) -> Iterator[_Instruction]:
    """Yield the instructions, with continued lines joined and here-documents left out."""
    directive = re.match(r"(?:#[^\n]*+\n)*?#\s*+escape\s*+=\s*+(`)", text, re.IGNORECASE)
    escape = directive[1] if directive else "\\"
    joined, start, endings = "", 0, list[str]()
    for offset, line in lines(text):
        if endings:
            endings = endings[line.strip() == endings[0] :]
        elif line.strip() and not line.lstrip().startswith("#"):
            start = start if joined else offset
            joined += line.rstrip().removesuffix(escape) or " "
            if not line.rstrip().endswith(escape):
                verb, *words = joined.split()
                yield _Instruction(verb.upper(), words, (start, offset + len(line)))
                endings = _HEREDOC.findall(joined) if verb.upper() in ("RUN", "COPY", "ADD") else []
                joined = ""


def _resolved(word: str, variables: _Variables) -> tuple[str, tuple[Quote, ...]]:
    quotes: list[Quote] = []

    def value(found: re.Match[str]) -> str:
        text, defined = variables.get(found[1] or found[3], (found[2] or found[0], ()))
        quotes.extend(defined)
        return text

    return _REFERENCE.sub(value, word.strip("\"'"))[:300], tuple(dict.fromkeys(quotes))[-_MOST_LINES:]


def _has_left_port_80(image: str, text: str) -> bool:
    """Whether an image is ASP.NET's from version 8 on, which listens on 8080 unless it is told otherwise."""
    return bool(re.search(r"dotnet/aspnet:(?:[89]|\d\d)\.", image)) and not re.search(
        "(?i)urls|HTTP_PORTS", text
    )


def _read(document: Document, *, main: bool) -> None:
    arguments: _Variables = {}  # Only those before the first stage reach a FROM.
    variables: _Variables = {}
    stages: dict[str, _Stage] = {}
    last, folders = None, set()
    lineage: list[Span] = []  # The FROM of the latest stage, after those of the stages that it builds on.
    lineages: dict[str, list[Span]] = {}
    exposed: list[tuple[list[Span], str, Span, tuple[Quote, ...]]] = []  # Each port, after its stage's FROM.
    installed = (0, 0)  # Where the latest stage installs Node.js as a system package.
    for verb, words, span in _instructions(document.text):
        if verb in ("ARG", "ENV"):
            for name, _, text in (word.partition("=") for word in words):
                value, quotes = _resolved(text, variables)
                if value:
                    variables[name] = (
                        value,
                        (*quotes, document.quote(document.narrowed(span, f"{name}={text}"))),
                    )
            arguments = arguments if last else dict(variables)
        elif verb == "FROM" and (words := [word for word in words if not word.startswith("--")]):
            image, also = _resolved(words[0].partition("@")[0], arguments)
            image = re.sub(r":[^:$/]*+\$.*", "", image)  # The tag is an argument without a default.
            end = document.narrowed(span, words[0].partition("@")[0])[1]
            last = stages.get(image.lower()) or _Stage(image, (span[0], end), also)
            stages[words[2].lower() if len(words) > 2 else ""] = last
            lineage = [*lineages.get(image.lower(), []), span]
            lineages[words[2].lower() if len(words) > 2 else ""] = lineage
            installed = (0, 0)
            document.add("stack", "Docker", last.span, rank=DECLARED)
            if last.image != "scratch" and "$" not in last.image:
                document.add("base-image", last.image, last.span, also=last.also)
        elif verb == "EXPOSE":
            for port, also in (_resolved(word, variables) for word in words):
                exposed.append((lineage[-1:], port.removesuffix("/tcp"), span, also))
        elif verb == "WORKDIR":
            folders.update(words)
        elif verb == "RUN" and main and "nodejs" in words and not {"add", "install"}.isdisjoint(words):
            installed = document.narrowed(span, "nodejs")
        elif verb == "RUN" and main and len(folders) < 2:  # In a second folder, it is not at the top.
            own = re.split(r"\bgit clone\b|(?<!\S)cd ", " ".join(words))[0]  # The rest runs elsewhere.
            add_steps(document, own, span, document.name)
    shipped = {port for stage, port, *_ in exposed if set(stage) <= set(lineage)}
    for _, port, span, also in exposed:
        doubtful = bool(shipped) and port not in shipped  # Only a stage for development opens it.
        doubtful |= port == "80" and bool(last and _has_left_port_80(last.image, document.text))
        add_port(document, port, "container", span, INFERRED + (not main), also, doubtful=doubtful)
    document.add("runtime", "Node.js", installed, rank=CONVENTIONAL)
    # Earlier stages only build. The last one is what runs.
    spotted = technology_in("base-image", last.image) if main and last else None
    if last and spotted and spotted[0].kind in ("language", "runtime"):
        value = f"{spotted[0].name} {tag_version(last.image)}"
        document.add("runtime", value, last.span, also=last.also)
