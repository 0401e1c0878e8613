import subprocess
import sys

import pytest
from article_samples import ARTICLE, change, label, review, statuses
from support import fake_token, files_of

from vault_tool.citations.support import unsupported

AGENT = ("--yes", "--channel", "main-self-update")


def new(site, body, title="Other"):
    return site.run("page", "new", title, "--type", "knowledge", "--body", body, "--yes")


def test_a_citation_is_stored_with_a_link_and_its_lines(auth):
    assert '/orders/app/security.py#L3 "cited:1:' in auth.read(auth.page)
    first = auth.ok("facts", "Auth")["citations"][0]
    assert (first["source"], first["line"]) == ("code/orders/app/security.py", 3)
    assert (first["quote"], first["status"]) == ('ALGORITHM = "HS256"', "active")
    assert auth.ok("verify", "--strict")["ok"]


@pytest.mark.parametrize(
    ("cited", "reason"),
    [
        ("code/orders/app/security.py:12-40", "ends at line 12"),
        ("code/orders/app/security.py:5-6", "blank"),
        ("code/orders/app/security.py:4-3", "not a range"),
        ("code/orders/app/security.py:3, 8", "second range"),
        ("code/orders/app/nothing.py:1", "no such file"),
        ("app/security.py:3", "no such file"),
        ("code/orders/.env:1", "may not be read"),
    ],
)
def test_lines_that_cannot_be_cited_are_refused(auth, cited, reason):
    auth.source("orders/.env", "MODE=1\n")
    before, result = auth.state(), new(auth, f"It is so.[^1]\n\n[^1]: {cited}")
    assert result.code == 2
    assert reason in result.err and cited.partition(",")[0] in result.err
    assert auth.state() == before


def test_other_footnotes_and_code_are_left_alone(auth):
    body = "A[^a][^b][^c]\n\n```\n[^1]: code/x/y.py:9\n```\n\n[^a]: John 3:16\n"
    body += "[^b]: https://example.com:8080\n[^c]: On 2024/5/1 10:30"
    assert new(auth, body).code == 0
    assert body in auth.read(auth.page.replace("Auth", "Other"))


def test_notes_raw_material_and_tables_are_cited(auth):
    auth.write("笔记/我的 计划.md", "# 计划\n\n预算是 30 万。\n")
    auth.write("raw/talk.md", "We ship on Fridays.\n")
    auth.source("office/staff.csv", "name,team\nMaya,billing\n")
    line = auth.ok("read", "code/office/staff.csv")["text"].split("\n").index("| Maya | billing |") + 1
    notes = f"[^1]: 笔记/我的 计划.md：3\n[^2]: `raw/talk.md:1`\n[^3]: code/office/staff.csv#L{line}"
    assert new(auth, f"预算 30 万。[^1]Fridays.[^2] Maya.[^3]\n\n{notes}").code == 0
    auth.ok("page", "rename", "我的 计划", "今年计划", "--yes")
    assert statuses(auth, "Other") == ["active"] * 3
    auth.edit("笔记/今年计划.md", "30", "40")
    auth.source("office/staff.csv", "name,team\nMaya,sales\n")
    assert statuses(auth, "Other") == ["stale", "active", "stale"]


def test_no_secret_reaches_the_vault(auth):
    auth.source("orders/settings.py", f'MODE = "fast"\nTOKEN = "{fake_token()}"\npassword = "Zk29!xq7Lp"\n')
    body = "It runs `fast`.[^1]\n\n[^1]: code/orders/settings.py:1-3"
    auth.ok("draft", "new", "Mode", "--body", body)
    auth.ok("draft", "accept", "Mode", "--yes")
    assert statuses(auth, "Mode") == ["active"]
    everything = b"".join(files_of(auth.root).values()).decode() + auth.run("--json", "facts", "Mode").out
    assert fake_token() not in everything and "Zk29" not in everything


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        ("It uses `RS256` for 48 hours.", ["RS256", "48"]),
        ("It uses `HS256`, `sign()` and `Settings.port`, for 86,400 seconds in UTF-8.", []),
        ('It says "not found" after 2 tries.', ["not found", "2"]),
        ("有效期为86400秒，见「hs256」。", []),
        ("It uses `HS25`.", ["HS25"]),
    ],
)
def test_support(sentence, missing):
    assert unsupported(sentence, "class Settings: port = 86_400\ndef sign(x): 'HS256', 24") == missing


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        ("`POST /push` answers 401, and writes to `var/config`.", []),
        ("`GET /push` answers 404, and writes to `var/log`.", ["GET /push", "var/log", "404"]),
    ],
)
def test_routes_paths_and_statuses_are_supported_as_code_spells_them(sentence, missing):
    assert unsupported(sentence, 'r.Post("/push", http.StatusUnauthorized, join("var", "config"))') == missing


def test_a_footnote_after_a_word_does_not_make_it_a_password(auth):
    cited = "[^1]\n\n[^1]: code/orders/app/security.py:12"
    assert new(auth, f"The password is hashed.{cited}").code == 0
    assert new(auth, f"The password is Zk29!xq7Lp.{cited}", "Leak").code != 0


def test_lines_can_be_read_with_the_numbers_to_cite(auth):
    read = auth.run("read", "code/orders/app/security.py", "--lines", "3-4", "-n")
    assert read.out == '3\tALGORITHM = "HS256"\n4\tLIFETIME_HOURS = 24\n'


