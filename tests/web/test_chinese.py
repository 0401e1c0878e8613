"""The page's errors are in the page's language."""


def test_an_error_follows_the_vault_and_not_the_environment(orders, visitor, monkeypatch):
    monkeypatch.setenv("WIKI_LANG", "zh")
    browser = visitor(orders)
    address = "/search?q=" + "x" * 5000
    assert "A query is limited to" in browser.get(address).text
    orders.ok("config", "set", "lang", "zh")
    assert "查询最多" in browser.get(address).text


def test_runs_and_decisions_are_named_in_chinese(site, visitor):
    site.ok("config", "set", "lang", "zh")
    site.source("kiln/package.json", '{"name": "kiln"}')
    site.up()
    browser = visitor(site)
    browser.post("/inbox", {f"choice-{site.items()[0]['id']}": "approve"})
    assert 'role="status">已应用 1 项决定：kiln (批准)' in browser.html("/inbox")
    site.ok("undo")
    site.write("a.md", "A\n")
    site.ok("save", "-m", "My {own} link")
    runs = browser.html("/runs")
    assert "撤销“更新知识库：新建 " in runs and "My {own} link" in runs
    assert site.git("log", "-1", "--format=%s", "HEAD^").startswith("Undo “Update the vault: ")
