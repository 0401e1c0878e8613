"""Reads go.mod."""

from vault_tool.sources.document import Document, lines
from vault_tool.sources.extractors.common import add_dependency
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.registry import extractor


@extractor("go_mod", files=["go.mod"], manifest=True, implies=["go build", "go test ./...", "go run ."])
def read(document: Document) -> None:
    """Add the language, the Go version and the direct dependencies."""
    block = ""
    for start, line in lines(document.text):
        code, _, comment = line.partition("//")
        span = (start, start + len(code))
        match [*block.split(), *code.replace("(", " (").replace('"', "").split()]:
            case [verb, "("]:
                block = verb
            case [_, ")"]:
                block = ""
            case ["module", _]:
                document.add("language", "Go", span)
                if not document.folder and not document.stands_alone:
                    document.add("test", "go test ./...", span, rank=CONVENTIONAL)
                    if document.has("main.go"):
                        document.add("build", "go build", span, rank=CONVENTIONAL)
                        document.add("run", "go run .", span, rank=CONVENTIONAL)
            case ["go", version]:
                document.add("runtime", f"Go >={version}", span)
            case ["require", module, version] if not comment.strip().startswith("indirect"):
                add_dependency(document, "dependency", module, version, span)
    if block:
        raise ValueError(f"its `{block} (` is never closed")
    document.complete = bool(document.findings)
