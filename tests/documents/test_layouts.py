"""Layouts of minutes and tables that offices and communities use."""

import pytest

from tests.office_files import xlsx
from vault_tool.documents.names import possible_owners
from vault_tool.documents.read import read_document
from vault_tool.model.values import quote_holds
from vault_tool.privacy.identity import judges_someone


def meeting(text, path="work/meetings/2025-03-04.md"):
    (found,) = read_document(text, path).subjects
    return found


@pytest.mark.parametrize(
    "opening", ["会议听取了汇报，议定事项如下：", "经讨论，形成以下决议：", "会议达成如下共识："]
)
def test_a_sentence_announces_decisions(opening):
    found = meeting(
        f"{opening}\n\n一、预算追加至90万元。\n\n二、负责人变更为王芳同志\n\n三、其他事项\n\n闲谈。\n"
    )
    assert found.texts("decision") == ["预算追加至90万元。", "负责人变更为王芳同志"]


@pytest.mark.parametrize(
    "text",
    [
        "Trustees in attendance were:\n\n- 王芳\n- 李明\n\nAlso present were:\n\n- 赵敏\n",
        "## Attendees 参与人员\n- 王芳\n- 李明\n- 赵敏\n",
        "## 与会人员 Attendees\n- 王芳\n- 李明\n- 赵敏\n",
        "| 参会人员 | 市场部：王芳、李明<br>财务部：赵敏 |\n|-|-|\n",
    ],
)
def test_who_came(text):
    assert meeting(text).texts("attendee") == ["王芳", "李明", "赵敏"]


def test_tasks_that_are_required_ticked_or_withdrawn():
    found = meeting(
        "会议要求，王芳于月底前交稿。\n\n## 待办\n- [x] ~~订会议室~~\n- [] 发通知\n- ~~买茶叶~~\n"
    )
    assert found.texts("task") == ["会议要求，王芳于月底前交稿。", "订会议室 ✓", "发通知"]
    assert "王芳" in possible_owners(found.texts("task")[0])
    assert "欧阳明珠" in possible_owners("请欧阳明珠于周五前交稿")


def test_running_minutes_with_their_dates_below_the_headings():
    text = "".join(
        f"## 第{n}次会议\n- 时间：2025-03-0{day}\n- 参会：{who}\n\n"
        for n, day, who in (("一", 3, "王芳"), ("二", 9, "李明"))
    )
    found = read_document(text + "## 下次会议\n时间：2025-03-20\n", "work/会议记录.md").subjects
    assert [(m.day, m.name, m.texts("attendee")) for m in found] == [
        ("2025-03-03", "第一次会议", ["王芳"]),
        ("2025-03-09", "第二次会议", ["李明"]),
    ]


@pytest.mark.parametrize(
    ("path", "label", "day"),
    [
        ("w/2024/meeting_4.20.md", "Present", "2024-04-20"),
        ("w/2024/meeting_4.5.md", "Present", ""),
        ("w/2024/例会0405.md", "参会人", "2024-04-05"),
        ("w/2024/例会 v1.2.md", "参会人", ""),
        ("w/Agenda and minutes 2024-04-05.md", "Present", "2024-04-05"),
    ],
)
def test_the_day_in_a_name(path, label, day):
    assert meeting(f"{label}: Ann Lee, Bo Chen, Cy Diaz\n", path).day == day


def test_an_article_about_minutes_is_no_meeting():
    text = "# 如何写好会议纪要\n转载自：某公众号\n\n会议时间：2020年1月6日\n参会人员：张三、李四\n"
    assert read_document(text, "work/a.md")[::2] == ("clipping", ())


@pytest.mark.parametrize(
    ("text", "judges"),
    [
        ("王芳能力不行，支付改由李明负责", True),
        ("鉴于王芳的工作态度，暂停其权限", True),
        ("王芳总是迟到，改开晚会", True),
        ("Bo lacks the drive, so Ann takes over", True),
        ("Bo is not up to it", True),
        ("王芳负责提升系统的并发能力", False),
        ("王芳不再担任组长", False),
        ("王芳能力模型初稿周五提交", False),
        ("Bo is to fix the flaky test", False),
    ],
)
def test_an_appraisal_needs_no_word_of_degree(text, judges):
    assert judges_someone(text, ["王芳", "Bo Chen"]) == judges


def test_a_judgement_of_someone_who_was_not_there_waits(site):
    site.source("同事/赵敏.md", "职位：专员\n")
    site.source("例会2025-03-04.md", "参会：王芳、李明\n\n决定：赵敏不胜任，换人\n")
    site.up("--yes")
    assert [item["failed"] for item in site.items()] == [["identity"]]
    assert "胜任" not in site.read("facts/timeline/2025-03-04 例会.md")


