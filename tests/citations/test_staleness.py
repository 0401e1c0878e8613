import shutil

from article_samples import SECURITY, change, label, review, statuses
from support import git


def test_changed_lines_mark_their_statement_at_once_and_on_the_page_at_the_next_run(auth):
    review(auth)
    change(auth, "HS256", "RS256")
    assert statuses(auth) == ["stale", "active", "active"]
    assert (label(auth, "tokens signed"), label(auth, "session expires")) == ("[stale]", "[verified]")
    assert auth.ok("recall", "tokens signed")["hits"][0]["label"] == "[stale]"
    passages = [
        p for p in auth.ok("ask", "tokens signed, session expires")["passages"] if p["kind"] == "page"
    ]
    assert {("HS256" in p["text"], p["label"]) for p in passages} == {
        (True, "[stale]"),
        (False, "[verified]"),
    }
    assert "`HS256`.[^1] [stale]" in auth.ok("read", "Auth")["text"]
    assert "Auth [stale]" in auth.ok("brief", "orders")["text"]
    assert "[stale]" not in auth.read(auth.page)
    assert [s["footnote"] for s in auth.ok("status")["stale"]] == ["1"]
    assert (auth.run("verify").code, auth.run("verify", "--strict").code) == (0, 1)

    assert "Tokens are signed" in auth.read(auth.up()["report"])
    assert "`HS256`.[^1] [stale]" in auth.read(auth.page) and "reviewed:" in auth.read(auth.page)
    assert auth.up()["commit"] is None
    change(auth, "HS256", "HS256")
    auth.up()
    assert "[stale]" not in auth.read(auth.page)


def test_an_answer_says_which_statement_of_a_line_is_stale_before_the_next_run(auth):
    auth.ok(
        "page",
        "edit",
        "Auth",
        "--passage",
        "`HS256`.[^1]",
        "--text",
        "`HS256`[^1] and last a day.[^2]",
        "--yes",
    )
    change(auth, "HS256", "RS256")
    said = "`HS256` [stale] and last a day."
    assert any(said in passage["text"] for passage in auth.ok("ask", "tokens signed")["passages"])
    assert any(said in hit["snippet"] for hit in auth.ok("search", "tokens signed")["hits"])


def test_moved_and_indented_lines_change_nothing(auth):
    auth.up()  # It links the article from its project.
    moved = "".join(f"    {line}\r\n" for line in SECURITY.split("\n"))
    auth.source("orders/app/security.py", f"# Signing.\r\nif True:\r\n{moved}")
    assert [c["line"] for c in auth.ok("facts", "Auth")["citations"]] == [5, 6, 13]
    assert statuses(auth) == ["active"] * 3
    assert auth.up()["commit"] is None


def test_a_renamed_file_is_followed_without_the_cache(auth):
    review(auth)
    (auth.code / "orders/app/security.py").unlink()
    auth.source("orders/core/tokens.py", SECURITY.replace("= 24", "= 48"))
    shutil.rmtree(auth.root / ".wiki")
    assert statuses(auth) == ["active", "stale", "active"]
    assert auth.ok("page", "stale")["stale"][0]["now"] == "code/orders/core/tokens.py:4"
    auth.up()
    assert "[code/orders/core/tokens.py:3]" in auth.read(auth.page) and "reviewed:" in auth.read(auth.page)


def test_a_copy_of_a_file_is_not_its_new_name(auth):
    auth.source("orders/app/old.py", SECURITY)
    auth.ok("page", "new", "Old", "--body", "It signs.[^1]\n\n[^1]: code/orders/app/old.py:3", "--yes")
    (auth.code / "orders/app/old.py").unlink()
    assert statuses(auth, "Old") == ["stale"]


def test_a_copy_of_the_lines_does_not_keep_them_active(auth):
    code = "def read():\n    open_socket()\n    timeout = 5\n    wait()\n\ndef write():\n    timeout = 5\n"
    auth.source("orders/net.py", code)
    auth.ok("page", "new", "Net", "--body", "Reads wait.[^1]\n\n[^1]: code/orders/net.py:3", "--yes")
    auth.source("orders/net.py", code.replace("5", "9", 1))
    assert statuses(auth, "Net") == ["stale"]
    auth.source("orders/net.py", code[:-2] + "9\n")
    assert statuses(auth, "Net") == ["active"]
    change(auth, '"HS256"', '"RS256"')
    with (auth.code / "orders/app/security.py").open("a") as file:
        file.write('\nclass Legacy:\n    ALGORITHM = "HS256"\n')
    assert statuses(auth)[0] == "stale"


