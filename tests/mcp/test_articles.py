from article_samples import ARTICLE, SECURITY, change, statuses


def test_an_agent_writes_and_repairs_an_article(connect, site):
    site.source("orders/app/security.py", SECURITY)
    agent = connect()
    assert "ends at line 12" in agent.error("wiki_write", title="Auth", body=ARTICLE.replace(":4", ":40"))
    agent.ok("wiki_write", title="Auth", body=ARTICLE)
    change(site, "HS256", "RS256")
    assert "`HS256`.[^1] [stale]" in agent.ok("wiki_read", page="Auth")["text"]
    (stale,) = agent.ok("wiki_stale")["stale"]
    text = f"Tokens are signed with `RS512`.[^1]\n\n[^1]: {stale['now']}"
    receipt = agent.ok("wiki_update", page="Auth", mode="passage", old=stale["statement"], text=text)
    assert "“RS512”, which is not in" in agent.asked[-1] and "RS512" in receipt["warnings"][0]
    assert "-Tokens are signed with `HS256`" in agent.asked[-1]
    assert statuses(site) == ["active"] * 3
