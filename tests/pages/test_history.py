import pytest
from support import Site, fake_token, files_of

from vault_tool.model.terms import Route
from vault_tool.pages.save import save
from vault_tool.pages.undo import undo
from vault_tool.writing.approval import Caller, NeedsApproval

ORDERS = "facts/projects/orders.md"
README = "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n"


def approved(operation):
    with pytest.raises(NeedsApproval) as need:
        operation(Caller(route=Route.YES))
    return operation(Caller().approving(Route.TERMINAL, need.value.preview))


def test_history_diff_and_revert_cross_renames(site, page, refused):
    site.write("绿茶.md", "龙井\n")
    page("append", "绿茶", "碧螺春")
    page("rename", "绿茶", "名茶")
    site.git("mv", "名茶.md", "[茶].md")
    site.git("commit", "-m", "Move by hand")
    found = site.ok("page", "history", "[茶].md")["revisions"]
    assert [(r["number"], r["path"]) for r in found] == [
        (4, "[茶].md"),
        (3, "名茶.md"),
        (2, "绿茶.md"),
        (1, "绿茶.md"),
    ]
    assert site.ok("page", "diff", "[茶].md", 1, 2)["diff"].endswith(" 龙井\n+\n+碧螺春\n")
    site.write("[茶].md", site.read("[茶].md") + f"key {fake_token()}\n")
    assert site.ok("page", "diff", "[茶].md")["diff"].splitlines()[-1].startswith("+key ‹redacted")
    site.edit("[茶].md", fake_token(), "gone")
    page("revert", "[茶].md", 1)
    assert site.read("[茶].md") == "---\naliases: [绿茶]\n---\n龙井\n"
    assert "-key gone" in site.ok("page", "diff", "[茶].md")["diff"]
    assert "1 to 6" in refused(2, "page", "revert", "[茶].md", 7)


def test_undo_goes_back_run_by_run_and_can_be_undone(site, page, refused):
    empty = files_of(site.root)
    made = page("new", "Tea", "--body", "Green.")
    page("append", "Tea", "Black.")
    full = site.read(made["path"])
    first, second = site.ok("undo"), site.ok("undo")
    assert files_of(site.root) == empty
    assert [run["undone"] for run in site.ok("log")["runs"]] == [False, False, True, True, False]
    assert "nothing to undo" in refused(2, "undo")
    assert "already" in refused(2, "undo", made["commit"][:7])
    assert "made the vault" in refused(3, "undo", site.ok("log")["runs"][-1]["run"])
    site.ok("undo", second["run"])
    site.ok("undo", first["commit"][:7])
    assert site.read(made["path"]) == full
    assert site.ok("undo")["undone"] == first["undone"]


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_undo_keeps_hand_edits_or_says_why_not(site, page, refused, autocrlf):
    site.git("config", "core.autocrlf", autocrlf)
    site.write("tea.md", "One.\r\n")
    page("append", "tea", "Two.")
    site.write("tea.md", "Zero.\r\n" + site.read("tea.md") + "Three.")
    site.ok("save")
    site.ok("undo")
    assert site.read("tea.md") == "Zero.\r\nOne.\r\nThree."
    page("append", "tea", "Four.")
    site.edit("tea.md", "Four.", "Four, by hand.")
    assert "tea.md" in refused(3, "undo")
    site.write(page("new", "Milk")["path"], "Mine now.\n")
    assert "edited since" in refused(3, "undo")


def test_undo_breaks_no_later_link(site, page, refused):
    page("new", "Tea")
    new = page("rename", "Tea", "Cha")["path"]
    site.write(new, site.read(new) + "By hand.\n")
    site.write("later.md", "[[Cha]]\n")
    site.ok("undo")
    assert site.read("later.md") == "[[Tea]]\n" and site.read("facts/knowledge/Tea.md").endswith("By hand.\n")
    assert len(site.ok("page", "history", "Tea")["revisions"]) == 4
    page("new", "Milk")
    site.write("later.md", "[[Milk]]\n")
    assert "later.md" in refused(3, "undo")


def test_an_undone_project_does_not_return_until_reopened(site):
    site.source("orders/README.md", README)
    site.up()
    site.up("--yes")
    site.ok("undo")
    assert site.up("--yes")["commit"] is None and not site.items() and not (site.root / ORDERS).exists()
    site.ok("inbox", "reopen", "orders")
    site.up("--yes")
    assert "[[facts/technologies/PostgreSQL" in site.read(ORDERS)


def test_undone_facts_and_links_do_not_return(orders):
    orders.source("orders/README.md", README + "\nLicense: MIT\n")
    orders.source("orders/Dockerfile", "FROM python:3.12\n")
    orders.up("--yes")
    updated = orders.read(ORDERS)
    assert "technologies/Python" in orders.read("facts/details/orders details.md")
    undone = orders.ok("undo")
    assert orders.up("--yes")["commit"] is None and not orders.items()
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "active"}
    assert not orders.facts("orders", "license") and not list(orders.root.rglob("Python.md"))
    orders.ok("undo", undone["run"])
    assert orders.read(ORDERS) == updated and orders.up("--yes")["commit"] is None


