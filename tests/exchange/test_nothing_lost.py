from support import Site, put

from vault_tool.markdown.header import read_header


def test_files_named_in_any_way_go_out_and_come_back(site, tmp_path):
    files = {
        "notes/a.md": '---\nstatus: stale\nattester: {resource: /check.py}\n---\n![p][p] <img src="b.png">\n'
        "[[map.canvas]]\n\n[p]: a.png\n",
        "map.canvas": '{"nodes": [{"type": "file", "file": "pictures/c.png"}]}',
        **dict.fromkeys(("check.py", "pictures/a.png", "notes/b.png", "pictures/c.png"), "x"),
    }
    for path, text in files.items():
        site.write(path, text)
    site.ok("export", tmp_path / "out")
    exported = (tmp_path / "out/notes/a.md").read_text()
    assert "[p]: /pictures/a.png" in exported
    assert read_header(exported).text("stale_after").endswith("T00:00:00Z")
    (tmp_path / "second").mkdir()
    other = Site.make(tmp_path / "second")
    other.ok("import", tmp_path / "out", "--yes")
    assert {path: other.read(path) for path in files} == files


def test_a_relation_that_only_the_newer_page_records_is_kept(site, tmp_path):
    folder = tmp_path / "studio/wiki/computing/strategies"
    put(folder / "base.md", "---\ntitle: Base\nenriched_by: two\n---\n")
    for name in ("one", "two"):
        put(folder / f"{name}.md", f"---\ntitle: {name}\nrelates_to: base\nrelationship: enriches\n---\n")
    site.ok("import", tmp_path / "studio", "--yes")
    assert len(read_header(site.read("facts/knowledge/computing/base.md")).texts("enriched_by")) == 2
    assert "enriches:" in site.read("facts/knowledge/computing/one.md")


def test_an_unlinked_canvas_or_base_goes_and_other_files_are_counted(site, tmp_path):
    files = {
        "map.canvas": '{"nodes": [{"type": "file", "file": "c.png"}]}',
        "books.base": "views: []\n",
        "c.png": "x",
    }
    for path, text in (files | {"loose.pdf": "x", "diary/a.md": "![[me.png]]\n", "me.png": "x"}).items():
        site.write(path, text)
    site.write(".obsidian/app.json", '{"userIgnoreFilters": ["diary/"]}')
    done = site.ok("export", tmp_path / "out")
    assert "2 files that no exported page links to, such as loose.pdf" in done["skipped"]
    assert not (tmp_path / "out/me.png").exists()
    (tmp_path / "second").mkdir()
    other = Site.make(tmp_path / "second")
    other.ok("import", tmp_path / "out", "--yes")
    assert {path: other.read(path) for path in files} == files
