"""The tables of the passage cache, and the ids that keep each project's passages side by side.

An id is made of a project's number, a file's number, the file's role and the passage's number. So a
question about one project reads one range of the index, and a match tells its file and role with no look-up.
"""

import re
import unicodedata
import zlib

from vault_tool.index.tokens import TOKEN_CHARACTERS, distinct_tokens
from vault_tool.storage.code_stamp import code_stamp
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.vault_dir import VaultDir

PASSAGE_BITS, ROLE_BITS, FILE_BITS = 15, 4, 26
PROJECT_SHIFT = PASSAGE_BITS + ROLE_BITS + FILE_BITS
LAST_PASSAGE = (1 << PASSAGE_BITS) - 1  # Number 0 stands for the file's path.
COMMITS = ".git/commits"  # In its project, a commit has the path COMMITS/HASH.
HEAD_STATE = tuple(f".git/{name}" for name in ("HEAD", "logs/HEAD", "packed-refs", "refs/heads", "reftable"))

_SCHEMA = f"""
-- `told` lists the problems that `wiki up` has warned of.
CREATE TABLE state (signature TEXT, folders TEXT, told TEXT);
INSERT INTO state VALUES ('{{signature}}', NULL, '[]');
-- A source folder is here too, for its files that are in no project. Its title is then NULL.
CREATE TABLE projects (
    id INTEGER PRIMARY KEY, root TEXT UNIQUE, title TEXT, passages INTEGER, files INTEGER, stamp INTEGER,
    problems TEXT
);
CREATE TABLE watched (id INTEGER PRIMARY KEY, paths TEXT);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT, stamp INTEGER, version INTEGER, passages INTEGER, problem TEXT
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, line INTEGER, heading TEXT, text TEXT, lead_line INTEGER, lead TEXT, place TEXT
);
CREATE VIRTUAL TABLE words USING fts5 (
    heading, body, content = '', columnsize = 0, detail = column,
    tokenize = "ascii tokenchars '{TOKEN_CHARACTERS}'"
);
INSERT INTO words (words, rank) VALUES ('automerge', 16);
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000)
"""
_READERS = (
    "passages",
    "privacy",
    "index/tokens.py",
    "index/hanzi.py",
    "index/joins.py",
    "sources/office",
    "sources/convert.py",
    "sources/decode.py",
    "sources/gitignore.py",
    "sources/walk.py",
)
_PAIR = r" ([^\0-\u0dff]) (?=([^\0-\u0dff]) )"


def signature(vault_dir: VaultDir) -> str:
    """What the contents depend on, beside the sources."""
    ignored = (vault_dir.settings["scan.ignore"], vault_dir.settings["search.exclude"])
    settings = repr((vault_dir.read(allowed_file(vault_dir.layout)), ignored))
    return f"{code_stamp(*_READERS)} {unicodedata.unidata_version} {zlib.crc32(settings.encode())}"


def schema(vault_dir: VaultDir) -> str:
    return _SCHEMA.format(signature=signature(vault_dir))


def id_range(project: int) -> tuple[int, int]:
    """The first and the last id of a project's files and passages."""
    return project << PROJECT_SHIFT, ((project + 1) << PROJECT_SHIFT) - 1


def role_number(passage: int) -> int:
    return passage >> PASSAGE_BITS & (1 << ROLE_BITS) - 1


def pairs_in(tokens: str) -> list[str]:
    """Each two neighbouring characters of an unspaced script, since the index keeps no positions."""
    return [] if tokens.isascii() else list(map("".join, re.findall(_PAIR, tokens)))


def indexed(text: str) -> str:
    """A text's terms, for the table `words`."""
    tokens = distinct_tokens(text)
    return tokens if tokens.isascii() else " ".join([tokens, *pairs_in(f" {tokens} ")])
