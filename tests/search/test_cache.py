"""What the cache knows, and that it always knows the files as they are now."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from vault_tool.index import indexer, walk
from vault_tool.index.cache import Cache, StoredLink
from vault_tool.model.digests import version_of
from vault_tool.privacy.secrets import find_secrets

SECRET = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1C3"


def test_an_entry(notes, cache):
    body = "description:: Takes \\*all\\* payments [^3f9a1c] [inferred]\n\n#shop"
    file = notes.write(
        "facts/projects/o.md", body, wiki_id="p-o", title="Orders", aliases=["订单"], tags=["a"]
    )
    notes.write("facts-old/Tea.md", "# Tea\n```\ncode\n```\nIt is a drink. It is hot.")
    entry = cache.entry("facts/projects/o.md")
    assert (entry.version, entry.summary) == (version_of(file.read_bytes()), "Takes *all* payments")
    assert (entry.aliases, entry.tags, entry.fields["title"]) == (("订单",), ("a", "shop"), "Orders")
    assert (
        cache.named("ＯＲＤＥＲＳ")
        == cache.named("订单")
        == cache.named("o")
        == cache.with_id("p-o")
        == [entry]
    )
    assert cache.entries(pages_only=True) == cache.entries(under="facts") == [entry]
    assert cache.versions("facts/") == {entry.path: entry.version}
    assert [(tea.title, tea.summary) for tea in cache.named("tea")] == [("Tea", "It is a drink.")]
    assert cache.entry("absent.md") is cache.entry("\udcff") is None
    assert cache.with_id("") == []


def test_links(notes, cache):
    notes.write("a.md", "[[note#Top]]\n![[pic.png]] [[deep/Note]] [[gone]]")
    for path in ("Note.md", "deep/Note.md", "files/pic.png"):
        notes.write(path)
    assert cache.links_to("Note.md") == [StoredLink("a.md", "note", "Top", 1, "wiki")]
    assert [link.line for link in cache.links_to("files/pic.png")] == [2]
    assert cache.paths_for("note") == ["Note.md", "deep/Note.md"]
    assert (cache.resolve("pic.png", "a.md"), cache.resolve("gone", "a.md")) == (["files/pic.png"], [])
    assert len(cache.links_keyed("note")) == 2
    assert cache.links_from("a.md") == cache.all_links()


def test_delete_restore_and_replace_by_rename(notes):
    file = notes.write("tea.md", "oolong")
    times = file.stat()
    assert notes.found("oolong") == ["tea"]
    file.unlink()
    assert notes.found("oolong") == []
    notes.write("tea.md", "oolong")
    assert notes.found("oolong") == ["tea"]
    os.replace(notes.write(".swap", "sencha"), file)
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert (notes.found("oolong"), notes.found("sencha")) == ([], ["tea"])


def test_folders_that_swap_names_are_seen(notes, monkeypatch):
    monkeypatch.setattr(indexer, "settled_stamp", walk.stamp_of)
    notes.write("old/tea.md", "oolong")
    notes.write("new/tea.md", "sencha")
    notes.found("oolong")
    for source, target in (("old", "aside"), ("new", "old"), ("aside", "new")):
        (notes.root / source).rename(notes.root / target)
    assert [hit.path for hit in notes.search("oolong")] == ["new/tea.md"]


def test_an_edit_within_one_tick_of_the_clock_is_seen(notes, monkeypatch):
    now = notes.write("tea.md", "oolong").stat().st_mtime_ns
    monkeypatch.setattr(walk, "time", SimpleNamespace(time_ns=lambda: now))
    monkeypatch.setattr(walk, "hash", lambda state: 7, raising=False)  # As if size and times were the same.
    assert notes.found("oolong") == ["tea"]
    notes.write("tea.md", "sencha")
    assert notes.found("sencha") == ["tea"]


def test_a_walk_gives_the_stamps_that_single_files_get(notes):
    notes.write("茶/乌龙.md")
    notes.write("茶/cup.png")
    listing = walk.walk(notes.vault_dir)
    stamps = dict(zip(listing.paths(), listing.stamps, strict=True))
    assert stamps["茶/乌龙.md"] == walk.stamp_of("茶/乌龙.md", (notes.root / "茶/乌龙.md").stat())
    assert stamps["茶/cup.png"] == walk.stamp_of("茶/cup.png")


def test_only_refresh_looks_for_changes_and_paths_limit_it(notes, cache):
    notes.write("a.md")
    cache.refresh()
    before = cache.generations()
    (notes.root / "a.md").unlink()
    notes.write("b.md")
    notes.write("c.md")
    with Cache(notes.vault_dir) as other:
        assert list(other.versions()) == ["a.md"]
    cache.refresh(["a.md", "b.md"])
    assert list(cache.versions()) == ["b.md"]
    assert before[0] != cache.generations()[0] == cache.generations()[1]


def test_unchanged_files_are_not_read_again(notes, cache, monkeypatch):
    monkeypatch.setattr(indexer, "settled_stamp", walk.stamp_of)
    notes.write("a.md")
    notes.write("b.md")
    steps = []
    for _ in range(2):
        cache.refresh(progress=lambda done, total: steps.append((done, total)))
    assert steps == [(3, 3)]


def test_hidden_folders_links_and_the_ledger_are_not_walked(notes, cache, tmp_path):
    paths = [".obsidian/a.md", "_system/ledger/a.md", "link.md", "linked/secret.md", "../secret.md"]
    notes.write(paths[0])
    notes.write(paths[1])
    (tmp_path / "secret.md").write_text("outside")
    (notes.root / "link.md").symlink_to(tmp_path / "secret.md")
    (notes.root / "linked").symlink_to(tmp_path)
    cache.refresh()
    cache.refresh(paths)
    assert cache.entries() == []


def test_unreadable_notes_are_named_on_every_run(notes):
    notes.write("good.md", "绿茶")
    (notes.root / "旧.md").write_bytes("绿茶".encode("gbk"))
    with notes.write("huge.md").open("wb") as huge:
        huge.truncate(indexer.MOST_BYTES + 1)
    for _ in range(2):
        command = [sys.executable, "-m", "vault_tool", "search", "绿茶"]
        done = subprocess.run(command, cwd=notes.root, env={**os.environ, "LC_ALL": "C"}, capture_output=True)
        assert done.stdout.startswith(b"good.md:1")
        assert "旧.md is not searched: it is not UTF-8" in done.stderr.decode()
        assert "huge.md is not searched: it is larger than 10 MB" in done.stderr.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_a_warning(notes, cache):
    notes.write("caf\udce9.md")
    cache.refresh()
    assert "its name is not UTF-8" in cache.warnings[0]


def test_the_cache_holds_no_secret(notes, cache):
    password = "x9" + "Kq2mZp7w"
    notes.write("a.md", f"---\ntitle: {SECRET}\npassword: {password}\n---\nkey {SECRET} [[{SECRET}]]\noolong")
    assert notes.search("oolong")[0].line == 6
    assert cache.entry("a.md").header_error == ""
    stored = b"".join(file.read_bytes() for file in (notes.root / ".wiki").iterdir()).lower()
    assert SECRET[4:].lower().encode() not in stored
    assert password.lower().encode() not in stored


def test_allowing_a_false_alarm_makes_it_searchable(notes):
    notes.write("a.md", SECRET)
    assert notes.found(f'"{SECRET}"') == []
    notes.write(
        "_system/ledger/allowed.jsonl", f'{{"fingerprint": "{find_secrets(SECRET)[0].fingerprint}"}}\n'
    )
    assert notes.found(f'"{SECRET}"') == ["a"]


def test_search_leaves_git_clean(notes):
    notes.write("a.md", "tea")
    subprocess.run(["git", "init", "-q"], cwd=notes.root, check=True)
    assert notes.found("tea") == ["a"]
    assert b".wiki" not in subprocess.check_output(["git", "status", "--porcelain"], cwd=notes.root)


def test_a_search_of_an_unchanged_vault_imports_nothing_heavy(notes):
    notes.write("a.md", "绿茶")
    notes.found("绿茶")
    command = [sys.executable, "-X", "importtime", "-m", "vault_tool", "search", "绿茶的价格"]
    log = subprocess.run(command, cwd=notes.root, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"yaml", "rich", "git", "jieba", "opencc", "numpy", "sentence_transformers"}
