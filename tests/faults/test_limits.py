"""Input past the limits, and messy vaults, under a cap on memory and CPU time."""

import json
import subprocess
import sys
import unicodedata

import pytest
from support import Site, files_of, put

from vault_tool.storage.platform import path_from_url

resource = pytest.importorskip("resource")


def capped(site, *args):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (800 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    command = [sys.executable, "-m", "vault_tool", "--vault", site.root, "--json", *args]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout), done.stderr


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


def test_notes_past_the_limits_are_named_and_the_rest_is_searched(site):
    with open(site.root / "huge.md", "wb") as file:
        file.truncate(2**31)
    headers = {"bomb": BOMB, "deep": "a: " + "[" * 100_000 + "\n", "long": "a: b\n" * 100_000}
    for name, header in headers.items():
        site.write(f"{name}.md", f"---\n{header}---\nzebra\n")
    code, found, warnings = capped(site, "search", "zebra")
    assert (code, len(found["hits"])) == (0, 3) and "huge.md" in warnings
    problems = capped(site, "verify")[1]["problems"]
    assert {p["path"] for p in problems if p["check"] == "header"} == {f"{name}.md" for name in headers}
    for args in (
        ["read", "huge.md"],
        ["page", "append", "huge.md", "x", "--yes"],
        ["page", "pin", "bomb", "--yes"],
    ):
        assert capped(site, *args)[0] in (2, 3)
    assert "huge.md" in capped(site, "save")[2]
    assert capped(site, "search", "x" * 2001)[0] in (2, 3)


def test_sources_past_the_limits_are_named_and_the_rest_lands(site):
    site.source("app/README.md", "# App\n\nA small honest application.\n")
    site.source("app/compose.yaml", BOMB + "services: *a11\n")
    site.source("app/package.json", "[" * 200_000)
    site.source("app/pom.xml", '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><project>&b;</project>')
    with open(site.code / "app/pyproject.toml", "wb") as file:
        file.truncate(2**31)
    code, _, warnings = capped(site, "up", "--yes")
    assert code == 0 and all(name in warnings for name in ("package.json", "pom.xml", "pyproject.toml"))
    assert site.facts("app", "description") == {"A small honest application.": "active"}


@pytest.mark.parametrize(
    "unit", ["[[", "[^", "[^a] ", "a:: ", "`", " ", "<!--", "](", "password: ", "- [x] ", "1. ", "|"]
)
def test_long_runs_of_markup_are_read_within_the_cap(orders, unit):
    run = unit * (100_000 // len(unit))
    for path, opening in (("facts/projects/orders.md", "\n## Facts\n- a:: "), ("_system/inbox.md", "\n")):
        orders.write(
            path, f"{orders.read(path)}{opening}{run}\n{run}\n## History\n- 2026-01-02, {run}\n[^z]: [{run}\n"
        )
    orders.source("orders/README.md", f"# Orders\n\nDatabase: MySQL\n\n{run}\n")
    assert capped(orders, "up", "--yes")[0] == 0
    if unit == "`":
        assert "never closed" in orders.items()[0]["summary"]
    else:
        assert orders.facts("orders", "database")["MySQL"] == "active"


def test_a_messy_vault_is_adopted_with_no_note_changed(tmp_path):
    notes = {
        "AGENTS.md": "My own rules.\n",
        "🍵 tea.md": "".join(f"[[missing {n}]]\n" for n in range(3000)) + "[[Café]]\n",
        unicodedata.normalize("NFD", "Café.md"): "zebra\n",
        "empty.md": "",
        "old.md": "---\rtitle: Old Mac\r---\rtext\r",
        "gbk.md": "绿茶".encode("gbk"),
        "Templates/daily.md": "---\ncreated: {{date}}\n---\n<% tp.file.title %> [[{{title}}]]\n",
        "Drawing.excalidraw.md": "---\nexcalidraw-plugin: parsed\n---\n%%\n```compressed-json\n"
        + "N4KAkARALg" * 20_000
        + "\n```\n%%\n",
        "folder.md/inner.md": "A folder that is named like a note.\n",
        "facts": "A file that is named like our folder.\n",
    }
    for path, content in notes.items():
        put(tmp_path / "vault" / path, content)
    before = files_of(tmp_path / "vault")
    site = Site.make(tmp_path)
    site.source("tea/README.md", "# Tea\n\nAll about green tea.\n")
    assert site.up("--yes")["commit"] and site.ok("verify")["ok"] and site.up()["commit"] is None
    assert before.items() <= files_of(site.root).items()
    assert site.ok("backlinks", "Café")["backlinks"] == [{"path": "🍵 tea.md", "line": 3001}]
    assert "CR alone" in site.run("page", "pin", "Old Mac", "--yes").err


def test_file_urls_with_drive_letters():
    assert path_from_url("file:///C:/My%20Code/a.md", windows=True) == "C:/My Code/a.md"
    assert path_from_url("file:///home/me/a.md", windows=False) == "/home/me/a.md"
    assert path_from_url("file://server/share/a.md") is None
