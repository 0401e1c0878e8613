"""What is of little use leaves a project's main page, or is not stated."""

import json
import subprocess

import pytest

from vault_tool.markdown.minor_facts import Shown
from vault_tool.model import values
from vault_tool.model.facts import fact_key
from vault_tool.sources import registry
from vault_tool.sources.extractors import extract
from vault_tool.sources.shell_commands import command_kind

PAGE, DETAILS = "facts/projects/shop.md", "facts/details/shop details.md"


def test_a_full_page_hands_over_its_minor_facts_though_it_has_few_packages(site):
    scripts = {"dev": "vite", "test": "jest", "build": "tsc"}
    package = {"description": "Sells tea online.", "license": "MIT", "version": "1.0.0", "scripts": scripts}
    site.source("shop/package.json", json.dumps(package | {"dependencies": {"left-pad": "1"}}, indent=1))
    site.source("shop/README.md", "# shop\n\nA storefront for small growers.\n\nPut it behind Nginx.\n")
    site.source("proxy/compose.yaml", "services:\n  web:\n    image: nginx:1\n")
    site.source("proxy/go.mod", "module proxy\n")
    names = [*(f"SHOW_{letter}" for letter in "ABCD"), "DB_URL"]
    site.source("shop/.env.example", "".join(f"{name}=\n" for name in names))
    site.source("shop/manual/package.json", '{"scripts": {"start": "node harness.js"}}')
    site.source("shop/api/go.mod", "module api\n")
    site.source("shop/api/Makefile", "test:\n\tgo test\n")
    site.up("--yes")
    main, details = site.read(PAGE), site.read(DETAILS)
    for minor in ("A storefront", "mentions::", "left-pad", "SHOW_D", "harness.js", "|Go]]"):
        assert minor in details and minor not in main
    assert all(major in main for major in ("Sells tea", "npm run dev", "DB_URL", "make test"))
    assert len(site.facts("shop", "description")) == 2 and site.up()["commit"] is None


@pytest.mark.parametrize(
    ("years", "commits", "text", "stated"),
    [(5, 120, "0.3", []), (1, 120, "0.3", ["0.3"]), (5, 4, "0.3", ["0.3"]), (5, 120, "0.4", ["0.4"])],
)
def test_a_version_file_is_believed_unless_it_was_left_behind(site, years, commits, text, stated):
    site.source("shop/go.mod", "module shop\n")
    site.source("shop/VERSION", f"{text}\n")
    commit = "commit refs/heads/main\ncommitter A <a@example.com> {} +0000\ndata 0\n"
    history = commit.format(10**9) + "M 644 inline VERSION\ndata 4\n0.3\n"
    history += commit.format(10**9 + years * 365 * 86_400) * commits
    subprocess.run(["git", "init", "-qb", "main"], cwd=site.code / "shop", check=True)
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=site.code / "shop", input=history.encode(), check=True
    )
    site.up("--yes")
    assert list(site.facts("shop", "version")) == stated


@pytest.mark.parametrize(("implies", "stated"), [(["tilt up"], ["tilt up web"]), ([], [])])
def test_an_extractor_declares_the_command_that_its_file_implies(monkeypatch, implies, stated):
    @registry.extractor("tilt", files=["Tiltfile"], implies=implies)
    def read(document):
        for command in ("tilt up web", "tilt up other", "tilt upgrade"):
            document.add("run", command, (0, 3))

    monkeypatch.setitem(registry.registry().extractors, "tilt", read)
    values._any_reading_holds.cache_clear()  # Outside tests, the extractors never change within a process.
    assert [finding.value for finding in extract("tilt", "web", "code/shop/Tiltfile").findings] == stated


@pytest.mark.parametrize(
    ("first", "later", "minor"),
    [
        (("", "database", "MySQL 8.4"), ("api", "database", "MySQL"), True),
        (("", "database", "PostgreSQL"), ("", "service", "PostgreSQL"), True),
        (("", "service", "PostgreSQL 18"), ("", "service", "PostgreSQL 9.6"), True),
        (("", "runtime", "Python 3.12"), ("", "runtime", "Python 3"), True),
        (("", "database", "MySQL"), ("", "service", "MySQL 8.4"), False),
        (("", "framework", "React"), ("", "framework", "React Native"), False),
        (("", "framework", "React Native"), ("", "framework", "React"), False),
        (("", "framework", "FastAPI >=0.115"), ("", "stack", "FastAPI"), True),
        (("", "remote", "tea.dev/ann/shop"), ("", "homepage", "https://tea.dev/ann/shop#readme"), True),
    ],
)
def test_what_the_page_has_said_is_minor(first, later, minor):
    assert Shown([fact_key(*first)]).is_minor(fact_key(*later), later[2]) == minor


def test_a_dockerfiles_steps_in_another_folder_are_not_the_projects():
    text = "FROM node:22\nRUN make build && git clone https://tea.dev/ui.git && cd ui && npm run build\n"
    findings = extract("dockerfile", text, "code/shop/Dockerfile").findings
    assert [f.value for f in findings if f.attribute == "build"] == ["make build — Dockerfile"]


def test_a_build_script_in_dotnet_does_not_run_the_project():
    assert command_kind("dotnet run -p build/build.csproj") == "build"
    assert command_kind("dotnet run --project src/Shop.Rebuild.csproj") == "run"


@pytest.mark.parametrize(
    ("attribute", "value", "minor"),
    [
        ("ci", "GitHub Actions — CI, ci.yml", True),
        ("ci", "GitHub Actions — Nightly build, nightly.yml", True),
        ("ci", "GitHub Actions — Tests, ci.yml", False),
        ("ci", "Travis CI", False),
        ("stack", "Docker", True),
        ("stack", "Nginx", False),
        ("command", "tea_shop", True),
        ("command", "brew", False),
        ("env", "COOKIE_MAX_AGE", True),
        ("env", "COOKIE_SECRET", False),
        ("homepage", "https://github.com/ann/shop", True),
        ("homepage", "https://ann.github.io/shop", False),
    ],
)
def test_what_says_little_is_minor(attribute, value, minor):
    shown = Shown([fact_key("", "run", "docker compose up — web")], "Tea-Shop")
    assert shown.is_minor(fact_key("", attribute, value), value) == minor


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("./testing/run_api_tests.sh", "test"),
        ("./tests/run.sh", "test"),
        ("python tests/server.py", ""),
        ("make run-tests", "test"),
        ("./run_latest.sh", "run"),
    ],
)
def test_a_test_script_does_not_run_the_project(command, kind):
    assert command_kind(command) == kind


def test_a_helper_package_and_a_compose_file_do_not_speak_for_the_project(site):
    needs = '["psycopg", "aiosqlite", "django~=5.0"]'
    site.source("shop/pyproject.toml", f'[project]\nname = "shop"\nversion = "0.6"\ndependencies = {needs}\n')
    site.source("shop/requirements.txt", "django==5.2.1\n")
    site.source("shop/package.json", '{"name": "plugins", "version": "1.0.0"}')
    site.source(
        "shop/compose.yaml", "services:\n  db:\n    image: postgres:17\n  app:\n    image: ann/shopd\n"
    )
    site.up("--yes")
    assert list(site.facts("shop", "version")) == ["0.6"]
    assert sorted(site.facts("shop", "database")) == ["PostgreSQL", "SQLite"]
    assert list(site.facts("shop", "service")) == ["PostgreSQL 17"]
    assert list(site.facts("shop", "framework")) == ["Django ==5.2.1"]
