"""Seeded sequences of source changes, moves, claims, hand edits and decisions."""

import json
import os
import random
import shutil

import pytest
from support import Site, files_of, git, put, wiki

from vault_tool.storage.registers import project_records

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


class Folders:
    """Projects whose folders and files move about, and what a vault should make of them."""

    def __init__(self, site, pick):
        self.site, self.pick, self.count = site, pick, 0
        self.places = {}  # Each project's folder, by its name.
        self.extras = []  # Worktrees.
        for name, known_by in zip(NAMES, ["remote", "history", "files"], strict=True):
            self.places[name] = folder = site.code / name
            put(folder / "README.md", f"# {name}\n\nHandles all of {name} for the shop.\n")
            put(folder / "package.json", self.manifest())
            put(
                folder / "api/pyproject.toml",
                f'[project]\nversion = "0.1"\ndependencies = ["x{len(name)}"]\n',
            )
            if known_by != "files":
                for command in (["init", "-q"], ["add", "."], ["commit", "-qm", name]):
                    git(folder, *command)
            if known_by == "remote":
                git(folder, "remote", "add", "origin", f"https://example.com/me/{name}.git")

    def unused(self):
        self.count += 1
        return self.count

    def manifest(self):
        number = self.unused()
        return json.dumps(
            {"version": f"{number}.0.0", "dependencies": {f"a{number}": "1", "b": "1"}}, indent=1
        )

    def edit(self):
        put(next(self.places[self.pick(NAMES)].rglob("package.json")), self.manifest())

    def rename(self):
        """To a new name, into a folder, or back to a name that any project once had."""
        name = self.pick(NAMES)
        new = self.site.code / self.pick([f"folder{self.unused()}", f"old/{name}", name, self.pick(NAMES)])
        if not new.exists():
            new.parent.mkdir(exist_ok=True)
            self.places[name] = self.places[name].rename(new)

    def swap(self):
        one = self.pick(NAMES)
        other = self.pick([name for name in NAMES if name != one])
        spare = self.places[one].rename(self.site.code / "spare")
        self.places[other].rename(self.places[one])
        spare.rename(self.places[other])
        self.places[one], self.places[other] = self.places[other], self.places[one]

    def move_file(self):
        folder = self.places[self.pick(NAMES)]
        file = next(folder.rglob(self.pick(["package.json", "pyproject.toml"])))
        new = folder / self.pick(["", "web", "api", "packages/web"]) / file.name
        new.parent.mkdir(parents=True, exist_ok=True)
        if not any(new.parent.glob("p*.*")):  # Two manifests in one folder would dispute its version.
            file.rename(new)

    def rename_file(self):
        file = next(self.places[self.pick(NAMES)].glob("[Rr][Ee]*.*"))
        file.rename(file.with_name(self.pick(["README.md", "readme.md", "README.markdown"])))

    def add_or_remove_worktree(self):
        if self.extras:
            shutil.rmtree(self.extras.pop())
        else:
            self.extras.append(self.site.code / f"branch{self.unused()}")
            git(self.places[NAMES[0]], "worktree", "add", "-q", str(self.extras[0]))

    def clone_and_delete_one(self):
        first, second = self.places[NAMES[0]], self.site.code / f"clone{self.unused()}"
        self.site.up("--yes")
        shutil.copytree(first, second)
        self.site.up("--yes")
        for item in self.site.items():
            self.site.tick(item)
        self.site.up()
        self.places[NAMES[0]], deleted = self.pick([(first, second), (second, first)])
        shutil.rmtree(deleted)

    def move_vault(self):
        self.site.root = self.site.root.rename(self.site.root.with_name(f"vault{self.unused()}"))

    def move_source(self):
        old = self.site.code
        self.site.code = new = old.rename(old.with_name(f"code{self.unused()}"))
        self.places = {name: new / folder.relative_to(old) for name, folder in self.places.items()}
        self.extras = [new / folder.name for folder in self.extras]
        self.site.ok("source", "relocate", "code", new)


def live_facts(site, page):
    """A page's facts, each with its state and the files that it cites inside the source folder."""
    return {
        (f["component"], f["attribute"], f["value"], f["status"], *(e["source"] for e in f["evidence"]))
        for f in site.ok("facts", page)["facts"]
        if f["status"] != "history" and f["attribute"] != "mentions"  # These depend on the pages' titles.
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 2))))
def test_after_any_moves_the_live_facts_are_those_of_a_fresh_vault(site, tmp_path, seed):
    generator = random.Random(seed)
    folders = Folders(site, generator.choice)
    site.up("--yes")
    ids = {name: site.ok("read", name)["path"] for name in NAMES}
    moves = [
        folders.rename,
        folders.rename,
        folders.rename,
        folders.swap,
        folders.move_file,
        folders.move_file,
    ]
    moves += [folders.rename_file, folders.add_or_remove_worktree, folders.clone_and_delete_one]
    moves += [folders.move_vault, folders.move_source, folders.edit, folders.edit]
    for step, action in enumerate(generator.sample(moves, len(moves)), 1):
        action()
        assert site.up("--yes")["inbox"] == 0, (action.__name__, site.items())
        if step % 6 == 0 or step == len(moves):
            fresh = Site(tmp_path / f"fresh{step}", site.code)
            assert wiki("init", fresh.root).code == 0
            fresh.ok("source", "add", site.code, "--name", "code")
            fresh.up("--yes")
            for name, folder in folders.places.items():
                (twin,) = (
                    record["id"]
                    for record in project_records(fresh.vault_dir)
                    if record["root"] == f"code/{folder.relative_to(site.code).as_posix()}"
                )
                assert live_facts(site, ids[name]) == live_facts(fresh, twin)
            assert len(site.ok("list", "--type", "project")["pages"]) == len(NAMES)
            assert site.up("--yes")["commit"] is None and site.ok("verify", "--strict")["problems"] == []
