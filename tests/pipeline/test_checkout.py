"""A main page shows the commands, ports and versions that hold in the project's checkout."""

import json
import subprocess

import pytest

PAGE = "facts/projects/shop.md"
README = "# shop\n\nA shop that sells loose tea.\n\n"
GO = {"go.mod": "module shop\n\ngo 1.22\n", "main.go": "package main\n"}
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.12"\n'}
DOCKERFILE = {"Dockerfile": "FROM debian\nCOPY . .\nCMD ./shop\n"}
WEB = '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>'
LAUNCH = json.dumps({"profiles": {"a": {"applicationUrl": "http://localhost:5080"}}})
POM = "<project><groupId>tea</groupId><artifactId>shop</artifactId>{}</project>"
BOOT = "<build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build>"
FULL_README = {"README.md": README + " ".join(f"{a}{b}word" for a in "abcdefgh" for b in "abcdefgh")}
WORKFLOW = "name: CI\non: push\njobs:\n  job:\n    steps:\n      - run: {}\n"


def guide(*commands, heading="Development"):
    return {"README.md": f"{README}## {heading}\n\n```sh\n" + "\n".join(commands) + "\n```\n"}


def package(folder="", **fields):
    return {f"{folder}package.json": json.dumps({"name": "shop", **fields}, indent=1)}


def compose(*settings, start="build: ."):
    lines = "".join(f"    {line}\n" for line in (start, "ports: ['8080:80']", *settings))
    return DOCKERFILE | {"compose.yaml": f"services:\n  shop:\n{lines}"}


@pytest.fixture
def shown(site):
    """Scan a project, and return the things of one attribute on its main page and on its details page."""

    def scan(files, attribute):
        # Enough facts for a details page.
        bulk = {"README.md": README, "requirements-dev.txt": "".join(f"pot{n}\n" for n in range(7))}
        for name, text in (bulk | files).items():
            site.source(f"shop/{name}", text)
        site.up("--yes")
        facts = [fact for fact in site.ok("facts", "shop")["facts"] if fact["attribute"] == attribute]
        things = [(fact["page"] == PAGE, fact["value"].partition(" — ")[0]) for fact in facts]
        return [thing for main, thing in things if main], [thing for main, thing in things if not main]

    return scan


def make(recipe):
    return {"Makefile": f"{recipe}\n"}


def code(suffix, folder="src"):
    return {f"{folder}/{name}.{suffix}": "" for name in "abcde"}


def says(text):
    return {"README.md": f"{README}{text}\n"}


