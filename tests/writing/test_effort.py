from vault_tool.index import indexer, walk
from vault_tool.storage.vault_dir import VaultDir


def test_a_small_change_reads_only_a_few_notes(orders, monkeypatch):
    # Files that were written a moment ago would be read again for that reason alone.
    monkeypatch.setattr(indexer, "settled_stamp", walk.stamp_of)
    for number in range(100):
        orders.write(f"notes/note {number}.md", f"About [[orders]] and [[note {number + 1}]].\n")
    orders.ok("save")
    orders.ok("reindex")
    orders.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    indexed, opened = [], set()
    index, read = indexer.Indexer._read, VaultDir.read
    monkeypatch.setattr(
        indexer.Indexer, "_read", lambda self, path, *rest: indexed.append(path) or index(self, path, *rest)
    )
    monkeypatch.setattr(VaultDir, "read", lambda self, path: opened.add(path) or read(self, path))

    report = orders.up()

    assert report["commit"] and report["verdicts"]["update"] == 1
    # The index of projects and the technology's page show the version too.
    changed = [
        "facts/projects/INDEX-projects.md",
        "facts/projects/orders.md",
        "facts/technologies/PostgreSQL.md",
    ]
    assert sorted(indexed) == [report["report"], *changed]
    assert "facts/projects/orders.md" in opened
    assert not [path for path in opened if path.startswith("notes/")]
