"""Reading in a browser: at phone width, by keyboard, and opening at a place."""

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 560}
FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(80))


def test_a_hit_and_a_link_open_at_their_place(site, browse):
    folded = "> [!tip]- Folded\n> Steep the **oolong** twice.\n\n"
    site.write("tea.md", f"{FILLER}{folded}{FILLER}## What's new?\n\n- One\n- Two\n\n^list\n\n{FILLER}")
    site.write("links.md", "[[tea#Whats new]] [[tea#^list]]\n")
    tab = browse(site)
    tab.goto("/search?q=oolong")
    tab.locator(".hits a").click()
    expect(tab.locator(".reached")).to_have_text("Steep the oolong twice.")
    expect(tab.locator(".reached")).to_be_in_viewport()
    for number, text in enumerate(("What's new?", "One Two")):
        tab.goto("/page/links.md")
        tab.locator(".prose a").nth(number).click()
        expect(tab.locator(".reached")).to_have_text(text)
        expect(tab.locator(".reached")).to_be_in_viewport()


def test_on_a_phone_by_keyboard(orders, browse):
    tab = browse(orders, viewport=PHONE)
    tab.goto("/page/facts/projects/orders.md")
    assert tab.locator("#edit").bounding_box()["y"] < tab.locator("h1").bounding_box()["y"]
    tab.locator("#menu").press("Enter")
    expect(tab.locator("#tree [aria-current]")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tab.locator("#menu")).to_be_focused()

    cite = tab.locator(".cite").last
    cite.evaluate("link => link.scrollIntoView({block: 'end'})")
    cite.press("Enter")
    expect(tab.locator(".quote")).to_be_focused()
    expect(tab.locator(".quote mark").first).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Escape")
    expect(cite).to_be_focused()
    cite.press("Enter")
    tab.locator(".quote a").click()
    expect(tab.locator("#at")).to_be_in_viewport()
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
