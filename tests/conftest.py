import os

import pytest
from hypothesis import settings
from support import Site

from vault_tool.storage.agent_shell import AGENT_SHELLS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    """Every test runs as a new user, with no git identity and no settings."""
    folder = tmp_path_factory.mktemp("machine")
    for name in list(os.environ):
        # Without bytecode, each command that a test starts would compile the package again.
        if name.startswith(("WIKI_", "GIT_", "PYTHONDONTWRITEBYTECODE")) or name in AGENT_SHELLS:
            monkeypatch.delenv(name)
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")  # A Chinese locale would make a terminal's output Chinese.
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def site(tmp_path):
    """A new vault with an empty source folder."""
    return Site.make(tmp_path)


@pytest.fixture
def orders(site):
    """A vault with one project on its page, and nothing waiting."""
    site.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 14\n")
    site.source(
        "orders/package.json", '{\n"version": "1.0.0",\n"dependencies": {\n"left-pad": "^1.3.0"\n}\n}\n'
    )
    site.up("--yes")
    return site
