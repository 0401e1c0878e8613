"""A fact claims no more than its evidence shows, and stays the same fact when its caveat changes."""

import json

import pytest

PAGE = "facts/projects/shop.md"
README = "# shop\n\nA shop that sells loose tea.\n\n"
CRATE = {"Cargo.toml": '[package]\nname = "shop"\n', "src/main.rs": ""}
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.10"\n'}
DOCKERFILE = {"Dockerfile": "FROM python:3.12\nCOPY . .\nCMD python shop.py\n"}
UP = {"README.md": f"{README}## Hacking\n\n```sh\ndocker compose up -d\n```\n"}
JOB = """name: CI
on: push
env: {GITHUB_TOKEN: a, FORCE_COLOR: b}
jobs:
  test:
    services: {postgres: {image: postgres}}
    steps:
      - {run: ls, env: {OTHER_URL: c}}
      - run: tox
        env: {SHOP_SETTINGS: d}
"""
PROFILES = {
    name: {"commandName": "Project", "applicationUrl": address}
    for name, address in (("plain", "http://localhost:5080"), ("safe", "https://localhost:7080"))
}


def workflow(setting):
    text = f"on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        {setting}\n"
    return {".github/workflows/ci.yml": text}


def compose(*services):
    return {"compose.yaml": "services:\n" + "".join(f"  {service}\n" for service in services)}


