import pytest

from vault_tool.documents.names import names_in, possible_owners
from vault_tool.documents.read import read_document
from vault_tool.documents.revisions import revised, revisions


def meeting(text, path="work/meetings/2025-03-04.md"):
    (found,) = read_document(text, path).subjects
    assert found.type == "meeting"
    return found


@pytest.mark.parametrize(
    "text",
    [
        "## Present\n\n* Ann Lee (chair)\n* Bo Chen @bochen\n\n## Regrets\n\n* Cy Diaz\n",
        "**Attendees:** Ann Lee, Bo Chen\n**Apologies:** Cy Diaz\n\n- Budget review\n- Hiring\n",
        "Attendees\n---------\n1. Ann Lee, Acme\n2. Bo Chen - Initech\n3. Cy Diaz (absent)\n",
        "Present\nAnn Lee (AL), Chair\nBo Chen\n\nApologies\nCy Diaz\n\n1. Welcome\n2. Budget\n",
        "## Attendees\n<table>\n<tr><td>Name</td><td>Firm</td></tr>\n<tr><td>Ann Lee\n</td><td>Acme</td></tr>"
        "\n<tr><td>Bo Chen</td><td>Initech</td></tr></table>\n\nAbsent: Cy Diaz\\\n",
        "## Roll call\n- [x] Ann Lee\n- [x] Bo Chen\n- [ ] Cy Diaz\n\nWe began late.\n\n- Budget\n",
        "## Attendees\n\n| Name | Company | Present |\n|-|-|-|\n| Ann Lee | Acme | yes |\n"
        "| Bo Chen | X | yes |\n"
        "| Cy Diaz | Y | no |\n",
        "| Date | 4 March 2025 |\n|-|-|\n| Participants | Ann Lee and Bo Chen |\n| Absent | Cy Diaz |\n",
        "---\nattendees: [Ann Lee, '[[Bo Chen]]']\nabsent: Cy Diaz\n---\nWe talked.\n",
        "Chair: Ann Lee\nPresent: Bo Chen <bo@example.com>\nRegrets: Cy Diaz\n\n## Next meeting\n"
        "Chair: Di Fox\n",
    ],
)
def test_who_came(text):
    found = meeting(text)
    assert (found.texts("attendee"), found.texts("absent")) == (["Ann Lee", "Bo Chen"], ["Cy Diaz"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("王芳、陈志强（技术部）、欧阳明等", ["王芳", "陈志强", "欧阳明"]),
        ("王　芳　陈志强　李　明", ["王芳", "陈志强", "李明"]),
        ("甲方：王芳、李明；乙方：陈志强", ["王芳", "李明", "陈志强"]),
        ("市场部王芳，技术部 陈志强，李明-华为", ["王芳", "陈志强", "李明"]),
        ("项目组全体成员", []),
        ("@ann, @bo-chen", ["ann", "bo-chen"]),
        ("Everyone was there, and we had a quorum", []),
    ],
)
def test_names_in_a_line(text, names):
    assert [name for name, _ in names_in(text)] == names


@pytest.mark.parametrize(
    ("text", "decisions", "tasks"),
    [
        (
            "## Decisions\n- Ship it\n  - because it works\n## Action items\n- [ ] Ann to write\n"
            "- [x] Bo to read\n",
            ["Ship it"],
            ["Ann to write", "Bo to read ✓"],
        ),
        (
            "- Topic\n  - No objection. **Decision:** Ship it\n  - Action item for Ann: write it up\n"
            "- Decisions take time\n",
            ["Ship it"],
            ["Ann: write it up"],
        ),
        ("评审结论：通过\n\nDECISION - use tea\n", ["通过", "use tea"], []),
        ("RESOLVED: Ship it\n\nACTION: Ann to write\n\nAction items: none\n", ["Ship it"], ["Ann to write"]),
        (
            "**议题1**\n结论：\n1、同意上线。\n2、暂缓招聘。\n遗留问题：\n无。\n\n**议题2**\n汇报人：王芳\n",
            ["同意上线。", "暂缓招聘。"],
            [],
        ),
        (
            "| 议题 | 纪要 |\n|-|-|\n| 一 | 结论：<br>1、同意上线<br>待办：<br>1、补充测试 |\n",
            ["同意上线"],
            ["补充测试"],
        ),
        (
            "## 行动项\n| 序号 | 事项 | 负责人 | 截止 | 状态 |\n|-|-|-|-|-|\n"
            "| 1 | 通知客户 | 王芳 | 3月9日 | 已完成 |\n",
            [],
            ["通知客户 — 王芳 — 3月9日 ✓"],
        ),
        (
            "## Next steps\n- Ann Lee:\n  - book the room\n  - order lunch\n- Fix the door\n  - Owner: Bo\n"
            "  - Due: Friday\n",
            [],
            ["Ann Lee: book the room", "Ann Lee: order lunch", "Fix the door — Owner: Bo — Due: Friday"],
        ),
        (
            "## Previous action items\n- Old one\n## Decisions\n~~Ship it~~\n\n```\nDecision: no\n```\n"
            "Wait a week.\n",
            ["Wait a week."],
            [],
        ),
        ("会议听取了汇报。\n\n会议决定，四月起试行新排班。\n", ["会议决定，四月起试行新排班。"], []),
    ],
)
def test_decisions_and_tasks(text, decisions, tasks):
    found = meeting(text)
    assert (found.texts("decision"), found.texts("task")) == (decisions, tasks)


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("w/x.md", "# Sync, March 4th, 2025"),
        ("w/2025/x.md", "# 周会\n时 间：3月4日 14:00　地点：三楼"),
        ("w/20250304-sync.md", "# Sync"),
        ("w/meetings/2025/03-04.md", "# Sync"),
        ("w/x.md", "# 周会\n\n二〇二五年三月四日"),
        ("w/2025-03-05.md", "# Sync\nDate: 4 Mar 2025\n\nNext meeting: 11 March 2025"),
    ],
)
def test_the_day(path, opening):
    assert meeting(f"{opening}\n\nAttendees: Ann Lee\n", path).day == "2025-03-04"


