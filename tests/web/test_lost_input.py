"""In Chromium and Firefox, the page loses no input and claims only what happened."""

import shutil
import threading

import pytest
from browser_tabs import ChromiumTab, FirefoxTab

from vault_tool.web.server import Server
from vault_tool.writing.approval import Caller

BOX, SAVE, INBOX = "#editor textarea", "#editor button", "_system/inbox.md"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    driver = pytest.importorskip("marionette_driver.marionette")
    folder = tmp_path_factory.mktemp("firefox")
    marionette = driver.Marionette(
        bin=program, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "gecko.log")
    )
    marionette.start_session({"unhandledPromptBehavior": "accept"})
    marionette.set_window_rect(width=1400, height=1000)
    yield marionette
    marionette.quit(clean=True, in_app=False)
    marionette.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """A tab whose `serve(site, address)` starts a server and opens that address."""
    tab = (ChromiumTab if request.param == "chromium" else FirefoxTab)(request.getfixturevalue(request.param))

    def start(site, port=0):
        tab.server = Server(site.vault_dir, Caller(), port)
        tab.thread = threading.Thread(target=tab.server.run, daemon=True)
        tab.thread.start()

    def serve(site, address):
        start(site)
        tab.open(tab.server.access.url.replace("/?", f"{address}?"))

    tab.start, tab.serve = start, serve
    yield tab
    tab.close()
    tab.server.stop()


@pytest.fixture
def waiting(site):
    site.source("kiln/README.md", "# Kiln\n\nFires pots.\n\nLicense: MIT\n")
    site.source("loom/README.md", "# Loom\n\nWeaves.\n\nLicense: MIT\n")
    site.up()
    return site


def choice(item, value):
    return f'[name="choice-{item["id"]}"][value="{value}"]'


def test_a_conflict_comes_again_after_back_and_reload(site, tab):
    site.write("tea.md", "Old.\n")
    tab.serve(site, "/edit/tea.md")
    tab.fill(BOX, "typed")
    site.write("tea.md", "by hand\n")
    tab.follow(SAVE)
    tab.shows("[role=alert]", "changed while you were typing")
    tab.back()
    tab.shows(BOX, "typed")
    tab.reload()
    tab.shows(BOX, "typed")
    tab.follow(SAVE)
    tab.shows("[role=alert]", "changed while you were typing")
    assert site.read("tea.md") == "by hand\n"
    tab.follow("[name=overwrite]")
    assert site.read("tea.md") == "typed"
    tab.follow("#edit")
    assert tab.count("#editor .notice") == 0


def test_the_file_is_what_the_box_holds(site, tab):
    site.write("tea.md", "---\ntags: [tea]\n---\nGreen.\n")
    tab.serve(site, "/page/tea.md")
    for text in ("Above.\n---\ntags: [tea]\n---\nGreen.\n", "---\ntags: [a]\n---\nGreen.\n", "Green.\n"):
        tab.follow("#edit")
        tab.fill(BOX, text)
        tab.follow(SAVE)
        assert site.read("tea.md") == text


def test_text_is_saved_after_a_restart_and_a_rename(site, tab):
    file = site.write("tea.md", "Old.\n")
    tab.serve(site, "/edit/tea.md")
    tab.fill(BOX, "typed")
    tab.server.stop()
    tab.thread.join()
    tab.click(SAVE)
    tab.shows("[role=alert]", "Nothing was sent")
    tab.start(site, tab.server.access.port)
    tab.open_beside(tab.server.access.url)
    file.rename(site.root / "cha.md")
    tab.follow(SAVE)
    tab.shows("[role=alert]", "renamed to cha.md")
    tab.back()
    tab.reload()
    tab.shows(BOX, "typed")
    tab.follow(SAVE)
    tab.follow(SAVE)
    assert site.read("cha.md") == "typed" and not file.exists()


def test_a_new_note_and_one_that_was_deleted_while_typing(site, tab):
    tab.serve(site, "/")
    tab.follow("#new")
    tab.fill("[name=title]", "Oolong")
    tab.fill(BOX, "Roasted.")
    tab.reload()
    tab.follow(SAVE)
    tab.shows(".prose", "Roasted.")
    file = site.write("tea.md", "Old.\n")
    tab.open(tab.server.access.url.replace("/?", "/edit/tea.md?"))
    tab.fill(BOX, "typed")
    file.unlink()
    tab.follow(SAVE)
    tab.shows("[role=alert]", "as a new note")
    tab.follow(SAVE)
    tab.shows(".prose", "typed")


