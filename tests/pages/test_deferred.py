import pytest
from support import fake_token

from vault_tool.model.errors import Refused
from vault_tool.model.terms import Channel
from vault_tool.pages.operations import defer
from vault_tool.writing.approval import Caller


def approve_all(site):
    for item in site.items():
        site.tick(item)
    return site.up()


def test_three_appends_all_land_even_after_a_rename(site, page):
    page("new", "Tea", "--type", "strategy")
    version = site.ok("read", "Tea")["version"]
    for n in range(3):
        item = defer(
            site.vault_dir, Caller(), "append", {"page": "Tea", "text": f"Line {n}.", "expect": version}
        )
        assert f"+Line {n}." in item.diff and f"+Line {n}." in site.read("_system/inbox.md")
    assert site.up("--yes")["inbox"] == 3
    path = page("rename", "Tea", "Cha")["path"]
    assert approve_all(site)["inbox"] == 0
    assert [site.read(path).count(f"Line {n}.") for n in range(3)] == [1, 1, 1]


def test_a_replay_never_goes_beyond_what_was_shown(site):
    site.write("tea.md", "One.\n")
    site.write("milk.md", "White.\n")
    defer(site.vault_dir, Caller(), "edit", {"page": "tea", "text": "Two.\n"})
    defer(site.vault_dir, Caller(), "delete", {"page": "milk"})
    site.write("tea.md", "One.\nBy hand.\n")
    site.write("milk.md", "White.\nBy hand.\n")
    assert approve_all(site)["inbox"] == 2
    assert (site.read("tea.md"), site.read("milk.md")) == ("One.\nBy hand.\n", "White.\nBy hand.\n")


def test_a_deferred_new_page_and_rename_land_and_undo_asks_again(site):
    site.write("tea.md", "One.\n")
    defer(site.vault_dir, Caller(), "new", {"title": "Milk", "body": "White.", "tags": ["dairy"]})
    defer(site.vault_dir, Caller(), "rename", {"page": "tea", "title": "cha"})
    assert approve_all(site)["inbox"] == 0 and "by: agent" in site.ok("read", "Milk")["text"]
    assert len(site.ok("page", "history", "cha")["revisions"]) == 2
    site.ok("undo")
    assert site.up("--yes")["inbox"] == 2 and site.read("tea.md") == "One.\n"


def test_what_could_not_land_is_not_queued(site):
    site.write("tea.md", "One.\n")
    site.tick({"id": defer(site.vault_dir, Caller(), "append", {"page": "tea", "text": "No."}).id}, "reject")
    site.up()
    before = site.state()
    for channel, name, text in [
        (None, "tea", "No."),
        (None, "tea", fake_token()),
        (None, "self/identity.md", "Hello."),
        (Channel.READ, "tea", "Hello."),
        (Channel.TASK, "tea", "Hello."),
    ]:
        with pytest.raises(Refused):
            defer(site.vault_dir, Caller(channel), "append", {"page": name, "text": text})
    assert site.state() == before and site.read("tea.md") == "One.\n"
