"""Questions about all projects at once."""

import json
import shutil

import pytest

from vault_tool.search.across_question import across_question


@pytest.mark.parametrize(
    ("question", "subject", "lacking"),
    [
        ("Which of my projects still use axios?", "axios", False),
        ("who uses Vue 3", "Vue 3", False),
        ("who is using Redis", "Redis", False),
        ("which repos don't have a license", "license", True),
        ("projects without CI", "CI", True),
        ("哪些项目还没有配置CI？", "CI", True),
        ("哪些项目是用 Go 写的", "Go", False),
        ("用了 Redis 的项目有哪些", "Redis", False),
        ("谁在用 Vue 3", "Vue 3", False),
    ],
)
def test_the_forms_of_the_question(question, subject, lacking):
    asked = across_question(question)
    assert (asked.subject, asked.lacking) == (subject, lacking)


@pytest.mark.parametrize("question", ["what is Redis used for", "where is axios used", "谁负责预算"])
def test_other_questions_are_left_to_passages(question):
    assert across_question(question) is None


def _project(site, name, **packages):
    site.source(f"{name}/package.json", json.dumps({"name": name, "dependencies": packages}, indent=1))


def _places(answer):
    return answer["across"]["has"], answer["across"]["lacks"], list(answer["across"]["unknown"])


def test_each_project_has_it_lacks_it_or_cannot_be_told(site):
    _project(site, "shop", vue="^3.4.0", axios="^1.6.0")
    _project(site, "admin", vue="^2.7.0")
    _project(site, "kit", vue="*")
    _project(site, "old", koa="^2.0.0")
    site.source("shop/.github/workflows/ci.yml", "name: CI\non: push\njobs: {}\n")
    site.up("--yes")

    answer = site.ok("ask", "who uses Vue 3")
    assert _places(answer) == (["shop"], ["admin", "old"], ["kit"])
    assert answer["found"] and answer["passages"][0]["path"] == "code/shop/package.json"
    assert _places(site.ok("ask", "which projects use Vue below 3"))[0] == ["admin"]
    assert _places(site.ok("ask", "which projects use axios or koa", "--budget", "50"))[0] == ["old", "shop"]

    # Nothing below has been seen by `wiki up`.
    site.source("kit/.buildkite/pipeline.yml", "steps: []\n")
    shutil.rmtree(site.code / "old")
    assert _places(site.ok("ask", "哪些项目没有 CI")) == (["kit", "shop"], ["admin"], ["old"])
    _project(site, "shop", vue="^3.4.0")
    _project(site, "admin", vue="^2.7.0", axios="^1.7.0")
    answer = site.ok("ask", "which projects use axios")
    assert _places(answer) == ([], ["kit"], ["admin", "old", "shop"]) and not answer["found"]


def test_an_attribute_may_stand_beside_its_value(site):
    for name, license, port in (("a", "MIT", 5000), ("b", "MIT OR Apache-2.0", 8080), ("c", "GPL-3.0", 0)):
        site.source(f"{name}/package.json", json.dumps({"name": name, "license": license}))
        site.source(f"{name}/Dockerfile", "FROM node:22\n" + f"EXPOSE {port}\n" * bool(port))
    site.up("--yes")
    for subject in ("MIT licensed", "MIT-licensed", "licensed MIT", "under the MIT License"):
        assert _places(site.ok("ask", f"which projects are {subject}")) == (["a", "b"], ["c"], [])
    for question in ("which projects use port 5000", "哪些项目用 5000 端口", "projects on a port below 6000"):
        assert _places(site.ok("ask", question)) == (["a"], ["b"], ["c"])
    for test, titles in {"=MIT": "ab", "=Apache 2": "b", "=GPL": "c", "=GPL-2.0": "", "!=MIT": "c"}.items():
        pages = site.ok("list", "--type", "project", "--where", f"license{test}")["pages"]
        assert [page["title"] for page in pages] == list(titles)
