"""`--pages` means the same on the command line and over MCP."""

import pytest

NEW = "facts/knowledge/Tea.md"


@pytest.mark.parametrize("pages", [NEW, f"orders, ./{NEW}"])
def test_a_page_that_does_not_exist_yet_can_be_named(connect, orders, pages):
    options = ("--channel", "main-self-empty", "--pages", pages)
    command = ("page", "new", "--type", "knowledge", "--body", "Green.", "--yes", *options)
    assert orders.run(*command, "Coffee").code == 3
    assert orders.ok(*command, "Tea")["path"] == NEW
    orders.git("reset", "--hard", "HEAD^")

    agent = connect(*options)
    assert "may not write" in agent.error("wiki_write", title="Coffee", body="Black.")
    assert agent.ok("wiki_write", title="Tea", body="Green.")["path"] == NEW
