import os
import shutil
import threading

import pytest

from vault_tool.web.app import create_app
from vault_tool.web.auth import Access
from vault_tool.web.context import ServerContext
from vault_tool.web.server import Server
from vault_tool.writing.approval import Caller

PORT = 7717


class Visitor:
    """Asks the application directly, as a browser that holds the cookie would."""

    def __init__(self, site, *, enter=True):
        self.access = Access(PORT)
        app = create_app(ServerContext(site.root.resolve(), Caller(), self.access))
        app.testing = True
        self.client, self.origin = app.test_client(), f"http://127.0.0.1:{PORT}"
        if enter:
            self.get(f"/?token={self.access.token}")

    def get(self, address, **options):
        return self.client.get(address, base_url=self.origin, **options)

    def html(self, address):
        response = self.get(address, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, address, fields=(), headers=()):
        data, headers = {"csrf": self.access.csrf, **dict(fields)}, {"Origin": self.origin, **dict(headers)}
        return self.client.post(address, base_url=self.origin, data=data, headers=headers)


@pytest.fixture
def visitor():
    return Visitor


@pytest.fixture
def disputed(orders):
    """Two sources disagree on the database."""
    orders.source("orders/docs/setup.md", "# Setup\n\nDatabase: MySQL 8\n")
    orders.up("--yes")
    assert [item["verdict"] for item in orders.items()] == ["conflict"]
    return orders


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "the browser tests need `chromium` on PATH"
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium's sandbox cannot start as root.
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=program, chromium_sandbox=not as_root)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Serves a vault, and returns a tab on it. An error in a script fails the test."""
    opened, errors = [], []

    def start(site, **options):
        server = Server(site.vault_dir, Caller(), 0)
        threading.Thread(target=server.run, daemon=True).start()
        context = chromium.new_context(base_url=f"http://127.0.0.1:{server.access.port}", **options)
        opened.append((server, context))
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(server.access.url)
        return tab

    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    yield start
    for server, context in opened:
        context.close()
        server.stop()
    assert not errors
