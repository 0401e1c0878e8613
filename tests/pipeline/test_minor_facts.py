"""What is of little use leaves a project's main page, or is not stated."""

import json
import subprocess
import sys

import pytest

from vault_tool.markdown.minor_facts import Said, Shown
from vault_tool.model import values
from vault_tool.model.facts import fact_key
from vault_tool.sources import registry
from vault_tool.sources.extractors import extract
from vault_tool.sources.shell_commands import command_kind

PAGE, DETAILS = "facts/projects/shop.md", "facts/details/shop details.md"


def said(component, attribute, value, *files):
    return Said(fact_key(component, attribute, value), value, tuple(f"code/shop/{file}" for file in files))


def test_a_full_page_hands_over_its_minor_facts_though_it_has_few_packages(site):
    scripts = {"dev": "node .", "test": "node --test", "build": "tsc"}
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
        (("", "runtime", "Node.js >=20"), ("", "runtime", "Node.js 22"), True),
        (("", "runtime", "Node.js >=20"), ("", "runtime", "Ruby 3.3"), False),
        (("", "run", "yarn develop — nf start"), ("", "run", "yarn dev — yarn develop"), True),
        (("", "test", "pnpm test — npm run unit"), ("", "test", "pnpm unit — vitest"), True),
        (("", "test", "make test — go test ./... -cover"), ("", "test", "go test -v ./..."), True),
        (("", "run", "bundle exec rails server"), ("", "run", "bin/rails server"), True),
        (("", "runtime", ".NET 9.0"), ("", "stack", ".NET 8.0"), True),
        (("", "test", "make test"), ("", "test", "make test-js"), True),
        (("", "test", "npm test — vitest"), ("", "test", "npm run test:e2e — playwright test"), False),
        (("", "build", "npm run build — tsc"), ("", "build", "npm run package — tsc"), True),
        (("", "run", "docker run shop"), ("", "run", "podman run shop"), True),
        (("", "run", "python shop.py web — Start"), ("", "run", "python shop.py worker — Start"), False),
        (("", "port", "8000 — web (compose)"), ("", "port", "80 — container"), True),
        (("", "port", "5432 — db (compose)"), ("", "port", "80 — container"), False),
        (("", "remote", "tea.dev/ann/shop"), ("", "service", "ghcr.io/ann/sh0p:2"), True),
        (("", "remote", "github.com/ann/shop"), ("", "maintainer", "Ann Lee"), True),
        (("", "language", "Go"), ("", "service", "MariaDB 10", "compose.mariadb.yml"), True),
        (("", "language", "Go"), ("", "service", "Redis 7", "compose.override.yml"), False),
        (("", "database", "MySQL"), ("", "service", "MySQL 8.4"), True),
        (("", "license", "GPL-3.0-or-later"), ("", "license", "GPL-3.0"), True),
        (("", "framework", "FastAPI ==0.110"), ("", "framework", "Tornado ==6.4"), True),
        (("", "build", "mvn install"), ("", "build", "./mvnw clean package"), True),
        (("", "port", "3000 — PORT"), ("", "port", "8080 — Quick start"), True),
        (("", "env", "DB_PASSWORD"), ("", "env", "DB_PASSWORD_FILE"), True),
        (("", "description", "Sells tea."), ("api", "description", "The server of the shop."), True),
        (("", "framework", "Next.js 15"), ("", "framework", "React 19"), True),
        (("", "env", "DB_HOST"), ("", "env", "POSTGRES_PASSWORD"), True),
        (("", "run", "docker compose up"), ("", "run", "docker run -p 80:80 ann/shop"), True),
        (("", "framework", "React"), ("", "framework", "React Native"), False),
        (("", "framework", "React Native"), ("", "framework", "React"), False),
        (("", "framework", "FastAPI >=0.115"), ("", "stack", "FastAPI"), True),
        (("", "remote", "tea.dev/ann/shop"), ("", "homepage", "https://tea.dev/ann/shop#readme"), True),
    ],
)
def test_what_the_page_has_said_is_minor(first, later, minor):
    assert Shown([said(*first)]).is_minor(said(*later)) == minor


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
        ("ci", "GitHub Actions — CI, ci.yml", False),
        ("ci", "GitHub Actions — Thank donors, thanks.yml", True),
        ("ci", "GitHub Actions — Nightly build, nightly.yml", True),
        ("ci", "GitHub Actions — Tests, ci.yml", False),
        ("ci", "Travis CI", False),
        ("stack", "Docker", True),
        ("stack", "Nginx", False),
        ("author", "Ann Lee", True),
        ("maintainer", "Ann Lee", False),
        ("version", "1.0.0-SNAPSHOT", True),
        ("version", "999.9.9-dev", True),
        ("version", "1.0.1", False),
        ("run", "npm run dev — rollup -c -w", True),
        ("run", "npm run dev — webpack serve --watch", False),
        ("build", "npm run build:css — sass main.scss", True),
        ("env", "SMTP_PORT", True),
        ("env", "SOCKS_PROXY_HOST — The proxy", True),
        ("env", "DATABASE_URL", False),
        ("env", "BANNER — A line above each page", True),
        ("env", "REGION — Required by the storage", False),
        ("test", "pytest tests/test_cart.py", True),
        ("test", "pytest tests/", False),
        ("service", "selenium/firefox:4", True),
        ("service", "traefik:latest", False),
        ("port", "9999 — shop-sample (compose)", True),
        ("command", "tea_shop", True),
        ("command", "brew", False),
        ("env", "COOKIE_MAX_AGE", True),
        ("env", "COOKIE_SECRET", False),
        ("homepage", "https://github.com/ann/shop", True),
        ("homepage", "https://ann.github.io/shop", False),
    ],
)
def test_what_says_little_is_minor(attribute, value, minor):
    shown = Shown([said("", "run", "docker compose up — web")], "Tea-Shop")
    assert shown.is_minor(said("", attribute, value)) == minor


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


