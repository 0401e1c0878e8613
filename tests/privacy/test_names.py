"""A secret where a name belongs: names are slugged, lower-cased and linked, which would hide it."""

import pytest
from support import fake_token, git, put

README = "# Tool\n\nSorts the mail by sender.\n"
PASSWORD = "Zq76" + "dfZTPt9"


@pytest.fixture(params=[fake_token(), f"密码：{PASSWORD}"], ids=["token", "password"])
def secret(request):
    return request.param


def assert_kept_out(site, *results):
    kept = b"".join(p.read_bytes() for p in (site.root / ".wiki").rglob("*") if p.is_file())
    seen = [site.git("log", "-p"), kept.decode(errors="replace"), *(r.out + r.err for r in results)]
    for value in (fake_token()[4:], PASSWORD):
        assert value.lower() not in "".join(seen).lower()


def test_a_source_named_with_a_secret_is_skipped_and_the_rest_lands(site, secret):
    for path in ("mail/README.md", f"{secret}/README.md", f"mail/docs/{secret}.md"):
        site.source(path, README)
    done = site.run("--json", "up", "--yes")
    assert done.code == 0 and done.err.count("skipped until it is renamed") == 2
    assert {fact["entity"] for fact in site.ok("facts")["facts"]} == {"mail"}
    assert_kept_out(site, done, site.run("--json", "source", "unread"))


def test_a_remote_with_a_secret_is_left_out(site):
    folder = site.source("mail/README.md", README).parent
    git(folder, "init")
    git(folder, "remote", "add", "origin", f"https://example.com/{fake_token()}/mail.git")
    assert site.up("--yes")["commit"]
    assert [item["failed"] for item in site.items()] == [["privacy"]]
    assert_kept_out(site)


def test_a_secret_given_as_a_name_is_refused_and_not_repeated(orders, secret, tmp_path):
    claim = (
        f'{{"entity": "orders", "attribute": "{secret}", "value": "shop", '
        '"source": "code/orders/README.md", "quote": "the shop"}'
    )
    results = [
        orders.run("up", "--claims", put(tmp_path / "claims.jsonl", claim)),
        orders.run("source", "add", put(tmp_path / secret / "README.md", README).parent, "--name", "mail"),
        orders.run("draft", "new", secret, "--body", "Text."),
        orders.run("search", "tea", "--limit", secret),
        orders.run("ingest", put(tmp_path / f"{secret}.md", "Some words.\n")),
    ]
    assert [result.code for result in results] == [2, 3, 3, 2, 0]
    assert_kept_out(orders, *results)


def test_a_note_named_with_a_secret_is_not_committed(site, secret):
    site.write(f"{secret}.md", "Words.\n")
    head, refused = site.git("rev-parse", "HEAD"), site.run("save")
    assert refused.code == 3 and secret not in refused.err
    assert site.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize("typed", [f"password: {PASSWORD}", f"postgres://shop:{PASSWORD}@db/shop"])
def test_a_title_or_tag_is_screened_as_it_was_typed(orders, typed):
    results = [
        orders.run("page", "new", typed, "--yes"),
        orders.run("page", "rename", "orders", typed, "--yes"),
        orders.run("page", "new", "Tea", "--tags", f"tea, {typed}", "--yes"),
        orders.run("page", "set", "orders", "tags", typed, "--yes"),
        orders.run("draft", "new", "Tea", "--body", "Text.", "--tag", typed),
    ]
    assert [result.code for result in results] == [3] * 5
    assert_kept_out(orders, *results)
