import json
import zipfile

import pytest
from support import fake_token, files_of, put

from vault_tool.markdown.header import read_header
from vault_tool.model.errors import BadInput
from vault_tool.privacy.tables import redact_columns
from vault_tool.sources.convert import text_of

NOTE = "# 会议记录\n\n订单系统 orders 的数据库：MySQL，下周开始迁移。\n"


def test_a_file_is_stored_once_searchable_and_untouched(site, tmp_path):
    original = put(tmp_path / "in/notes.md", NOTE)
    (stored,) = site.ok("ingest", original)["ingested"]
    header = read_header(site.read(stored["path"]))
    assert stored["path"].startswith(f"raw/{header.text('created').replace('-', '/')}/notes")
    assert header.text("origin").endswith("in/notes.md")
    assert header.text("fingerprint") == stored["fingerprint"]
    assert original.read_bytes() == NOTE.encode()
    assert [(h["path"], h["level"]) for h in site.ok("search", "迁移")["hits"]] == [(stored["path"], 3)]
    saved = [NOTE.replace("\n", "\r\n").encode(encoding) for encoding in ("gbk", "utf-16", "utf-8-sig")]
    again = site.ok("ingest", *(put(tmp_path / f"{n}.txt", content) for n, content in enumerate(saved)))
    assert [entry["path"] for entry in again["duplicates"]] == [stored["path"]] * 3
    assert again["commit"] is None
    assert site.ok("ingest", stored["path"], "--grade", "a")["graded"] == [stored["path"]]
    assert read_header(site.read(stored["path"])).text("grade") == "A"


def test_its_text_does_nothing_yet_can_be_cited_word_for_word(orders, tmp_path):
    quote = "orders license: MIT, see [[gone]] and <% tp.date.now() %>"
    text = f"---\nwiki_id: project-orders\n---\n```\n#tag [x](missing.md)\n{quote}\n"
    orders.write("Docker.md", "Mine.\n")
    orders.write("topics/todo.md", "[[Docker]]\n")
    path = orders.ok("ingest", put(tmp_path / "Docker.md", text))["ingested"][0]["path"]
    assert "<%" not in orders.read(path)
    claim = {"entity": "orders", "attribute": "license", "value": "MIT", "source": path, "quote": quote}
    assert orders.claim(claim)["inbox"] == 0
    assert orders.facts("orders", "license") == {"MIT": "active"}
    assert orders.ok("verify", "--strict")["ok"]
    assert orders.ok("read", "Docker")["path"] == "Docker.md"


def test_secrets_are_redacted_and_reported_by_place(site, tmp_path):
    put(tmp_path / "in/deploy.txt", f"Deploy\ntoken = {fake_token()}\n")
    put(tmp_path / "in/dump.json", json.dumps({"密码": "Tr0ub4dor" + "x9", "log": f"one\n{fake_token()}"}))
    result = site.run("--json", "ingest", tmp_path / "in")
    assert [r["line"] for r in result.json["redacted"]] == [2, 1, 1]
    everything = b"".join(files_of(site.root).values()).decode() + result.out + result.err
    assert fake_token()[4:] not in everything
    assert "Tr0ub4dor" not in everything


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_password_column_is_redacted_below_title_rows(separator):
    table = 'Accounts\n\nhost,密码,note\ndb,hunter2,"a\nb"\n\nweb,"x""y9Z!q",ok'.replace(",", separator)
    text, found = redact_columns(table, ",;\t|", ())
    assert text == table.replace("hunter2", "‹redacted password›").replace('x""y9Z!q', "‹redacted password›")
    assert found == [(4, "password"), (7, "password")]


def test_other_columns_and_tables_stay():
    text = "| Password policy | Tokens |\n|---|---|\n| strict | 1200 |\n\n"
    text += "| Key | Password |\n|--|--|\n\n| a | b2c3d4e |"
    assert redact_columns(text, "|", ()) == (text, [])


def test_a_folder_keeps_out_what_is_private_and_survives_a_bad_file(site, tmp_path):
    folder = tmp_path / "repo/docs"
    put(tmp_path / "repo/.git/HEAD", "")
    put(tmp_path / "repo/.gitignore", "*.local.md\n")
    put(folder / "deep/.gitignore", "private/\n")
    for name in ("a.local.md", "deep/private/b.md", "secrets.yaml", "node_modules/c.md", "deep/good.md"):
        put(folder / name, f"This is {name}")
    put(folder / "binary.txt", bytes(range(256)))
    (folder / "out.md").symlink_to(put(tmp_path / "outside/d.md", "Outside"))
    (folder / "outside").symlink_to(tmp_path / "outside")
    result = site.run("--json", "ingest", folder, tmp_path / "missing.md")
    assert result.code == 2
    names = {key: [e["origin"].split("/")[-1] for e in result.json[key]] for key in ("ingested", "failed")}
    assert names == {"ingested": ["good.md"], "failed": ["binary.txt", "missing.md"]}
    assert "binary.txt" in result.err
    (tmp_path / "plain.txt").symlink_to(folder / "secrets.yaml")
    assert site.run("ingest", tmp_path / "plain.txt").code == 3


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("a.json", r'{"\u6570": "\ud83d\ude00\u0022\\u6570"}', r'{"数": "😀\u0022\\u6570"}'),
        ("a.json", r'["\ud83d"]', r'["\ud83d"]'),
        ("a.toml", "a = \"\\u6570\"\nb = 'C:\\ufeed'", "a = \"数\"\nb = 'C:\\ufeed'"),
        ("a.csv", "tea\0,7", "tea,7"),
        ("a.md", r'"\u6570"', r'"\u6570"'),
    ],
)
def test_escaped_characters_are_read_as_characters(tmp_path, name, written, read):
    assert text_of(put(tmp_path / name, written)) == read


def pdf(drawing):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def test_pdf_word_and_html_are_converted(tmp_path):
    assert (
        text_of(put(tmp_path / "a.pdf", pdf("BT /F 12 Tf 9 50 Td (Green tea) Tj ET"))).strip() == "Green tea"
    )
    with pytest.raises(BadInput, match="image-only"):
        text_of(put(tmp_path / "scan.pdf", pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")))
    with pytest.raises(BadInput, match="damaged"):
        text_of(put(tmp_path / "broken.docx", "Not a document"))
    html = "<h1>绿茶</h1><script>run()</script><p>周末去杭州买绿茶</p>".encode("gbk")
    assert text_of(put(tmp_path / "a.html", html)) == "# 绿茶\n\n周末去杭州买绿茶"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as word:
        namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        body = "<w:body><w:p><w:r><w:t>红茶</w:t></w:r></w:p></w:body>"
        word.writestr("word/document.xml", f"<w:document {namespace}>{body}</w:document>")
    assert text_of(tmp_path / "a.docx") == "红茶"
