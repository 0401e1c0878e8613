"""Writes from the browser lose nothing, and approve only what was shown."""

import re

import pytest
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


@pytest.mark.parametrize(
    ("content", "why"), [(f"Hi.\nkey {fake_token()}\n".encode(), "line 2"), ("绿茶".encode("gbk"), "UTF-8")]
)
def test_what_cannot_be_shown_whole_is_not_saved_over(site, visitor, content, why):
    file, owner = site.write("a.md", content), visitor(site)
    refusal = owner.get("/edit/a.md")
    assert why in refusal.text and "<textarea" not in refusal.text and fake_token() not in refusal.text
    assert "my typed words" in save(owner, site, "a.md", "key ‹redacted›\nmy typed words").text
    assert file.read_bytes() == content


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
