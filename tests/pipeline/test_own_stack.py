"""A main page shows the project's own stack, and not that of its tools or of what it can talk to."""

import json
import subprocess

import pytest

README = "# shop\n\nA shop that sells loose tea.\n\n"
GO = {"go.mod": "module shop\n\ngo 1.22\n"}
DOCS = (
    '[project]\nname = "{}"\nversion = "3.0"\ndescription = "The manual of the shop"\ndependencies = [{}]\n'
)
VITE = {"vue": "^3.5.0", "@vitejs/plugin-vue": "^5"}
CONVENTIONS = "buildSrc/src/main/kotlin/shop.common.gradle.kts"


def package(**fields):
    return {"package.json": json.dumps({"name": "shop", **fields}, indent=1)}


def scan(site, files):
    # Enough facts for a details page.
    bulk = {"README.md": README, "tools/requirements.txt": "".join(f"pot{n}\n" for n in range(7))}
    for name, text in (bulk | files).items():
        site.source(f"shop/{name}", text)
    site.up("--yes")


def shown(site, attribute):
    facts = (fact for fact in site.ok("facts", "shop")["facts"] if fact["page"] == "facts/projects/shop.md")
    return [fact["value"].partition(" — ")[0] for fact in facts if fact["attribute"] == attribute]


NEXT = package(version="2.4.0", dependencies={"next": "^15"}, devDependencies={"typescript": "^5"})
CASES = {
    "a list of databases": (
        GO | {"README.md": f"{README}- Databases: InfluxDB, Cassandra, CouchDB\n"},
        {"database": []},
    ),
    "two databases": (
        GO | {"README.md": f"{README}- Databases: InfluxDB, Cassandra\n"},
        {"database": ["InfluxDB", "Cassandra"]},
    ),
    "a stack of databases": (
        GO | {"README.md": f"{README}- Stack: InfluxDB, Cassandra, CouchDB, Nginx\n"},
        {"stack": ["Nginx"]},
    ),
    "many drivers": (
        package(dependencies={"mongodb": "^6", "neo4j": "^5", "duckdb": "^1"})
        | {"README.md": f"{README}It reads MongoDB, Neo4j and DuckDB.\n"},
        {"database": []},
    ),
    "a manual's pyproject.toml": (
        NEXT
        | {"pyproject.toml": DOCS.format("manual", '"mkdocs"'), ".python-version": "3.13\n"}
        | {"jsconfig.json": "{}"},
        {
            "description": ["A shop that sells loose tea."],
            "language": ["JavaScript"],
            "runtime": [],
            "version": ["2.4.0"],
        },
    ),
    "one that is named for the manual": (
        GO | {"pyproject.toml": DOCS.format("shop-docs", '"sphinx", "pillow"')},
        {"language": ["Go"], "version": []},
    ),
    "a plugin for a manual's generator": (
        package(devDependencies={"prettier": "^3"})
        | {"pyproject.toml": DOCS.format("shop", '"mkdocs"') + "[build-system]\nrequires = []\n"},
        {"language": ["Python"], "version": ["3.0"]},
    ),
    "a site's Gemfile": (GO | {"Gemfile": 'gem "jekyll"\n'}, {"language": ["Go"]}),
    "a bundled framework": (
        package(devDependencies=VITE) | {"src/App.vue": ""},
        {"framework": ["Vue ^3.5.0"]},
    ),
    "a bundled framework with no files": (package(devDependencies=VITE), {"framework": []}),
    "a library's samples": (
        package(exports="./index.js", devDependencies=VITE) | {"demo/App.vue": ""},
        {"framework": []},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_the_main_page_has_the_projects_own_stack(site, files, expected):
    scan(site, files)
    assert {attribute: shown(site, attribute) for attribute in expected} == expected


def test_the_index_leaves_out_a_list_of_databases(site):
    scan(site, CASES["a list of databases"][0])
    pages = (path.read_text() for path in site.root.rglob("*.md"))
    rows = [line for page in pages for line in page.split("\n") if line.startswith("| [[facts/projects/shop")]
    assert rows and not any("InfluxDB" in row for row in rows)


def test_a_gradle_build_takes_its_java_from_its_own_plugin(site):
    site.source("shop/gradlew", "").chmod(0o755)
    script = 'plugins {\n  id("shop.common")\n}\ndependencies {\n  testImplementation(libs.android.json)\n}\n'
    files = {"build.gradle.kts": script, "src/test/TeaTest.java": "", ".nvmrc": "22\n"}
    for version in (17, 21):
        plugin = f"plugins {{\n  `java-library`\n}}\njava {{\n  sourceCompatibility = VERSION_{version}\n}}\n"
        scan(site, files | {CONVENTIONS: plugin})
        assert site.facts("shop", "runtime")[f"Java >={version} — compile target"] == "active"
    assert (shown(site, "language"), shown(site, "test")) == (["Java"], ["./gradlew test"])
    assert "Node.js 22" not in shown(site, "runtime")


@pytest.mark.parametrize(("tag", "versions"), [("v1.4.0", ["1.4.0"]), ("v2.6.1", [])])
def test_a_changelog_that_the_tags_have_left_gives_no_version(site, tag, versions):
    folder = site.source("shop/README.md", README).parent
    git = ["git", "-c", "user.name=Ann", "-c", "user.email=ann@example.com"]
    for step in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"], ["tag", tag]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    scan(site, GO | {"CHANGELOG.md": "# Changes\n\n## v1.4.0 (2018-02-18)\n\n- Add gift cards\n"})
    assert list(site.facts("shop", "version")) == versions
