"""Plugins, as a real distribution on `sys.path` that is made of the examples in docs/extending.md."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import Result, Site, put

import vault_tool
from vault_tool.sources import registry

ROOT = Path(__file__).parents[1]
TODO = "# Tea\n\nBrews tea for the office, TODO and all.\n"
CHAT = {
    "teachat": "c1",
    "lines": [{"from": "me", "text": "I like oolong."}, {"from": "bot", "text": "Noted."}],
}
# Files count as settled at once, so that the scan cache is used.
MAIN = (
    "import sys, vault_tool.sources.discover as d; d.SETTLED_NS = 0\n"
    "from vault_tool.cli.main import main; code = main(sys.argv[1:])\n"
    "print(*sys.modules, file=open('modules', 'w')); sys.exit(code)"
)


def examples(page):
    return dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


class Installed:
    def __init__(self, site, folder):
        self.site, self.folder = site, folder

    def install(self, version="1.0", **changed):
        shutil.rmtree(self.folder, ignore_errors=True)
        files = examples("docs/extending.md")
        groups = tomllib.loads(files.pop("pyproject.toml"))["project"]["entry-points"]
        for name, text in files.items():
            put(self.folder / name, changed.get(Path(name).stem, lambda text: text)(text))
        info = self.folder / f"wiki_tea-{version}.dist-info"
        put(info / "METADATA", f"Metadata-Version: 2.1\nName: wiki-tea\nVersion: {version}\n")
        points = (f"[{group}]\n{k} = {v}\n" for group, table in groups.items() for k, v in table.items())
        put(info / "entry_points.txt", "".join(points))

    def run(self, *args):
        path = os.pathsep.join(map(str, [self.folder, Path(vault_tool.__file__).parents[1]]))
        command = [sys.executable, "-c", MAIN, "--vault", self.site.root, "--json", *args]
        done = subprocess.run(
            command, env={**os.environ, "PYTHONPATH": path}, capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in done.stderr
        return Result(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def tea(site, tmp_path):
    site.source("tea/Brewfile", 'brew "jq"\r\ncask "kettle"\r\n')
    return Installed(site, tmp_path / "packages")


def test_an_extractor_finds_a_project_and_a_new_version_reads_it_again(tea):
    tea.install()
    assert tea.run("up", "--yes").json["warnings"] == []
    assert tea.site.facts("tea", "dependency") == {"jq": "active"}
    wider = {"brewfile": lambda text: text.replace("^brew", "^(?:brew|cask)")}
    tea.run("up")
    tea.install("1.0", **wider)
    assert tea.run("up", "--yes").json["commit"] is None
    tea.install("1.1", **wider)
    tea.run("up", "--yes")
    assert tea.site.facts("tea", "dependency") == {"jq": "active", "kettle": "active"}


def test_facts_outlast_a_plugin_that_breaks(tea):
    tea.site.source("tea/README.md", "# Tea\n\nBrews tea for the office.\n")
    tea.install()
    tea.run("up", "--yes")
    tea.install("1.1", brewfile=lambda text: "import no_such_module")
    assert tea.run("up", "--yes").json["inbox"] == 0
    assert tea.site.facts("tea", "dependency") == {"jq": "active"}


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda text: "raise SystemExit('no kettle')", "SystemExit: no kettle"),
        (lambda text: "def read(document): pass", "is no Extractor"),
        (lambda text: text.replace('"Brewfile"', '"go.mod"'), "the extractor go_mod reads go.mod"),
        (lambda text: text.replace("found[1]", "found[9]"), "raised IndexError"),
    ],
)
def test_a_broken_extractor_is_named_on_every_run(tea, change, why):
    tea.site.source("tea/package.json", '{"version": "1.0.0"}')
    tea.install(brewfile=change)
    for _ in range(2):
        (warning,) = tea.run("up", "--yes").json["warnings"]
        assert "brewfile (wiki-tea 1.0)" in warning and why in warning
    assert tea.site.facts("tea", "version") == {"1.0.0": "active"}


def test_a_blocking_check_rolls_back(tea):
    tea.site.source("tea/README.md", TODO)
    tea.install()
    before = tea.site.state()
    report = tea.run("up", "--yes").json
    assert report["rolled_back"] and report["problems"][0]["check"] == "no-todo"
    assert tea.site.state() == before


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda text: text, ("no-todo", "error")),
        (lambda text: text.replace(", blocking=True", ""), ("no-todo", "warning")),
        (lambda text: text.replace("page.text", "page.txt"), ("plugin", "warning")),
        (lambda text: "syntax error", ("plugin", "warning")),
    ],
)
def test_verify_reports_a_check_and_an_old_problem_blocks_nothing(tea, change, expected):
    tea.site.source("tea/README.md", TODO)
    tea.site.up("--yes")
    tea.install(no_todo=change)
    assert [(p["check"], p["severity"]) for p in tea.run("verify").json["problems"]] == [expected]
    report = tea.run("up", "--yes").json
    assert report["commit"]
    assert any("no-todo (wiki-tea 1.0)" in w for w in report["warnings"]) == (expected[0] == "plugin")


def test_a_blocking_check_does_not_block_undo(tea):
    tea.site.source("tea/README.md", TODO)
    tea.site.up("--yes")
    page = tea.site.ok("facts", "tea")["facts"][0]["page"]
    tea.site.write(page, tea.site.read(page).replace("TODO", "done"))
    tea.site.ok("save")
    tea.install()
    assert tea.run("undo", tea.site.git("rev-parse", "HEAD")[:10]).code == 0
    assert "TODO" in tea.site.read(page)


def test_a_blocking_check_does_not_block_import(tea, tmp_path):
    other = Site.make(tmp_path / "other")
    other.source("tea/README.md", TODO)
    other.up("--yes")
    other.ok("export", tmp_path / "bundle")
    tea.install()
    assert tea.run("import", tmp_path / "bundle", "--yes").code == 0
    assert "TODO" in tea.site.read(other.ok("facts", "tea")["facts"][0]["page"])


def test_a_transcript_reader(tea, tmp_path):
    chat = put(tmp_path / "chat.json", json.dumps([{**CHAT, "sessionId": "like Claude Code's"}]))
    tea.install()
    assert "I like oolong." in tea.run("distill", chat).out
    for change in (
        lambda text: "import no_such_module",
        lambda text: text.replace('"teachat" in record', "record[0]"),
        lambda text: text.replace('"lines"', '"rows"'),
    ):
        tea.install(teachat=change)
        result = tea.run("distill", chat)
        assert result.code == 2 and "teachat (wiki-tea 1.0)" in result.out + result.err


def test_a_run_with_no_change_imports_no_extractor_and_no_metadata(tea):
    tea.site.source("tea/package.json", '{"version": "1.0.0"}')
    for _ in range(2):
        tea.run("up", "--yes")
    for command in (["up"], ["search", "tea"]):
        assert tea.run(*command).code == 0
        modules = Path("modules").read_text().split()
        assert {"importlib.metadata", registry.PACKAGE}.isdisjoint(modules)


def test_declarations_read_from_text_are_those_that_import_gives():
    from vault_tool.plugins import built_in

    imported = {found[:3] for found in built_in(registry.PACKAGE, registry.Extractor)}
    assert imported == {found[:3] for found in registry.registry().extractors.values()}


def test_one_new_file_adds_the_extractor_of_the_contributors_guide(tea):
    shutil.copytree(Path(vault_tool.__file__).parent, tea.folder / "vault_tool")
    name = "vault_tool/sources/extractors/brewfile.py"
    put(tea.folder / name, examples("CONTRIBUTING.md")[name])
    assert tea.run("up", "--yes").code == 0
    assert tea.site.facts("tea", "dependency") == {"jq": "active"}
