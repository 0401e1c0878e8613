"""A fact reaches a project's main page only if the project bears it out."""

import json

import pytest

PAGE, DETAILS = "facts/projects/shop.md", "facts/details/shop details.md"
PACKAGE = {
    "name": "shop",
    "description": "Sells loose tea to small shops.",
    "version": "2.1.0",
    "main": "index.js",
    "scripts": {"start": "node index.js", "build": "tsc", "test": "node --test"},
    "dependencies": {"left-pad": "1"},
}
WORKFLOW = "name: {}\non: {}\njobs:\n  job:\n    steps:\n      - run: {}\n"
COMPOSE = """services:
  shop: {build: ., ports: ["8080:80"]}
  proxy: {image: nginx, ports: ["8081:80"], volumes: ["./testdata/nginx.conf:/etc/nginx.conf"]}
  one: {image: "postgres:16", ports: ["5433:5432"], profiles: [a]}
  two: {image: "mariadb:11", profiles: [b]}
  cache: {image: "redis:7"}
"""
# For each kind: the files, what is on the main page, and what is on the details page instead.
KINDS = {
    "a written command beside a task": (
        {"README.md": "# shop\n\n```sh\ncd web && npm run start\n```\n"},
        ["npm start"],
        ["cd web"],
    ),
    "an option or a subcommand that nobody knows": (
        {"README.md": "# shop\n\n```sh\n./shop --new-config\n./shop\n```\n", "shop": "true\n"},
        ["run:: ./shop "],
        ["--new-config"],
    ),
    "a script whose tool is not installed": (
        {
            "package.json": json.dumps(
                PACKAGE | {"scripts": {"test": "CI=1 jest", "dev": "npx vite"}}, indent=1
            ),
            "README.md": "# shop\n\n```sh\nnpm test\n```\n",
        },
        ["npm run dev"],
        ["npm test"],
    ),
    "a tool that the workspace installs": (
        {
            "package.json": json.dumps(PACKAGE | {"devDependencies": {"vite": "6"}}, indent=1),
            "web/package.json": '{"scripts": {"dev": "vite",\n"build": "next build"}}',
        },
        ["npm run dev"],
        ["next build"],
    ),
    "a component's host": (
        {"api/go.mod": "module a\n", "api/wrangler.toml": "name = 1\n"},
        [],
        ["wrangler deploy"],
    ),
    "a command for another folder": (
        {
            "package.json": json.dumps(PACKAGE | {"scripts": {"start": "node ."}}, indent=1),
            "README.md": "# shop\n\nRun `ng build` or `docker-compose up`.\n",
            "client/package.json": '{"devDependencies": {"@angular/cli": "19"}}',
            "docker/dev/docker-compose.yml": "services:\n  a: {image: redis, ports: ['6379:6379']}\n",
        },
        [],
        ["ng build", "compose up"],
    ),
    "a Compose file of backing services": (
        {
            "compose.yaml": "services:\n  db: {image: mysql, ports: ['3306:3306']}\n",
            "README.md": "# shop\n\nRun `docker compose up -d`.\n",
        },
        [],
        ["compose up"],
    ),
    "a debugger's port and spare variables": (
        {
            "compose.yaml": "services:\n  shop:\n    build: .\n    ports:\n    - 80:80\n    - 9231:9231\n",
            ".env.example": "TILL_TOKEN=\n#CART_TOKEN=\nDATABASE_CLEANER_URL=\n",
        },
        ["port:: 80", "TILL_TOKEN"],
        ["9231", "CART_TOKEN", "DATABASE_CLEANER_URL"],
    ),
    "a command that shows a version": (
        {"package.json": json.dumps(PACKAGE | {"bin": {"shop-show-version": "a", "till": "b"}}, indent=1)},
        ["command:: till"],
        ["shop-show-version"],
    ),
    "a Procfile's other processes": (
        {"Procfile": "web: node index.js\nqueue: redis-server queue.conf\n"},
        [],
        ["redis-server"],
    ),
    "a test task with no tests": (
        {"go.mod": "module shop\n", "Makefile": "test:\n\tgo test ./...\n"},
        [],
        ["make test"],
    ),
    "a task that pushes": (
        {"Makefile": "build: ## Make the image\n\tdocker build -t shop .\n\tdocker push shop\n"},
        [],
        ["deploy:: make build"],
    ),
    "Compose's blanks, tools and overrides": (
        {
            "compose.yaml": "services:\n  shop:\n    build: .\n    ports: ['8080:80']\n"
            "    environment: ['TILL_TOKEN=${TILL_TOKEN}', 'ADMIN_PASSWORD=${ADMIN_PASSWORD:-}']\n"
            "  tables: {image: adminer}\n",
            "compose.override.yaml": "services:\n  shop: {build: ., ports: ['8443:443']}\n",
        },
        ["port:: 8080", "TILL_TOKEN"],
        ["port:: 8443", "ADMIN_PASSWORD", "adminer"],
    ),
    "a variable that only tunes": (
        {"README.md": "# shop\n\n## Environment\n\n- `TILL_TOKEN`: Opens the till\n- `JMX_PORT`: For JMX\n"},
        ["TILL_TOKEN"],
        ["JMX_PORT"],
    ),
    "a service that Compose does without": (
        {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["pika", "redis"]\n',
            "compose.yaml": COMPOSE,
        },
        ["Redis"],
        ["RabbitMQ"],
    ),
    "a script that is not there": (
        {
            "README.md": "# shop\n\n```sh\npython server.py\n./scripts/dev.sh\n```\n",
            "scripts/dev.sh": "true\n",
        },
        ["scripts/dev.sh"],
        ["server.py"],
    ),
    "a tool without its subcommand": (
        {"CONTRIBUTING.md": "- `bin/dev`\n- `bin/shop`\n", "bin/dev": "true\n", "bin/shop": "true\n"},
        ["bin/dev"],
        ["bin/shop"],
    ),
    "an address beside a setting": (
        {
            "README.md": "# shop\n\n## Trying it\n\nOpen http://localhost:5000.\n",
            ".env.example": "PORT=5056\n",
        },
        ["port:: 5056"],
        ["port:: 5000"],
    ),
    "an address beside a container's": (
        {"README.md": "# shop\n\n## Hacking\n\nOpen http://localhost:5000.\n", "compose.yaml": COMPOSE},
        ["port:: 5000"],
        [],
    ),
    "a runtime for no language": (
        {"Dockerfile": "FROM python:3.11\nRUN apk add git nodejs\n"},
        [],
        ["]] 3.11", "Node.js"],
    ),
    "a development stage's port": (
        {"Dockerfile": "FROM node:22 AS dev\nEXPOSE 9229\nFROM node:22 AS base\nEXPOSE 3000\nFROM base\n"},
        ["port:: 3000"],
        ["port:: 9229"],
    ),
    "an undocumented variable": (
        {
            "config.js": "use(process.env.MAIL_TOKEN, process.env.TEA_KEY)\n",
            "docs/config.md": "Set TEA_KEY.\n",
        },
        ["TEA_KEY"],
        ["MAIL_TOKEN"],
    ),
    "variables that only code names": ({"config.js": "use(process.env.MAIL_TOKEN)\n"}, ["MAIL_TOKEN"], []),
    "an integration beside the core": (
        {"docker/.env.example": "DISCORD_CLIENT_SECRET=\nSITE_LOGO_URL=\nSITE_ROOT=\nSECRET_KEY=\n"},
        ["SITE_ROOT", "SECRET_KEY"],
        ["DISCORD_CLIENT_SECRET", "SITE_LOGO_URL"],
    ),
    "workflows that check nothing": (
        {
            ".github/workflows/a.yml": WORKFLOW.format("Build by hand", "workflow_dispatch", "ls"),
            ".github/workflows/b.yml": WORKFLOW.format("Publish the image", "[push, pull_request]", "ls"),
        },
        [],
        ["Build by hand", "Publish the image"],
    ),
    "Travis beside workflows": (
        {
            ".travis.yml": "script: npm test\n",
            ".github/workflows/a.yml": WORKFLOW.format("Ship", "release", "ls"),
        },
        [],
        ["Travis CI"],
    ),
    "a security scan": (
        {".github/workflows/a.yml": WORKFLOW.format("Trivy scan", "push", "docker build .")},
        [],
        ["ci::"],
    ),
    "a replica": (
        {"compose.yaml": "services:\n  n1: {ports: ['81:80']}\n  n2: {ports: ['82:80']}\n"},
        ["port:: 81"],
        ["port:: 82"],
    ),
    "a workflow that tests": (
        {".github/workflows/a.yml": WORKFLOW.format("Release", "push", "npm test")},
        ["ci::"],
        [],
    ),
    "services to try things with": (
        {"compose.yaml": COMPOSE, "cypress/compose.yaml": "services:\n  a: {image: ann/browser}\n"},
        ["port:: 8080", "Redis"],
        ["port:: 8081", "port:: 5433", "Nginx", "MariaDB", "ann/browser"],
    ),
    "a component without tests": (
        {
            "web/package.json": '{"scripts": {"test:unit": "vitest"}}',
            "api/package.json": '{"scripts": {"test:all": "mocha"}, "devDependencies": {"mocha": "9"}}',
            "api/src/cart.test.js": "",
        },
        ["test:all"],
        ["test:unit"],
    ),
    "a component that nothing refers to": (
        {"kubectl-shop/go.mod": "module k\n", "kubectl-shop/Makefile": "run:\n\tgo run .\n"},
        [],
        ["make run"],
    ),
    "a host that nothing names": (
        {"netlify.toml": "[build]\n", "Dockerfile": "FROM node:22\n"},
        [],
        ["netlify deploy"],
    ),
    "the only host": ({"netlify.toml": "[build]\n"}, ["netlify deploy"], []),
    "a version left behind": (
        {"CHANGELOG.md": "## 2.1.9 (2025-01-02)\n\n- Add tea\n"},
        [],
        ["version:: 2.1.0"],
    ),
    "a changelog left behind": (
        {
            "package.json": json.dumps({key: PACKAGE[key] for key in PACKAGE if key != "version"}, indent=1),
            "CHANGELOG.md": "## 2.1.9 (2025-01-02)\n\n- Add tea\n",
            "shop-api/package.json": '{"version": "2.4.0"}',
        },
        [],
        ["version:: 2.1.9"],
    ),
    "the language of the manual's tools": ({"requirements.txt": "mkdocs-material\n"}, [], ["|Python]]"]),
    "a script that only a job makes": (
        {
            ".github/workflows/a.yml": WORKFLOW.format("CI", "push", "python build.py"),
            "package.json": json.dumps(PACKAGE | {"scripts": {"start": "node ."}}, indent=1),
        },
        [],
        ["build.py"],
    ),
    "a licence with conditions": (
        {"README.md": "# shop\n\nLicense: MIT\n", "LICENSE": "Commons Clause\n\nDo not sell it.\n"},
        [],
        ["license:: MIT"],
    ),
    "a slogan in the manifest": (
        {
            "package.json": json.dumps(PACKAGE | {"description": "Tea made easy"}, indent=1),
            "README.md": "# shop\n\nA storefront that lets small growers sell their harvest.\n",
        },
        ["description:: A storefront"],
        ["Tea made easy"],
    ),
    "one value of a shared line": (
        {"api/Cargo.toml": '[package]\nname = "api"\n[dependencies]\ntokio = "1"\naxum = "0.8"\n'},
        ["Axum"],
        ["|Tokio]]"],
    ),
}


