"""The text that each office format gives, and the files that are refused."""

import zlib
from datetime import datetime, time, timedelta

import pytest
from office_files import docx, paragraph, pdf, pptx, run, shape, text_at, text_lines, xlsx, zipped

from vault_tool.model.errors import BadInput
from vault_tool.sources.convert import convert
from vault_tool.sources.office import package
from vault_tool.sources.office import pdf as pdf_reader
from vault_tool.sources.office.cell_formats import shown

PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def lines(content, name):
    return [line for line in convert(content, name).text.split("\n") if line]


def place(content, name, words):
    document = convert(content, name)
    return document.place(document.text[: document.text.index(words)].count("\n") + 1)


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (f'{run("See ")}<w:fldSimple w:instr="REF a">{run("Clause 7")}</w:fldSimple>', ["See Clause 7"]),
        (f"{mark('begin')}<w:r><w:instrText>IF</w:instrText></w:r>{mark('begin')}{mark('separate')}"
         f"{run('inner')}{mark('end')}{mark('separate')}{run('May')}{mark('end')}{run(' 5')}", ["May 5"]),
        (f'<w:hyperlink r:id="web">{run("Tea")}</w:hyperlink>', ["[Tea](https://example.com/tea)"]),
        (f"{run('预算')}<w:del>{run('80')}</w:del><w:ins>{run('90')}</w:ins><w:moveFrom>{run('x')}</w:moveFrom>",
         ["预算90"]),
        (f"{run('Body')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"
         "</mc:AlternateContent></w:r>", ["Body", "Boxed"]),
        (f"<w:sdt><w:sdtContent>{run('Chosen')}</w:sdtContent></w:sdt>", ["Chosen"]),
        (f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hint</w:t></w:r>{run('Shown')}", ["Shown"]),
        (f'<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>{run("同意")}', ["☑同意"]),
    ],
    ids=["field", "nested field", "link", "tracked", "text box", "control", "hidden", "tick"],
)  # fmt: skip
def test_word_text_is_what_the_page_shows(inside, expected):
    assert lines(docx(paragraph(inside)), "a.docx") == expected


def test_word_headings_numbers_notes_and_pages():
    def item(text, list_id, depth=0):
        return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')

    content = docx(
        paragraph("决议", '<w:pStyle w:val="2"/>'),
        *(item("上线", 1), item("测试", 1, 1), item("验收", 1), item("付款", 1, 1), item("另起", 2)),
        paragraph('<w:r><w:lastRenderedPageBreak/><w:t>附件</w:t><w:footnoteReference w:id="5"/></w:r>'),
        styles='<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>',
        numbering='<w:abstractNum w:abstractNumId="0">'
        '<w:lvl w:ilvl="0"><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="%1、"/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>',
        footnotes=f'<w:footnote w:id="5">{paragraph("另行提供")}</w:footnote>',
    )
    assert lines(content, "a.docx") == [
        "## 决议", "一、 上线", "   1.1 测试", "二、 验收", "   2.1 付款", "十一、 另起",
        "附件[^1]", "[^1]: 另行提供",
    ]  # fmt: skip
    assert [place(content, "a.docx", words) for words in ("另起", "附件")] == ["page 1", "page 2"]


