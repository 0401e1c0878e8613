"""Who is answered, and what is never served."""

import json
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest
from support import fake_token, put


def test_the_token_is_exchanged_for_a_cookie(site, visitor):
    guest = visitor(site, enter=False)
    for address in ("/", "/?token=wrong", "/?token=绿", "/page/INDEX.md", "/tree", "/nowhere"):
        response = guest.get(address)
        assert response.status_code == 403 and "INDEX" not in response.text
        assert guest.access.csrf not in response.text
    response = guest.get(f"/search?q=tea&token={guest.access.token}")
    assert (response.status_code, response.location) == (303, "/search?q=tea")
    cookie = response.headers["Set-Cookie"]
    assert cookie.startswith("wiki-7717=") and "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert "default-src 'none'" in guest.get("/").headers["Content-Security-Policy"]

    once = guest.access.single_use_url().removeprefix(guest.origin)
    for status in (303, 403):
        guest.client.delete_cookie("wiki-7717", domain="127.0.0.1")
        assert guest.get(once).status_code == status


def test_a_request_from_elsewhere_changes_nothing(orders, visitor):
    owner, before, pin = visitor(orders), orders.state(), "/do/pin/facts/projects/orders.md"
    assert owner.get(f"/?token={owner.access.token}", headers={"Host": "other.test:7717"}).status_code == 403
    for headers in ({"Origin": "http://127.0.0.1:8000"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert owner.post(pin, headers=headers).status_code == 403
    assert owner.post(pin, {"csrf": ""}).status_code == 403
    assert owner.get(pin).status_code == 405
    assert orders.state() == before
    assert owner.post(pin).status_code == 303 and orders.state() != before


def test_only_the_vaults_notes_and_pictures_are_served(site, visitor):
    for name in ("outside.md", "outside.png"):
        (site.root / f"linked-{name}").symlink_to(put(site.root.parent / name, "private words"))
    (site.root / "above").symlink_to(site.root.parent)
    for name in (".hidden/a.md", ".hidden/a.png", "keys.txt", "page.html"):
        site.write(name, "private words")
    owner = visitor(site)
    notes = ("../outside.md", "%2e%2e/outside.md", "linked-outside.md", "above/outside.md", ".hidden/a.md")
    for path in (
        *notes,
        *(note.replace(".md", ".png") for note in notes),
        "keys.txt",
        "page.html",
        "a%00.md",
    ):
        for route in ("page", "file", "edit", "history", "source"):
            response = owner.get(f"/{route}/{path}")
            assert response.status_code in (403, 404) and "private words" not in response.text, (route, path)


def test_source_lines_need_a_real_citation_and_are_redacted(orders, visitor):
    key = [
        "-----BEGIN RSA PRIVATE " + "KEY-----",
        *["MIIEvQ" + "Zx9" * 19] * 9,
        "-----END RSA PRIVATE KEY-----",
    ]
    lines = ["far above", *key, "Queue: Redis", f"token {fake_token()}, sam@mailbox.org"]
    orders.source("orders/ops.md", "\r\n".join(lines))
    orders.source("orders/.env", "Queue: Redis\nprivate words\n")
    cited = {
        "real": ("ops.md", "Queue: Redis"),
        "untrue": ("ops.md", "Absent"),
        "env": (".env", "Queue: Redis"),
    }
    notes = [f"[^{ref}]: [code/orders/{name}:1](file:///x) `{quote}`" for ref, (name, quote) in cited.items()]
    orders.write("a.md", "---\nwiki_id: a\ntitle: a\ntype: note\n---\n" + "\n".join(notes))
    owner = visitor(orders)
    shown = owner.html("/source/a.md?ref=real&part=1")
    assert "<i>13</i><code><mark>Queue: Redis</mark>" in shown and "token ‹redacted" in shown
    assert not [text for text in ("MIIEvQ", fake_token(), "mailbox", "far above") if text in shown]
    for ref in ("untrue", "env"):
        shown = owner.html(f"/source/a.md?ref={ref}")
        assert "no longer holds" in shown and "far above" not in shown and "private words" not in shown
    assert owner.get("/source/a.md?ref=code/orders/ops.md").status_code == 404


def test_the_pinned_channel_binds(disputed, visitor, monkeypatch):
    owner, before, item = visitor(disputed), disputed.state(), disputed.items()[0]
    monkeypatch.setenv("WIKI_CHANNEL", "main-self")
    for address, fields in {
        "/do/archive/facts/projects/orders.md": {},
        "/inbox": {f"choice-{item['id']}": "approve A"},
        "/settings": {"key": "lang", "value": "zh"},
        f"/runs/{disputed.git('rev-parse', 'HEAD')}/undo": {},
    }.items():
        assert "writes nothing" in owner.post(address, fields).text, address
    assert disputed.state() == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_prints_its_address_and_stops_on_ctrl_c(site):
    command = [sys.executable, "-m", "vault_tool", "--vault", site.root, "--json", "serve", "--no-open"]
    with subprocess.Popen(
        [*command, "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as server:
        try:
            first = json.loads(server.stdout.readline())
            connection = HTTPConnection("127.0.0.1", first["port"], timeout=30)
            connection.request("GET", first["url"].removeprefix(f"http://127.0.0.1:{first['port']}"))
            assert connection.getresponse().status == 303
            connection.close()
            server.send_signal(signal.SIGINT)
            rest, complaints = server.communicate(timeout=30)
        finally:
            server.kill()
    assert (server.returncode, rest) == (0, "") and "token" not in complaints


def test_a_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = site.run("serve", "--no-open", "--port", taken.getsockname()[1])
    assert result.code == 1 and "--port 0" in result.err and not result.out


def test_other_commands_do_not_import_the_server():
    script = "import sys, vault_tool.cli.commands.serve; sys.exit(bool({'flask', 'nh3'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
