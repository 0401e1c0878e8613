"""`--where`, `--fields`, and the facts of a value."""

import json

import pytest

from vault_tool import Vault
from vault_tool.model.errors import BadInput
from vault_tool.model.where import parse_test

CASES = """
framework=vue | Vue ^3.5.1 | yes
框架＝Vue 3 | Vue ^3.5.1 | yes
framework=vue3 | Vue 2.7 | no
framework=Vue 3 | Vue | no
framework<Vue 3 | Vue 2.7 | yes
framework<Vue 3 | React 2.0 | no
database=postgres | PostgreSQL 16 | yes
dependency=axios | axios ^1.6 | yes
dependency=axios | axios-retry ^1.6 | no
dependency=gin | github.com/gin-gonic/gin v1.9.1 | yes
dependency<axios 1 | axios ^0.27.2 | yes
dependency=postgres 2 | psycopg2 ==2.9 | no
runtime>Python 3.9 | Python >=3.10 | yes
version>1.9 | 1.10.0 | yes
version>1.9 | 1.9.4 | no
release>=2 | v2.0.0 (2024-05-01) — First | yes
release>2024-04 | v2.0.0 (2024-05-01) — First | yes
rating>1.9 | 1.10 | no
rating<0 | -3 | yes
port=8000 | 8000 — web | yes
port>900 | 8000 — web | yes
预算>85万 | 90 (万元) | yes
预算=800,000 | 80万元 | yes
预算=$80k | €80k | no
date=2026-04 | 2026年4月14日 | yes
date=7月15日 | 2026-07-15 | yes
date>2026-04-14 | 2026-04-14 | no
date<2026 | 2025-12-31 | yes
date>7d | 2001-01-01 | no
date>5 | 2026-04-14 | no
path=facts/people | facts/people/Ann.md | yes
tag=work | work/plans | yes
title~ORD | orders | yes
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_values_compare_by_their_kind(case):
    test, value, expected = case.split(" | ")
    assert parse_test(test).matches(value) == (expected == "yes")


@pytest.mark.parametrize("text", ["", "=vue", "port=", "!port=80", "port>high", "!"])
def test_a_malformed_test_is_refused(text):
    with pytest.raises(BadInput):
        parse_test(text)


def test_every_reader_takes_the_same_tests(site):
    packages = {"vue": "^3.4.0", "axios": "^1.6.0"} | {f"part-{n}": "1.0.0" for n in range(15)}
    site.source("shop/package.json", json.dumps({"name": "shop", "dependencies": packages}, indent=1))
    site.source(
        "admin/package.json", json.dumps({"name": "admin", "dependencies": {"vue": "^2.7.0"}}, indent=1)
    )
    site.up("--yes")
    site.write("plan.md", "---\nDue: 2026-07-15\n---\nMove to vue.\n")

    def titles(*tests):
        return [page["title"] for page in site.ok("list", *(f"--where={test}" for test in tests))["pages"]]

    assert titles("依赖=axios") == ["shop"]  # It stands on the details page.
    assert titles("type=project", "!dependency") == []
    assert titles("type=project", "dependency!=axios") == ["admin"]
    assert titles("due>2026-07-01", "due<2026-08") == ["plan"]
    [page] = Vault.open(site.root).pages(where="framework<Vue 3", fields=["框架", "port"])
    assert (page.title, page.fields) == ("admin", {"框架": ["Vue ^2.7.0"], "port": []})
    hits = site.ok("search", "vue", "--where", "framework=Vue 2")["hits"]
    assert [hit["title"] for hit in hits] == ["admin"]
    for arguments in (["axios"], ["--where", "dependency~axi"], ["shop", "--where", "dependency=axios"]):
        [fact] = site.ok("facts", *arguments)["facts"]
        assert (fact["entity"], fact["value"]) == ("shop", "axios ^1.6.0")
        assert fact["evidence"][0]["source"] == "code/shop/package.json"
    assert "There is no page" in site.run("facts", "left-pad").err
    assert "“framwork”" in site.run("list", "--where", "!framwork").err
