"""Office files as evidence: their cache, and quotes that are checked and cited by place."""

import shutil
import sys

import pytest
from office_files import docx, paragraph, pdf, pptx, shape, text_lines, xlsx
from support import fake_token, put

from vault_tool import Vault
from vault_tool.sources.convert import MissingExtra
from vault_tool.sources.office import cache
from vault_tool.sources.quotes import find_quote
from vault_tool.web.evidence import lines_around

PASSWORD = "q7Zx49vTr2Kd"
WRAPPED = ("经过两个月的评估和试用之后，我们决定把订单服务部署在阿里", "云的杭州机房。")


def claim(name, value, quote):
    said = {"entity": "orders", "attribute": "hosting", "value": value, "quote": quote}
    return {**said, "source": f"code/orders/docs/{name}"}


def stored(site):
    return b"".join(path.read_bytes() for path in site.root.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "content", "value", "quote", "place"),
    [
        ("a.pdf", pdf(text_lines("Cover"), text_lines(*WRAPPED)), "阿里云", "部署在阿里云的杭州", "page 2"),
        ("a.pdf", pdf(text_lines(*WRAPPED)), "阿里云", "部署在阿里\n云的杭州", "page 1"),
        ("a.pdf", pdf(text_lines("We run on"), text_lines("Fly.io")), "Fly.io", "run on Fly.io", "page 1"),
        ("a.xlsx", xlsx({"Q_1 (a)": [["What", "Where"], ["orders", "Fly.io"]]}), "Fly.io", "orders | Fly.io",
         "sheet Q_1 (a), row 2"),
        ("a.pptx", pptx((shape("Plan"), "We run on Fly.io")), "Fly.io", "run on Fly.io", "slide 1, notes"),
        ("a.docx", docx(paragraph("We run on Fly.io")), "Fly.io", "run on Fly.io", ""),
        ("a.csv", "What,Where\norders,Fly.io\n", "Fly.io", "orders | Fly.io", "row 2"),
        ("a.csv", "What,Where\norders,Fly.io\n", "Fly.io", "orders,Fly.io", ""),
        ("a.html", "<p>We run on <b>Fly.io</b></p>", "Fly.io", "run on Fly.io", ""),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)  # fmt: skip
def test_a_quote_from_a_document_is_checked_and_cited_by_its_place(
    orders, name, content, value, quote, place
):
    orders.source(f"orders/docs/{name}", content)
    orders.up("--yes")
    orders.claim(claim(name, value, quote))
    assert orders.facts("orders", "hosting") == {value: "active"}
    (fact,) = [fact for fact in Vault(orders.root).facts("orders") if fact.attribute == "hosting"]
    assert fact.evidence[0].place == place
    assert place in orders.read(fact.page).replace("\\", "")
    assert any(value in line.quoted for line in lines_around(orders.vault_dir, fact.evidence[0]))
    shutil.rmtree(orders.root / ".wiki")
    assert orders.up()["commit"] is None
    orders.ok("verify", "--strict")


def test_an_edited_document_makes_its_fact_stale_and_a_damaged_one_does_not(orders):
    orders.source("orders/docs/a.docx", docx(paragraph("We run on Fly.io")))
    orders.up("--yes")
    orders.claim(claim("a.docx", "Fly.io", "run on Fly.io"))
    for content, status in ((b"PK", "active"), (docx(paragraph("We run nowhere")), "stale")):
        orders.source("orders/docs/a.docx", content)
        orders.up()
        assert orders.facts("orders", "hosting") == {"Fly.io": status}


def test_no_secret_of_a_document_reaches_the_cache_or_the_inbox(orders):
    rows = [["Host", "Password"], ["db", PASSWORD], [fake_token(), None]]
    orders.source("orders/docs/a.xlsx", xlsx({"Hosts": rows}))
    orders.up("--yes")
    orders.claim(claim("a.xlsx", PASSWORD, PASSWORD))
    assert list((orders.root / ".wiki/documents").iterdir())
    assert sum("privacy" in item["failed"] for item in orders.items()) == 1
    assert PASSWORD.encode() not in stored(orders) and fake_token().encode() not in stored(orders)


def test_each_version_is_converted_once(site, tmp_path, monkeypatch):
    calls, convert = [], cache.convert
    monkeypatch.setattr(cache, "convert", lambda *args: calls.append(args) or convert(*args))
    for word in ("Tea", "Coffee"):
        path = put(tmp_path / "a.docx", docx(paragraph(word)))
        assert {cache.read_document(site.vault_dir, path).text for _ in range(3)} == {f"{word}\n"}
    assert len(calls) == 2
    (entry,) = (site.root / ".wiki/documents").iterdir()
    entry.write_text("[")
    assert cache.read_document(site.vault_dir, path).text == "Coffee\n"


def test_without_the_extra_the_error_says_how_to_install_it(site, tmp_path, monkeypatch):
    path = put(tmp_path / "a.pdf", pdf(text_lines("Tea")))
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "vault_tool.sources.office.pdf", None)
        with pytest.raises(MissingExtra, match=r"pip install '\.\[documents\]'"):
            cache.read_document(site.vault_dir, path)
    assert cache.read_document(site.vault_dir, path).text == "Tea\n"


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("预算为 90 万元", "预算为90万元", True),
        ("it con-\nfirms this", "it confirms this", True),
        ("it confirms this", "it con-\nfirms this", True),
        ("| Ada<br>Bo |", "Ada Bo", True),
        ("pay 10\n5 days later", "pay 105", False),
        ("it is now here", "it is nowhere", False),
        ("a 3-5 day wait", "a 35 day wait", False),
    ],
)
def test_a_quote_may_be_wrapped_differently_but_not_reworded(text, quote, found):
    assert bool(find_quote(text, quote, rewrapped=True)) == found
