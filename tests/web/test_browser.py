"""The site as its owner uses it, in headless Chromium."""

import re

from playwright.sync_api import expect

ORDERS = "facts/projects/orders.md"


def test_search_follow_a_link_and_open_a_quote(orders, browse):
    tab = browse(orders)
    orders.write("notes/tea.md", "周末去杭州买绿茶, then fix [[orders|the order service]].\n")
    tab.keyboard.press("/")
    tab.keyboard.type("绿茶 fixing")
    tab.keyboard.press("Enter")
    expect(tab.locator(".hits mark")).to_have_text(["绿茶", "fix"])
    tab.locator(".hits a").click()
    tab.get_by_role("link", name="the order service").click()
    expect(tab.locator("h1")).to_have_text("orders")
    expect(tab.locator(".backlinks")).to_contain_text("tea")
    expect(tab.locator(".graph")).to_contain_text("PostgreSQL")
    tab.locator(".prose li", has_text="database").locator(".cite").click()
    expect(tab.locator(".quote mark")).to_have_text("Database: PostgreSQL 14")
    expect(tab.locator(".quote")).to_contain_text("Takes orders from the shop.")


def test_edit_meet_a_version_conflict_and_revert(site, browse):
    site.write("tea.md", "\ufeff\r\n绿茶\r\n")
    tab = browse(site)
    tab.goto("/page/tea.md")
    tab.keyboard.press("e")
    editor = tab.locator("#editor textarea")
    editor.fill(editor.input_value() + "红茶\n")
    tab.keyboard.press("Control+s")
    expect(tab.get_by_role("status")).to_contain_text("Saved")
    assert site.read("tea.md") == "\ufeff\r\n绿茶\r\n红茶\r\n"

    tab.get_by_role("link", name="Edit", exact=True).click()
    editor.fill("typed in the browser\n")
    site.write("tea.md", "typed by hand\n")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_role("alert")).to_contain_text("changed while you were typing")
    expect(editor).to_have_value("typed in the browser\n")
    expect(tab.locator(".diff .removed")).to_have_text("-typed by hand")
    assert site.read("tea.md") == "typed by hand\n"

    tab.get_by_role("button", name="Save over the newer version").click()
    expect(tab.locator(".prose")).to_have_text("typed in the browser")
    tab.locator(".revisions a").nth(1).click()
    tab.get_by_role("button", name="Revert to this revision").click()
    expect(tab.locator(".prose")).to_have_text("typed by hand")


def test_settle_a_conflicting_fact_and_undo_it(disputed, browse):
    tab = browse(disputed)
    tab.goto(f"/page/{ORDERS}")
    expect(tab.locator(".prose .disputed")).to_have_count(2)
    tab.get_by_role("link", name="Inbox 1").click()
    left, right = (side.bounding_box() for side in tab.locator(".side").all()[:2])
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    tab.locator(".choices label", has_text="MySQL 8").click()
    tab.get_by_role("button", name="Apply decisions (1)").click()
    expect(tab.locator(".empty")).to_have_text("Nothing is waiting.")
    assert disputed.facts("orders", "database") == {"MySQL 8": "active", "PostgreSQL 14": "history"}
    assert "Wiki-Approval: web" in disputed.git("log", "-1")

    tab.get_by_role("link", name="Details and undo").click()
    expect(tab.locator(".prose")).to_contain_text("MySQL 8")
    tab.get_by_role("button", name="Undo").click()
    expect(tab.get_by_role("link", name="Inbox 1")).to_be_visible()
    assert disputed.facts("orders", "database") == {"MySQL 8": "disputed", "PostgreSQL 14": "disputed"}


