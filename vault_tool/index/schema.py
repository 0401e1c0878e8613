"""The cache's tables, and the signature that tells whether their contents are still right."""

import unicodedata
import zlib

from vault_tool.index.exclusions import Exclusions
from vault_tool.index.tokens import TOKEN_CHARACTERS
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.vault_dir import VaultDir

# A note's place in search.
CURRENT, REPLACED, RETIRED, INDEX, UNSEARCHED, EXCLUDED = range(6)

# The texts that hold a citation. A query with this very condition reads their index, and not every text.
CITES = "instr(history, 'cited:') OR instr(current, 'cited:')"

_SCHEMA = f"""
CREATE TABLE state (signature TEXT, birth TEXT, generation TEXT, complete INTEGER);
INSERT INTO state VALUES ('{{signature}}', hex(randomblob(8)), lower(hex(randomblob(8))), 0);
-- Sums that every command needs, and that would take a pass over all files.
CREATE TABLE totals (files INTEGER, stamps INTEGER, notes INTEGER, length INTEGER, chinese INTEGER);
INSERT INTO totals VALUES (0, 0, 0, 0, 0);
CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, key TEXT, stamp INTEGER, problem TEXT);
CREATE INDEX files_by_key ON files (key);
CREATE INDEX files_with_problems ON files (problem) WHERE problem != '';
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, title TEXT, wiki_id TEXT, type TEXT, status TEXT,
    area TEXT, level INTEGER, aliases TEXT, tags TEXT, summary TEXT, fields TEXT, header_error TEXT,
    modified REAL, label TEXT
);
CREATE INDEX notes_by_wiki_id ON notes (wiki_id) WHERE wiki_id != '';
CREATE INDEX pages_by_path ON notes (path) WHERE wiki_id != '';
CREATE INDEX notes_by_type ON notes (type);
-- Narrow, because search reads a row of it for every note that matches.
-- `lot` comes from the path and breaks ties, so that the order does not depend on when a note was indexed.
CREATE TABLE places (
    id INTEGER PRIMARY KEY, place INTEGER, level INTEGER, length INTEGER, lot INTEGER, chinese INTEGER
);
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN UPDATE totals
    SET files = files + 1, stamps = stamps + new.stamp; END;
CREATE TRIGGER file_stamped AFTER UPDATE ON files BEGIN UPDATE totals
    SET stamps = stamps + new.stamp - old.stamp; END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN UPDATE totals
    SET files = files - 1, stamps = stamps - old.stamp; END;
CREATE TRIGGER note_added AFTER INSERT ON places BEGIN UPDATE totals
    SET notes = notes + 1, length = length + new.length, chinese = chinese + new.chinese; END;
CREATE TRIGGER note_removed AFTER DELETE ON places BEGIN UPDATE totals
    SET notes = notes - 1, length = length - old.length, chinese = chinese - old.chinese; END;
CREATE TABLE texts (id INTEGER PRIMARY KEY, body_line INTEGER, current TEXT, history TEXT);
CREATE INDEX texts_that_cite ON texts (id) WHERE {CITES};
CREATE TABLE names (kind TEXT, name TEXT, id INTEGER, PRIMARY KEY (id, kind, name)) WITHOUT ROWID;
CREATE INDEX names_by_name ON names (kind, name);
CREATE TABLE links (
    id INTEGER, number INTEGER, key TEXT, target TEXT, anchor TEXT, line INTEGER, kind TEXT,
    PRIMARY KEY (id, number)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5 (
    names, topics, body, history, tokenize = "ascii tokenchars '{TOKEN_CHARACTERS}'"
);
INSERT INTO words (words, rank) VALUES ('automerge', 16);
-- Room for a whole batch of notes, which then makes one segment and not three.
INSERT INTO words (words, rank) VALUES ('hashsize', 8000000);
INSERT INTO words (words, rank) VALUES ('pgsz', 16000)
"""
# Made when the first reading ends: to sort all links once is quicker than to put each in its place.
LAST_INDEX = "CREATE INDEX IF NOT EXISTS main.links_by_key ON links (key)"
# An error rolls the whole transaction back. Without `OR FAIL`, SQLite would also copy every page that a row
# with a trigger touches, to undo that one statement.
INSERT = "INSERT OR FAIL INTO"
NOTE_TABLES = ("notes", "places", "texts", "names", "links")
# For a reader, these tables are shadowed by views without the excluded notes, so that no query can forget
# the exclusions. What fills the tables names them as `main.notes` and so on.
SHADOWED = ("notes", "links")
SHADOW = (
    "CREATE TEMP VIEW IF NOT EXISTS {0} AS SELECT * FROM main.{0} AS own "
    f"WHERE NOT EXISTS (SELECT 1 FROM places WHERE places.id = own.id AND place = {EXCLUDED})"
)
# Any change to how notes are read or redacted outdates the cache, with no number to remember.
READERS = ("index", "markdown", "model", "privacy", "storage")


def signature(vault_dir: VaultDir) -> str:
    allowed = zlib.crc32(vault_dir.read(allowed_file(vault_dir.layout)) or b"")
    layout = zlib.crc32(repr((vault_dir.layout, vault_dir.attributes)).encode())
    excluded = zlib.crc32(Exclusions(vault_dir).stamp.encode())
    return f"{code_stamp(*READERS)} {unicodedata.unidata_version} {allowed} {layout} {excluded}"


def schema(vault_dir: VaultDir) -> str:
    return _SCHEMA.format(signature=signature(vault_dir))
