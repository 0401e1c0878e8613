"""Passages, levels, filters, retired pages and budgets."""

import pytest

from vault_tool.model.errors import BadInput, Refused

ORDERS = """\
description:: Takes payments [^aaaaaa]

## Facts
- database:: [[facts/technologies/PostgreSQL|PostgreSQL]] 16 [^3f9a1c]
- licence:: MIT [^bbbbbb] [disputed], ISC [^cccccc] [disputed]
- 端口:: 8080 [^dddddd] [过时]

## History
- 2026-12-01, database was MariaDB [^77b0e2]

## Remarks
Written by hand about sharding.

[^77b0e2]: [code/orders/README.md:12](file:///code/orders/README.md) `Storage: MariaDB cluster`
"""


@pytest.fixture
def orders(notes):
    notes.write("facts/projects/orders.md", ORDERS, wiki_id="project-orders", title="orders", type="project")
    return notes


def test_the_snippet_is_the_best_line_in_its_original_text(notes):
    notes.write("a.md", "\ufeff---\r\ntitle: Guide\r\n---\r\n備份 first\r\n\r\n如何**備份資料庫**？\r\n")
    (hit,) = notes.search("备份资料库")
    assert (hit.title, hit.line, hit.snippet, hit.level) == ("Guide", 6, "如何**備份資料庫**？", 1)


@pytest.mark.parametrize(("filler", "word"), [("plain words here. ", " oolong "), ("没有标点的长句", "乌龙")])
def test_a_long_line_is_cut_around_the_match(notes, filler, word):
    notes.write("a.md", filler * 200 + word + filler * 200)
    notes.configure("[search]\nsnippet = 60")
    (hit,) = notes.search(word)
    assert word in hit.snippet
    assert len(hit.snippet) <= 60


def test_a_match_on_the_name_shows_where_the_text_begins(notes):
    notes.write("Oolong.md", "# Heading\n\nA partly oxidised tea.", tags=["drink"])
    notes.write("Sencha.md")
    assert [(hit.line, hit.snippet) for hit in notes.search("oolong")] == [(6, "A partly oxidised tea.")]
    assert [(hit.line, hit.snippet) for hit in notes.search("sencha")] == [(1, "")]


def test_a_matching_property_is_shown_with_its_key(notes):
    notes.write("Film.md", "---\ngenre:\n  - Drama\n  - Western\n---\nSeen twice.")
    assert [(hit.line, hit.snippet) for hit in notes.search("western")] == [(4, "genre: Western")]


def test_a_question_about_a_page_shows_the_fact(orders):
    (hit,) = orders.search("Which database does orders use?")
    assert hit.snippet == "- database:: [[facts/technologies/PostgreSQL|PostgreSQL]] 16"
    assert (hit.label, hit.marks) == ("[verified]", ())


def test_disputed_and_stale_facts_are_marked(orders):
    assert [(hit.label, hit.marks) for hit in orders.search("licence")] == [("[disputed]", ("disputed",))]
    assert [(hit.label, hit.marks) for hit in orders.search("端口")] == [("[stale]", ("stale",))]


def test_history_and_evidence_appear_only_on_request(orders):
    assert (
        orders.found("MariaDB")
        == orders.found("cluster", level=3)
        == orders.found('"MariaDB" database')
        == []
    )
    (hit,) = orders.search("MariaDB", history=True)
    assert (hit.snippet, hit.marks) == ("- 2026-12-01, database was MariaDB", ("history",))
    assert orders.found("sharding") == ["orders"]
    assert orders.found("technologies") == []


def test_a_history_heading_in_the_owners_note_is_ordinary_text(notes):
    notes.write("Tea.md", "## History\nFirst drunk in Yunnan.")
    assert [hit.label for hit in notes.search("yunnan")] == ["[user-stated]"]


@pytest.mark.parametrize("link", ['"[[middle]]"', '["[[middle|Middle]]"]', "[[middle]]", "memory-2"])
def test_a_superseded_page_is_hidden_and_its_successor_is_found(notes, link):
    notes.write("old.md", f"---\nstatus: superseded\nsuperseded_by: {link}\n---\nDeploy with Capistrano.")
    notes.write(
        "middle.md", "Chef.", wiki_id="memory-2", status="superseded", superseded_by=["[[new]]", "[[old]]"]
    )
    notes.write("new.md", "Use containers.")
    assert notes.found("capistrano") == ["new"]
    assert notes.found("capistrano", history=True) == ["new", "old"]
    (hit,) = notes.search("capistrano", status="superseded")
    assert (hit.path, hit.marks) == ("old.md", ("superseded",))


@pytest.mark.parametrize(
    "header", [{"status": "Archived"}, {"status": "dropped"}, {"status": "deleted"}, {"type": "redirect"}]
)
def test_retired_pages_appear_only_on_request(notes, header):
    notes.write("gone.md", "oolong", **header)
    assert notes.found("oolong") == []
    assert notes.found("oolong", history=True) == ["gone"]


def test_filters(notes):
    notes.write("a.md", "tea", type="Concept", area="food", tags=["Drink/hot"], status="dropped")
    notes.write("facts/knowledge/food/b.md", "tea #drink `#code`", type="strategy")
    notes.write("c.md", "tea", tags="#drinks")
    assert notes.found("tea", type="strategy") == notes.found("tea", area="food") == ["b"]
    assert sorted(notes.found("tea", tag="#DRINK", history=True)) == ["a", "b"]
    assert notes.found("tea", status="archived", type="concept") == ["a"]
    assert notes.found("tea", tag="code") == []


def test_the_default_goes_deeper_only_when_it_must(notes):
    notes.write("facts/projects/page.md", "queue")
    notes.write("facts/decisions/why.md", "queue chosen for durability")
    notes.write("raw/2026/01/02/clip.md", "queue durability benchmark")
    assert notes.found("queue") == ["page"]
    assert notes.found("queue durability") == ["why", "page"]
    assert notes.found("queue durability benchmark") == ["clip", "why", "page"]
    assert notes.found("queue durability", level=1) == ["page"]
    assert {hit.level for hit in notes.search("queue", level=3)} == {1, 2, 3}


def test_generated_files_never_crowd_out_pages(notes):
    for path in (
        "_system/inbox",
        "_system/reports/r",
        "_system/templates/t",
        "evolution/snapshots/s",
        "INDEX",
    ):
        notes.write(f"{path}.md", "oolong oolong sencha")
    notes.write("page.md", "oolong and much else")
    assert notes.found("oolong") == notes.found("oolong", level=3) == ["page"]
    assert notes.found("oolong", level=0) == notes.found("sencha") == ["INDEX"]


def test_budgets(notes):
    for number in range(25):
        notes.write(f"{number}.md", "tea")
    assert (len(notes.search("tea")), len(notes.search("tea", limit=20))) == (8, 20)
    with pytest.raises(Refused):
        notes.search("tea", limit=21)
    with pytest.raises(BadInput):
        notes.search("tea", limit=0)


def test_the_command(orders, run):
    code, result, _ = run("search", "orders", "licence", "--json")
    assert code == 0
    assert list(result["hits"][0]) == ["path", "title", "line", "snippet", "level", "label", "score", "marks"]
    assert "facts/projects/orders.md:10  orders  L1 [disputed]" in run("search", "licence")[1]
    assert run("search", "absent")[:2] == (0, "No hits.\n")
    assert run("search", "licence", "--limit", "21")[0] == 3