@pytest.fixture
def shop(site):
    site.source("shop/package.json", json.dumps(PACKAGE, indent=1))
    site.source("shop/LICENSE", "ISC License\n")
    site.source("shop/index.js", "")
    return site


@pytest.mark.parametrize(("files", "sure", "doubtful"), KINDS.values(), ids=KINDS)
def test_what_is_doubtful_stands_on_the_details_page(shop, files, sure, doubtful):
    for name, text in files.items():
        shop.source(f"shop/{name}", text)
    shop.up("--yes")
    main, details = (shop.read(path).partition("\n[^")[0] for path in (PAGE, DETAILS))
    assert [text for text in sure if text not in main] == []
    assert [text for text in doubtful if text in main or text not in details] == []
    assert shop.up()["commit"] is None


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"yarn.lock": "", "web/package-lock.json": "{}"}, "npm run dev"),
        ({"yarn.lock": "", "package-lock.json": "{}"}, "yarn dev"),
        ({"package.json": '{"packageManager": "pnpm@9"}', "yarn.lock": ""}, "pnpm dev"),
        ({"package.json": "{broken", "yarn.lock": ""}, "yarn dev"),
    ],
)
def test_the_nearest_package_manager_wins(shop, files, command):
    for name, text in (files | {"web/package.json": '{"scripts": {"dev": "node ."}}'}).items():
        shop.source(f"shop/{name}", text)
    shop.run("up", "--yes")
    assert f"run:: {command} " in shop.read(PAGE)