def test_an_offline_source_keeps_each_state(auth):
    change(auth, "HS256", "RS256")
    auth.up()
    auth.code.rename(auth.code.with_name("away"))
    assert statuses(auth) == ["stale", "active", "active"]
    before = auth.read(auth.page)
    auth.up()
    assert auth.read(auth.page) == before


def test_a_project_that_is_gone_takes_its_lines_along(auth):
    auth.source("billing/pyproject.toml", '[project]\nname = "billing"\n')
    auth.up("--yes")
    (auth.code / "orders").rename(away := auth.code.with_name("away"))
    assert statuses(auth) == ["stale"] * 3 and label(auth, "tokens signed") == "[stale]"
    assert auth.ok("page", "stale")["stale"][0]["now"] is None
    auth.up()
    assert "`HS256`.[^1] [stale]" in auth.read(auth.page)
    away.rename(auth.code / "orders")
    auth.up()
    assert statuses(auth) == ["active"] * 3 and "[stale]" not in auth.read(auth.page)


def test_a_page_that_gets_a_mark_says_where_its_other_lines_are(auth):
    review(auth)
    auth.source("orders/app/security.py", "# Signing.\n" + SECURITY.replace("HS256", "RS256"))
    auth.up()
    assert "[code/orders/app/security.py:12-13]" in auth.read(auth.page)
    assert label(auth, "session expires") == "[verified]"


def test_the_new_lines_are_found_by_their_rare_words(auth):
    def step(call, fault):
        return (
            f'value, err := {call}\nif err != nil {{\nreturn c.Status(400).JSON(failed(400, "{fault}"))\n}}\n'
        )

    auth.source("orders/push.go", "func push() {\n" + step("db.TokenByKey(key)", "no token") + "send()\n")
    auth.ok("page", "new", "Push", "--body", "It looks.[^1]\n\n[^1]: code/orders/push.go:2-5", "--yes")
    moved = 'value, err := db.TokenByKey(key)\nif err != nil {\nreturn 400, fmt.Errorf("no token")\n}\n'
    auth.source("orders/push.go", step("parse(c)", "no path") + step("bind(c)", "no body") + moved)
    assert auth.ok("page", "stale", "Push")["stale"][0]["now"] == "code/orders/push.go:9-12"


def test_a_moved_project_is_still_checked(auth):
    git(auth.code / "orders", "init")
    git(auth.code / "orders", "remote", "add", "origin", "https://example.com/shop/orders.git")
    auth.up("--yes")
    (auth.code / "orders").rename(auth.code / "orders-2")
    auth.source("orders-2/app/security.py", SECURITY.replace("HS256", "RS256"))
    auth.up("--yes")
    assert statuses(auth) == ["stale", "active", "active"]
    assert "24 hours.[^2]\n" in auth.read(auth.page)


def test_a_page_that_cites_a_whole_file_goes_stale_when_it_changes(auth):
    header = "wiki_id: knowledge-old\ntitle: Old\ntype: knowledge\nreviewed: 2025-01-01"
    auth.page = "facts/knowledge/Old.md"
    auth.write(auth.page, f"---\n{header}\nsources:\n- code/orders/app/security.py\n---\n\nZebras sign.\n")
    auth.up()
    assert label(auth, "zebras") == "[verified]"
    change(auth, "HS256", "RS256")
    assert label(auth, "zebras") == "[stale]"
    auth.up()
    assert "stale_sources" in auth.read(auth.page) and auth.up()["commit"] is None
    review(auth, "Old")
    assert label(auth, "zebras") == "[verified]"
    change(auth, "HS256", "ES256")
    assert label(auth, "zebras") == "[stale]"


def test_a_change_is_seen_in_a_page_that_the_cache_remembers(auth, monkeypatch):
    monkeypatch.setattr("vault_tool.passages.stamps._SETTLED_NS", 0)
    auth.up()
    assert auth.page in auth.read(".wiki/citations.json")
    change(auth, "HS256", "RS2560")
    assert len(auth.ok("status")["stale"]) == 1


def test_a_page_that_is_stale_as_a_whole_needs_more_than_one_new_citation(auth):
    auth.ok("draft", "new", "Old", "--body", "Zebras sign.", "--source", "code/orders/app/security.py")
    auth.page = auth.ok("draft", "accept", "Old", "--yes")["path"]
    change(auth, "HS256", "RS256")
    cited = "Zebras use `RS256`.[^1]\n\n[^1]: code/orders/app/security.py:3"
    auth.ok("page", "append", "Old", cited, "--yes")
    assert label(auth, "zebras") == "[stale]" and "stale_sources" in auth.ok("read", "Old")["text"]
    auth.up()
    auth.ok("page", "edit", "Old", "--text", cited, "--yes")
    assert label(auth, "zebras") == "[inferred]" and auth.ok("page", "stale", "Old")["stale"] == []
