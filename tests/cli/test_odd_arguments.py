"""Paths and numbers that are easy to type, and hard on pathlib and SQLite."""

import os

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
