"""Paths and numbers that are easy to type, and hard on pathlib and SQLite."""

import json
import os
import subprocess
import sys

import pytest
from support import put

COMMANDS = [
    ["ingest"],
    ["distill"],
    ["import"],
    ["repo", "build"],
    ["source", "add"],
    ["source", "remove"],
    ["read"],
]


@pytest.mark.parametrize("path", ["~nouser/x", "~$report.docx", "loop", "{here}/loop/x"])
def test_an_odd_path_is_named(site, path):
    os.symlink("loop", "loop")
    for command in COMMANDS:
        result = site.run(*command, path.format(here=os.getcwd()))
        assert result.code in (1, 2) and path.removeprefix("{here}").partition("/x")[0] in result.err, command


def test_a_tilde_that_names_no_user_is_part_of_the_name(site, machine):
    put(machine / "~Documents/tea/README.md", "# Tea\n\nAll about green tea.\n")
    site.ok("source", "add", "~Documents", "--name", "documents")
    assert site.up()["projects"] == 1


def test_a_huge_limit_is_no_limit(site):
    assert site.ok("log", "--limit", "9" * 20) == site.ok("log")


def test_chinese_works_in_an_ascii_locale_without_utf8_mode(site):
    site.write("笔记/绿茶.md", "绿茶要用八十度的水。\n")
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "vault_tool", "--vault", site.root, "ask", "绿茶", "--json"]
    answer = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    assert answer["found"] and answer["passages"][0]["path"] == "笔记/绿茶.md"


@pytest.mark.parametrize("command", ["ask", "search", "recall"])
def test_a_query_that_is_not_utf8_is_an_error(site, command):
    result = site.run(command, "绿茶".encode("gbk").decode("ascii", "surrogateescape"))
    assert result.code == 2 and "is not UTF-8" in result.err
