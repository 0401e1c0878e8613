import click
import pytest
from support import fake_token, put

from vault_tool.cli.session import Session
from vault_tool.markdown.header import read_header

LOCKS = "用 Redis 实现分布式锁时，必须设置过期时间，并且用唯一令牌释放，避免误删其他进程的锁。"


def new(site, title="Redis locks", body=LOCKS, *options):
    return site.ok("draft", "new", title, "--body", body, *options)


def label(site):
    return site.ok("search", "分布式锁")["hits"][0]["label"]


def test_yes_makes_a_page_that_keeps_its_sources_and_stays_inferred(site, tmp_path):
    raw = site.ok("ingest", put(tmp_path / "talk.txt", "A talk"))["ingested"][0]["path"]
    made = new(site, "Redis locks", LOCKS, "--source", raw, "--area", "engineering")
    assert made["path"] == "drafts/redis-locks.md"
    assert site.run("draft", "new", "Other", "--body", "Text", "--source", "nowhere.md").code == 2
    assert site.up("--yes")["inbox"] == 1
    assert site.run("draft", "accept", "redis-locks").code == 3
    site.edit(made["path"], "created:", "reviewed: 2026-01-01\ncreated:")
    assert site.run("draft", "accept", "redis-locks", "--yes", "--expect", made["version"]).code == 3
    page = site.ok("draft", "accept", "redis-locks", "--yes")["path"]
    assert page == "facts/knowledge/engineering/Redis locks.md"
    assert [link["path"] for link in site.ok("backlinks", raw)["backlinks"]] == [page]
    assert label(site) == "[inferred]"
    assert site.items() == site.ok("draft", "list")["drafts"] == []


def test_a_tick_binds_to_the_text_that_was_shown(site):
    path = new(site)["path"]
    site.tick(site.items()[0])
    site.edit(path, "必须", "不必")
    assert site.up()["inbox"] == 1
    assert "不必" in site.read("_system/inbox.md")
    site.tick(site.items()[0])
    site.ok("draft", "revise", path, "--summary", "Locks expire.")
    assert site.up()["inbox"] == 1
    site.tick(site.items()[0])
    assert site.up()["inbox"] == 0
    assert label(site) == "[verified]"
    assert "不必" in site.read("facts/knowledge/computing/Redis locks.md")


def test_an_answer_on_a_terminal_counts_as_review(site, monkeypatch):
    new(site)
    monkeypatch.setattr(Session, "interactive", True)
    monkeypatch.setattr(click, "prompt", lambda *args, **options: "y")
    site.ok("draft", "accept", "Redis locks")
    assert label(site) == "[verified]"


@pytest.mark.parametrize("by_tick", [False, True])
def test_a_rejected_draft_comes_back_with_its_hand_edits(site, by_tick):
    path = new(site)["path"]
    site.edit(path, "必须", "务必")
    text = site.read(path)
    if by_tick:
        site.up()
        site.tick(site.items()[0], "reject")
    said = site.run("up") if by_tick else site.run("draft", "reject", path)
    assert "wiki draft restore redis-locks" in said.out
    assert not (site.root / path).exists()
    assert site.items() == []
    site.ok("draft", "restore", "redis-locks")
    assert site.read(path) == text
    assert site.up()["inbox"] == 1


def test_a_draft_that_git_does_not_have_is_not_thrown_away(site):
    site.ok("config", "set", "git.commit", "false")
    assert site.run("draft", "reject", new(site)["path"]).code == 3


def test_a_similar_page_suggests_a_merge_or_a_relation(site):
    new(site)
    site.tick(site.items()[0])
    site.up()
    assert new(site, "Brewing tea", "Green tea wants water of eighty degrees.")["similar"] is None
    akin = new(
        site, "锁的续期", "Redis 分布式锁的过期时间不够时，可以启动看门狗线程定期续期，任务结束后释放。"
    )
    twin = new(site, "分布式锁", f"{LOCKS}还要记录日志。", "--source", "https://example.com/locks")
    assert (akin["similar"]["suggestion"], twin["similar"]["suggestion"]) == ("enriches", "merge")
    assert site.run("draft", "accept", twin["path"], "--merge", "Redis locks", "--yes").code == 3
    site.tick({"id": akin["item"]}, "approve enriches")
    site.tick({"id": twin["item"]}, "approve merge")
    assert site.up()["inbox"] == 1
    page = site.read(twin["similar"]["path"])
    assert "还要记录日志" in page
    assert read_header(page).texts("sources") == ["https://example.com/locks"]
    assert "锁的续期" in read_header(page).texts("enriched_by")[0]


def test_drafts_by_hand_are_listed_and_no_odd_one_stops_a_run(site):
    site.write(".gitignore", site.read(".gitignore") + "drafts/private.md\n")
    site.write("drafts/private.md", "Mine")
    site.write("drafts/skills/deploy.md", "A skill")
    site.write("drafts/broken.md", '---\ntitle: "tea\n---\nText')
    site.write("drafts/leak.md", f"token = {fake_token()}")
    site.up()
    assert sorted(item["path"] for item in site.items()) == ["drafts/broken.md", "drafts/leak.md"]
    assert fake_token() not in site.read("_system/inbox.md")
    for item in site.items():
        site.tick(item)
    assert site.up()["inbox"] == 2
    assert site.up()["commit"] is None
    assert site.run("draft", "reject", "deploy").code == 2


def test_a_task_may_add_a_draft_but_not_accept_it(site):
    path = new(site, "Redis locks", LOCKS, "--channel", "main-self-empty")["path"]
    assert site.run("draft", "accept", path, "--yes", "--channel", "main-self-empty").code == 3
