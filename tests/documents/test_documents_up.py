import shutil
from pathlib import Path

import pytest

from tests.support import fake_token, files_of

PLAN = "# Kiosk plan\n\nDate: 2025-02-03\nLead: Ann Lee\nBudget: $40,000\nLaunch date: 2 June 2025\n"
KIOSK = "facts/projects/Kiosk.md"


def minutes(site, day, body, title="Kiosk review"):
    site.source(f"meetings/{day}.md", f"# {title}\n\nAttendees: Ann Lee, Bo Chen\n\n{body}\n")


def decide(site, choice):
    (item,) = site.items()
    site.tick(item, choice)
    site.up()
    return item


def generated(site):
    return "".join(
        content.decode() for name, content in files_of(site.root).items() if name.startswith("facts/")
    )


def test_the_example_office(site):
    shutil.copytree(Path(__file__).parents[2] / "examples/office", site.code / "office")
    site.source("office/photo.png", b"\x89PNG")
    site.source("office/old.doc", b"\xd0\xcf")
    report = site.up("--yes")
    kinds = {group["kind"]: group["count"] for group in report["documents"]}
    assert kinds == {
        "minutes": 3, "project": 2, "person": 2, "organization": 1, "register": 1, "diary": 1,
        "unreadable": 1, "other-format": 1,
    }  # fmt: skip
    assert any("old.doc cannot be read" in warning for warning in report["warnings"])
    assert site.facts("冷库扩建", "负责人") == {"沈一帆": "active"}
    assert "- 职位:: 设备主管" in site.read("facts/people/顾建平.md")
    assert "[[facts/people/顾建平|老顾]]" in site.read("facts/timeline/2025-03-17 冷库扩建例会.md")
    maya = site.read("facts/people/Maya Okafor.md")
    assert "Maya to agree the pilot" in maya and "2025-04-07 Loyalty card review]]" in maya
    timeline = site.read("facts/timeline/INDEX-timeline.md")
    assert timeline.index("2025-04-07") < timeline.index("2025-03-17") < timeline.index("2025-02-10")
    assert {fact["day"] for fact in site.ok("facts", "2025-02-10 Loyalty card kickoff")["facts"]} == {
        "2025-02-10"
    }
    assert [item["suggested"] for item in site.items()] == ["approve B"]
    assert site.up()["commit"] is None
    shutil.rmtree(site.root / ".wiki")
    assert site.up()["commit"] is None


def test_later_minutes_ask_and_history_has_their_day(site):
    site.source("kiosk.md", PLAN)
    minutes(site, "2025-04-07", "Decision: The launch date moves to 14 July.")
    site.up()
    assert site.up()["commit"] is None
    (new,) = [item for item in site.items() if item["entity"] == "Kiosk"]
    assert "disagree on launch-date: 2 June 2025 or 14 July" in new["summary"]
    site.up("--yes")
    assert decide(site, "approve B")["suggested"] == "approve B"
    assert "- 2025-04-07, launch-date was 2 June 2025" in site.read(KIOSK)
    minutes(site, "2025-05-05", "Decision: The launch date moves to 1 August 2025.")
    site.up("--yes")
    decide(site, "approve B")
    assert site.items() == []  # The first date does not come back,
    minutes(site, "2025-05-12", "Decision: The launch date is brought forward to 2 June 2025.")
    site.up("--yes")
    decide(site, "approve B")  # unless newer minutes return to it.
    assert [v for v, status in site.facts("Kiosk", "launch-date").items() if status == "active"] == [
        "2 June 2025"
    ]


@pytest.mark.parametrize("decision", ["The launch date is 2 June.", "The budget is $40k."])
def test_another_spelling_is_no_conflict(site, decision):
    site.source("kiosk.md", PLAN)
    minutes(site, "2025-04-07", f"Decision: {decision}")
    site.up("--yes")
    assert "2025-04-07.md" in site.read(KIOSK) and site.items() == []


def test_a_decision_belongs_to_the_project_that_its_heading_names(site):
    site.source("projects/Atlas/README.md", "# Atlas\n\n负责人: Ann Lee\nBudget: $9,000\n")
    site.source("projects/Beacon.md", "Owner: Bo Chen\nBudget: $5,000\n")
    minutes(
        site, "2025-04-07", "## 1. Atlas\nFine.\n## 2. Beacon\nDecision: Budget is cut to $4,000", "Board"
    )
    site.up("--yes")
    assert site.facts("Atlas", "budget") == {"$9,000": "active"}
    assert (site.facts("Atlas", "负责人"), site.facts("Atlas", "maintainer")) == ({"Ann Lee": "active"}, {})
    assert site.facts("Beacon", "budget") == {"$5,000": "disputed", "$4,000": "disputed"}


def test_an_area_may_be_named_in_chinese(site):
    site.ok("page", "new", "报价技巧", "--area", "销售", "--body", "先问预算。", "--yes")
    for area in ("销售", "sales"):
        assert [page["title"] for page in site.ok("list", "--area", area)["pages"]] == ["报价技巧"]
        assert site.ok("search", "预算", "--area", area)["hits"]


def test_a_changed_value_in_the_same_document_is_an_update(site):
    site.source("kiosk.md", PLAN)
    site.up("--yes")
    site.source("kiosk.md", PLAN.replace("40,000", "55,000"))
    site.up()
    assert site.facts("Kiosk", "budget") == {"$40,000": "history", "$55,000": "active"}
    assert site.items() == []