def test_a_small_project_hands_over_its_minor_facts_and_still_has_them(site):
    package = {"description": "Sells tea online.", "version": "1.0.0", "author": "Ann Lee", "private": True}
    package |= {"engines": {"node": ">=20"}, "devDependencies": {"ember-source": "~5.4.0"}}
    site.source("shop/package.json", json.dumps(package, indent=1))
    site.source("shop/Dockerfile", "FROM node:22\n")
    site.up("--yes")
    main, details = site.read(PAGE), site.read(DETAILS)
    assert all(minor in details and minor not in main for minor in ("Ann Lee", "1.0.0", "Docker]]", "]] 22"))
    assert "]] >=20" in main and "Ember.js]] ~5.4.0" in main
    assert list(site.facts("shop", "author")) == ["Ann Lee"] and site.up()["commit"] is None


def test_the_workflow_that_checks_each_change_is_the_ci(site):
    site.source("shop/go.mod", "module shop\n\ngo 1.22\n\nrequire tea.dev/pot v1.0.0\n")
    steps = "name: {}\njobs:\n  build:\n    steps:\n      - run: {}\n      - run: {}\n"
    workflows = {
        "build-release": ("Build release", "go build -o dist/arm", "ls"),
        "charts": ("Test Helm charts", "make test", "ls"),
        "ci": ("CI", "go test -bench=. ./tea", "go test ./..."),
    }
    for name, parts in workflows.items():
        site.source(f"shop/.github/workflows/{name}.yml", steps.format(*parts))
    site.up("--yes")
    assert site.read(PAGE).count("ci::") == 1 and "CI (test), ci.yml" in site.read(PAGE)
    assert list(site.facts("shop", "test")) == ["go test ./... — CI, ci.yml"]


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("cargo test --no-run", ""),
        ("pytest --benchmark-only", ""),
        ("mvn verify -DskipTests", "build"),
        ("dotnet build Shop.Tests/Shop.Tests.csproj", ""),
    ],
)
def test_a_command_that_runs_no_test_is_none(command, kind):
    assert command_kind(command) == kind


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("# Build the kettle\nbuild:\n\tgo build ./shop\n", ["make build — go build ./shop"]),
        ("build: ## Build the shop\n\tgo build ./shop\n", ["make build — Build the shop"]),
        ("# Build the shop\nbuild:\n\t$(GO) build\n", ["make build — Build the shop"]),
        ("all: coverage doc\n", []),
    ],
)
def test_a_plain_recipe_says_more_than_the_comment_above_it(text, values):
    assert [f.value for f in extract("makefile", text, "code/shop/Makefile").findings] == values


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no executable bit")
@pytest.mark.parametrize(("mode", "tool"), [(0o755, "./mvnw"), (0o644, "mvn")])
def test_a_wrapper_is_named_only_if_it_can_be_run(site, mode, tool):
    plugin = (
        "<build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build>"
    )
    site.source("shop/pom.xml", f"<project><artifactId>shop</artifactId>{plugin}</project>")
    site.source("shop/mvnw", "#!/bin/sh\n").chmod(mode)
    site.source("shop/.mvn/wrapper/maven-wrapper.properties", "")
    site.up("--yes")
    assert list(site.facts("shop", "run")) == [f"{tool} spring-boot:run"]