def test_a_table_agrees_with_other_documents(site):
    site.source("同事/王芳.md", "职位：经理\n")
    site.source("名册.md", "| 姓名 | 部门 |\n|-|-|\n| 王　芳 | 市场部 |\n")
    site.source("扩建计划.md", "项目名称：扩建\n负责人：王芳\n预算：48万\n")
    site.source("台账.md", "| 项目名称 | 负责人 | 预算（万元） |\n|-|-|-|\n| 扩建 | 王　芳 | 48 |\n")
    site.up("--yes")
    assert len(site.facts("扩建", "预算")) == 1 and site.items() == []
    assert "市场部" in site.read("facts/people/王芳.md")
    assert site.up()["commit"] is None
    assert not quote_holds("预算", "48万元", "预算：48元", implied=True)


def test_a_column_of_doubtful_cells_is_one_warning(site):
    rows = "".join(f"| 王{name} | 专员 | 爱抢功 |\n" for name in "甲乙丙丁戊己庚辛壬癸子")
    site.source("名册.md", f"| 姓名 | 职位 | 特点 |\n|-|-|-|\n{rows}")
    assert ["特点" in warning for warning in site.up("--yes")["warnings"]] == [True]
    assert site.items() == []


def test_a_dated_report_in_a_table_is_the_later_side(site):
    site.source("a.md", "日期：2025-01-06\n项目名称：扩建\n负责人：王芳\n预算：48万\n")
    site.source(
        "b.md", "| 项目名称 | 扩建 | 报告日期 | 2025年3月7日 |\n|-|-|-|-|\n| 负责人 | 李明 | 预算 | 48万 |\n"
    )
    site.up("--yes")
    assert [item["suggested"] for item in site.items()] == ["approve B"]
    assert site.facts("扩建", "报告日期") == {}


def test_a_readme_in_a_days_folder_is_no_project(site):
    site.source("meetings/2025-03-04/README.md", "# Crew meeting\n\nPresent: Ann Lee, Bo Chen\n")
    site.up("--yes")
    assert [page["title"] for page in site.ok("list", "--type", "meeting")["pages"]] == [
        "2025-03-04 Crew meeting"
    ]
    assert site.ok("list", "--type", "project")["pages"] == []


@pytest.mark.parametrize(("beside", "status"), [("", "disputed"), ("负责人：王芳\n", "active")])
def test_a_new_lead_reaches_the_same_lead_under_another_label(site, beside, status):
    site.source("扩建计划.md", f"项目名称：扩建\n项目经理：王芳\n{beside}预算：48万\n")
    site.source("台账.md", "| 项目名称 | 负责人 | 预算 |\n|-|-|-|\n| 扩建 | 王芳 | #REF! |\n")
    site.source("扩建例会2025-03-04.md", "参会：王芳\n\n决定：扩建项目经理变更为李明\n")
    site.up("--yes")
    assert site.facts("扩建", "负责人")["王芳"] == status
    assert site.facts("扩建", "预算") == {"48万": "active"}
    for item in site.items():
        site.tick(item, "approve B")
    site.up()
    assert site.items() == [] and site.up()["commit"] is None


def test_a_task_links_its_owner_and_one_with_a_phone_number_is_named(site):
    site.source("同事/王芳.md", "职位：经理\n")
    site.source("例会2025-03-04.md", "参会：王芳\n\n## 待办\n- 王芳提交方案\n- 致电客户，手机 13800138000\n")
    (warning,) = site.up("--yes")["warnings"]
    assert "例会2025-03-04.md:5: a decision or a task is left out" in warning
    assert "[[facts/people/王芳|王芳]]提交方案" in site.read("facts/timeline/2025-03-04 例会.md")


def test_a_chinese_vault_names_the_sheet_in_chinese(site):
    site.ok("config", "set", "lang", "zh")
    site.source("名册.xlsx", xlsx({"员工": [["姓名", "部门"], ["王芳", "市场部"]]}))
    site.up("--yes")
    assert "(工作表 员工，第 2 行)" in site.read("facts/people/王芳.md")
    (fact,) = site.ok("facts", "王芳")["facts"]
    assert (fact["status"], fact["evidence"][0]["quote"]) == ("active", "王芳 | 市场部")
    assert site.up()["commit"] is None


def test_a_line_break_in_a_cell_parts_the_words_of_an_answer(site):
    site.source("分组.md", "| 组 | 成员 |\n|-|-|\n| 验收 | 王芳<br>李明 |\n")
    site.up("--yes")
    assert "王芳 李明" in site.ok("ask", "验收")["passages"][0]["text"]