def test_word_tables_keep_merged_cells_in_their_columns():
    def cell(*texts, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr>{''.join(map(paragraph, texts))}</w:tc>"

    rows = [
        cell("Work", merge='<w:gridSpan w:val="2"/>') + cell("Owner"),
        cell("Site", merge='<w:vMerge w:val="restart"/>') + cell("a|b", "c") + cell("Ada"),
        "<w:trPr><w:del/></w:trPr>" + cell("Gone") * 3,
        cell("", merge="<w:vMerge/>") + cell("d") + cell("Bo"),
    ]
    table = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
    assert lines(docx(table), "a.docx") == [
        "| Work |  | Owner |", "| --- | --- | --- |", r"| Site | a\|b<br>c | Ada |", "| Site | d | Bo |",
    ]  # fmt: skip


def test_excel_titles_merges_formats_and_rows():
    def change(book):
        sheet = book["台账"]
        sheet.merge_cells("A4:A5")
        sheet["B4"].number_format, sheet["C4"].number_format = "0.0%", 'm"月"d"日"'
        sheet["C5"].number_format = "mm-dd-yy"  # The built-in short date, which follows the region.
        book["Old"].sheet_state = "hidden"

    day = datetime(2026, 7, 15)
    rows = [["项目台账"], [], ["客户", "进度", "上线"], ["星河", 0.355, day], [None, "=B4*2", day]]
    content = xlsx({"台账": rows, "Empty": [], "Old": [["Draft"]]}, change)
    assert lines(content, "a.xlsx") == [
        "## 台账", "项目台账", "| 客户 | 进度 | 上线 |", "| --- | --- | --- |", "| 星河 | 35.5% | 7月15日 |",
        "| 星河 | =B4*2 | 2026-07-15 |", "## Old (hidden)", "Draft",
    ]  # fmt: skip
    assert place(content, "a.xlsx", "35.5%") == "sheet 台账, row 4"


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (2.675, "0.00", "2.68"),
        (42, "00000", "00042"),
        (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
        (-5, "0;[Red]0", "-5"),
        (0, '_ * #,##0_ ;_ * -#,##0_ ;_ * "-"_ ;_ @_ ', "-"),
        (9.5, "[$€-407]#,##0.00", "€9.50"),
        (900000, r'0\.0,"万"', "90.0万"),
        (90, 'General"万元"', "90万元"),
        (1500000, '0.0,,"M"', "1.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.5, "# ?/?", "0.5"),
        (46218, 'yyyy"年"m"月"d"日"', "2026年7月15日"),
        (datetime(2026, 7, 15, 14, 5), "d mmm yyyy h:mm AM/PM", "15 Jul 2026 2:05 PM"),
        (datetime(2026, 7, 15), "[$-804]aaaa;@", "星期三"),
        (time(9, 3, 7), "mm:ss", "03:07"),
        (timedelta(hours=26, minutes=30), "[h]:mm", "26:30"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, code, expected):
    assert shown(value, code) == expected


def test_slides_in_order_with_their_notes():
    steps = shape("Pick", "Brew", top=900_000, marker='<a:buAutoNum type="arabicPeriod"/>')
    first = steps + shape("Intro", top=400_000) + shape("Plan", role="title", top=5_000_000)
    content = pptx((first, "Mention the budget"), (shape("End"), ""))
    assert lines(content, "a.pptx") == ["## Plan", "Intro", "1. Pick", "2. Brew", "Mention the budget", "End"]
    assert [place(content, "a.pptx", words) for words in ("Mention", "End")] == ["slide 1, notes", "slide 2"]


def test_pdf_wraps_are_joined_and_other_lines_are_not():
    chinese = (
        "一、经双方友好协商，本项目的合同总金额由人民币八十万元调",
        "整为九十万元。",
        "负责人：王芳",
        "会议结束",
    )
    english = ("The supplier delivers all of the green tea in", "March, by sea.", "Owner: Ada")
    first = text_at(50, 750, "Agreement", 20) + text_lines(*chinese) + text_at(300, 30, "- 1 -")
    content = pdf(first, text_lines(*english), PICTURE)
    assert lines(content, "a.pdf") == [
        "# Agreement", chinese[0] + chinese[1], *chinese[2:], f"{english[0]} {english[1]}", english[2],
        "<!-- Page 3 is a picture, and was not read. -->",
    ]  # fmt: skip
    assert place(content, "a.pdf", "March") == "page 2"


@pytest.mark.parametrize("ruled", [True, False])
def test_pdf_tables(ruled):
    cells = [(55, 685, "Task"), (175, 685, "Owner"), (55, 665, "Send the signed"), (175, 665, "Ada")]
    rules = "50 680 100 20 re 150 680 100 20 re 50 640 100 40 re 150 640 100 40 re S\n"
    page = "".join(text_at(*cell) for cell in cells) + (text_at(55, 652, "copy") + rules) * ruled
    task = "Send the signed" + " copy" * ruled
    assert lines(pdf(page), "a.pdf") == ["| Task | Owner |", "| --- | --- |", f"| {task} | Ada |"]


def test_html_lists_tables_and_what_is_not_shown():
    page = """<title>Minutes</title><nav>Home</nav><script>run()</script><p>We <b>agreed</b>
        this.<ol start=3><li>Ship</li><li>Bill</li></ol>
        <table><tr><th>Team</th><th>Name</th></tr><tr><td rowspan=2>Ops</td><td>Ada</td></tr>
        <tr><td>Bo<br>Cy</td></tr></table>"""
    assert lines(page.encode(), "a.html") == [
        "# Minutes", "We agreed this.", "3. Ship", "4. Bill",
        "| Team | Name |", "| --- | --- |", "| Ops | Ada |", "| Ops | Bo<br>Cy |",
    ]  # fmt: skip


@pytest.mark.parametrize(("separator", "start"), [(",", ""), (";", ""), ("\t", ""), (";", "sep=;\r\n")])
def test_csv_with_any_separator(separator, start):
    rows = '通讯录\r\n\r\n姓名~备注~\r\n王芳~"客户部, 杭州\r\n兼任"~\r\n'.replace("~", separator)
    content = (start + rows).encode("gbk")
    assert lines(content, "a.csv") == [
        "通讯录",
        "| 姓名 | 备注 |",
        "| --- | --- |",
        "| 王芳 | 客户部, 杭州<br>兼任 |",
    ]
    assert place(content, "a.csv", "王芳") == "row 4"


def test_what_stands_above_a_table_is_not_taken_for_its_headings():
    rows = "```csv\n# Exported today\n单位：青禾,,,日期：5月1日\n"
    rows += "项目,客户,负责人,预算\n改版,星河,\x1b[32mJose\u0301\x1b[0m,90\n```"
    assert lines(rows.encode(), "a.csv") == [
        "Exported today", "单位：青禾  日期：5月1日", "| 项目 | 客户 | 负责人 | 预算 |",
        "| --- | --- | --- | --- |", "| 改版 | 星河 | José | 90 |",
    ]  # fmt: skip


COMPOUND = b"\xd0\xcf\x11\xe0" + bytes(60)
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("a.pdf", pdf(text_lines("Tea"), trailer=LOCK), "locked with a password"),
        ("a.pdf", pdf(PICTURE), "run OCR"),
        ("a.pdf", b"Tea", "damaged"),
        ("a.docx", docx(paragraph("Tea"))[:-30], "damaged"),
        ("a.pptx", docx(paragraph("Tea")), "no pptx file"),
        ("a.docx", zipped({"word/document.xml": '<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'}), "damaged"),
        ("a.xlsx", COMPOUND, "old Office format"),
        ("a.docx", b"", "no text"),
        ("a.doc", COMPOUND, "save it as .docx"),
        ("a.wps", COMPOUND, "save it as .docx"),
        ("a.XLS", COMPOUND, "save it as .xlsx"),
        ("a.ppt", COMPOUND, "save it as .pptx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gives_its_cause(name, content, reason):
    with pytest.raises(BadInput, match=reason):
        convert(content, name)


def test_an_explosive_file_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(package, "UNPACKED_LIMIT", 100_000)
    monkeypatch.setattr(pdf_reader, "UNPACKED_LIMIT", 100_000)
    for name, content in {
        "a.docx": docx(paragraph("Tea " * 50_000)),
        "a.pdf": pdf(zlib.compress(b" " * 200_000).decode("latin-1")),
    }.items():
        with pytest.raises(BadInput, match="unpacks to more"):
            convert(content, name)
