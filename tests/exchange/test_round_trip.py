import pytest
import yaml
from support import Site, fake_token, files_of, put, wiki

from vault_tool.markdown.header import read_header
from vault_tool.markdown.links import find_links

NOTES = {
    "index.md": "My own: [[log]], [[orders#Facts|the shop]], [[INDEX-projects]].\n",
    "diary/log.md": "---\nticket: 0123  # kept\nup: [[orders]]\nstatus: provisional\n---\n"
    "![[tea 1.png]] `[[code]]`\n",
    "绿茶.md": "| [[orders\\|x]] |\n|---|\n\n[[orders|x]] [[not yet]] "
    "![[log]] [a](log.md) [b](/diary/log.md) [[#Top]]\n",
    "broken.md": "---\ncreated: {{date}}\ntitle: Broken\n---\n[[values]]\n",
    "diary/index.md": "Days.\n",
    "ruled.md": "---\n\nProse, between rules.\n\n---\n",
    "tools/Claude.md": "A note about a model.\n",
    "img/tea 1.png": b"\x89PNG\r\n\x1a\n\0\0",
}  # fmt: skip


@pytest.fixture
def fresh(tmp_path, site):
    assert wiki("init", tmp_path / "fresh").code == 0
    return Site(tmp_path / "fresh", site.code)


def export(site):
    bundle = site.root.parent / "bundle"
    site.ok("export", "--format", "okf", bundle)
    return bundle


def header(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def test_a_bundle_conforms(orders):
    for path, content in NOTES.items():
        orders.write(path, content)
    before = orders.state()
    bundle = export(orders)
    assert orders.state() == before
    assert header(bundle / "index.md") == {"okf_version": "0.2"}
    assert (bundle / "facts/index.md").read_text().startswith("# ")
    assert not list(bundle.rglob("log.md"))
    for path in bundle.rglob("*.md"):
        assert path.name == "index.md" or header(path)["type"]
        text = path.read_text()
        for link in find_links(text[read_header(text).body_start :]):
            assert link.kind != "wiki"
            assert not link.target.startswith("/") or (bundle / link.target[1:]).is_file()
    page = bundle / "facts/projects/orders.md"
    cited = {source["title"]: source["id"] for source in header(page)["sources"]}
    line = f"[PostgreSQL](/facts/technologies/PostgreSQL.md) 14 [^{cited['code/orders/README.md:5']}]"
    assert line in page.read_text()
    assert header(bundle / "diary/log (page).md")["status"] == "draft"


def test_a_round_trip_keeps_pages_links_and_sources(orders, fresh):
    for path, content in NOTES.items():
        orders.write(path, content)
    orders.edit("facts/projects/orders.md", "- version:: 1.0.0", "- note:: 1.0.0 was tried")
    orders.up()
    bundle = export(orders)
    untouched = files_of(bundle)
    assert fresh.run("import", bundle).code == 3
    done = fresh.ok("import", bundle, "--yes")
    assert done["verified"][0] == "facts/projects/orders.md"
    assert "[verified] on the bundle's word" in fresh.git("log", "-1", "--format=%s")
    # `INDEX.md` and an agent's `CLAUDE.md` have these names, where case is ignored.
    assert sorted(done["renamed"].values()) == ["index (imported).md", "tools/Claude (imported).md"]
    theirs, ours = files_of(orders.root), files_of(fresh.root)
    assert len(done["added"]) > len(NOTES)
    for path in done["added"]:
        assert ours[path] == theirs[path.replace(" (imported)", "")]
    assert fresh.ok("backlinks", "PostgreSQL") == orders.ok("backlinks", "PostgreSQL")
    assert fresh.ok("import", bundle)["commit"] is None
    assert files_of(bundle) == untouched
    assert not fresh.ok("source", "list")["sources"][0]["online"]

    fresh.ok("source", "add", orders.code)
    again = fresh.up("--yes")
    assert (again["commit"], again["inbox"]) == (None, 0)
    assert fresh.ok("facts") == orders.ok("facts")
    orders.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    fresh.up()
    assert fresh.facts("orders", "database") == {"PostgreSQL 16": "active", "PostgreSQL 14": "history"}


def test_a_vault_that_already_reads_the_source_gets_no_twin(orders, fresh):
    fresh.ok("source", "add", orders.code, "--name", "work")
    fresh.ok("import", export(orders), "--yes")
    fresh.up("--yes")
    assert sorted(p.name for p in (fresh.root / "facts/projects").iterdir()) == [
        "INDEX-projects.md",
        "orders.md",
    ]
    assert len(fresh.ok("facts")["facts"]) == len(orders.ok("facts")["facts"])


def test_an_edit_made_in_the_bundle_comes_along(site, fresh):
    site.write("tea.md", "---\ntitle: Tea\nstatus: stale\n---\nGreen.\n")
    page = export(site) / "tea.md"
    put(page, page.read_text().replace("title: Tea", "title: Teas", 1) + "Black.\n")
    fresh.ok("import", page.parent, "--yes")
    assert (header(fresh.root / "tea.md")["title"], header(fresh.root / "tea.md")["status"]) == (
        "Teas",
        "stale",
    )
    assert fresh.read("tea.md").endswith("---\nGreen.\nBlack.\n")


def test_private_things_stay_behind(site):
    site.write("self/identity.md", "PRIVATE ![[me.png]]\n")
    for path in ("me.png", "evolution/snapshots/1/old.md", "diary/a.md", "drafts/a.md", "raw/id_rsa"):
        site.write(path, "PRIVATE\n")
    site.write(".gitignore", ".wiki/\ndiary/\n")
    site.write("note.md", f"---\ntitle: {fake_token()}\n---\n[[identity]] [[diary/a]] ![[keys.txt]]\n")
    site.write("keys.txt", f"key {fake_token()}\n")
    done = site.ok("export", site.root.parent / "bundle")
    files = files_of(site.root.parent / "bundle")
    assert [place.partition(" ")[0] for place in done["redacted"]] == ["keys.txt:1", "note.md:2"]
    assert not any(word in content for content in files.values() for word in (b"PRIVATE", b"ghp_", b"self/"))
    assert not {"AGENTS.md", "CLAUDE.md"} & files.keys()


def test_export_writes_only_to_an_empty_folder_outside(site, tmp_path):
    put(tmp_path / "full/mine.txt", "Mine.")
    (tmp_path / "way-in").symlink_to(site.root)
    assert site.run("export", tmp_path / "full").code == 2
    for place in (site.root / "out", tmp_path / "way-in/out", site.code / "out"):
        assert site.run("export", place).code == 3
        assert not place.exists()
    assert files_of(tmp_path / "full") == {"mine.txt": b"Mine."}
