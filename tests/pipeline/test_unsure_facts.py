"""What a checkout does not bear out is on its details page."""

import pytest
from checkouts import (
    FULL_README,
    GO,
    LAUNCH,
    POM,
    PYTHON,
    README,
    REMOTE,
    TEMPLATE,
    WEB,
    WORKFLOW,
    code,
    compose,
    guide,
    make,
    package,
    says,
)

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
