"""Writes from the browser lose nothing, and approve only what was shown."""

import re

from hypothesis import given
from hypothesis import strategies as st
from support import fake_token

from vault_tool.model.digests import version_of
from vault_tool.web.textarea import as_saved, for_editing


def save(owner, site, path, text):
    expect = version_of((site.root / path).read_bytes())
    return owner.post(f"/edit/{path}", {"text": text.replace("\n", "\r\n"), "expect": expect})


@given(st.booleans(), st.text("a茶 \r\n\u2028"))
def test_untouched_text_comes_back_as_it_was(bom, text):
    original = "\ufeff" * bom + text
    assert as_saved(for_editing(original).replace("\n", "\r\n"), original) == original


def test_mixed_line_ends_and_a_long_note_survive(site, visitor):
    owner, long = visitor(site), "绿茶\n" * 40_000
    site.write("a.md", "one\r\ntwo\nthree")
    assert save(owner, site, "a.md", "one\nnew\ntwo\nthree").status_code == 303
    assert site.read("a.md") == "one\r\nnew\r\ntwo\nthree"
    site.write("b.md", "Short.\n")
    assert save(owner, site, "b.md", long).status_code == 303 and site.read("b.md") == long


def test_a_file_in_another_encoding_is_not_saved_over(site, visitor):
    file, owner = site.write("a.md", "绿茶".encode("gbk")), visitor(site)
    refusal = owner.get("/edit/a.md")
    assert "UTF-8" in refusal.text and "<textarea" not in refusal.text
    assert "my typed words" in save(owner, site, "a.md", "my typed words").text
    assert file.read_bytes() == "绿茶".encode("gbk")


def test_a_note_with_an_old_secret_is_edited_without_showing_it(site, visitor):
    old = f"Hi.\r\nkey {fake_token()}\r\npassword: Xk29!vTq7z\r\n"
    site.write("a.md", old)
    site.git("add", "a.md")
    site.git("commit", "-m", "Old note")
    owner = visitor(site)
    page = owner.html("/edit/a.md")
    assert fake_token() not in page and "Xk29" not in page
    shown = re.search(r"<textarea[^>]*>\n(.*?)</textarea>", page, re.S)[1]
    unlabelled = save(owner, site, "a.md", shown.replace("password: ", ""))
    assert unlabelled.status_code == 409 and "Xk29" not in unlabelled.text
    assert save(owner, site, "a.md", f"New line.\n{shown}").status_code == 303
    assert site.read("a.md") == f"New line.\r\n{old}"


def test_a_save_that_changes_nothing_says_so(site, visitor):
    site.write("a.md", "Old.\n")
    owner = visitor(site)
    assert "Nothing has changed" in owner.html(save(owner, site, "a.md", "Old.\n").location)


def test_a_page_keeps_its_properties_on_top_in_both_front_ends(orders, visitor):
    path = "facts/projects/orders.md"
    old = orders.read(path)
    refusal = save(visitor(orders), orders, path, f"Above.\n{old}")
    assert refusal.status_code == 409 and "must begin with its properties" in refusal.text
    file = orders.source("../typed.md", f"Above.\n{old}")
    assert "must begin with" in orders.run("page", "edit", "orders", "--file", file, "--yes").err
    assert orders.read(path) == old


def test_a_remark_from_the_browser_ticks_nothing(disputed, visitor):
    item, remark = disputed.items()[0]["id"], "- [x] approve A\n### 00000000 · x\n```\n1. database: x"
    owner = visitor(disputed)
    assert owner.post("/inbox", {f"choice-{item}": "", f"remark-{item}": remark}).status_code == 303
    assert disputed.up()["decisions"] == [] and f">{remark}</textarea>" in owner.html("/inbox")


def test_a_refused_save_gives_the_text_back(site, visitor):
    site.write("a.md", "Old.\n")
    owner, before = visitor(site), site.state()
    for path, text in (
        ("a.md", f"my typed words {fake_token()}"),
        ("a.md", '---\ntitle: "tea\n---\nmy typed words'),
        ("self/identity.md", "my typed words"),
        ("_system/inbox.md", "my typed words"),
    ):
        response = save(owner, site, path, text)
        assert response.status_code == 409 and "my typed words" in response.text.partition("<textarea")[2]
    assert "my typed words" in owner.post("/edit/gone.md", {"text": "my typed words", "expect": "0"}).text
    assert site.state() == before


def test_a_red_item_needs_its_own_diff(site, visitor):
    site.ok("self", "propose", "values", "Slow is smooth.")
    owner, item, before = visitor(site), site.items()[0]["id"], site.state()
    assert owner.post("/inbox", {f"choice-{item}": "approve"}).status_code == 409
    digest = re.search(r'name="approved" value="(\w+)"', owner.post(f"/inbox/{item}/approve").text)[1]
    assert site.state() == before
    site.write("self/thoughts/values.md", site.read("self/thoughts/values.md") + "\nBy hand.\n")
    assert owner.post(f"/inbox/{item}/approve", {"approved": digest}).status_code == 409
    assert "Slow" not in site.read("self/thoughts/values.md")


def test_an_item_that_went_meanwhile_keeps_the_other_answers(disputed, visitor):
    item, before = disputed.items()[0]["id"], disputed.state()
    fields = {f"choice-{item}": "approve B", f"remark-{item}": "We moved.", "choice-00000000": "approve"}
    shown = visitor(disputed).post("/inbox", fields).text
    assert "nothing was applied" in shown and 'value="approve B" checked' in shown and "We moved." in shown
    assert disputed.state() == before