def test_review_by_keyboard_by_group_and_a_red_item_alone(site, browse):
    site.write("a.md", "First.\n")
    site.source("kiln/README.md", "# Kiln\n\nFires pots.\n\nLicense: MIT\n")
    site.source("loom/README.md", "# Loom\n\nWeaves.\n\nLicense: MIT\n")
    site.up()
    site.ok("self", "propose", "values", "Slow is smooth.")
    tab = browse(site)
    tab.goto("/inbox")
    tab.get_by_role("button", name="Approve all that passed").click()
    expect(tab.locator("#apply")).to_contain_text("(2)")
    for key in "jAra":  # Approve the first group, reject the next item, and try to approve the red one.
        tab.keyboard.press(key)
    expect(tab.locator("#apply")).to_contain_text("(2)")
    tab.locator(".item summary").first.click()
    tab.get_by_label("license").first.fill("Apache-2.0")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".item")).to_have_count(1)
    assert site.facts("kiln", "license") == {"Apache-2.0": "active"}
    assert not (site.root / "facts/projects/loom.md").exists()

    tab.get_by_role("button", name="Review the diff").click()
    expect(tab.locator("h1")).to_contain_text("exactly this change")
    expect(tab.locator(".diff")).to_contain_text("Slow is smooth.")
    assert "Slow is smooth." not in site.read("self/thoughts/values.md")
    tab.get_by_role("button", name="Approve").click()
    expect(tab.locator(".empty")).to_be_visible()
    assert "Slow is smooth." in site.read("self/thoughts/values.md")


def test_apply_shows_that_it_is_busy(disputed, browse):
    tab, held = browse(disputed), []
    tab.goto("/inbox")
    tab.route("**/csrf", lambda route: held.append(route))
    tab.locator(".choices label", has_text="MySQL 8").click()
    with tab.expect_request("**/csrf"):
        tab.locator("#apply").click()
    expect(tab.get_by_role("status")).to_have_text("Applying…")
    tab.locator("#apply").click()
    [request] = held
    request.continue_()
    expect(tab.get_by_role("status")).to_contain_text("Decisions applied (1)")


def test_the_tree_unfolds_sorts_filters_and_takes_a_drop(site, browse):
    site.write("teas/assam.md", "---\norder: 2\n---\nA.\n")
    site.write("teas/oolong.md", "---\norder: 1\n---\nO.\n")
    site.write("teas/sencha.md", "---\npinned: true\n---\nS.\n")
    site.ok("reindex")
    tab = browse(site)
    tab.get_by_role("link", name="teas").click()
    rows = tab.locator('[data-path="teas/"] ul a')
    expect(rows).to_have_text(["sencha", "oolong", "assam"])
    tab.get_by_label("Order").select_option("title")
    expect(rows).to_have_text(["sencha", "assam", "oolong"])
    rows.nth(1).drag_to(rows.nth(2))
    expect(tab.locator(".crumbs")).to_contain_text("oolong")
    assert "[[teas/oolong|oolong]]" in site.read("teas/assam.md")
    tab.wait_for_load_state()  # The keys work once the scripts have run.
    tab.keyboard.press("Control+k")
    tab.keyboard.type("SENC")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("sencha")


def test_a_note_runs_and_loads_nothing(site, browse):
    site.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>')
    site.ok("reindex")
    tab, asked = browse(site), []
    other = tab.url.replace("127.0.0.1", "localhost")  # This test's own server, under another origin.
    site.write(
        "clip.md",
        f'<script src="{other}remote.js"></script>\n\n<img src=x onerror="document.title=1">\n\n'
        f"![far away]({other}remote.png) <img src='{other}remote.gif'> ![[dot.svg]]\n",
    )
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto("/page/clip.md")
    assert tab.title() == "clip · wiki"
    assert not [url for url in asked if "remote" in url]
    expect(tab.get_by_role("link", name="far away")).to_be_visible()
    expect(tab.locator(".prose img[src]")).to_have_js_property("naturalWidth", 7)
    assert tab.evaluate("document.cookie") == ""


def test_a_narrow_screen_in_chinese_and_the_theme(disputed, browse):
    disputed.ok("config", "set", "lang", "zh")
    tab = browse(disputed, viewport={"width": 360, "height": 700}, color_scheme="dark")
    for address in (f"/page/{ORDERS}", f"/edit/{ORDERS}", f"/history/{ORDERS}", "/settings", "/inbox"):
        tab.goto(address)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, address
    expect(tab.locator("body")).to_have_css("background-color", re.compile(r"rgb\(\d\d,"))
    tab.get_by_role("button", name="菜单").click()
    tab.get_by_role("button", name="浅色或深色").click()
    tab.get_by_role("link", name="运行记录").click()
    expect(tab.locator("h1")).to_have_text("运行记录")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
