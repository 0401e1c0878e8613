import pytest
from support import fake_token

from vault_tool.model.errors import Refused
from vault_tool.model.terms import Channel, Route
from vault_tool.writing.approval import Caller, NeedsApproval
from vault_tool.writing.write import write

PAGE = "facts/projects/orders.md"
PLACES = [
    PAGE,
    "facts/knowledge/other.md",
    "drafts/new.md",
    "self/identity.md",
    "_system/config.toml",
    "AGENTS.md",
]
MAY_WRITE = {
    Channel.READ: [],
    Channel.UPDATE: [PAGE, "facts/knowledge/other.md", "drafts/new.md"],
    Channel.TASK: [PAGE, "drafts/new.md"],
    Channel.SELF: ["self/identity.md"],
    Channel.MAINTENANCE: [PAGE, "facts/knowledge/other.md", "drafts/new.md"],
}


def append(site, caller, path, default_channel):
    return write(
        site.vault_dir,
        caller,
        lambda changes: changes.put(path, changes.text(path, "") + "\n# x\n"),
        default_channel=default_channel,
    )


@pytest.mark.parametrize("channel", Channel)
def test_what_each_channel_may_write(orders, channel):
    written = []
    for path in PLACES:
        caller = Caller(channel, (PAGE,), Route.YES)
        try:
            try:
                append(orders, caller, path, channel)
            except NeedsApproval as need:
                append(orders, caller.approving(Route.TERMINAL, need.preview), path, channel)
            written.append(path)
        except Refused:
            assert orders.git("status", "--porcelain") == ""
    assert written == MAY_WRITE[channel]


def test_a_flag_cannot_change_a_pinned_channel(orders, monkeypatch):
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    before = orders.state()
    monkeypatch.setenv("WIKI_CHANNEL", "main-self")
    assert orders.run("up").code == orders.run("up", "--channel", "periodic-maintenance").code == 3
    assert orders.run("source", "add", orders.code.parent).code == 3
    assert orders.run("search", "orders").code == 0 and orders.state() == before


def test_a_secret_typed_by_hand_is_not_committed_until_it_is_allowed(orders):
    orders.write(PAGE, orders.read(PAGE) + f"\n{fake_token()}\n")
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    before, line = orders.state(), orders.read(PAGE).count("\n")
    result = orders.run("up")
    assert (result.code, orders.state()) == (3, before)
    assert f"{PAGE}:{line}" in result.err and fake_token() not in result.err
    orders.tick(orders.ok("allow", PAGE)["items"][0], "allow")
    assert orders.up()["commit"] and orders.ok("verify", "--strict")["ok"]


def test_a_note_that_git_ignores_is_neither_linked_nor_listed(site):
    site.write(".gitignore", site.read(".gitignore") + "private/\nfacts/knowledge/daybook.md\n")
    site.write("private/PostgreSQL.md", "Mine.\n")
    site.write("facts/knowledge/daybook.md", "---\nwiki_id: daybook\ntitle: Daybook\ntype: note\n---\n")
    site.source("orders/README.md", "# Orders\n\nDatabase: PostgreSQL\n")
    site.up("--yes")
    tracked = site.git("log", "-p").lower()
    assert "postgresql" in tracked and "private/" not in tracked and "daybook" not in tracked
