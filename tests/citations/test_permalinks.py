import pytest
from article_samples import SECURITY, change, statuses
from support import fake_token, git


def push(site, remote):
    """Make `orders` a checkout whose only commit its origin has."""
    folder = site.code / "orders"
    git(folder, "init")
    git(folder, "remote", "add", "origin", remote)
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    return git(folder, "rev-parse", "HEAD")


def cite(site, lines, title="Linked"):
    body = f"It is so.[^1]\n\n[^1]: code/orders/{lines}"
    return site.read(site.ok("page", "new", title, "--type", "knowledge", "--body", body, "--yes")["path"])


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com:shop/orders.git", "https://github.com/shop/orders/blob/{}/app/security.py#L3-L4"),
        (
            f"https://me:{fake_token()}@gitlab.example.com/a/b/orders.git",
            "https://gitlab.example.com/a/b/orders/-/blob/{}/app/security.py#L3-4",
        ),
        ("ssh://git@gitlab.example.com:2222/a/orders.git", None),
        ("https://example.com/shop/orders.git", None),
    ],
    ids=["ssh", "login", "port", "unknown host"],
)
def test_a_footnote_links_to_the_pushed_lines(auth, remote, address):
    commit = push(auth, remote)
    page = cite(auth, "app/security.py:3-4")
    assert f" @ {commit[:7]}]({address.format(commit)})" in page if address else "https:" not in page
    assert fake_token() not in page and auth.ok("verify", "--strict")["ok"]


def test_the_link_has_the_lines_of_the_pushed_commit_or_is_left_out(auth):
    commit = push(auth, "https://github.com/shop/orders")
    auth.source("orders/app/security.py", "# Signing.\n" + SECURITY.replace("= 24", "= 48"))
    git(auth.code / "orders", "commit", "-am", "Not pushed")
    assert f"/blob/{commit}/app/security.py#L3)" in cite(auth, "app/security.py:4")
    assert "https:" not in cite(auth, "app/security.py:5", "Unlinked")


def test_a_linked_footnote_goes_stale_and_comes_back(auth):
    auth.source("orders/说明 1.md", "# 订单\n\n每单最多十件。\n")
    push(auth, "https://github.com/shop/orders")
    assert "/%E8%AF%B4%E6%98%8E%201.md?plain=1#L3)" in cite(auth, "说明 1.md:3", "Limit")
    page = cite(auth, "app/security.py:3")
    change(auth, "HS256", "RS256")
    auth.up()
    assert statuses(auth, "Linked") == ["stale"] and "#L3) [stale]" in auth.ok("read", "Linked")["text"]
    change(auth, "HS256", "HS256")
    auth.up()
    assert auth.ok("read", "Linked")["text"] == page
