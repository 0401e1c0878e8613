"""Removing `reviewed` from text that the owner has not reviewed, and remembering the parts that they have."""

from vault_tool.changes import ChangeSet
from vault_tool.citations.footnotes import without_locations
from vault_tool.citations.ledger import reviewed_parts_file
from vault_tool.citations.reviewed_parts import part_digests
from vault_tool.markdown.generated import without_links
from vault_tool.markdown.header import read_header, set_field
from vault_tool.markdown.links import find_links
from vault_tool.model.digests import digest
from vault_tool.model.memory import is_reviewed
from vault_tool.model.messages import msg


def substance(text: str) -> str:
    """A digest of the body. Stale marks and where links lead are left out, because `wiki` rewrites them."""
    text = without_locations(without_links(text))
    body = text[read_header(text).body_start :]
    parts, done = [], 0
    for link in find_links(body):
        parts += [body[done : link.start], link.label]
        done = max(done, link.end)
    return digest(*"".join([*parts, body[done:]]).split())


def reviewed_parts(changes: ChangeSet, wiki_id: str) -> list[str]:
    """The digests of the paragraphs that the owner reviewed, of a page that has changed since."""
    records = changes.records(reviewed_parts_file(changes.layout))
    return next((record.get("parts", []) for record in records if record.get("page") == wiki_id), [])


def keep_reviewed_parts(changes: ChangeSet, old: str, new: str) -> None:
    """Record the paragraphs of a reviewed page that is about to change, so that only the others lapse."""
    header = read_header(old)
    if header.text("wiki_id") and is_reviewed(header.fields) and substance(old) != substance(new):
        put_reviewed_parts(changes, header.text("wiki_id"), [digest for _, digest in part_digests(old)])


def put_reviewed_parts(changes: ChangeSet, wiki_id: str, parts: list[str]) -> None:
    """Stage a page's reviewed paragraphs. With none, its record goes."""
    path = reviewed_parts_file(changes.layout)
    others = [record for record in changes.records(path) if record.get("page") != wiki_id]
    changes.put_records(path, others + [{"page": wiki_id, "parts": parts}] * bool(parts))


def drop_unearned_reviews(changes: ChangeSet) -> None:
    """Undo any `reviewed` that a change adds, or keeps on changed text, without approval."""
    origins = {new: old for old, new in changes.moves.items()}
    for path, edit in changes.edits().items():
        if path in changes.reviewed or b"reviewed" not in (edit.after or b"") or not changes.entry(path):
            continue
        if changes.restored.get(path) == edit.after:
            continue
        before = (
            edit.before if edit.before is not None or path not in origins else changes.original(origins[path])
        )
        before = changes.restored.get(path, before)
        old, new = (before or b"").decode(errors="replace"), changes.text(path)
        had, header = read_header(old).text("reviewed"), read_header(new)
        if "reviewed" not in header.fields:
            continue
        # On a note the key may be the owner's own, for another purpose, so there it is only never added.
        kept = had if not header.text("wiki_id") or substance(old) == substance(new) else ""
        if header.text("reviewed") != kept:
            changes.put(path, set_field(new, "reviewed", kept or None, path=path))
            changes.warnings.append(
                msg("The owner has not reviewed this text of {path}. See `wiki review`.", path=path)
            )
