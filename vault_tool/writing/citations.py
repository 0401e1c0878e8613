"""Stores the citations of a text that is being written: checks their lines, and records how to find them."""

import json
import re
from bisect import bisect_left, bisect_right

from vault_tool.changes import ChangeSet
from vault_tool.citations.check import Checker
from vault_tool.citations.files import CitedFiles
from vault_tool.citations.footnotes import (
    SIGN,
    Footnote,
    Stored,
    Typed,
    names_in,
    read_footnotes,
    reference_runs,
    short_quote,
    span_of,
    with_marks,
)
from vault_tool.citations.ledger import cited_files_file, snapshots_file
from vault_tool.citations.matching import Snapshot, take_snapshot
from vault_tool.citations.support import support_notes, uncited_notes
from vault_tool.citations.whole_files import file_version, whole_sources
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import Header, read_header
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.memory import STALE_SOURCES
from vault_tool.model.messages import joined, msg
from vault_tool.model.splice import splice
from vault_tool.privacy.secrets import find_secrets, redact
from vault_tool.storage.repository import Repository

_HOW = msg("Give one range to a footnote, with the path that `wiki ask` shows: `[^1]: code/app/x.py:19-21`.")
_HOST = re.compile(r"[\w.-]*(?:\.(?:com|org|net|io|dev|cn|local|\d+)|localhost)|.*://.*")


def store_citations(changes: ChangeSet, path: str, old: str, new: str) -> str:
    """Return a page's new text with its typed citations stored, and its stale marks up to date."""
    if "[^" not in new and "sources" not in new:
        return new
    files, known = CitedFiles(changes.cache), {(note.name, note.text) for note in read_footnotes(old)}
    footnotes = read_footnotes(new)
    fresh = [note for note in footnotes if (note.name, note.text) not in known and not note.stored]
    cited = [(note, typed) for note in fresh if (typed := _as_citation(changes, files, note))]
    if cited:
        new = _with_stored(changes, new, footnotes, cited)
    record_cited_files(changes, files, new)
    if SIGN not in new:
        return new
    checker = Checker(changes.cache, changes.read)
    stale = [checked for checked in checker.check_page(new) if checked.stale]
    new = with_marks(new, {checked.footnote.name for checked in stale}, changes.lang)
    unsupported = support_notes(checker, new, old)
    changes.warnings += [redact(f"{path}: {note}", changes.allowed) for note in unsupported]
    changes.review_notes += [redact(n, changes.allowed) for n in (*unsupported, *uncited_notes(new, old))]
    if stale:
        names = ", ".join(f"[^{checked.footnote.name}]" for checked in stale)
        changes.warnings.append(
            msg(
                "{path} has stale citations: {names}. `wiki page stale` shows their lines.",
                path=path,
                names=names,
            )
        )
    return new


def reviewer_notes(changes: ChangeSet, text: str) -> list[str]:
    """What the reviewer of a whole text should know: what is stale, unsupported, or cites nothing."""
    if SIGN not in text:
        return []
    checker = Checker(changes.cache, changes.read)
    stale = (c for c in checker.check_page(text) if c.stale)
    notes = [
        msg("[^{name}] is stale: {where} has changed.", name=c.footnote.name, where=c.stored.where)
        for c in stale
    ]
    return [redact(n, changes.allowed) for n in (*notes, *support_notes(checker, text), *uncited_notes(text))]


def record_cited_files(changes: ChangeSet, files: CitedFiles, text: str) -> None:
    """Record the version of each file that a page cites whole, unless the ledger has it.

    A file that was marked as changed, and no longer is, was looked at: its present version counts.
    """
    header, path = read_header(text), cited_files_file(changes.layout)
    if not (page := header.text("wiki_id")):
        return
    records = changes.records(path)
    own = {record.get("source", ""): record for record in records if record.get("page") == page}
    marked, kept = Header(header.fields).texts(STALE_SOURCES), []
    for source in whole_sources(files, header.fields, text, own):
        record = own.get(source)
        if record and (source in marked or not record.get("marked")):
            kept.append({**record, "marked": True} if source in marked else record)
        elif (version := file_version(files, source)) is not None:
            kept.append({"page": page, "source": source, "version": version})
    if kept != list(own.values()):
        changes.put_records(path, [*(record for record in records if record.get("page") != page), *kept])


def forget_cited_files(changes: ChangeSet, wiki_id: str) -> None:
    """Drop the versions of the files that a page cites whole, because it is being written anew from them."""
    path = cited_files_file(changes.layout)
    changes.put_records(path, (record for record in changes.records(path) if record.get("page") != wiki_id))


