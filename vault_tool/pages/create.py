"""Creating a page: a unique id and file name, and the text from its template."""

import itertools
import re
from collections.abc import Mapping
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.markdown.header import read_header, render_header
from vault_tool.markdown.sections import append_text, headings
from vault_tool.markdown.slugs import slug
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.files import bundled
from vault_tool.storage.ledger import entity_ledger_path


def id_for(page_type: str, title: str) -> str:
    return f"{page_type}-{slug(title)}"


def free_id(changes: ChangeSet, page_type: str, title: str) -> str:
    """Return an id that neither a page nor the ledger uses."""
    first = id_for(page_type, title)
    ids = itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2)))
    return next(
        i for i in ids if not changes.with_id(i) and not changes.exists(entity_ledger_path(changes.layout, i))
    )


def suggested_path(changes: ChangeSet, page_type: str, title: str) -> str:
    return changes.free_path(changes.layout.folder_for(page_type), title, page_type)


def create_page(
    changes: ChangeSet,
    wiki_id: str,
    page_type: str,
    title: str,
    *,
    body: str = "",
    fields: Mapping[str, Any] | None = None,
    path: str = "",
) -> str:
    """Stage a page with the given header and body, and return its path."""
    path = path or suggested_path(changes, page_type, title)
    header = render_header({"wiki_id": wiki_id, "title": title, "type": page_type, **(fields or {})})
    changes.put(path, f"{header}\n{body}" if body else header)
    return path


_PLACEHOLDER = re.compile(r"\{\{ ?(body|title|date) ?\}\}")


def from_template(changes: ChangeSet, page_type: str, title: str, body: str) -> tuple[dict[str, Any], str]:
    """The header fields that the template asks for, and the page's body."""
    name = f"{page_type}.template.md"
    path = f"{changes.layout.templates}/{name}"
    shipped = bundled("templates") / changes.lang / "pages" / name
    template = changes.text(path, shipped.read_text("utf-8")).replace("\r\n", "\n")
    # As typed, `created: {{date}}` is not YAML.
    header = read_header(template := _PLACEHOLDER.sub(lambda found: f"⟦{found[1]}⟧", template))
    if header.error:
        raise BadInput(
            msg(
                "{path}:{error_line}: the header cannot be read: {error}.",
                path=path,
                error_line=header.error_line,
                error=header.error,
            )
        )
    outline = template[header.body_start :]
    if "⟦body⟧" not in outline:
        outline = append_text(outline, "⟦body⟧")
    values = {"title": title, "date": changes.today, "body": body}
    text = _filled(_without_empty_sections(outline) if body else outline, values).strip("\n")
    return _filled(dict(header.fields), values), text and f"{text}\n"


def _filled(value: Any, values: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(part, values) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, values) for part in value]
    return value and re.sub("⟦(body|title|date)⟧", lambda found: values[found[1]], value)


def _without_empty_sections(outline: str) -> str:
    lines = outline.split("\n")
    for heading in reversed(headings(outline)):
        below = next((line for line in lines[heading.line :] if line.strip()), "# ")
        if heading.level > 1 and re.match(rf"#{{1,{heading.level}}} ", below):
            end = next((at for at in range(heading.line, len(lines)) if lines[at].strip()), len(lines))
            del lines[heading.line - 1 : end]
    return "\n".join(lines)