def test_a_path_may_be_given_from_the_working_directory(auth, monkeypatch):
    monkeypatch.chdir(auth.code / "orders")
    assert new(auth, "It signs.[^1]\n\n[^1]: app/security.py:3").code == 0
    assert auth.ok("facts", "Other")["citations"][0]["source"] == "code/orders/app/security.py"


def test_writer_and_reviewer_are_told_what_is_unsupported(auth):
    body = "Tokens use `RS256`.[^1]\n\nThey are safe.\n\n[^1]: code/orders/app/security.py:3"
    assert "“RS256”, which is not in" in auth.run("draft", "new", "Keys", "--body", body).err
    inbox = auth.read("_system/inbox.md")
    assert "“RS256”, which is not in" in inbox and "cites nothing: “They are safe.”" in inbox


def test_appended_footnotes_do_not_take_the_names_of_others(auth):
    auth.ok("page", "append", "Auth", "It imports `jwt`.[^1]\n\n[^1]: code/orders/app/security.py:1", "--yes")
    assert [c["line"] for c in auth.ok("facts", "Auth")["citations"]] == [3, 4, 11, 1]
    assert "`jwt`.[^4]" in auth.read(auth.page)


def test_repairing_a_passage_lapses_the_review_of_that_paragraph_alone(auth):
    review(auth)
    change(auth, "HS256", "RS256")
    auth.up()
    assert (label(auth, "signed"), label(auth, "expires")) == ("[stale]", "[verified]")
    (stale,) = auth.ok("page", "stale")["stale"]
    assert (stale["old"], stale["new"]) == ('ALGORITHM = "HS256"', 'ALGORITHM = "RS256"')
    text = f"Tokens are signed with `RS256`.[^1]\n\n[^1]: {stale['now']}"
    auth.ok("page", "edit", "Auth", "--passage", stale["statement"], "--text", text, *AGENT)
    assert statuses(auth) == ["active"] * 3
    assert "HS256" not in auth.read(auth.page) and "stale" not in auth.read(auth.page)
    assert (label(auth, "signed"), label(auth, "expires")) == ("[inferred]", "[verified]")
    auth.ok("review", "Auth")
    assert "+Tokens are signed" in auth.read("_system/inbox.md")
    assert "session expires" not in auth.read("_system/inbox.md")


def test_a_shared_footnote_stays_stale_for_the_statement_that_was_not_repaired(auth):
    auth.ok("page", "append", "Auth", "So `HS256` needs a shared key.[^1]", "--yes")
    change(auth, "HS256", "RS256")
    text = "with `RS256`.[^1]\n\n[^1]: code/orders/app/security.py:3"
    auth.ok("page", "edit", "Auth", "--passage", "with `HS256`.[^1]", "--text", text, "--yes")
    assert [s["statement"] for s in auth.ok("page", "stale")["stale"]] == [
        "So `HS256` needs a shared key.[^1]"
    ]


def test_replacing_the_last_section_keeps_the_footnotes_of_the_others(auth):
    text = "It imports `jwt`.[^1]\n\n[^1]: code/orders/app/security.py:1"
    auth.ok("page", "edit", "Auth", "--section", "Hashing", "--text", text, "--yes")
    assert [c["line"] for c in auth.ok("facts", "Auth")["citations"]] == [3, 4, 1]
    assert "## Hashing\n\nIt imports `jwt`.[^4]\n\n[^1]: [" in auth.read(auth.page)


def test_a_passage_must_be_there_once(auth):
    for passage, reason in (("nowhere", "does not hold"), ("with", "more than once")):
        assert reason in auth.run("page", "edit", "Auth", "--passage", passage, "--text", "x", "--yes").err


@pytest.mark.parametrize("wrap", ["keep", "30"])
def test_citations_survive_a_formatter(auth, wrap):
    head, body = auth.read(auth.page).split("\n---\n", 1)
    command = [sys.executable, "-m", "mdformat", "--wrap", wrap, "-"]
    formatted = subprocess.run(command, input=body, capture_output=True, text=True, check=True).stdout
    auth.write(auth.page, f"{head}\n---\n\n{formatted}")
    assert statuses(auth) == ["active"] * ARTICLE.count("]: ")
    change(auth, "rounds=12", "rounds=14")
    auth.up()
    assert statuses(auth) == ["active", "active", "stale"]
    assert (label(auth, "rounds"), label(auth, "signed")) == ("[stale]", "[user-stated]")


def test_merged_pages_keep_their_own_citations(auth):
    assert new(auth, "It imports `jwt`.[^1]\n\n[^1]: code/orders/app/security.py:1").code == 0
    auth.ok("page", "merge", "Other", "Auth", "--yes")
    change(auth, "import jwt", "import jose")
    assert [s["statement"].partition("[")[0] for s in auth.ok("page", "stale")["stale"]] == [
        "It imports `jwt`."
    ]


def test_a_removed_statement_takes_its_line_and_its_footnote_with_it(auth):
    auth.ok(
        "page", "edit", "Auth", "--passage", "Hashes use `bcrypt`, with 12 rounds.[^3]", "--text", "", "--yes"
    )
    assert "## Hashing\n\n[^1]: [" in auth.read(auth.page) and "[^3]" not in auth.read(auth.page)
