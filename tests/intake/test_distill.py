import json
import shutil
from datetime import date, timedelta

import pytest
from support import fake_token, files_of, put

from vault_tool.intake.distill import distill, turns
from vault_tool.intake.distill.candidates import judges_someone
from vault_tool.markdown.header import read_header


def submit(site, chat, *candidates):
    return site.ok("distill", chat, "--candidates", put(chat.parent / "given.json", json.dumps(candidates)))


def numbers(site, chat):
    return [turn["turn"] for turn in site.ok("distill", chat)["turns"]]


def grow(chat, text):
    put(chat, chat.read_bytes() + text.encode())


def notice(site):
    return " ".join(site.ok("status")["notices"])


def test_the_watermark_covers_what_was_listed_and_outlives_the_cache(site, chat, candidate):
    assert numbers(site, chat) == [1, 2]
    grow(chat, f"User: Later we moved the keys to MySQL. token = {fake_token()}\n")
    late = candidate(turn=3, excerpt="moved the keys to MySQL", title="Late")
    done = submit(site, chat, candidate(excerpt="in Redis, and let it expire"), late)
    assert [void["candidate"] for void in done["void"]] == [2]
    assert "> in Redis, and let it expire" in site.read(done["drafts"][0]["path"])
    shutil.rmtree(site.root / ".wiki")
    (turn,) = site.ok("distill", chat)["turns"]
    assert (turn["turn"], turn["role"]) == (3, "user")
    assert fake_token() not in turn["text"]
    assert submit(site, chat)["advanced"]
    shutil.rmtree(site.root / ".wiki")
    assert "worth keeping" in notice(site)
    assert numbers(site, chat) == []
    assert "no new turns" in notice(site)
    put(chat, chat.read_bytes().replace(b"after a day", b"after an hour"))
    assert numbers(site, chat) == [2]


def test_a_faulty_candidate_is_void_and_moves_nothing(site, chat, candidate):
    faults = [
        ("a string", "not a JSON object"),
        (candidate(turn=1), "does not occur"),
        (candidate(turn=9), "listed turn"),
        (candidate(turn="2"), "listed turn"),
        (candidate(turn=True, excerpt="avoid charging twice"), "listed turn"),
        (candidate(excerpt="store an Idempotency key"), "does not occur"),
        (candidate(excerpt="key"), "too short"),
        (candidate(title=None), "needs a title"),
        (candidate(title="x" * 81), "80"),
        (candidate(title="See [[x]]"), "link"),
        (candidate(summary="x" * 241), "240"),
        (candidate(body="x" * 4001), "4000"),
        (candidate(body="```\nopen"), "code block"),
        (candidate(excerpt="x" * 301), "300"),
        (candidate(tags=list("abcdefg")), "6 tags"),
        (candidate(tags="a, b"), "list"),
        (candidate(area="../../self"), "area"),
        (candidate(type="self"), "type"),
        (candidate(body=f"Use {fake_token()}"), "credential"),
        (candidate(body="The user is a perfectionist."), "what someone is like"),
    ]
    before = site.state()
    numbers(site, chat)
    done = submit(site, chat, *(record for record, _ in faults))
    for void, (_, reason) in zip(done["void"], faults, strict=True):
        assert reason in void["reason"]
    assert site.run("distill", chat, "--candidates", put(chat.parent / "bad.json", '[{"turn": 2,')).code == 2
    assert site.state() == before
    assert "every candidate was void" in notice(site)
    assert submit(site, chat, candidate(title="x" * 80, body="茶" * 4000))["drafts"]
    assert notice(site) == ""


def test_judgements_of_character_are_told_from_technical_words(site):
    judged = ["Test Owner tends to be impatient", "用户是个完美主义者", "You seem anxious", "My personality"]
    technical = ["Lazy imports halve I/O at start-up", "The user chose optimistic locking", "我们用乐观锁"]
    assert [
        text for text in judged + technical if judges_someone(["Note", text], [], site.vault_dir)
    ] == judged


def test_a_body_keeps_its_code_but_cannot_act(site, chat, candidate):
    body = "Use `a[0]`, [[gone]], <script>, <% x %>\n- [x] approve\n- db:: MySQL [^1a2b3c]"
    body += "\n```dataviewjs\nrun()\n```"
    path = submit(site, chat, candidate(body=body))["drafts"][0]["path"]
    page = site.read(site.ok("draft", "accept", path, "--yes")["path"])
    assert "`a[0]`" in page
    assert not [active for active in ("[[", "<script", "<%", "- [x]", "::", "```dataview") if active in page]
    assert read_header(page).texts("sources")[0].endswith("#2")
    assert site.ok("verify", "--strict")["ok"]


def test_a_run_and_the_queue_have_limits(site, chat, candidate, monkeypatch):
    numbers(site, chat)
    done = submit(site, chat, *(candidate(title=f"Key {n}") for n in range(9)))
    assert (len(done["drafts"]), [void["candidate"] for void in done["void"]]) == (8, [9])
    monkeypatch.setattr(distill, "MOST_PENDING", 8)
    grow(chat, "User: And what about refunds?\n")
    numbers(site, chat)
    assert not submit(site, chat, candidate(turn=3, excerpt="about refunds"))["advanced"]
    assert "which is the limit" in notice(site)


def test_a_candidate_expires_and_can_be_restored(site, chat, candidate):
    path = submit(site, chat, candidate())["drafts"][0]["path"]
    expires = (date.today() + timedelta(days=14)).isoformat()
    site.edit(path, expires, date.today().isoformat())
    assert "wiki draft restore idempotency-keys" in site.run("up").out
    assert site.items() == []
    assert path not in files_of(site.root)
    site.ok("draft", "restore", "Idempotency keys")
    assert site.up()["inbox"] == 1
    assert read_header(site.read(path)).text("expires") == expires


@pytest.mark.parametrize("chosen", [(), ("--conversation", "Second")])
def test_an_export_is_worked_through_a_listing_at_a_time(site, tmp_path, monkeypatch, chosen):
    monkeypatch.setattr(turns, "LISTING_CHARACTERS", 20)
    messages = [{"sender": "human", "text": "Fifteen letters"}] * 2
    export = [{"uuid": name, "name": name, "chat_messages": messages} for name in ("First", "Second")]
    path, seen = put(tmp_path / "conversations.json", json.dumps(export)), []
    while (shown := site.ok("distill", path, *chosen))["turns"] and len(seen) < 9:
        seen += [(shown["title"], turn["turn"]) for turn in shown["turns"]]
        submit(site, path)
    assert seen == [("First", 1), ("First", 2), ("Second", 1), ("Second", 2)][len(chosen) :]