def test_a_class_library_has_no_port(shop):
    for name, sdk, port in (("Web", ".Web", 6500), ("Core", "", 5001)):
        shop.source(f"shop/server/{name}/{name}.csproj", f'<Project Sdk="Microsoft.NET.Sdk{sdk}"></Project>')
        profiles = {"profiles": {"a": {"applicationUrl": f"http://localhost:{port}"}}}
        shop.source(f"shop/server/{name}/Properties/launchSettings.json", json.dumps(profiles))
    shop.up("--yes")
    pages = shop.read(PAGE) + shop.read(DETAILS)
    assert "port:: 6500" in pages and "port:: 5001" not in pages


def test_a_doubt_holds_for_a_later_fact(shop):
    shop.up("--yes")
    shop.source("shop/Dockerfile", "FROM python:3.11\n")
    shop.up("--yes")
    assert "]] 3.11" in shop.read(DETAILS) and "]] 3.11" not in shop.read(PAGE)


def test_a_folder_in_a_list_of_steps_is_where_the_next_command_runs(site):
    site.source("shop/shop.sln", '"src/Shop/Shop.csproj"\n')
    steps = (
        "1. Navigate to `./shop/src/Shop`\n2. Start it with <code>dotnet run</code>\n\nSee `./src/shop`.\n"
    )
    site.source("shop/CONTRIBUTING.md", steps)
    site.up("--yes")
    assert list(site.facts("shop", "run")) == ["dotnet run — in src/Shop"]