@pytest.mark.parametrize(
    ("setting", "readme", "attribute"),
    [
        ("", "It stores orders in PostgreSQL.", "database"),
        ("", "It stores orders in SQLite or PostgreSQL.", "service"),
        ("    profiles: [big]\n", "It stores orders.", "service"),
    ],
)
def test_an_optional_database_of_compose_is_only_a_service(site, setting, readme, attribute):
    site.source("shop/go.mod", "module shop\n")
    site.source("shop/README.md", f"# shop\n\n{readme}\n")
    site.source("shop/compose.yaml", f"services:\n  db:\n    image: postgres:17\n{setting}")
    site.up("--yes")
    assert list(site.facts("shop", attribute)) == ["PostgreSQL 17"]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (
            "# SECURITY WARNING\n\nLogins can be forged today\n\n# shop\n\nSells tea to all.\n",
            "Sells tea to all.",
        ),
        ("# shop\n\n### A shop for loose tea.\n\nIt has no adverts at all.\n", "A shop for loose tea."),
        (f"# shop\n\nShop is a tea store, as well as {'much ' * 70}more.\n", "Shop is a tea store"),
        ("# shop\n\n### Drink up\n\nSells tea to all.\n", "Sells tea to all."),
        ("> 本项目仅供个人学习和研究。\n\n# shop\n\n一个在线茶叶商店。\n", "一个在线茶叶商店。"),
    ],
)
def test_a_notice_or_a_slogan_does_not_hide_the_description(text, description):
    findings = extract("readme", text, "code/shop/README.md").findings
    assert [f.value for f in findings if f.attribute == "description"] == [description]


def test_a_script_is_what_it_runs():
    scripts = {
        "dev": "yarn serve:all",
        "serve:all": "vite",
        "test": "npm run lint && tsc",
        "up": "npm update",
    }
    findings = extract("package_json", json.dumps({"scripts": scripts}), "code/shop/package.json").findings
    assert [f.value for f in findings] == ["npm run dev — vite", "npm run serve:all — vite"]


def test_a_new_value_takes_the_place_of_the_one_that_it_replaces(site):
    def write(node, vue, license, workflow, script):
        package = {"description": "Sells tea online.", "license": license, "engines": {"node": f">={node}"}}
        package |= {"dependencies": {"vue": vue}, "scripts": {script: "node ."}, "author": "Ann Lee"}
        site.source("shop/package.json", json.dumps(package, indent=1))
        site.source("shop/.github/workflows/ci.yml", f"name: {workflow}\n")
        site.up("--yes")

    write(20, "^2.7.0", "MIT", "Tests", "dev")
    write(22, "^3.4.0", "Zlib", "Unit tests", "start")
    main = site.read(PAGE).partition("## Relations")[0]
    assert all(new in main for new in (">=22", "^3.4.0", "Zlib", "Unit tests", "npm start"))
    assert site.up()["commit"] is None


def test_a_skeletons_description_is_not_the_projects():
    text = '{"description": "The Laravel Framework."}'
    assert not extract("composer", text, "code/shop/composer.json").findings