CASES = {
    "a standard way to run": (
        CRATE,
        "run",
        ["cargo run — standard command, not in the README; may need settings"],
    ),
    "a standard way to build": (CRATE, "build", ["cargo build — standard command, not in the README"]),
    "one that the README gives": (CRATE | {"README.md": f"{README}Use `cargo run`.\n"}, "run", ["cargo run"]),
    "a program with arguments": (
        CRATE | {"Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nclap = "4"\n'},
        "run",
        ["cargo run — may take arguments; see cargo run -- --help"],
    ),
    "what a guide's Compose command starts": (
        UP | DOCKERFILE | compose("web: {build: .}", "db: {image: postgres}"),
        "run",
        ["docker compose up -d — Hacking; starts web, db"],
    ),
    "other people's images beside code": (
        UP | PYTHON | compose("queue: {image: ann/queue, ports: ['9324:9324']}"),
        "run",
        [],
    ),
    "their ports": (PYTHON | compose("queue: {image: ann/queue, ports: ['9324:9324']}"), "port", []),
    "other people's images alone": (
        compose("queue: {image: ann/queue, ports: ['9324:9324']}"),
        "run",
        ["docker compose up — starts queue; none of the project's code"],
    ),
    "an image that runs the checkout": (
        PYTHON | compose("web: {image: python, ports: ['80:80'], volumes: ['.:/app']}"),
        "run",
        ["docker compose up — starts web"],
    ),
    "a published image": (
        {"README.md": f"{README}```sh\ndocker run -p 80:80 ann/shop\n```\n"},
        "run",
        ["docker run -p 80:80 ann/shop — published image"],
    ),
    "what a job provides": (
        {".github/workflows/ci.yml": JOB},
        "test",
        ["tox — CI, ci.yml; the job provides postgres, SHOP_SETTINGS"],
    ),
    "a long recipe": (
        {"Makefile": "start:\n\t./check $(A)\n\tpm2 start shop.js -i $(N)\n"},
        "run",
        ["make start — ends with pm2 start shop.js …"],
    ),
    "a second launch profile": (
        {
            "shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>',
            "Properties/launchSettings.json": json.dumps({"profiles": PROFILES}, indent=1),
        },
        "port",
        ["5080 — http, dotnet run", "7080 — https, launch profile safe"],
    ),
    "a minimum that CI tests": (
        PYTHON | workflow('python-version: ["3.10", "3.13"]'),
        "runtime",
        ["Python >=3.10"],
    ),
    "a minimum that CI has left": (
        PYTHON | workflow("python:\n          - '3.12'\n          - 3.13.1\n          - 3.x"),
        "runtime",
        ["Python >=3.10 — declared minimum; 3.12 to 3.13 in CI"],
    ),
    "a minimum beside a Dockerfile": (
        PYTHON | DOCKERFILE | {"requirements-dev.txt": "cup\npot\nurn\n"},
        "runtime",
        ["Python >=3.10 — declared minimum; 3.12 in the Dockerfile"],
    ),
    "a minimum beside the tests' own Dockerfile": (
        PYTHON
        | DOCKERFILE
        | {"testing_rig/Dockerfile": "FROM python:3.11\n", "testing_rig/requirements.txt": "cup\npot\nurn\n"},
        "runtime",
        ["Python >=3.10 — declared minimum; 3.12 in the Dockerfile"],
    ),
    "a standard command that the README gives with an option": (
        CRATE | {"README.md": f"{README}We never use cargo -q build here.\n"},
        "build",
        ["cargo build"],
    ),
    "a front end's port": (
        {
            "README.md": f"{README}## Hacking\n\nOpen http://localhost:5173.\n",
            "package.json": '{"devDependencies": {"vite": "6"}}',
        },
        "port",
        ["5173 — Hacking; Vite's dev server"],
    ),
    "Java's target": (
        {"build.gradle": "sourceCompatibility = JavaVersion.VERSION_1_8\n"} | workflow("java: [17]"),
        "runtime",
        ["Java >=8 — compile target; 17 in CI"],
    ),
    "a driver": (
        {"requirements.txt": "psycopg2\n", "README.md": f"{README}It keeps orders in Postgres.\n"},
        "database",
        ["PostgreSQL — implied by the client library psycopg2"],
    ),
}


def scan(site, files):
    for name, text in ({"README.md": README} | files).items():
        site.source(f"shop/{name}", text)
    site.up("--yes")


@pytest.mark.parametrize(("files", "attribute", "values"), CASES.values(), ids=CASES)
def test_a_value_says_how_far_its_evidence_goes(site, files, attribute, values):
    scan(site, files)
    facts = site.ok("facts", "shop")["facts"]
    assert [f["value"] for f in facts if (f["attribute"], f["page"]) == (attribute, PAGE)] == values
    assert site.up()["commit"] is None


def test_a_caveat_comes_and_goes_with_no_question_and_no_history(site):
    scan(site, PYTHON)
    site.edit(PAGE, "]] >=3.10", "]] >=3.10 (ask Ann)")
    for setting, caveat in (("3.12", " — declared minimum; 3.12 in CI"), ("3.10", "")):
        scan(site, PYTHON | workflow(f"python: ['{setting}']"))
        assert site.facts("shop", "runtime") == {f"Python >=3.10{caveat}": "active"}
        assert f"|Python]] >=3.10{caveat} " in site.read(PAGE) and "(ask Ann)" in site.read(PAGE)
        assert not site.items()


def test_a_report_says_that_a_fact_was_only_reworded(site):
    scan(site, PYTHON)
    for name, text in workflow("python: ['3.12']").items():
        site.source(f"shop/{name}", text)
    assert "runtime: reworded as Python >=3.10 — declared minimum" in site.run("up", "--yes").out


def test_a_caveat_that_the_owner_removed_stays_away(site):
    scan(site, PYTHON | workflow("python: ['3.12']"))
    site.edit(PAGE, " — declared minimum; 3.12 in CI", "")
    scan(site, PYTHON | workflow("python: ['3.13']"))
    assert site.facts("shop", "runtime") == {"Python >=3.10": "active"}


def test_the_versions_in_a_caveat_are_not_the_facts_own(site):
    files = {"package.json": '{"engines": {"node": "^20"}}', "README.md": f"{README}- Runtime: Node.js 22\n"}
    scan(site, files | workflow("node: [22]"))
    assert set(site.facts("shop", "runtime").values()) == {"disputed"}


def test_a_short_page_gives_up_a_doubtful_command(site):
    site.source("shop/README.md", f"{README}```sh\ndocker compose up\n```\n")
    site.up("--yes")
    assert "compose up" not in site.read(PAGE) and "compose up" in site.read("facts/details/shop details.md")


@pytest.mark.parametrize(
    ("attribute", "value"),
    [
        ("runtime", "Ruby 3.2 — declared minimum; any words at all"),
        ("runtime", "Ruby 3.2 — declared minimum; 3.4 in CI"),
        ("service", "Redis — implied by the client library anything"),
    ],
)
def test_a_claims_caveat_must_be_in_its_quote(site, attribute, value):
    quote = "The shop needs Ruby 3.2 and Redis."
    scan(site, {"README.md": f"{README}{quote}\n"})
    claim = {"entity": "shop", "attribute": attribute, "source": "code/shop/README.md", "quote": quote}
    site.claim(claim | {"value": value}, options=["--yes"])
    assert not site.facts("shop", attribute) and len(site.items()) == 1
    thing = value.partition(" — ")[0]
    site.claim(claim | {"value": thing}, options=["--yes"])
    assert site.facts("shop", attribute) == {thing: "active"}
