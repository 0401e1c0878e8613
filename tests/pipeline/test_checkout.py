"""A main page shows the commands, ports and versions that hold in the project's checkout."""

import json
import subprocess

import pytest
from checkouts import (
    BOOT,
    DOCKERFILE,
    GO,
    PAGE,
    POM,
    PYTHON,
    README,
    TEMPLATE,
    compose,
    guide,
    package,
)


@pytest.mark.parametrize(
    "files",
    [
        compose("env_file: .env"),
        compose("command: sleep infinity"),
        compose("volumes: ['./shop.yaml:/etc/shop.yaml']"),
        compose("volumes: ['data:/data']"),
        compose("volumes: ['${DATA}:/data']"),
        compose("environment: {DB: 192.168.0.7}"),
        compose(start="image: ann/shop"),
        DOCKERFILE
        | {"compose.yaml": compose("profiles: [app]")["compose.yaml"] + "  till: {image: ann/till}\n"},
        DOCKERFILE | {"compose.yaml": compose()["compose.yaml"] + "networks:\n  public: {external: true}\n"},
        compose() | {"Dockerfile": "FROM debian\nCOPY target/shop.jar .\nCMD java -jar shop.jar\n"},
        compose() | {"Dockerfile": "FROM node:22\nCOPY . .\n"},
        compose() | {"Dockerfile": "FROM python:3.13\nRUN pip install shop\nCMD shop\n"},
    ],
)
def test_a_compose_file_that_cannot_start_the_checkout_is_no_way_to_run_it(shown, files):
    assert shown(files, "run") == ([], ["docker compose up"])


def test_a_script_may_have_the_first_words_of_its_projects_name(site):
    site.source("tea-shop/README.md", "```\npython tea.py\npython shop.py\n```\n")
    for name in ("tea.py", "shop.py"):
        site.source(f"tea-shop/{name}", "")
    site.up("--yes")
    assert list(site.facts("tea-shop", "run")) == ["python tea.py"]


def test_a_project_that_shortens_its_own_name_does_not_show_a_mention(site):
    for name, text in (
        ("my-teapot-rack", "The realm is teapot-rack."),
        ("teapot-rack", ""),
        ("urn", "Uses teapot-rack."),
    ):
        site.source(f"{name}/README.md", f"{README}{text}\n")
        site.source(f"{name}/requirements.txt", "".join(f"pot{n}\n" for n in range(7)))
    site.up("--yes")
    assert "mentions::" in site.read("facts/projects/urn.md")
    assert "mentions::" in site.read("facts/details/my-teapot-rack details.md")


def test_the_index_shows_neither_a_stand_in_version_nor_a_components_description(site, shown):
    files = package(version="9.9.9") | package("web/", description="Draws the charts") | {"README.md": ""}
    assert shown(files, "description")[0] == ["Draws the charts"]
    index = site.read("facts/projects/INDEX-projects.md")
    assert "shop]]" in index and "9.9.9" not in index and "charts" not in index


def test_a_contradiction_stays_on_the_main_page(shown):
    files = {
        "README.md": f"{README}- Database: MySQL 8\n",
        "compose.yaml": "services:\n  db: {image: 'postgres:16'}\n",
    }
    main, details = shown(files, "database")
    assert (sorted(main), details) == (["MySQL 8", "PostgreSQL 16"], [])


def test_a_file_that_may_not_be_read_still_counts_as_there(shown):
    assert shown(compose("env_file: .env") | {".env": "A=1\n"}, "run")[0] == ["docker compose up"]


def test_a_procfile_and_a_front_end_do_not_wait_for_each_other(shown):
    files = PYTHON | guide("cd web", "npm run dev") | package("web/", scripts={"dev": "npx vite"})
    assert "gunicorn shop" in shown(files | {"Procfile": "web: gunicorn shop\n"}, "run")[0]


def test_a_module_says_that_its_siblings_must_be_installed(site, shown):
    parent = "<parent><groupId>tea</groupId><artifactId>shop</artifactId></parent>"
    sibling = "<dependency><groupId>tea</groupId><artifactId>core</artifactId></dependency>"
    needs = f"<dependencies>{sibling}</dependencies>"
    files = {"pom.xml": POM.format("<modules><module>web</module></modules>")}
    assert shown(files | {"web/pom.xml": f"<project>{parent}{needs}{BOOT}</project>"}, "build")[0] == [
        "mvn install -DskipTests"
    ]
    assert "mvn spring-boot:run — after mvn install in the parent folder" in site.read(PAGE)


@pytest.mark.parametrize(("tag", "is_shown"), [("v2.1.0", True), ("v2.1.3", False), ("v2.2.0-rc1", True)])
def test_a_version_behind_a_tag_is_on_the_details_page(site, shown, tag, is_shown):
    folder = site.source("shop/README.md", README).parent
    git = ["git", "-c", "user.name=Ann", "-c", "user.email=ann@example.com"]
    for step in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"], ["tag", tag]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    assert shown(package(version="2.1.0"), "version")[0] == ["2.1.0"] * is_shown


def test_a_brief_marks_what_is_from_the_details_page(site, shown):
    shown(GO | guide("./shop") | {"extras/a/compose.yaml": "services:\n  a: {image: 'redis:7'}\n"}, "run")
    text = site.ok("brief", "shop")["text"]
    assert "run: `go run .` — standard command" in text and "; `./shop` [minor or unsure]" in text
    assert "service: Redis 7 [minor or unsure]" in text


@pytest.mark.parametrize("setting", ["scan.ignore", "search.exclude"])
@pytest.mark.parametrize("pattern", ["assets.go", "private/"])
def test_an_excluded_go_file_is_not_read(site, shown, setting, pattern):
    site.ok("config", "set", setting, json.dumps([pattern]))
    assert shown(GO | {"private/assets.go": "package a\n//go:embed dist\n"}, "run")[0] == ["go run ."]


@pytest.mark.parametrize("pattern", ["till_test.go", "private/"])
def test_the_name_of_an_excluded_file_tells_nothing(site, shown, pattern):
    site.ok("config", "set", "scan.ignore", json.dumps([pattern]))
    assert shown(GO | {"private/till_test.go": ""}, "test") == ([], [])


def test_an_excluded_file_is_not_searched_for_a_variable(site, shown):
    site.ok("config", "set", "scan.ignore", json.dumps(["till.py"]))
    assert shown(TEMPLATE | {"lib/till.py": "TEA_API_KEY"}, "env") == ([], ["TEA_API_KEY"])


@pytest.mark.parametrize(("built", "main"), [("web/dist/a.js", ["go run ."]), ("web/dist/.keep", [])])
def test_embedded_files_count_although_git_ignores_them(shown, built, main):
    files = {"main.go": "package main\n//go:embed web/dist/*\n", ".gitignore": "dist/\n", built: ""}
    assert shown(GO | files, "run")[0] == main