def test_what_was_not_applied_is_named(waiting, tab):
    kiln, loom = waiting.items()
    tab.serve(waiting, "/inbox")
    waiting.code.rename(waiting.code.with_name("away"))
    tab.click(choice(kiln, "approve"))
    tab.click(choice(loom, "reject"))
    tab.follow("#apply")
    tab.shows(".notice.error", "Not applied for kiln")
    tab.shows(".notice.error", "is offline")
    tab.shows(".notice.done", "(1): loom (reject)")
    tab.reload()
    assert tab.count(f"{choice(kiln, 'approve')}:checked") == 1 and tab.count(".notice") == 0


def test_corrections_and_remarks_outlast_later_neither_and_a_red_diff(disputed, tab):
    disputed.ok("self", "propose", "values", "Slow is smooth.")
    conflict, red = disputed.items()
    value, remark = f"[name=value-{conflict['id']}-1]", f"[name=remark-{conflict['id']}]"
    tab.serve(disputed, "/inbox")
    tab.fill(value, "SQLite 3")
    tab.fill(remark, "Ask Ann")
    tab.fill(f"[name=remark-{red['id']}]", "Said in May")
    tab.follow(".item .danger")
    tab.back()
    tab.shows(value, "SQLite 3")
    tab.follow(".item .danger")
    tab.follow("main .danger")
    assert "Said in May" in disputed.read("_system/ledger/decisions.jsonl")
    tab.shows(remark, "Ask Ann")
    tab.follow("#apply")
    assert "database: SQLite 3" in disputed.read(INBOX) and "Ask Ann" in disputed.read(INBOX)
    tab.reload()
    tab.shows(value, "SQLite 3")
    tab.click(choice(conflict, "neither"))
    tab.follow("#apply")
    assert disputed.facts("orders", "database")["SQLite 3"] == "active"
    assert '"Ask Ann"' in disputed.read("_system/ledger/decisions.jsonl")


def test_approving_all_spares_a_rejection_and_a_deletion(waiting, tab):
    from vault_tool.pages.operations import defer

    waiting.write("tea.md", "Green.\n")
    defer(waiting.vault_dir, Caller(), "delete", {"page": "tea.md"})
    kiln, loom, deletion = waiting.items()
    tab.serve(waiting, "/inbox")
    tab.click(choice(kiln, "reject"))
    tab.reload()
    tab.click("[data-all]")
    chosen = (choice(kiln, "reject"), choice(loom, "approve"), choice(deletion, ""))
    assert [tab.count(f"{each}:checked") for each in chosen] == [1, 1, 1]
    tab.follow("#apply")
    assert waiting.items() == [deletion] and not (waiting.root / "facts/projects/kiln.md").exists()


def test_the_file_and_the_page_hold_the_same_answers(waiting, tab):
    kiln, loom = waiting.items()
    waiting.tick(kiln)
    waiting.write(INBOX, waiting.read(INBOX).replace("license: MIT", "license: ISC", 1))
    tab.serve(waiting, "/inbox")
    tab.shows(f"#item-{kiln['id']} textarea", "ISC")
    tab.follow("[name=scan]")
    assert len(waiting.items()) == 2 and tab.count(f"{choice(kiln, 'approve')}:checked") == 1
    waiting.tick(loom)
    tab.follow("#apply")
    tab.shows(".notice.error", "Look again at: loom")
    tab.click(choice(loom, ""))
    tab.follow("#apply")
    assert waiting.facts("kiln", "license") == {"ISC": "active"}
    assert waiting.items() == [loom] and "[x]" not in waiting.read(INBOX)


def test_undo_says_that_pages_count_as_rejected_and_reopens_them(orders, tab):
    tab.serve(orders, f"/runs/{orders.git('rev-parse', 'HEAD')}")
    tab.follow("[name=ask]")
    tab.reload()
    tab.shows(".notice.warning", "count as rejected")
    tab.shows("main li", "orders")
    tab.follow("main .danger")
    tab.follow("#rejected [value=orders]")
    tab.shows(".item", "New page orders")


def test_a_scan_names_a_deleted_project(waiting, tab):
    waiting.up("--yes")
    shutil.rmtree(waiting.code / "kiln")
    tab.serve(waiting, "/inbox")
    for _ in range(2):
        tab.follow("[name=scan]")
        tab.shows(".notice.warning", "gone: code/kiln")
    assert tab.count(".notice.done") == 0
    tab.follow(".item a.path")
    tab.shows("article .badge", "gone")
    assert tab.count("[data-word=verified]") == 0
