"""What a checkout bears out is on its main page."""

import pytest
from checkouts import FULL_README, GO, POM, TEMPLATE, WEB, WORKFLOW, code, compose, guide, make, package, says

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
