"""Whatever a source says, pages and the inbox read back exactly that, and nothing in it acts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.inbox.document import InboxDocument
from vault_tool.inbox.pending import identified, parse_pending, render_pending
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.links import find_links
from vault_tool.model.facts import Evidence, Statement
from vault_tool.model.items import Item, ItemKind, ItemLine
from vault_tool.model.terms import Verdict, Zone

PIECES = [
    "[[a]]",
    "[^1]",
    "- [x] approve",
    "<% x %>",
    "`",
    "```",
    "::",
    ", ",
    " — ",
    "~~",
    "#",
    "[stale]",
    "\\",
    "茶",
    " was ",
    "(",
    ")",
    "1. ",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=6).map("".join)
values = texts.map(lambda text: " ".join(text.split())).filter(bool)
evidence = st.builds(
    Evidence, values.map("code/{}".format), st.integers(1, 99), texts.filter(str.strip), st.just("file:///x")
)
attributes = st.sampled_from(["description", "dependency", "database", "mentions", "own-name"])
statements = st.lists(
    st.builds(Statement, st.just("") | values, attributes, values, evidence), min_size=1, max_size=5
)
languages = st.sampled_from(["en", "zh"])


def told(fact_page, **which):
    return sorted(
        (c.line.component, c.line.attribute, c.value, repr(fact_page.cited(c)))
        for c in fact_page.values(**which)
    )


@given(statements, languages, st.sampled_from(["\n", "\r\n"]))
def test_facts_and_history_read_back(stated, lang, newline):
    stated = [
        s if s.attribute != "mentions" else Statement("", s.attribute, s.value, s.evidence) for s in stated
    ]
    start = "---\nwiki_id: x\n---\n\nMy prose.\n\n## Mine\nNo last newline".replace("\n", newline)
    fact_page = FactPage(start, lang)
    for s in stated:
        fact_page.cite(fact_page.add(s.component, s.attribute, inert(s.value)), s.evidence)
    text = fact_page.text()
    wanted = sorted((s.component, s.attribute, s.value, repr([s.evidence])) for s in stated)
    again = FactPage(text, lang)
    assert (told(again), again.text(), again.unparsed) == (wanted, text, [])
    assert {link.kind for link in find_links(text)} <= {"file"}
    assert set(start.split(newline)) <= set(text.split(newline))
    for fact in again.values():
        again.retire(fact, "2026-01-02")
    retired = FactPage(again.text())
    assert (told(retired), told(retired, past=True)) == ([], wanted)


def item_of(stated, summary):
    entries = tuple(map(ItemLine, stated))
    return identified(
        Item("", ItemKind.CREATE, "create:x", Verdict.CREATE, Zone.YELLOW, summary, summary, entries=entries)
    )


@given(statements, values, values, languages)
def test_an_item_reads_back_untouched_and_then_as_answered(stated, summary, corrected, lang):
    item = item_of(stated, summary)
    assert parse_pending(render_pending(item), "x") == item
    text = InboxDocument("", lang).render([item], {})
    document = InboxDocument(text, lang)
    assert (document.decision(item, "inbox"), document.answer(item).remarks) == (None, [])
    assert document.render([item], {}) == text
    before, _, rest = text.replace("- [ ] approve", "- [x] approve", 1).partition("\n1. ")
    old = f": {inert(stated[0].value)} — [code/"
    decision = InboxDocument(
        f"{before}\n1. {rest.replace(old, f': {inert(corrected)} — [code/', 1)}Remark\n", lang
    ).decision(item, "inbox")
    assert (decision.choice, decision.remark) == ("approve", "Remark")
    assert decision.corrections == ({} if corrected == stated[0].value else {1: corrected})


ITEM = item_of(
    [Statement("", "dependency", name, Evidence("code/a", 1, name, "file:///a")) for name in "ab"], "x"
)


@pytest.mark.parametrize("box", ["- [x]", "- [X]", "* [x]", "  - [x ]", "- [✓]", "- 【x】", "-[x]"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_tick_as_people_type_it(box, newline):
    text = "\ufeff" + InboxDocument("", "en").render([ITEM], {}).replace("- [ ] approve", f"{box} approve")
    decision = InboxDocument(text.replace("\n", newline), "en").decision(ITEM, "inbox")
    assert (decision.choice, decision.remark, decision.corrections) == ("approve", "", {})


@pytest.mark.parametrize(
    "edit", [lambda line: "", lambda line: line.replace(": a", ": ~~a~~"), lambda line: f"1. ~~{line[3:]}~~"]
)
def test_an_entry_can_be_struck_out_although_the_editor_renumbers(edit):
    lines = InboxDocument("", "en").render([ITEM], {}).replace("[ ] approve", "[x] approve").split("\n")
    text = "\n".join(edit(line) if line.startswith("1. ") else line.replace("2. ", "1. ") for line in lines)
    assert InboxDocument(text, "en").decision(ITEM, "inbox").corrections == {1: ""}


@pytest.mark.parametrize(
    "line",
    [
        "- dependency:: a [^1], b [^2]",
        "*   dependency ::  a,[^1] b[^2]  ",
        "- **依赖**:: a [^1]， b [^2] (mine)",
    ],
)
def test_a_line_as_linters_and_owners_leave_it(line):
    text = f"## Facts\n{line}\n"
    assert [(fact.line.attribute, fact.value, fact.refs) for fact in FactPage(text).values()] == [
        ("dependency", "a", ["1"]),
        ("dependency", "b", ["2"]),
    ]
    assert FactPage(text).text() == text


@pytest.mark.parametrize("typed", ["-\xa0[x]\xa0approve", "- [x\u3000] approve", "-\u3000［x］approve"])
def test_a_tick_counts_whatever_spaces_and_brackets_it_is_typed_with(site, typed):
    site.source("mail/README.md", "# Mail\n\nSorts the mail by sender.\n")
    site.up()
    site.edit("_system/inbox.md", "- [ ] approve", typed)
    assert site.up()["inbox"] == 0
    assert site.facts("mail", "description") == {"Sorts the mail by sender.": "active"}
