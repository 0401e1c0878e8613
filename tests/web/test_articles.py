from article_samples import ARTICLE, SECURITY, change


def test_a_stale_statement_is_marked_before_the_next_run(site, visitor):
    site.source("orders/app/security.py", SECURITY)
    path = site.ok("page", "new", "Auth", "--body", ARTICLE, "--yes")["path"]
    browser = visitor(site)
    before = browser.get(f"/page/{path}").text
    change(site, "HS256", "RS256")
    after = browser.get(f"/page/{path}").text
    assert "Tokens are signed" in before
    assert after.count("stale") > before.count("stale")
