"""Questions and filters read a thing's own version, and not the words around it."""

import json

import pytest

from vault_tool.model.news import describe
from vault_tool.model.stack import stack_of, versions_used
from vault_tool.model.where import parse_test

RUBY = "Ruby >= 2.6 — declared minimum; 3.2 to 3.4 in CI"
REDIS = "Redis — implied by the client library ioredis"


@pytest.mark.parametrize(
    ("test", "value", "matches"),
    [
        ("base-image=Node.js 22", "node:22.11.0-alpine3.20", True),
        ("base-image=Node.js 3", "node:22.11.0-alpine3.20", False),
        ("base-image<Node.js 20", "node:22.11.0-alpine3.20", False),
        ("base-image<Node.js 20", "node:lts-alpine3.20", False),
        ("base-image<Node.js 20", "node@sha256:12ab34", False),
        ("base-image=Node.js 22", "node:22-slim@sha256:12ab34", True),
        ("service=PostgreSQL 16", "postgis/postgis:16-3.4", True),
        ("dependency=vue 3", "vue ^3.0.0-beta.1", True),
        ("runtime<Node.js 20", "Node.js 22-alpine3.20", False),
        ("runtime=Node.js 18", "Node.js 18.x-20.x", True),
        ("runtime=Ruby 3.2", RUBY, False),
        ("runtime>Ruby 3", RUBY, False),
        ("runtime~3.4", RUBY, False),
        ("runtime=Ruby 2.6", RUBY, True),
        ("service=Redis", REDIS, True),
        ("service~ioredis", REDIS, False),
        ("database=MongoDB", "MySQL — implied by the client library mongodb", False),
    ],
)
def test_a_filter_reads_only_the_version(test, value, matches):
    assert parse_test(test).matches(value) is matches


def test_a_caveat_is_no_part_of_the_stack_or_of_a_change():
    facts = [("runtime", RUBY), ("service", REDIS)]
    assert stack_of(facts) == ["Ruby >= 2.6", "Redis"]
    assert versions_used(facts) == {"Ruby": [">= 2.6"], "Redis": []}
    later = ("", "runtime", "Ruby >= 2.6.1 — declared minimum; 4.0 in CI")
    told = list(describe([("", "runtime", RUBY)], [later], "en"))
    assert told == [("changed", "runtime: Ruby >= 2.6 → Ruby >= 2.6.1")]


def test_a_question_reads_the_start_of_an_images_tag(site):
    site.source("shop/go.mod", "module shop\n")
    site.source("shop/Dockerfile", "FROM node:22.11.0-alpine3.20 AS web\nFROM scratch\n")
    site.up("--yes")
    for version, has in (("22", ["shop"]), ("3", []), ("below 20", [])):
        answer = site.ok("ask", f"which projects use Node.js {version}")["across"]
        assert (answer["has"], list(answer["unknown"])) == (has, [])


def test_a_template_in_a_test_folder_is_no_test(site):
    files = {"shop": "test/api.go.template", "kit": "spec/api.yaml", "tea": "test/brew.js"}
    for name, path in files.items():
        site.source(f"{name}/package.json", json.dumps({"name": name, "main": "index.js"}))
        site.source(f"{name}/{path}", "brew: tea\n")
    site.up("--yes")
    assert site.ok("ask", "哪些项目没有测试")["across"]["has"] == ["tea"]