def test_an_undone_stale_mark_does_not_return(orders):
    (orders.code / "orders/README.md").unlink()
    orders.up()
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "stale"}
    orders.ok("undo")
    assert orders.up()["commit"] is None and orders.facts("orders", "database") == {"PostgreSQL 14": "active"}


def test_undoing_a_decision_reopens_the_conflict(disputed):
    before, (item,) = disputed.read(ORDERS), disputed.items()
    disputed.tick(item, "approve A")
    disputed.up()
    disputed.ok("undo")
    assert disputed.read(ORDERS) == before and "[x]" not in disputed.read("_system/inbox.md")
    assert disputed.up()["commit"] is None and disputed.items() == [item]


def test_an_undone_merge_is_not_proposed_again(orders, page):
    orders.source("shop/README.md", "# Shop\n\nLicense: MIT\n")
    orders.up("--yes")
    page("set", "orders", "aliases", "shop")
    orders.up()
    orders.tick(*orders.items())
    orders.up()
    orders.ok("undo")
    assert orders.up("--yes")["inbox"] == 0 and orders.facts("facts/projects/shop.md", "license")


def test_save_screens_and_leaves_what_it_may_not_commit(site, refused):
    site.write(".gitignore", site.read(".gitignore") + "private.md\n")
    site.write("private.md", fake_token())
    site.write("tea.md", f"One.\n{fake_token()}\n")
    site.write("self/identity.md", site.read("self/identity.md") + "Mine.\n")
    assert "tea.md:2" in refused(3, "save")
    site.write("tea.md", "One.\n")
    site.write("cup.png", b"\x89PNG\0\xff")
    assert site.ok("save", "--channel", "main-self-update")["left"] == [".gitignore", "self/identity.md"]
    result = site.run("save", "-m", "Ignore a note")
    assert (
        "self/identity.md is not saved" in result.err
        and site.git("log", "-1", "--format=%s") == "Ignore a note"
    )
    assert site.git("status", "--porcelain") == "M self/identity.md" and site.ok("save")["commit"] is None


def test_saving_and_undoing_in_the_self_layer_need_live_approval(site, refused):
    text = site.read("self/identity.md")
    site.write("self/identity.md", text + "Mine.\n")
    refused(3, "save", "--self")
    saved = approved(lambda caller: save(site.vault_dir, caller, self_layer=True))
    assert "live approval" in refused(3, "undo", saved.commit)
    approved(lambda caller: undo(site.vault_dir, caller, saved.commit))
    assert site.read("self/identity.md") == text
    assert len(list((site.root / "evolution/snapshots").iterdir())) == 2


def test_without_commits_history_commands_say_so(site, page, refused):
    site.ok("config", "set", "git.commit", "false")
    assert page("new", "Tea")["commit"] is None
    for command in (["undo"], ["save"], ["page", "delete", "Tea"]):
        assert "git.commit" in refused(3, *command)
    assert "git.commit" in site.run("log").err and "git.commit" in site.run("page", "history", "Tea").err


def test_history_inside_a_larger_repository(tmp_path):
    outer = Site(tmp_path, tmp_path)
    outer.git("init")
    site = Site.make(tmp_path, "--scope", "project")
    outer.write("other.md", "Not ours.\n")
    site.write("tea.md", "One.\n")
    assert site.ok("save")["saved"] == ["tea.md"]
    site.ok("page", "rename", "tea", "cha", "--yes")
    assert [r["path"] for r in site.ok("page", "history", "cha")["revisions"]] == ["cha.md", "tea.md"]
    site.ok("undo")
    assert site.read("tea.md") == "One.\n" and outer.git("status", "--porcelain", "other.md") == "?? other.md"


def test_undo_brings_back_one_value_of_a_shared_line(orders):
    manifest = '{\n"version": "1.0.0",\n"dependencies": {\n%s"zod": "3"\n}\n}\n'
    for first in ('"left-pad": "^1.3.0",\n', ""):
        orders.source("orders/package.json", manifest % first)
        orders.up()
    orders.ok("undo")
    assert orders.facts("orders", "dependency") == {"left-pad ^1.3.0": "active", "zod 3": "active"}


def test_undoing_an_update_gives_the_page_its_bytes_back(orders):
    before = orders.read("facts/projects/orders.md")
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    orders.up()
    orders.ok("undo")
    assert (orders.up()["commit"], orders.read("facts/projects/orders.md")) == (None, before)
    (fact,) = [fact for fact in orders.ok("facts", "orders")["facts"] if fact["attribute"] == "version"]
    assert (fact["value"], fact["label"], fact["evidence"]) == ("1.0.0", "[user-stated]", [])
    assert orders.ok("verify", "--strict")["ok"]