TEMPLATE = {".env.example": "TEA_API_KEY=\n"} | code("py") | code("py", "lib")
STANDARD = {
    "a variable that code reads": (TEMPLATE | {"lib/z/till.py": "tea_api_key: str"}, "env", ["TEA_API_KEY"]),
    "a variable with a prefix": (TEMPLATE | {"lib/a.py": 'get("TEA_" + name)'}, "env", ["TEA_API_KEY"]),
    "a variable that Compose reads": (
        TEMPLATE | {"compose.yaml": "services:\n  a: {image: a/b, command: '${TEA_API_KEY}'}\n"},
        "env",
        ["TEA_API_KEY"],
    ),
    "a module": (guide("python -m shop") | {"src/shop/__main__.py": ""}, "run", ["python -m shop"]),
    "a command with spare spaces": (
        says("Run `python  start.py `.") | {"start.py": ""},
        "run",
        ["python start.py"],
    ),
    "a component's entry point": (
        {"api/README.md": "Run `python app.py`.\n", "api/app.py": "", "api/requirements.txt": "flask\n"},
        "run",
        ["python app.py"],
    ),
    "Tauri": (
        guide("npm run tauri dev")
        | package(scripts={"tauri": "tauri"})
        | {"src-tauri/Cargo.toml": "[package]\n"},
        "run",
        ["npm run tauri dev"],
    ),
    "Wails, and not its front end": (
        guide("wails dev")
        | {"go.mod": "module shop\nrequire github.com/wailsapp/wails/v2 v2.9.0\n"}
        | package("frontend/", scripts={"dev": "npx vite"}),
        "run",
        ["wails dev"],
    ),
    "what works on any system": (
        guide("./start.bat", "uvicorn a:app --reload") | {"start.bat": ""},
        "run",
        ["uvicorn a:app --reload"],
    ),
    "a long recipe that CI calls": (
        make("test:\n\t$(A)\n\t$(B)") | {".github/workflows/ci.yml": WORKFLOW.format("make -j2 test")},
        "test",
        ["make test"],
    ),
    "tests beside code": (
        make("test:\n\t./check") | code("py") | {"check": "", "t/a.t": ""},
        "test",
        ["make test"],
    ),
    "a port that the README names too": (
        says("Use 7000.") | {"Dockerfile": "FROM debian\nEXPOSE 7000\n"},
        "port",
        ["7000"],
    ),
    "the default database": (says("- Database: SQLite (default) or MySQL"), "database", ["SQLite"]),
    "a description that the README bears out": (
        package(description="Loose tea, sold by a small shop") | FULL_README,
        "description",
        ["Loose tea, sold by a small shop"],
    ),
    "a helper's licence": (
        GO | package(name="no-name", license="UNLICENSED") | {"LICENSE": "MIT License\n"},
        "license",
        ["MIT"],
    ),
    "Go": (GO, "run", ["go run ."]),
    "Cargo": ({"Cargo.toml": '[package]\nname = "shop"\n', "src/main.rs": ""}, "run", ["cargo run"]),
    "a crate that is a library": ({"Cargo.toml": '[package]\nname = "shop"\n'}, "run", []),
    "Rails": (
        {"Gemfile": 'gem "rails"\n', "bin/rails": "", "config/application.rb": ""},
        "run",
        ["bin/rails server"],
    ),
    "RSpec": ({"Gemfile": 'gem "rspec"\n', "spec/tea_spec.rb": ""}, "test", ["bundle exec rspec"]),
    "Laravel": (
        {"composer.json": '{"require": {"laravel/framework": "^12"}}', "artisan": ""},
        "run",
        ["php artisan serve"],
    ),
    "ASP.NET Core": ({"Web/Web.csproj": WEB, "Web/appsettings.json": "{}"}, "run", ["dotnet run"]),
    "a solution": ({"shop.sln": '"a\\Shop.csproj"\n"b\\Shop.Tests.csproj"\n'}, "test", ["dotnet test"]),
    "a solution beside a project": ({"shop.sln": '"Shop.csproj"\n'}, "build", []),
    "Maven": ({"pom.xml": POM.format("")}, "build", ["mvn package -DskipTests"]),
    "a script that pnpm's own command hides": (
        package(scripts={"deploy": "wrangler deploy"}) | {"pnpm-lock.yaml": ""},
        "deploy",
        ["pnpm run deploy"],
    ),
    "the way in after cloning": (GO | guide("cd shop && go build -o tea"), "build", ["go build -o tea"]),
    "a Compose file that builds the checkout": (compose(), "run", ["docker compose up"]),
    "a phase that Maven lacks": (
        guide("mvn build") | {"pom.xml": POM.format("")},
        "build",
        ["mvn package -DskipTests"],
    ),
    "an `all` that starts the server": ({"Makefile": "all: run\nrun:\n\tflask run\n"}, "build", []),
    "a greeting": ({"README.md": "# shop\n\nHello to all our users.\n"}, "description", []),
    "a published image": (guide("docker run -p 80:80 ann/shop"), "run", ["docker run -p 80:80 ann/shop"]),
    "files that Go embeds": (
        GO | {"main.go": "package main\n//go:embed dist\n", "dist/a.js": ""},
        "run",
        ["go run ."],
    ),
    "an old version where nothing names another": (
        package(engines={"node": ">=16"}),
        "runtime",
        ["Node.js >=16"],
    ),
}


@pytest.mark.parametrize(("files", "attribute", "main"), STANDARD.values(), ids=STANDARD)
def test_what_holds_is_on_the_main_page(shown, files, attribute, main):
    assert shown(files, attribute)[0] == main