def test_the_author_of_a_bundled_library_gets_no_page(shop):
    shop.source("shop/static/admin/plugins/editor/package.json", '{"name": "editor", "author": "Ann Lee"}')
    shop.up("--yes")
    assert not list(shop.root.rglob("Ann Lee.md"))


def test_a_licence_file_may_be_named_for_its_licence(shop):
    (shop.code / "shop/LICENSE").unlink()
    shop.source(
        "shop/MIT-LICENCE", "Permission is hereby granted, free of charge, to any person obtaining it.\n"
    )
    shop.up("--yes")
    assert list(shop.facts("shop", "license")) == ["MIT"]


def test_the_test_step_is_that_of_the_workflow_for_pull_requests(site):
    site.source("shop/pom.xml", "<project><artifactId>shop</artifactId></project>")
    site.source("shop/.github/workflows/a.yml", WORKFLOW.format("Release", "release", "mvn test"))
    site.source("shop/.github/workflows/b.yml", WORKFLOW.format("Check", "pull_request", "mvn -B verify"))
    site.up("--yes")
    assert list(site.facts("shop", "test")) == ["mvn -B verify — CI, b.yml"]


@pytest.mark.parametrize(
    ("manifest", "text", "test_file", "command"),
    [
        ("go.mod", "module shop\n", "till/till_test.go", "go test ./..."),
        ("Cargo.toml", '[package]\nname = "shop"\n', "tests/till.rs", "cargo test"),
    ],
)
def test_the_standard_test_command_needs_a_test_file(site, manifest, text, test_file, command):
    for project in ("shop", "stall"):
        site.source(f"{project}/{manifest}", text)
    site.source(f"shop/{test_file}", "// A test.\n")
    site.up("--yes")
    assert (list(site.facts("shop", "test")), list(site.facts("stall", "test"))) == ([command], [])
    assert site.up()["commit"] is None
