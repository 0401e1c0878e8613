"""A command says what it did, and no more."""


def test_a_source_that_is_added_again_is_not_called_added(site, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    assert "Added papers" in site.run("source", "add", str(folder)).out
    again = site.run("source", "add", str(folder), "--name", "other").out
    assert "Added" not in again and "is the source papers already" in again


def test_undo_names_a_page_that_goes_with_its_link(site):
    site.source("kiln/package.json", '{"name": "kiln"}')
    site.up("--yes")
    site.source("kiln/package.json", '{"name": "kiln", "dependencies": {"react": "18.0.0"}}')
    site.up("--yes")
    assert site.ok("undo")["rejected"] == ["kiln → JavaScript", "kiln → React"]
    site.ok("inbox", "reopen", "kiln")
    site.up()
    assert any("React" in item["summary"] for item in site.items())