def test_running_notes_hold_a_meeting_under_each_date():
    text = "# Tools sync\n## 2025-03-11\nAttendees: Ann Lee\n## 2025-03-04\nAttendees: Bo Chen\n"
    found = read_document(text, "w/notes.md").subjects
    assert [(m.day, m.name, m.texts("attendee")) for m in found] == [
        ("2025-03-11", "Tools sync", ["Ann Lee"]),
        ("2025-03-04", "Tools sync", ["Bo Chen"]),
    ]


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("w/日记/2025-03-04.md", "参会人：王芳\n决定：辞职\n", "diary"),
        ("w/meetings/template.md", "Attendees: Ann Lee\nDecision: Ship it\n", "template"),
        ("w/2025-03-04 会议通知.md", "参会人：王芳\n时间：2025年3月4日\n", "prose"),
        ("w/2025-03-04 essay.md", "# On tea\n## Conclusion\nTea is good.\n", "prose"),
        ("w/周报/2025-03-04.md", "# 周报\n## 下周计划\n- 写方案\n", "prose"),
        ("w/team/Onboarding.md", "# Onboarding\nAsk for a laptop.\n", "prose"),
        ("w/客户/报价策略.md", "先问预算。\n", "prose"),
        ("w/rules.md", "Updated 2025-03-04\n\nFlags should be present:\n- verbose\n", "prose"),
        ("w/bill.md", "| 项目 | 预算 |\n|-|-|\n| 机票 | 900 |\n", "prose"),
        ("w/people/Ann Lee.md", "---\nsource: https://example.com/a\n---\nRole: CEO\n", "clipping"),
    ],
)
def test_what_gives_no_subject(path, text, kind):
    reading = read_document(text, path)
    assert (reading.kind, reading.subjects) == (kind, ())


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        ("冷库扩建的上线日期推迟到7月15日。", ("上线日期", "7月15日")),
        ("同意将预算从80万元追加到95万元", ("预算", "95万元")),
        ("自5月1日起，项目负责人由王芳变更为赵敏。", ("项目负责人", "赵敏")),
        ("由赵敏接替王芳担任项目负责人", ("项目负责人", "赵敏")),
        ("The launch date moves to 14 July 2025.", ("launch date", "14 July 2025")),
        ("We agreed to push the go-live back to July 14, 2025", ("go-live", "July 14, 2025")),
        ("Budget is raised from $40,000 to $55,000.", ("Budget", "$55,000")),
        ("Tom Reyes takes over as project lead from 1 May.", ("project lead", "Tom Reyes")),
        ("测试负责人为赵敏", None),
        ("The marketing budget is raised to $5,000", None),
        ("如果联调延误，上线日期推迟到7月15日", None),
        ("上线日期不推迟到7月15日", None),
        ("The budget is cut to 80% of last year's", None),
    ],
)
def test_a_decision_that_moves_a_value(decision, expected):
    found = [revised(revision, ["冷库扩建"]) for revision in revisions(decision)]
    assert next(filter(None, found), None) == expected


@pytest.mark.parametrize(
    "task",
    ["王芳：交计划", "交计划 — 王芳 — 3月9日", "交计划（负责人：王芳）", "由王芳负责交计划", "交计划@王芳"],
)
def test_where_an_owner_is_written(task):
    assert "王芳" in possible_owners(task)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("| 部门 | 职位 | 姓名 |\n|-|-|-|\n| 物流部 | 主管 | 顾建平 |", [("person", "顾建平")]),
        ("| Client | Project name | Lead |\n|-|-|-|\n| Acme | Kiosk | Ann |", [("project", "Kiosk")]),
        ("| Name | Industry | Contact |\n|-|-|-|\n| Acme | Tools | Ann |", [("organization", "Acme")]),
        ("| Task | Project | Owner | Status |\n|-|-|-|-|\n| Paint it | Kiosk | Ann | Done |", []),
    ],
)
def test_the_column_that_names_a_rows_subject(table, expected):
    assert [(s.type, s.name) for s in read_document(table, "w/list.md").subjects] == expected


@pytest.mark.parametrize(
    ("path", "text", "type", "name"),
    [
        ("w/耐盐水稻课题.md", "课题负责人：何静\n资助经费：60万元\n", "project", "耐盐水稻课题"),
        (
            "w/Projects/Kiosk/Overview.md",
            "# Kiosk\nProject manager: Ann\nDue: May 2026\n",
            "project",
            "Kiosk",
        ),
        ("w/仁和医院.md", "联系人：何静\n床位：600张\n", "organization", "仁和医院"),
        ("w/客户/仁和.md", "---\n来源: 转介绍\n---\n仁和是一家医院。\n", "organization", "仁和"),
        ("w/Ann Lee.md", "Role: Editor\nOffice: Leeds\n", "person", "Ann Lee"),
        ("w/x.md", "# Use tea\n\n- Status: Accepted\n- Decided by: Ann\n", "decision", "Use tea"),
    ],
)
def test_what_a_note_is_about(path, text, type, name):
    assert [(s.type, s.name) for s in read_document(text, path).subjects] == [(type, name)]


def test_whom_a_task_only_names_is_not_its_owner():
    assert "Bo Chen" not in possible_owners("Ann to send the plan to Bo Chen")