REMOTE = {".git/config": '[remote "origin"]\n\turl = https://git.test/ann/shop.git\n'}
ASIDE = {
    "a workflow below a repository's top": (
        REMOTE | package("web/", main="a.js") | {"web/.travis.yml": "script: ls\n"},
        "ci",
        "Travis CI",
    ),
    "a workflow whose jobs do nothing": (
        {".github/workflows/ci.yml": WORKFLOW.format("echo a") + "  spell:\n    uses: a/b\n"},
        "ci",
        "GitHub Actions",
    ),
    "a repository beside the remote": (
        REMOTE | {"Cargo.toml": '[package]\nname = "shop"\nrepository = "https://old.test/shop"\n'},
        "repository",
        "https://old.test/shop",
    ),
    "a version of one digit": (package(version="1"), "version", "1"),
    "the runtime of a crate's bindings": (
        PYTHON | {"Cargo.toml": '[package]\nname = "shop"\n'} | code("rs"),
        "runtime",
        "Python >=3.12",
    ),
    "a variable that no code reads": (
        TEMPLATE | {"types/env.d.ts": "process.env.TEA_API_KEY"},
        "env",
        "TEA_API_KEY",
    ),
    "a variable that only a test reads": (TEMPLATE | {"a_test.py": "TEA_API_KEY"}, "env", "TEA_API_KEY"),
    "a target with a variable": (
        guide("make up part=mail") | make("up-%:\n\ttrue"),
        "run",
        "make up part=mail",
    ),
    "a setup step": (guide("bin/cli key:generate") | {"bin/cli": ""}, "run", "bin/cli key:generate"),
    "a database beside another default": (
        {"requirements.txt": "psycopg2\n"} | says("Orders go to files (default) or Postgres."),
        "database",
        "PostgreSQL",
    ),
    "a module that is not there": (guide("python -m shop"), "run", "python -m shop"),
    "a Go package that is not there": (GO | guide("go run ./cmd/shop"), "run", "go run ./cmd/shop"),
    "a migration": (
        GO | guide("go run ./cmd/migrate") | {"cmd/migrate/a.go": ""},
        "run",
        "go run ./cmd/migrate",
    ),
    "one part's script": (guide("./start_mail.sh") | {"start_mail.sh": ""}, "run", "./start_mail.sh"),
    "a script that wants a subcommand": (
        guide("./deploy.sh", "./deploy.sh build", "./deploy.sh stop") | {"deploy.sh": ""},
        "deploy",
        "./deploy.sh",
    ),
    "a step of a longer deployment": ({"DEPLOY.md": "Run `vercel --prod`.\n"}, "deploy", "vercel --prod"),
    "a tool's Compose file": (
        guide("docker compose -f compose.swagger.yml up") | {"compose.swagger.yml": "services: {}\n"},
        "run",
        "docker compose -f compose.swagger.yml up",
    ),
    "tests with an unknown switch": (guide("SHOTS=1 tox"), "test", "SHOTS=1 tox"),
    "code with no tests": (package(scripts={"test": "node src/a.js"}) | code("js"), "test", "npm test"),
    "pytest with only its settings": (guide("pytest -v") | {"tests/conftest.py": ""}, "test", "pytest -v"),
    "a recipe that only prints": (make("test: # Test.\n\t@echo none"), "test", "make test"),
    "a recipe whose file has moved": (make("run:\n\tgo run main.go"), "run", "make run"),
    "a long recipe that nobody calls": (make("test:\n\t$(A)\n\t$(B)"), "test", "make test"),
    "an `all` that checks": (make("all: lint mypy"), "build", "make all"),
    "a build that starts containers": (make("build:\n\tdocker compose up --build"), "build", "make build"),
    "a container that must exist": (make("start:\n\tdocker start shop"), "run", "make start"),
    "two solutions": ({f"{name}.sln": '"a\\A.csproj"\n' for name in "ab"}, "build", "dotnet build"),
    "Maven's wrapper without its folder": (
        guide("./mvnw package") | {"mvnw": "", "pom.xml": POM.format("")},
        "build",
        "./mvnw package",
    ),
    "a crate that is a Python module": (
        PYTHON | {"Cargo.toml": '[package]\nname = "a"\n[features]\na = ["pyo3/extension-module"]\n'},
        "build",
        "cargo build",
    ),
    "a port that is only exposed": ({"Dockerfile": "FROM debian\n# -p 7000\nEXPOSE 7000\n"}, "port", "7000"),
    "the port that ASP.NET has left": (
        says("Use 80.") | {"Dockerfile": "FROM mcr.microsoft.com/dotnet/aspnet:9.0\nEXPOSE 80\n"},
        "port",
        "80",
    ),
    "a guide's port beside the container's": (
        says("Open http://localhost:5000.") | {"Dockerfile": "FROM debian\nENV PORT=3001\nEXPOSE 3001\n"},
        "port",
        "5000",
    ),
    "a guide's port of a backing service": (
        says("Open http://localhost:8080.")
        | {"compose.yaml": "services:\n  a: {build: .}\n  b: {image: adminer, ports: ['8080:80']}\n"},
        "port",
        "8080",
    ),
    "one setup's port": ({"conf/config_child.ini": "[server]\nport = 8055\n"}, "port", "8055"),
    "a variable in an agent's note": (
        {"AGENTS.md": "## Environment\n\n- `JWT_SECRET`: Signs tokens\n"},
        "env",
        "JWT_SECRET",
    ),
    "a variable of a component's leftover Compose file": (
        package("web/")
        | {"web/old/compose.yaml": "services:\n  a: {image: ann/shop, environment: {APP_KEY: a}}\n"},
        "env",
        "APP_KEY",
    ),
    "a framework that only prose names": (
        package(main="a.js") | says("- Stack: Fastify"),
        "stack",
        "Fastify",
    ),
    "a runtime with no code": (GO | says("- Stack: Node.js"), "stack", "Node.js"),
    "a server that no script starts": (
        package(scripts={"dev": "vite"}, dependencies={"vite": "6", "react": "19", "express": "4"}),
        "framework",
        "Express 4",
    ),
    "JavaScript that is TypeScript": (package(type="module") | code("ts"), "language", "JavaScript"),
    "a language with no files": (
        {"app/Gemfile": 'gem "fastlane"\n'} | code("swift", "app"),
        "language",
        "Ruby",
    ),
    "Android's bytecode level": (
        {"build.gradle": "android {\n  sourceCompatibility = JavaVersion.VERSION_1_8\n}\n"},
        "runtime",
        "Java >=8",
    ),
    "a template's description": (
        package(description="A magical admin panel with many features") | FULL_README,
        "description",
        "A magical admin panel with many features",
    ),
    "the licence that npm writes": (package(license="ISC"), "license", "ISC"),
    "a skeleton's licence": (
        {"composer.json": '{"name": "laravel/laravel",\n"license": "MIT"}'},
        "license",
        "MIT",
    ),
    "two licences and no choice": (says("License: MIT + Apache-2.0"), "license", "MIT OR Apache-2.0"),
    "a homepage that the README does not give": (
        package(homepage="https://old.test/") | says("It is at <https://tea.test/>."),
        "homepage",
        "https://old.test/",
    ),
    "a workspace's version behind its members'": (
        package(version="1.4.0", workspaces=["web"]) | package("web/", version="1.4.20"),
        "version",
        "1.4.0",
    ),
    "a program that is not built": (guide("./shop"), "run", "./shop"),
    "a file that is not there": (package(scripts={"test": "npx jest -c gone.js"}), "test", "npm test"),
    "no Compose file": (guide("docker compose up -d"), "run", "docker compose up -d"),
    "an image with no port": (guide("docker run ann/shop"), "run", "docker run ann/shop"),
    "an image that is not built": (guide("docker run -p 80:80 shop"), "run", "docker run -p 80:80 shop"),
    "an image beside the source": (
        GO | guide("docker run -p 80:80 ann/shop"),
        "run",
        "docker run -p 80:80 ann/shop",
    ),
    "a route that is advised against": (
        guide("python app.py", heading="Conda (not recommended)") | {"app.py": ""},
        "run",
        "python app.py",
    ),
    "an agent's note": ({"AGENTS.md": "Run `python app.py`.\n", "app.py": ""}, "run", "python app.py"),
    "one part's task": (package(scripts={"start:web": "npx vite"}), "run", "npm run start:web"),
    "start beside dev": (package(scripts={"start": "node .", "dev": "node ."}), "run", "npm start"),
    "the assets of another language": (
        GO | package(scripts={"build": "npx vite build"}),
        "build",
        "npm run build",
    ),
    "the assets of a Tauri application": (
        package(scripts={"dev": "npx vite"}) | {"src-tauri/Cargo.toml": '[package]\nname = "shop"\n'},
        "run",
        "npm run dev",
    ),
    "files that Go embeds and lacks": (
        GO | {"main.go": "package main\n//go:embed all:dist\n", "dist/.gitkeep": ""},
        "run",
        "go run .",
    ),
    "a crate that needs a database chosen": (
        {"Cargo.toml": '[package]\nname = "shop"\n[features]\nsqlite = []\nmysql = []\n'},
        "build",
        "cargo build",
    ),
    "a workspace of two programs": (
        guide("cargo run")
        | {"Cargo.toml": "[workspace]\n"}
        | {f"{name}/Cargo.toml": f'[[bin]]\nname = "{name}"\n' for name in ("a", "b")},
        "run",
        "cargo run",
    ),
    "dotnet in a folder with no project": (
        guide("dotnet build") | {"Web/Web.csproj": WEB},
        "build",
        "dotnet build",
    ),
    "tests that the pom skips": (
        guide("mvn test") | {"pom.xml": POM.format("<properties><skipTests>true</skipTests></properties>")},
        "test",
        "mvn test",
    ),
    "a Makefile that includes what is not there": (
        {"Makefile": "include .env\ntest:\n\ttrue\n"},
        "test",
        "make test",
    ),
    "a script that does nothing of the kind": (
        {"composer.json": '{"scripts": {"test": "phpstan"}}'},
        "test",
        "composer test",
    ),
    "a host's form to fill in": ({"fly.toml": 'app = "replace-me"\n'}, "deploy", "fly deploy"),
    "the manual's site": (
        package("guide/", scripts={"dev": "vitepress"}, devDependencies={"vitepress": "1"}),
        "run",
        "npm run dev",
    ),
    "a port that the code overrides": (
        {
            "Web/Web.csproj": WEB,
            "Web/Properties/launchSettings.json": LAUNCH,
            "Web/Program.cs": "a.UseUrls(b);",
        },
        "port",
        "5080",
    ),
    "an exposed port that no guide names": (
        {
            "Dockerfile": "FROM debian\nEXPOSE 1110 8025\n",
            "README.md": f"{README}See http://localhost:8025.\n",
        },
        "port",
        "1110",
    ),
    "another program's address": (
        {"CONTRIBUTING.md": "Traces are at http://localhost:16686.\n"},
        "port",
        "16686",
    ),
    "an old version beside CI": (
        package(engines={"node": ">=10"}) | {".github/workflows/ci.yml": WORKFLOW.format("use node 22")},
        "runtime",
        "Node.js >=10",
    ),
    "the runtime of the assets": (GO | package(engines={"node": ">=22"}), "runtime", "Node.js >=22"),
    "a driver that nothing names": ({"requirements.txt": "psycopg2\n"}, "database", "PostgreSQL"),
    "a database that Compose runs without": (
        compose() | {"requirements.txt": "pymysql\n", "README.md": f"{README}It can use MySQL.\n"},
        "database",
        "MySQL",
    ),
    "one of several databases": (
        {"requirements.txt": "pymysql\npsycopg2\n", "README.md": f"{README}It uses MySQL or PostgreSQL.\n"},
        "database",
        "MySQL",
    ),
    "a version in an agent's note": (GO | {"AGENTS.md": "- Language: Go 1.21\n"}, "language", "Go 1.21"),
    "a language that only checks types": (
        package(devDependencies={"typescript": "5"}) | {f"src/{name}.js": "" for name in "abcde"},
        "language",
        "TypeScript",
    ),
    "pytest with no tests": (PYTHON | guide("pytest"), "test", "pytest"),
    "an address that nobody is to open": (
        {"README.md": f"{README}CORS allows http://localhost:3000.\n"},
        "port",
        "3000",
    ),
    "a Rails engine's host": (guide("rails s") | {"Gemfile": 'gem "rails"\n'}, "run", "rails s"),
    "a crate that Meson builds": (
        {"Cargo.toml": '[package]\nname = "shop"\n', "meson.build": ""},
        "build",
        "cargo build",
    ),
    "Electron's renderer": (
        package(scripts={"serve": "npx vite", "electron:serve": "npx electron"}),
        "run",
        "npm run serve",
    ),
    "the version of the assets": (GO | package(version="2.1.0"), "version", "2.1.0"),
    "a port in an example": (guide("python app.py --port 3001") | {"app.py": ""}, "port", "3001"),
    "an old-style solution": (
        {"shop.sln": '"a\\A.csproj"\n', "a/A.csproj": "<Project></Project>"},
        "build",
        "dotnet build",
    ),
    "a runner with no tests": (
        package(scripts={"test": "jest"}, devDependencies={"jest": "29"}),
        "test",
        "npm test",
    ),
    "the language of the manual": ({"docs/source/requirements.txt": "breathe\n"}, "language", "Python"),
    "a driver's fixture": (
        package("server/") | {"server/drivers/a/compose.yaml": "services:\n  a: {image: 'redis:7'}\n"},
        "service",
        "Redis 7",
    ),
    "an archetype's address": (
        {"pom.xml": POM.format("<url>http://www.example.com</url>")},
        "homepage",
        "http://www.example.com",
    ),
    "a leftover framework": (package(dependencies={"react": "19", "vue": "3"}), "framework", "Vue 3"),
}


@pytest.mark.parametrize(("files", "attribute", "thing"), ASIDE.values(), ids=ASIDE)
def test_what_may_not_hold_is_on_the_details_page(shown, files, attribute, thing):
    main, details = shown(files, attribute)
    assert thing in details and thing not in main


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
