"""Each verification check takes a change back to the exact bytes."""

import pytest
from support import fake_token

from vault_tool.index.cache import Cache
from vault_tool.model.errors import RolledBack, VersionConflict
from vault_tool.writing import commit
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write

PAGE = "facts/projects/orders.md"


def attempt(site, files):
    def plan(changes):
        changes.put(PAGE, changes.text(PAGE) + "\nzebra\n")
        for path, text in files.items():
            changes.remove(path) if text is None else changes.put(path, text)

    return write(site.vault_dir, Caller(), plan)


def page(wiki_id, body=""):
    return f"---\nwiki_id: {wiki_id}\ntitle: New\ntype: note\n---\n{body}"


def citing(site, source, quote):
    url = (site.code.parent / source).as_uri()
    return page("new", f"## Facts\n- database:: MySQL [^a]\n\n[^a]: [{source}:5]({url}) `{quote}`\n")


@pytest.fixture
def busy(orders):
    """With staged, unstaged and untracked work of the owner's."""
    orders.write("staged.md", "See [[orders]].\r\n")
    orders.git("add", "staged.md")
    orders.write(PAGE, orders.read(PAGE) + "\nBy hand.\r\n")
    return orders


NEW = "facts/knowledge/deep/new.md"
FAULTS = {
    "header": lambda site: {NEW: '---\nwiki_id: new\ntitle: "open\n---\n'},
    "unique-id": lambda site: {NEW: page("project-orders")},
    "wikilink": lambda site: {NEW: page("new", "[[nowhere]]\n")},
    "wikilink/removed": lambda site: {"facts/technologies/PostgreSQL.md": None},
    "wikilink/ambiguous": lambda site: {"facts/knowledge/orders.md": "A twin.\n"},
    "wikilink/captured": lambda site: {"orders.md": "A twin.\n"},
    "file-link": lambda site: {NEW: citing(site, "code/orders/GONE.md", "Database: MySQL")},
    "evidence": lambda site: {NEW: citing(site, "code/orders/README.md", "Database: MySQL")},
    "evidence/value": lambda site: {NEW: citing(site, "code/orders/README.md", "Takes orders")},
    "evidence/source": lambda site: {NEW: citing(site, "elsewhere/README.md", "Database: MySQL")},
    "golden": lambda site: {
        f"n{n}.md": "---\ntitle: takes the shop\n---\ntakes the shop\n" for n in range(6)
    },
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_check_restores_files_index_head_and_cache(busy, fault):
    busy.ok("golden", "add", "takes the shop", "orders")
    before = busy.state()
    with pytest.raises(RolledBack) as failure:
        attempt(busy, FAULTS[fault](busy))
    assert failure.value.problems[0].check == fault.partition("/")[0]
    assert busy.state() == before and not (busy.root / "facts/knowledge/deep").exists()
    with Cache(busy.vault_dir) as cache:
        assert cache.entry(NEW) is None


def after_writing(monkeypatch, action):
    real = Cache.refresh

    def refresh(self, paths=None, progress=None):
        real(self, paths, progress)
        if paths is not None:
            monkeypatch.setattr(Cache, "refresh", real)
            action()

    monkeypatch.setattr(Cache, "refresh", refresh)


def test_a_manifest_of_another_generation_rolls_back(busy, monkeypatch):
    before = busy.state()
    after_writing(monkeypatch, lambda: busy.write(".wiki/manifest.json", '{"generation": "other"}'))
    with pytest.raises(RolledBack, match="generation"):
        attempt(busy, {})
    assert busy.state() == before


def test_a_secret_that_appears_meanwhile_rolls_back_and_keeps_both_texts(busy, monkeypatch):
    files, *commits = busy.state()
    after_writing(monkeypatch, lambda: busy.write(PAGE, busy.read(PAGE) + fake_token()))
    with pytest.raises(RolledBack, match="privacy"):
        attempt(busy, {NEW: page("new")})
    now, *commits_now = busy.state()
    assert commits_now == commits and fake_token() in now.pop(PAGE).decode()
    assert next(busy.root.glob(f".wiki/kept/*/{PAGE}")).read_bytes() == files.pop(PAGE)
    assert now == files


def test_a_page_saved_after_it_was_read_is_not_replaced(busy, monkeypatch):
    real = commit.Journal.begin
    monkeypatch.setattr(commit.Journal, "begin", lambda *a: busy.write(PAGE, "Typed now.\n") and real(*a))
    with pytest.raises(VersionConflict):
        attempt(busy, {NEW: page("new")})
    assert busy.read(PAGE) == "Typed now.\n" and not (busy.root / NEW).exists()


def test_problems_that_were_there_already_only_warn(busy):
    busy.write(PAGE, busy.read(PAGE) + "[[nowhere]]\n")
    busy.write("bad.md", "---\na: {{date}}\n---\n")
    assert attempt(busy, {}).commit
    assert busy.ok("verify")["ok"]
    strict = busy.run("verify", "--strict", "--json")
    assert (strict.code, {p["check"] for p in strict.json["problems"]}) == (1, {"header", "wikilink"})


def test_after_a_failed_run_the_next_holds_the_cause_and_lands_the_rest(orders):
    orders.ok("golden", "add", "left-pad", "orders")
    orders.source("orders/package.json", '{"version": "1.0.0"}')
    orders.source("billing/README.md", "# Billing\n\nSends invoices.\n")
    before = orders.state()
    failed = orders.run("up", "--yes", "--json")
    assert (failed.code, failed.json["rolled_back"], failed.json["commit"], orders.state()) == (
        1,
        True,
        None,
        before,
    )
    assert "golden" in failed.err and PAGE in failed.err and "orders" in orders.read(failed.json["report"])
    assert orders.up("--yes")["inbox"] == 1 and orders.facts("billing", "description")
    assert orders.up("--yes")["commit"] is None
    (item,) = orders.items()
    assert item["failed"] == ["consistent"] and "baseline" in orders.read("_system/inbox.md")
    orders.tick(item)
    assert orders.up()["inbox"] == 0
    assert orders.facts("orders", "dependency") == {"left-pad ^1.3.0": "history"}


def test_verify_finds_an_altered_quote_but_not_the_footnote_of_a_value_that_the_owner_changed(orders):
    orders.edit(PAGE, "version:: 1.0.0", "version:: 1.5.0")
    orders.source("orders/package.json", '{"dependencies": {\n"left-pad": "^1.3.0"\n}}')
    assert orders.ok("verify", "--strict")["ok"]
    orders.edit(PAGE, "`Database: PostgreSQL 14`", "`Database: Oracle`")
    assert [problem["check"] for problem in orders.ok("verify")["problems"]] == ["evidence"]