def _as_citation(changes: ChangeSet, files: CitedFiles, note: Footnote) -> Typed | None:
    """Read a new footnote as a citation. Any other footnote, such as `John 3:16` or a URL, gives None."""
    typed = note.typed
    if typed is None or _HOST.fullmatch(typed.source.removeprefix("file://")):
        if "/" in note.text and " " not in note.text and files.exists(note.text.strip("`")):
            changes.warnings.append(
                msg("[^{name}] names no lines, so no statement rests on it. {how}", name=note.name, how=_HOW)
            )
        return None
    source = files.identify(typed.source)
    is_path = re.fullmatch(r"\S*(?:/\S+|\.[A-Za-z]\w*)", source) and not re.fullmatch(r"[\d/.T-]+", source)
    if files.exists(source) or not files.is_note(source) or is_path or re.search(r"/.*\.md\Z", source):
        return typed._replace(source=source)
    return None


def _with_stored(
    changes: ChangeSet, text: str, footnotes: list[Footnote], cited: list[tuple[Footnote, Typed]]
) -> str:
    from vault_tool.citations.permalinks import Permalinks  # It loads the extractors.

    checker, edits, snapshots, faults = Checker(changes.cache, changes.read), [], [], []
    runs, permalinks = reference_runs(text, footnotes), Permalinks(checker.files)
    used = {name for run in runs for name in names_in(run)}
    for note, typed in cited:
        try:
            if sum(other.name == note.name for other in footnotes) > 1:
                raise BadInput(msg("another footnote has the same name"))
            stored, snapshot = _stored(changes, checker, typed)
        except BadInput as error:
            where = span_of(typed.source, typed.first, typed.last)
            faults.append(
                redact(
                    msg(
                        "[^{name}] cites {where}, but {error}.",
                        name=note.name,
                        where=where,
                        error=error.message,
                    ),
                    changes.allowed,
                )
            )
            continue
        if note.name not in used:
            changes.warnings.append(msg("No statement refers to the footnote [^{name}].", name=note.name))
        stored = stored._replace(rest=" ".join(filter(None, [stored.rest, permalinks.link(stored)])))
        url = checker.files.url(stored.source, stored.first, stored.last)
        edits.append((note.opening, note.end, f" {stored.render(url)}"))
        snapshots.append(snapshot)
    if faults:
        raise BadInput(joined(" ", faults), hint=_HOW)
    notes = {typed.source for _, typed in cited if checker.files.is_note(typed.source)}
    if ignored := notes and Repository(changes.vault_dir.root).ignored(notes):
        raise Refused(
            msg("git ignores {ignored}, so it is not quoted in a tracked file.", ignored=min(ignored))
        )
    for path in {snapshots_file(changes.layout, snapshot.id) for snapshot in snapshots}:
        records = {record.get("id"): record for record in changes.records(path)}
        records |= {s.id: s._asdict() for s in snapshots if snapshots_file(changes.layout, s.id) == path}
        changes.put_records(path, records.values())
    return splice(text, edits)


def _stored(changes: ChangeSet, checker: Checker, typed: Typed) -> tuple[Stored, Snapshot]:
    """Check one citation. Raises BadInput with a clause that says what is wrong."""
    files, (source, first, last, remark) = checker.files, typed
    if re.match(r"[,，;；] ?\d", remark):
        raise BadInput(msg("it goes on to a second range"))
    if not files.exists(source):
        known = files.is_missing(source) or files.is_note(source)
        raise BadInput(
            msg("there is no such file") if known else msg("that file is offline, or may not be read")
        )
    lines = files.shown(source)
    if not 0 < first <= last:
        raise BadInput(msg("that is not a range of lines"))
    if last > len(lines.written):
        raise BadInput(msg("the file ends at line {count}", count=len(lines.written)))
    start, end = bisect_left(lines.numbers, first), bisect_right(lines.numbers, last)
    if start == end:
        raise BadInput(msg("those lines are blank"))
    snapshot = take_snapshot(lines, start, end, source)
    quote, place = short_quote(list(snapshot.lines)), files.place(source, lines.numbers[start])
    # Joined or escaped, redacted lines can read as a label and its secret, which no write may hold.
    quote = "" if find_secrets(quote, changes.allowed) else quote
    rest = " ".join(filter(None, [place and f"({inert(place)})", quote, remark]))
    stored = Stored(source, *lines.span(start, end), end - start, snapshot.id, rest)
    lookalikes = [other for other, _ in checker.renamed(stored, source, snapshot)]
    snapshot = snapshot._replace(lookalikes=[o for o in lookalikes if not find_secrets(o, changes.allowed)])
    if find_secrets(json.dumps(snapshot._asdict(), ensure_ascii=False), changes.allowed):
        snapshot = snapshot._replace(lines=[])
    return stored, snapshot
