"""The page's errors are in the page's language."""


def test_an_error_follows_the_vault_and_not_the_environment(orders, visitor, monkeypatch):
    monkeypatch.setenv("WIKI_LANG", "zh")
    browser = visitor(orders)
    address = "/search?q=" + "x" * 5000
    assert "A query is limited to" in browser.get(address).text
    orders.ok("config", "set", "lang", "zh")
    assert "查询最多" in browser.get(address).text
