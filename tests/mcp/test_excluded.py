import json


def test_no_tool_shows_an_excluded_note(connect, site):
    site.write("Private/d.md", "secretword [[Tea]]")
    site.write("Tea.md", "Green tea")
    site.ok("config", "set", "search.exclude", "Private")
    agent = connect()
    replies = [
        agent.ok("wiki_search", query="secretword"),
        agent.ok("wiki_list"),
        agent.ok("wiki_backlinks", page="Tea"),
    ]
    assert "Private" not in json.dumps(replies)
    assert "keeps from search and from agents" in agent.error("wiki_read", page="Private/d.md")
