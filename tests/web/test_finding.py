"""Asking, opening sources, stale statements, the front page and lists."""

import html
import re

from article_samples import ARTICLE, SECURITY, change
from support import fake_token

from vault_tool.web.highlight import highlighted


def main(page):
    return page.partition("<main")[2].partition("</main>")[0]


def link(page, start):
    return html.unescape(re.search(f'href="({re.escape(start)}[^"]*)"', main(page))[1])


def test_an_answer_opens_in_its_source_at_the_line(orders, visitor):
    filler = "".join(f"Line {number}.\n\n" for number in range(500))
    retries = f"## Retries\n\nA failed <webhook> is retried five times.\n\ntoken: {fake_token()}\n"
    orders.source("orders/docs/hooks.md", f"# Hooks\n\n{filler}{retries}")
    owner = visitor(orders)
    results = owner.html("/search?q=how often is a failed webhook retried")
    assert "five times" in results and "<webhook>" not in results
    source = owner.html(link(results, "/lines/code/orders/docs/hooks.md").partition("#")[0])
    assert re.search(r'quoted"[^>]*><i>1005</i><code>A failed &lt;webhook&gt;', source)
    assert fake_token() not in source + results and "‹redacted" in source
    assert "Line 0." not in source and "Line 200." in owner.html(link(source, "/lines/"))
    assert "No answer was found" in owner.html("/search?q=zeppelin webhook mooring altitude")
    assert owner.get("/search?q=hooks&project=nowhere").status_code == 400


def test_only_files_that_passages_show_are_opened(orders, visitor):
    closed = (".env", "ignored.txt", "package-lock.json", "node_modules/a/index.js", ".git/config")
    for name in closed:
        orders.source(f"orders/{name}", "closed words\n")
    orders.source("orders/.gitignore", "ignored.txt\n")
    (orders.code.parent / "outside.txt").write_text("closed words\n")
    (orders.code / "orders/link.txt").symlink_to(orders.code.parent / "outside.txt")
    owner = visitor(orders)
    for name in (*closed, "link.txt", "../../outside.txt", "absent.md"):
        response = owner.get(f"/lines/code/orders/{name}")
        assert response.status_code in (403, 404) and "closed words" not in response.text, name


def test_results_are_counted_and_paged(site, visitor):
    for number in range(45):
        site.write(f"n{number}.md", f"Intro.\n\nOolong number {number}.\n")
    owner, address, seen = visitor(site), "/search?q=oolong", []
    for _ in range(3):
        page = owner.html(address)
        assert "Pages: 45" in page
        seen += re.findall(r'href="/page/(n\d+).md\?line=3"', page.partition('class="hits"')[2])
        address = "/search" + html.unescape("".join(re.findall('rel="next" href="([^"]*)', page)))
    assert len(seen) == len(set(seen)) == 45 and address == "/search"


def test_a_citation_opens_its_lines_and_then_what_changed(site, visitor):
    site.source("orders/app/security.py", SECURITY)
    path = site.ok("page", "new", "Auth", "--body", ARTICLE, "--yes")["path"]
    owner = visitor(site)
    page = owner.html(f"/page/{path}")
    assert "cited:" not in page and "/stale" not in main(owner.html("/"))
    cited = owner.html(link(page, "/source/"))
    assert re.search("<mark>[^<]*HS256", cited) and "/lines/code/orders/app/security.py?line=" in cited
    change(site, "HS256", "RS256")
    for address in (link(page, "/source/"), f"/page/{path}", link(owner.html("/"), "/stale")):
        assert re.search(r'(?s)line old">[^\n]*HS256.*line new">[^\n]*RS256', owner.html(address)), address


def test_the_front_page_has_projects_changes_and_notes(orders, visitor):
    orders.write("Journal/Tea.md", "Bought <b>oolong</b> today.\n")
    orders.ok("reindex")
    owner = visitor(orders)
    front = main(owner.html("/"))
    for wanted in ("/page/facts/projects/orders.md", "/page/Journal/Tea.md", "/changes"):
        assert f'href="{wanted}"' in front
    assert "<b>oolong" not in front
    assert "/page/facts/projects/orders.md" in owner.html("/changes?part=1")


def test_a_tag_lists_its_notes(site, visitor):
    site.write("a.md", "About #tea/green.\n")
    site.write("b.md", "About #tea.\n")
    site.write("c.md", "About tea.\n")
    owner = visitor(site)
    listed = main(owner.html(link(owner.html("/page/b.md"), "/list")))
    assert re.findall(r'href="/page/(\w)', listed) == ["a", "b"]


def test_a_list_filters_as_the_command_does(orders, visitor):
    orders.write("good.md", "---\nrating: 10\n---\n")
    orders.write("poor.md", "---\nrating: 2\n---\n")
    owner = visitor(orders)
    for test, wanted in (("rating>7", "good.md"), ("database=postgres", "facts/projects/orders.md")):
        listed = re.findall('href="/page/([^"]*)', main(owner.html(f"/list?where={test}&where=")))
        assert listed == [page["path"] for page in orders.ok("list", "--where", test)["pages"]] == [wanted]
    assert "<td>10</td>" in owner.html("/list?where=rating>7")
    refused = owner.get("/list?where=rating>high")
    assert refused.status_code == 400 and 'value="rating&gt;high"' in refused.text


def test_a_chinese_word_is_marked_whole_or_not_at_all():
    assert highlighted("设备的设置，茶", "设置 茶") == "设备的<mark>设置</mark>，<mark>茶</mark>"


def test_the_folder_that_the_server_started_in_is_no_scope(orders, visitor, monkeypatch):
    orders.source("kiln/package.json", '{"name": "kiln", "description": "Glazes teapots."}')
    orders.source("orders/docs/goods.md", "# Goods\n\nWe sell teapots.\n")
    orders.write("Tea.md", "Warm the teapots.\n")
    orders.up("--yes")
    monkeypatch.chdir(orders.code / "orders")
    answer, _, pages = main(visitor(orders).html("/search?q=teapots")).partition("</section>")
    assert "Glazes" in answer and "We sell" in answer and "projects/kiln.md" in pages


def test_reopening_says_when_nothing_came_back(site, visitor):
    for manifest in ('{"name": "kiln"}', '{"name": "kiln", "dependencies": {"react": "18.0.0"}}'):
        site.source("kiln/package.json", manifest)
        site.up("--yes")
    site.ok("undo")
    owner = visitor(site)
    owner.post("/inbox/reopen", {"entity": "kiln"})
    assert "Nothing new was proposed" in owner.html("/inbox")
    site.ok("inbox", "reopen", "kiln")
    site.up()
    assert any("React" in item["summary"] for item in site.items())