def test_a_recurring_name_gets_a_page_with_its_open_tasks(site):
    for day in ("2025-03-03", "2025-03-10"):
        minutes(site, day, "- [ ] Ann to book the room")
    site.up("--yes")
    assert not (site.root / "facts/people/Ann Lee.md").exists()
    minutes(site, "2025-03-17", "")
    site.up("--yes")
    page = site.read("facts/people/Ann Lee.md")
    assert (page.count("book the room"), page.count("- [[facts/timeline/")) == (2, 3)
    minutes(site, "2025-03-03", "- [x] Ann to book the room")
    site.up()
    assert site.read("facts/people/Ann Lee.md").count("book the room") == 1
    site.ok("page", "archive", "2025-03-10 Kiosk review", "--yes")
    site.up()
    assert "book the room" not in site.read("facts/people/Ann Lee.md")
    assert site.items() == []


def test_minutes_keep_their_page_when_renamed_or_retitled_and_go_stale_when_deleted(site):
    minutes(site, "2025-03-03", "Date: 2025-03-03\n\nDecision: Ship it")
    site.source("other.md", "Tea.\n")
    site.up("--yes")
    minutes(site, "2025-03-03", "Date: 2025-03-03\n\nDecision: Ship it", title="Kiosk sync")
    site.up("--yes")
    moved = (site.code / "meetings/2025-03-03.md").rename(site.code / "meetings/first.md")
    site.up("--yes")
    assert len(list((site.root / "facts/timeline").glob("2025*"))) == 1 and site.items() == []
    moved.unlink()
    site.up()
    assert site.facts("2025-03-03 Kiosk review", "decision") == {"Ship it": "stale"}


def test_a_nickname_with_a_page_proposes_a_merge(site):
    site.source("同事/陈志强.md", "大家叫他老陈。\n")
    site.source("同事/老陈.md", "职位：技术总监\n")
    site.up("--yes")
    assert decide(site, "approve")["verdict"] == "merge"
    assert site.facts("陈志强", "role") == {"技术总监": "active"}
    assert site.up("--yes")["commit"] is None


def test_nobody_is_judged_and_nothing_private_is_kept(site):
    site.source("同事/王芳.md", "职位：经理\n特点：比较强势\n部门：客户部，人很小气\n手机：13800138000\n")
    site.source("名册.md", "| 姓名 | 备注 | 职位 |\n|-|-|-|\n| 赵敏 | 爱抢功 | 专员 |\n")
    site.source("客户/星河.md", "行业：零售\n对接人：周建国 13800138000\n备注：周建国爱摆谱\n")
    minutes(site, "2025-03-03", f"Decision: Use {fake_token()}\n\nDecision: Bo is rather slow, so wait")
    report = site.up("--yes")
    for words in ("强势", "小气", "抢功", "摆谱", "rather slow"):
        assert words not in generated(site)
    stored = b"".join(path.read_bytes() for path in site.root.rglob("*") if path.is_file())
    assert b"13800138000" not in stored and fake_token().encode() not in stored
    assert site.facts("赵敏", "role") == {"专员": "active"}
    assert not any("left out, since they may be personal" in warning for warning in report["warnings"])
    held = [item for item in site.items() if item["failed"] == ["identity"]]
    assert len(held) == 5
    site.tick(next(item for item in held if "特点" in item["summary"]))
    site.tick(next(item for item in held if "小气" in item["summary"]), "reject")
    site.up()
    assert site.facts("王芳", "特点") == {"比较强势": "active"}
    shutil.rmtree(site.root / ".wiki")
    assert site.up()["commit"] is None


def test_claims_about_documents(site):
    site.source(
        "notes/2025-03-04 news.md",
        "Test Owner will send the quote. Acme is based in Leeds. Bo Chen is stingy.\n",
    )
    site.source("diary/2025-03-03.md", "Bo Chen works at Initech.\n")

    def claim(entity, type, attribute, value, source="code/notes/2025-03-04 news.md"):
        return {
            "entity": entity,
            "type": type,
            "attribute": attribute,
            "value": value,
            "source": source,
            "quote": value,
        }

    site.claim(
        claim("Test Owner", "person", "task", "send the quote"),
        claim("Acme", "organisation", "headquarters", "Leeds"),
        claim("Bo Chen", "person", "note", "stingy"),
        claim("Bo Chen", "person", "employer", "Initech", "code/diary/2025-03-03.md"),
        options=["--yes"],
    )
    assert site.facts("Test Owner", "task") == {"send the quote": "active"}
    assert [(f["page"], f["day"]) for f in site.ok("facts", "Acme")["facts"]] == [
        ("facts/organizations/Acme.md", "2025-03-04")
    ]
    assert [item["failed"] for item in site.items()] == [["identity"], ["identity"]]
    assert [file["id"] for file in site.ok("source", "unread")["files"]] == ["code/notes/2025-03-04 news.md"]


def test_a_stray_readme_does_not_hide_documents_but_a_manifest_does(site):
    site.source("README.md", "# Shared drive\n")
    minutes(site, "2025-03-03", "Decision: Ship it")
    site.source("tool/package.json", '{"name": "tool"}')
    site.source("tool/docs/kiosk.md", PLAN)
    assert [group["kind"] for group in site.up("--yes")["documents"]] == ["minutes"]


def test_a_folder_of_the_owners_notes_is_a_source(site):
    site.write("Notes/Kiosk plan.md", PLAN)
    site.write("Notes/Essay.md", "---\nsource: https://example.com/tea\n---\nOolong is half oxidised.\n")
    site.ok("source", "add", site.root / "Notes")
    site.up("--yes")
    assert site.facts("Kiosk", "lead") == {"Ann Lee": "active"}
    assert site.read("Notes/Kiosk plan.md") == PLAN
    assert site.ok("search", "oolong")["hits"][0]["label"] == "[inferred]"
    assert site.run("source", "add", site.root / "facts").code == 2
