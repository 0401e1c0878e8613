"""The cache heals itself, and many users of it get no errors."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from vault_tool.index import refresh
from vault_tool.index.cache import Cache
from vault_tool.search.search import search

COUNT = 40
KILLED = """
import os, pathlib, sys
from vault_tool.index import cache, indexer, refresh
from vault_tool.storage.vault_dir import open_vault

def dying(self, path, trust, update=indexer.Indexer._update):
    self._connection.execute("PRAGMA cache_size = 1")  # So that half a transaction reaches the file.
    if path == sys.argv[1]:
        os._exit(9)
    return update(self, path, trust)

refresh._BATCH, indexer.Indexer._update = 16, dying
cache.Cache(open_vault(pathlib.Path.cwd())).refresh()
"""


@pytest.fixture
def filled(notes):
    for number in range(COUNT):
        notes.write(f"{number:02}.md", f"common word{number} " + "padding text " * 200)
    return notes


def assert_whole(notes):
    with Cache(notes.vault_dir) as cache:
        cache.refresh()
        assert [search(notes.vault_dir, cache, f'"word{n}"')[0].path for n in range(COUNT)] == list(
            cache.versions()
        )
        own, listed = cache.generations()
        assert own == listed
        assert cache.warnings == []


@pytest.mark.parametrize("victim", ["00.md", "16.md", "30.md"])
def test_a_killed_indexer_loses_nothing(filled, victim):
    assert subprocess.run([sys.executable, "-c", KILLED, victim], cwd=filled.root).returncode == 9
    with Cache(filled.vault_dir) as cache:
        assert len(cache.entries()) == COUNT
    assert_whole(filled)


DAMAGE = {
    "start": lambda data: b"garbage!" * 64 + data[512:],
    "read-only flag": lambda data: data[:18] + b"\x09" + data[19:],
    "middle": lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    "end": lambda data: data[: len(data) // 2] + bytes(len(data) - len(data) // 2),
    "truncated": lambda data: data[: len(data) // 3],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_rebuilds_itself(filled, damage):
    assert_whole(filled)
    file = filled.root / ".wiki/cache.sqlite"
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    filled.write("00.md", "word0, edited")
    assert_whole(filled)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE words_data SET block = x'ffff' WHERE id > 10",
        "UPDATE state SET signature = 'old'",
        "DROP TABLE texts",
    ],
)
def test_damage_that_a_query_meets_is_healed(filled, cache, statement):
    cache.refresh()
    with closing(sqlite3.connect(filled.root / ".wiki/cache.sqlite", isolation_level=None)) as connection:
        connection.execute(statement)
    assert [hit.path for hit in search(filled.vault_dir, cache, '"word7"')] == ["07.md"]


def test_the_folder_can_be_deleted_while_it_is_open(filled, cache):
    cache.refresh()
    shutil.rmtree(filled.root / ".wiki")
    cache.refresh(["00.md"])
    assert (len(cache.entries()), cache.warnings) == (COUNT, [])


@pytest.mark.parametrize("content", [None, "{", "[]", '{"generation": "other"}'])
def test_refresh_heals_the_manifest(filled, cache, content):
    cache.refresh()
    manifest = filled.root / ".wiki/manifest.json"
    manifest.unlink() if content is None else manifest.write_text(content)
    assert len(set(cache.generations())) == 2
    cache.refresh([])
    assert len(set(cache.generations())) == 1


@pytest.mark.parametrize("blocked", [".wiki", ".wiki/cache.sqlite/x", ".wiki/manifest.json/x"])
def test_an_unwritable_cache_is_slower_and_says_so(filled, run, blocked):
    filled.write(blocked)
    code, result, err = run("search", '"word7"', "--json")
    assert (code, result["hits"][0]["path"]) == (0, "07.md")
    assert "cannot be written" in err


def test_a_full_disk_moves_the_work_to_memory(filled, cache):
    cache.consult(lambda connection: connection.execute("PRAGMA max_page_count = 1").fetchall())
    filled.write("new.md", "oolong " * 50_000)
    cache.refresh()
    assert len(cache.entries()) == COUNT + 1
    assert "full" in cache.warnings[0]


def test_a_linked_cache_folder_is_not_written_through(filled, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (filled.root / ".wiki").symlink_to(elsewhere)
    assert filled.found('"word7"') == ["07"]
    assert os.listdir(elsewhere) == []


def test_a_rebuild_in_the_middle_of_a_refresh_loses_nothing(filled, cache, monkeypatch):
    monkeypatch.setattr(refresh, "_BATCH", 16)
    interruptions = [None]

    def interrupt(done, total):
        if interruptions and interruptions.pop() is None:
            with Cache(filled.vault_dir) as other:
                other._database.empty()

    cache.refresh(progress=interrupt)
    assert len(cache.entries()) == COUNT


def test_threads_and_processes_share_the_cache(filled):
    filled.write(".wiki/cache.sqlite", "garbage" * 1000)
    command = [sys.executable, "-m", "vault_tool", "search", '"word39"']
    processes = [subprocess.Popen(command, cwd=filled.root, stdout=-1, stderr=-1) for _ in range(3)]

    def work(number):
        for round_ in range(4):
            filled.write(f"thread {number}.md", f"t{number}x{round_}")
            with Cache(filled.vault_dir) as cache:
                cache.rebuild() if number == 0 else cache.refresh()
                assert len(search(filled.vault_dir, cache, f'"t{number}x{round_}"')) == 1
                assert len(cache.versions()) > COUNT
                assert (len(set(cache.generations())), cache.warnings) == (1, [])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    for process in processes:
        out, err = process.communicate()
        assert (out[:5], err) == (b"39.md", b"")
