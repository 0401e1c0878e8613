import pytest
import skills_ref
from support import Site

PAGE = "notes/Release checklist.md"
DRAFT = "drafts/skills/release-checklist/SKILL.md"
INSTALLED = ".claude/skills/release-checklist"


@pytest.fixture
def item(site):
    site.write(PAGE, "Tag first: then --- publish.\n\nAsk [[notes/Team|the team]].\n")
    site.write("notes/Team.md", "Example Team.\n")
    site.ok("skill", "propose", "Release checklist")
    (item,) = site.items()
    return item


def test_a_skill_is_installed_only_after_the_owners_tick(site, item):
    assert "+Ask the team." in site.read("_system/inbox.md")
    site.up("--yes")
    assert not (site.root / INSTALLED).exists()
    site.tick(item)
    site.up("--channel", "periodic-maintenance")
    for folder in (INSTALLED, INSTALLED.replace(".claude", ".agents")):
        assert skills_ref.validate(site.root / folder) == []
    assert "Tag first: then --- publish." in skills_ref.read_properties(site.root / INSTALLED).description
    assert "(../../../notes/Release%20checklist.md)" in site.read(f"{INSTALLED}/PURPOSE.md")
    assert (site.items(), (site.root / DRAFT).exists()) == ([], False)
    assert "installed already" in site.run("skill", "propose", PAGE).err
    site.ok("undo")
    assert not (site.root / INSTALLED / "SKILL.md").exists()


def test_a_draft_that_changed_after_it_was_shown_is_asked_about_again(site, item):
    site.tick(item)
    site.edit(DRAFT, "Ask the team.", "Push without asking.")
    assert site.run("skill", "propose", PAGE).code == 3
    site.up()
    assert not (site.root / INSTALLED).exists()
    assert "+Push without asking." in site.read("_system/inbox.md")
    site.tick(*site.items())
    site.up()
    assert "Push without asking." in site.read(f"{INSTALLED}/SKILL.md")


def test_a_rejections_reason_goes_on_the_page_and_holds_until_the_page_changes(site, item):
    site.edit("_system/inbox.md", "\n- [ ] approve", "\nToo vague, see [[x]]\n- [ ] approve")
    site.tick(item, "reject")
    site.up()
    assert "the skill `release-checklist` was rejected: Too vague" in site.read(PAGE)
    assert site.ok("links")["broken"] == []
    assert not (site.root / INSTALLED).exists()
    assert site.run("skill", "propose", PAGE, "--name", "other").code == 3
    site.edit(PAGE, "Tag first", "Test first")
    site.ok("skill", "propose", PAGE)
    assert "vague" not in site.read(DRAFT)


def test_a_missing_draft_does_not_stop_the_run(site, item):
    (site.root / DRAFT).unlink()
    site.tick(item)
    assert not site.up()["rolled_back"]
    assert [waiting["failed"] for waiting in site.items()] == [["consistent"]]


def test_only_a_confirmed_page_becomes_a_skill_and_under_a_free_name(site):
    site.ok("page", "new", "Guess", "--body", "Maybe.", "--yes", "--channel", "main-self-update")
    site.write("old.md", "---\nstatus: archived\n---\nOnce true.\n")
    site.write("tea.md", "Brew it.\n")
    site.write("empty.md", "# Empty\n")
    site.write(".agents/skills/mine/SKILL.md", "Without a header.\n")
    before = site.state()
    for page in ("Guess", "old", "self/identity.md", "AGENTS.md"):
        assert site.run("skill", "propose", page).code == 3, page
    for name in ("wiki-up", "mine", "../tea", "Tea"):
        assert site.run("skill", "propose", "tea", "--name", name).code == 2, name
    assert site.run("skill", "propose", "empty").code == 2
    assert site.state() == before


def test_a_chinese_page_beside_a_note_named_purpose(tmp_path):
    site = Site.make(tmp_path, "--lang", "zh")
    site.write("笔记/泡茶.md", "水温八十度。见 [[Purpose]]。\n")
    site.write("life/Purpose.md", "Mine.\n")
    name = site.ok("skill", "propose", "泡茶")["name"]
    assert site.ok("links")["ambiguous"] == []
    site.tick(*site.items())
    site.up()
    assert skills_ref.validate(site.root / ".claude/skills" / name) == []
    assert "以页面为准" in site.read(f".claude/skills/{name}/PURPOSE.md")
