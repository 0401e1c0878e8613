"""Seeded sequences of source changes, claims, hand edits and decisions."""

import json
import os
import random
import shutil

import pytest
from support import files_of

NAMES = ["orders", "billing", "订单"]


def readme(pick, name):
    lines = [
        pick(["Takes orders from the shop.", "Sends invoices to customers.", "处理商店的订单。"]),
        pick(["", "Database: PostgreSQL 14", "Database: PostgreSQL 16", "数据库：MySQL"]),
        pick(["", "License: MIT", "License: Apache-2.0"]),
        pick(["", "Maintainer: Example Maintainer"]),
        pick(["", "It talks to `billing` every night.", "It runs on Fly.io.", "It runs on Heroku."]),
    ]
    return f"# {name}\n\n" + "\n\n".join(lines) + "\n"


def change_source(site, pick):
    name = pick(NAMES)
    manifest = {
        "version": pick(["1.0.0", "2.0.0"]),
        "license": "MIT",
        "dependencies": {pick(["vue", "react", "a"]): pick("12")},
    }
    path, text = pick(
        [
            ("README.md", readme(pick, name)),
            ("README.md", readme(pick, name)),
            (pick(["package.json", "web/package.json"]), json.dumps(manifest, indent=pick([None, 1]))),
            ("compose.yaml", f"services:\n  db:\n    image: {pick(['postgres:16', 'mysql:8'])}\n"),
            ("CHANGELOG.md", f"# Changelog\n\n## 1.{pick('12')}.0 - 2024-01-02\n\n## 1.0.0 - 2023-01-02\n"),
            (
                f"docs/adr/000{pick('12')}-x.md",
                f"# Use {pick(['cents', 'queues'])}\n\nStatus: {pick(['Accepted', 'Rejected'])}\n",
            ),
        ]
    )
    site.source(f"{name}/{path}", text)


def remove_source(site, pick):
    if files := sorted(path for path in site.code.rglob("*") if path.is_file()):
        pick(files).unlink()


def claim(site, pick):
    name, host = pick(NAMES), pick(["Fly.io", "Heroku"])
    site.claim(
        {
            "entity": name,
            "attribute": "hosting",
            "value": host,
            "source": f"code/{name}/README.md",
            "quote": f"runs on {host}",
        }
    )


def decide(site, pick):
    for item in site.items():
        if choice := pick([*item["choices"], item["choices"][0], None]):
            site.tick(item, choice)


def edit_by_hand(site, pick):
    for page in sorted((site.root / "facts/projects").glob("[!I]*.md"))[:1]:
        lines = page.read_text().splitlines(True)
        if facts := [line for line in lines if line.startswith("- ") and "::" in line]:
            line = pick(facts)
            lines[lines.index(line)] = pick(
                ["", line.replace(":: ", ":: other ", 1), line + "- database:: SQLite\n"]
            )
            page.write_text("".join(lines))


def drop_cache(site, pick):
    shutil.rmtree(site.root / ".wiki")


ACTIONS = [change_source] * 6 + [remove_source, claim, decide, decide, edit_by_hand, drop_cache]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 3))))
def test_every_run_lands_and_the_next_has_nothing_to_do(site, seed):
    pick = random.Random(seed).choice
    for _ in range(14):
        for action in (pick(ACTIONS), pick(ACTIONS)):
            action(site, pick)
            if action in (decide, drop_cache):
                break
        sources, options = files_of(site.code), pick([["--yes"], ["--yes"], []])
        site.up(*options)
        (site.root / ".wiki/scanned.json").unlink()
        assert site.up(*options)["commit"] is None, site.git("show")
        assert files_of(site.code) == sources
    superseded = "older:" in str(files_of(site.root / "_system/ledger"))
    assert superseded or site.ok("verify", "--strict")["problems"] == []
