import shutil
from datetime import date

import pytest

from vault_tool.model.news import describe

POM = """<project><parent><groupId>org.springframework.boot</groupId>
<artifactId>spring-boot-starter-parent</artifactId><version>{}</version></parent>
<artifactId>shop</artifactId></project>"""
OLD = "## 1.0.0 - 2020-01-02\n\n- First cut\n"


@pytest.fixture
def shop(site):
    site.source("shop/pom.xml", POM.format("2.7.5"))
    site.source("shop/CHANGELOG.md", OLD)
    site.source("tea/go.mod", "module example.com/tea\n\ngo 1.22\n")
    site.up("--yes")
    return site


def told(site, *options):
    return [(c["kind"], c["entity"], c["summary"]) for c in site.ok("changes", *options)["changes"]]


def test_a_run_and_the_list_lead_with_upgrades_and_releases(shop):
    shop.source("shop/pom.xml", POM.format("3.3.0"))
    shop.source("shop/CHANGELOG.md", f"## 2.0.0\n\n### Breaking changes\n\n- Needs Java 17\n\n{OLD}")
    report = shop.up("--yes")
    leading = [
        ("upgrade", "shop", "Spring Boot 2.7.5 → 3.3.0"),
        ("release", "shop", "2.0.0 — BREAKING: Needs Java 17"),
    ]
    assert [(c["kind"], c["entity"], c["summary"]) for c in report["highlights"]] == leading
    assert "Spring Boot 2.7.5 → 3.3.0" in shop.read(report["report"]).partition("## Changed")[0]
    assert told(shop)[:2] == leading and ("project", "tea", "New project") in told(shop)
    shop.ok("undo")
    assert {kind for kind, _, _ in told(shop)} == {"project"}


def test_renames_rejections_and_projects_that_went(shop):
    shop.ok("page", "rename", "shop", "store", "--yes")
    shop.source("scratch/go.mod", "module example.com/scratch\n")
    shop.up()
    shop.tick(shop.items()[0], "reject")
    shutil.rmtree(shop.code / "tea")
    assert told(shop)[0][:2] == ("gone", "tea")
    shop.up()
    assert [row[:2] for row in told(shop) if row[0] != "project"] == [
        ("gone", "tea"), ("rename", "store"), ("rejection", "scratch"),
    ]  # fmt: skip
    shop.ok("config", "set", "search.exclude", "facts/projects/store.md")
    assert "store" not in str(told(shop))


def test_dated_things_are_told_under_their_own_day(shop):
    shop.source(
        "notes/2021-03-04 sync.md",
        "# Sync\n\nDate: 2021-03-04\nAttendees: Ann Lee, Bo Chen\n\n## Decisions\n\n- Ship in May\n",
    )
    shop.up("--yes")
    assert "May" not in str(told(shop))
    found = {c["summary"]: c["day"] for c in shop.ok("changes", "--since", "2020-01-01")["changes"]}
    assert found["Ship in May"] == "2021-03-04" and found["1.0.0 (2020-01-02) — First cut"] == "2020-01-02"
    assert not told(shop, "--since", f"{date.today().year + 1}-01-01")
    assert shop.run("changes", "--since", "soon").code == 2


@pytest.mark.parametrize(
    ("attribute", "old", "new", "kind"),
    [
        ("dependency", "axios ^0.27.2", "axios ^0.28.0", "upgrade"),
        ("dependency", "axios ^1.2.0", "axios ^1.9.0", "changed"),
        ("runtime", "Python >=3.9", "Python >=3.12", "upgrade"),
        ("runtime", "Node.js 20.1", "Node.js 20.9", "changed"),
        ("database", "PostgreSQL 16", "PostgreSQL 14", "downgrade"),
        ("database", "PostgreSQL 16", "MySQL 8", "changed"),
        ("framework", "Vue", "Vue 3.5", "changed"),
    ],
)
def test_only_a_major_step_is_an_upgrade(attribute, old, new, kind):
    assert [found for found, _ in describe([("", attribute, old)], [("", attribute, new)], "en")] == [kind]


def test_a_manifest_that_takes_anothers_place_gives_upgrades(site):
    site.source("pot/README.md", "# pot\n")
    old = site.source("pot/requirements.txt", "flask==2.2\nblinker==1.4\n")
    site.up("--yes")
    old.unlink()
    site.source("pot/pyproject.toml", '[project]\ndependencies = ["flask==3.1"]\n')
    site.up("--yes")
    assert ("upgrade", "pot", "Flask 2.2 → 3.1") in told(site)
    assert site.facts("pot", "dependency") == {
        "flask ==3.1": "active",
        "flask ==2.2": "history",
        "blinker ==1.4": "stale",
    }


def test_a_development_tool_is_no_major_upgrade():
    old, new = ([("", "dev-dependency", f"@types/node ^{n}.0.0")] for n in (16, 18))
    assert [kind for kind, _ in describe(old, new, "en")] == ["changed"]
