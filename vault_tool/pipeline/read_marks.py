"""How far each source file has been read for claims, and which part of it was last offered."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from vault_tool.changes import ChangeSet
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.digests import digest
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.pages.read import count_tokens
from vault_tool.pipeline.projects import source_version
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.ledger import read_marks_file
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import VaultDir

PART_TOKENS = 4_000  # A long file says what it is about early, and must not crowd out other projects.


def lines_of(text: str) -> list[str]:
    return text.rstrip().split("\n")


def next_part(lines: list[str], read: int, most: int) -> tuple[int, int]:
    """The last line of the part after `read` lines that fits in `most` tokens, and the part's tokens.

    A part has at least one line.
    """
    last, tokens = read, 0
    for line in lines[read:]:
        cost = count_tokens(f"{line}\n")
        if last > read and tokens + cost > most:
            break
        last, tokens = last + 1, tokens + cost
    return last, min(tokens, most)


def _marks_file(vault_dir: VaultDir, source: str) -> str:
    """One file for each top folder of a source. The digest keeps names apart that differ in case."""
    name, *rest = source.split("/")
    folder = "/".join([name, *rest[:-1][:1]])
    name = f"{file_stem(folder.replace('/', '-'))}-{digest(folder, length=4)}"
    return read_marks_file(vault_dir.layout, name)


class ReadMarks:
    """The marks in the ledger. One without `lines` is for the whole file."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self._vault_dir = vault_dir
        self._loaded: set[str] = set()
        self._records: defaultdict[str, list[Record]] = defaultdict(list)  # Several after two clones merge.

    def of(self, source: str) -> list[Record]:
        if (path := _marks_file(self._vault_dir, source)) not in self._loaded:
            self._loaded.add(path)
            for record in parse_records(self._vault_dir.read(path), path):
                self._records[str(record.get("source"))].append(record)
        return self._records[source]

    def lines_read(self, source: str, text: str) -> int:
        """How many lines of this version of a file have been read."""
        version, total = source_version(text), len(lines_of(text))
        counts = [record.get("lines") for record in self.of(source) if record.get("version") == version]
        return max((count if isinstance(count, int) else total for count in counts), default=0)


def _offers(vault_dir: VaultDir) -> dict[str, int]:
    with suppress(OSError, ValueError, AttributeError):
        stored = json.loads((vault_dir.cache_dir / "offered.json").read_bytes())
        return {key: last for key, last in stored.items() if isinstance(last, int)}
    return {}


def offer_key(source: str, text: str) -> str:
    return digest(source, source_version(text))


def remember_offers(vault_dir: VaultDir, offers: Mapping[str, int]) -> None:
    """Note the last line of each part that was listed, since its length depends on the listing's budget."""
    known = _offers(vault_dir)
    if offers.items() - known.items():
        with suppress(OSError):  # Then a mark covers a part of the usual length.
            vault_dir.cache_dir.mkdir(exist_ok=True)
            (vault_dir.cache_dir / "offered.json").write_text(json.dumps({**known, **offers}))


def mark_read(changes: ChangeSet, ids: Iterable[str], through: Mapping[str, int] | None = None) -> list[str]:
    """Record that these files were read, as far as they were offered or to the line in `through`.

    Each is an id or a path; the ids are returned.
    """
    vault_dir, given_ids = changes.vault_dir, list(ids)
    reader, marks = SourceReader(vault_dir), ReadMarks(vault_dir)
    offers = _offers(vault_dir) if given_ids else {}
    ledger_files: defaultdict[str, dict[str, Record]] = defaultdict(dict)
    for given in given_ids:
        source = reader.identify(given)
        if source is None or (text := reader.text(source)) is None:
            raise NotFound(
                msg("{given} is not a readable file in a source folder.", given=given),
                hint=msg("Give an id or a path as `wiki source unread` lists it."),
            )
        lines, read = lines_of(text), marks.lines_read(source, text)
        offered = (through or {}).get(source) or offers.get(offer_key(source, text))
        last = max(read, offered or next_part(lines, read, PART_TOKENS)[0])
        record: Record = {"source": source, "version": source_version(text)}
        if last < len(lines):
            record = {**record, "lines": last}
            changes.warnings.append(
                msg(
                    "{source} is read to line {last} of {count}. The rest comes later.",
                    source=source,
                    last=last,
                    count=len(lines),
                )
            )
        ledger_files[_marks_file(vault_dir, source)][source] = record
    for path, records in ledger_files.items():
        kept = [record for record in changes.records(path) if record.get("source") not in records]
        changes.put_records(path, [*kept, *records.values()])
    return [source for records in ledger_files.values() for source in records]
