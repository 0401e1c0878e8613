"""What a whole project's files give, after the best of their offers were chosen."""

import pytest

from vault_tool.sources.discover import survey
from vault_tool.sources.reader import SourceReader
from vault_tool.sources.selection import select

GUAVA = "<dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId>{}</dependency>"
NET = "<Project><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>"
MIT = "MIT License\n\nPermission is hereby granted, free of charge, to any person obtaining a copy.\n"
# The files of a project, and every value of some attributes. A component's are written `folder:attribute`.
CASES = {
    "scripts": (
        {
            "package.json": '{"scripts": {"dev": "vite --port 3100", '
            '"test": "vitest", "test:watch": "vitest -w",'
            ' "build": "vite build", "build:css": "sass a b", "lint": "eslint ."}}',
            "pnpm-lock.yaml": "",
            "README.md": "```sh\npnpm run dev\npnpm deploy\n```\n",
        },
        {
            "run": ["pnpm dev — vite --port 3100"],
            "test": ["pnpm test — vitest"],
            "build": ["pnpm build — vite build"],
            "deploy": [],
            "port": ["3100 — pnpm dev"],
        },
    ),
    "task runners": (
        {
            "go.mod": "module pot\n",
            "Makefile": "build := 1\n# Compile the server\nbuild:\n\tgo build\ntest:\n"
            "\t@go test ./...\nclean:\n\trm a\n",
            "justfile": "deploy host='a':\n    ./ship {{host}}\n",
            "Taskfile.yml": "tasks:\n  serve: {desc: Serve the site, cmds: [a]}\n",
        },
        {
            "build": ["make build — go build"],
            "test": ["make test — go test ./..."],
            "deploy": ["just deploy"],
            "run": ["task serve — Serve the site"],
        },
    ),
    "instructions": (
        {
            "README.md": "# pot\n## Usage\n```bash\ngit clone https://tea.dev/kettle\ncd kettle\n"
            "docker run --name pot-db postgres\n# 启动服务\n$ python main.py \\\n  --port 8100\n"
            "python main.py --again\ncd web\nflutter build apk\n```\n- Admin: http://localhost:8200/admin\n\n"
            "Never run `cargo test` here.\n```python\npytest\n```\n"
            "## Environment\n| Name | Default | Meaning |\n|-|-|-|\n"
            "| `POT_URL` | `a` | Where the pot is. Optional. |\n"
            "## FAQ\n```\ngo test\n```\n"
        },
        {
            "run": ["python main.py --port 8100 — 启动服务"],
            "build": ["flutter build apk — in web"],
            "test": [],
            "port": ["8100 — 启动服务", "8200 — Admin"],
            "env": ["POT_URL — Where the pot is"],
        },
    ),
    "ci": (
        {
            "go.mod": "module pot\n",
            ".github/workflows/ci.yml": "name: CI\njobs:\n  a:\n    steps:\n      - run: go test ./...\n"
            "      - run: go build -o ${{ matrix.os }}\n      - {run: npm test, working-directory: web}\n",
            ".github/workflows/stale.yml": "name: Close stale issues\n",
            ".github/README.md": "Version: 9.0\n",
            ".gitlab-ci.yml": "stages: [a]\n",
        },
        {
            "ci": ["GitHub Actions — CI (test, build), ci.yml", "GitLab CI — .gitlab-ci.yml"],
            "test": ["go test ./... — CI, ci.yml"],
            "build": [],
            "version": [],
        },
    ),
    "settings": (
        {
            "README.md": "",
            ".env": "HIDDEN_NAME=1\n",
            ".env.example": "# Signs the cookies\nSECRET_KEY=\nPORT=8300\nDB_PORT=5432\n"
            "DB_CONNECTION=pgsql\n",
            "src/main/resources/application.yml": "server:\n  port: ${HTTP_PORT:8400}\n"
            "name: @project.name@\n",
            "app/settings.py": 'a = os.getenv("POT_SIZE")\n# os.getenv("OLD_NAME")\nb = os.environ["HOME"]\n',
        },
        {
            "env": [
                *("SECRET_KEY — Signs the cookies", "DB_CONNECTION", "PORT", "DB_PORT"),
                *("POT_SIZE", "HTTP_PORT — server.port"),
            ],
            "port": ["8400 — server.port", "8300 — PORT"],
            "database": ["PostgreSQL"],
        },
    ),
    "containers": (
        {
            "requirements.txt": "pymysql\nredis\n",
            "Dockerfile": "ARG V=3.12\nARG BASE\nFROM $BASE\nFROM \\\n  python:${V}-slim\nRUN python3 <<PY\n"
            'from os import path\nPY\nLABEL a="b \\\n  from upstream"\nEXPOSE 80/tcp\n',
            "compose.yaml": "x-a: &a {restart: always}\nx-b: &b {image: 'postgres:17'}\nservices:\n"
            "  web: {build: ., ports: ['127.0.0.1:${P:-8500}:80']}\n  db: {<<: [*a, *b]}\n",
        },
        {
            "base-image": ["python:3.12-slim"],
            "runtime": ["Python 3.12"],
            "database": ["PostgreSQL 17"],  # The driver's would only raise a conflict.
            "service": ["Redis"],
            "stack": ["Docker"],
            "port": ["8500 — web (compose)", "80 — container"],
            "run": ["docker compose up — starts web, db"],
        },
    ),
    "maven": (
        {
            "pom.xml": "<project><artifactId>pot</artifactId><version>${revision}</version><parent>"
            "<groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>"
            "<version>3.3.0</version></parent><properties><revision>2.1</revision><g>33.4</g>"
            "<a>${a}</a></properties>"
            f"<dependencyManagement><dependencies>{GUAVA.format('<version>${g}</version>')}</dependencies>"
            "</dependencyManagement></project>",
            "core/pom.xml": "<project><parent><artifactId>pot</artifactId></parent><version>${a}</version>"
            f"<dependencies>{GUAVA.format('')}</dependencies></project>",
        },
        {
            "version": ["2.1"],
            "framework": ["Spring Boot 3.3.0"],
            "core:dependency": ["com.google.guava:guava 33.4"],
            "core:version": [],
        },
    ),
    "gradle": (
        {
            "build.gradle.kts": 'plugins { id("org.springframework.boot") version "3.3.0" }\ndependencies {\n'
            "api(libs.tea.core)\napi(platform(libs.unknown))\napi(libs.bundles.logs)\n"
            'api("a:b:$bVersion")\n}',
            "gradle.properties": "bVersion=4.5\n",
            "gradle/libs.versions.toml": '[versions]\ntea = "3.1"\n[libraries]\nlog = "x:log:1.2"\n'
            'tea-core = { module = "io.tea:core", version.ref = "tea" }\n[bundles]\nlogs = ["log"]\n',
        },
        {"dependency": ["io.tea:core 3.1", "x:log 1.2", "a:b 4.5"], "framework": ["Spring Boot 3.3.0"]},
    ),
    "pnpm": (
        {
            "package.json": '{"dependencies": {"react": "catalog:", "old": "npm:lodash@^4", '
            '"b": "catalog:x"}}',
            "pnpm-workspace.yaml": "catalog:\n  react: ^19.0.0\ncatalogs:\n  x: {b: 1.10}\n",
        },
        {"dependency": ["react ^19.0.0", "lodash ^4", "b 1.10"], "framework": ["React ^19.0.0"]},
    ),
    "cargo": (
        {
            "Cargo.toml": '[workspace.dependencies]\ncriterion = "0.5"\n',
            "cli/Cargo.toml": '[dependencies]\nrnd = { package = "rand", version = "0.9" }\n'
            "[dev-dependencies]\ncriterion.workspace = true\n",
        },
        {"dependency": [], "cli:dependency": ["rand 0.9"], "cli:dev-dependency": ["criterion 0.5"]},
    ),
    "python": (
        {
            "pyproject.toml": '[project]\nname = "tea_pot"\ndescription = "Pot"\n'
            'authors = [{name = "TeaAI"}]\n'
            "dependencies = [\"numpy>=1; os_name=='nt'\", \"numpy>=2; os_name!='nt'\"]\n"
            '[project.optional-dependencies]\nall = ["tea-pot[devices]"]\ndevices = ["pyserial"]\n'
            '[tool.hatch.version]\npath = "pot/__init__.py"\n',
            "pot/__init__.py": '__version__ = "1.4.0"\n',
            "VERSION": "0.1\n",
        },
        {
            "dependency": ["numpy"],
            "optional-dependency": ["pyserial"],
            "version": ["1.4.0"],
            "description": [],
            "author": [],
            "organization": ["TeaAI"],
        },
    ),
    "php": (
        {
            "composer.json": '{"require": {"php": "^8.3", "laravel/framework": "^12.0"}}',
            "package.json": '{"type": "module", "devDependencies": {"vite": "^6"}}',
        },
        {"language": ["PHP"], "runtime": ["PHP ^8.3"], "framework": ["Laravel ^12.0"]},
    ),
    "dotnet": (
        {
            "Pot.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net9.0'
            '</TargetFramework></PropertyGroup><ItemGroup><PackageReference Include="Npgsql" />'
            "</ItemGroup></Project>",
            "Directory.Packages.props": "<Project><ItemGroup>"
            '<PackageVersion Include="Npgsql" Version="8.0.1" />'
            "</ItemGroup></Project>",
            "Properties/launchSettings.json": '{"profiles": {// Local\n"a": {'
            '"applicationUrl": "http://localhost:5100",}}}',
        },
        {
            "language": ["C#"],
            "runtime": [".NET 9.0"],
            "framework": ["ASP.NET Core"],
            "dependency": ["Npgsql 8.0.1"],
            "database": ["PostgreSQL"],
            "port": ["5100 — http, dotnet run"],
        },
    ),
    "ruby": (
        {
            "Gemfile": 'gem "rails", "~> 8.0"\n# gem "old"\ngroup :test do\n  gem "rspec"\nend\ngem "pg"\n',
            "pot.gemspec": 'Gem::Specification.new do |s|\n  s.summary = "Brews tea on time"\nend\n',
            "lib/pot/version.rb": 'module Pot\n  VERSION = "2.0.1"\nend\n',
            ".ruby-version": "ruby-3.4.1\n",
        },
        {
            "dependency": ["rails ~> 8.0", "pg"],
            "dev-dependency": ["rspec"],
            "description": ["Brews tea on time"],
            "version": ["2.0.1"],
            "runtime": ["Ruby 3.4.1"],
        },
    ),
    "dart": (
        {
            "pubspec.yaml": "name: pot\ndescription: A new Flutter project.\ndependencies:\n"
            "  flutter: {sdk: flutter}\n"
        },
        {"language": ["Dart"], "description": [], "framework": ["Flutter"]},
    ),
    "swift": (
        {
            "Package.swift": "// swift-tools-version:6.0\n"
            '.package(url: "https://tea.dev/lid.git", from: "1.2.0")'
        },
        {"runtime": ["Swift >=6.0"], "dependency": ["tea.dev/lid 1.2.0"]},
    ),
    "cmake": (
        {
            "CMakeLists.txt": "project(pot VERSION 1.0 LANGUAGES CXX)\nfind_package(fmt 9 REQUIRED)\n"
            "if(ZIP)\n  find_package(ZLIB REQUIRED)\nendif()\n",
            "src/CMakeLists.txt": "project(part VERSION 7.0)\n",
        },
        {"version": ["1.0"], "src:version": [], "dependency": ["fmt 9"], "optional-dependency": ["ZLIB"]},
    ),
    "conda and pipenv": (
        {
            "environment.yml": "dependencies:\n- python=3.10\n- forge::numpy=1.26=py310\n"
            "- pip:\n  - rich>=13\n",
            "Pipfile": '[packages]\nclick = "*"\n[dev-packages]\nruff = "==0.5"\n',
        },
        {"runtime": ["Python 3.10"], "dependency": ["click", "numpy 1.26", "rich >=13"]},
    ),
    "elixir": (
        {
            "mix.exs": 'defmodule Pot do\n@version "0.3.0"\n[version: @version, elixir: "~> 1.15"]\n'
            '[{:phoenix, "~> 1.7"}, {:credo, "~> 1.0", only: :dev}]\nend\n'
        },
        {"version": ["0.3.0"], "framework": ["Phoenix ~> 1.7"], "dev-dependency": ["credo ~> 1.0"]},
    ),
    "deno": (
        {"deno.jsonc": '{"tasks": {"dev": "deno run a.ts"}, /* x */ "imports": {"a": "jsr:@std/path@^1.0"}}'},
        {"runtime": ["Deno"], "run": ["deno task dev — deno run a.ts"], "dependency": ["@std/path ^1.0"]},
    ),
    "sbt": (
        {
            "build.sbt": 'val v = "2.1"\nscalaVersion := "3.5.0"\n'
            'Seq("a" %% "b" % v, "a" %% "c" % "1" % Test)\n'
        },
        {"runtime": ["Scala 3.5.0"], "dependency": ["a:b 2.1"], "dev-dependency": ["a:c 1"]},
    ),
    "a clause before a licence": (
        {
            "README.md": "License: MIT with Commons Clause\n",
            "LICENSE": f'"Commons Clause" License v1.0\n\n{MIT}',
        },
        {"license": [], "license-text": ['"Commons Clause" License v1.0']},
    ),
    "a condition after a licence": (
        {"README.md": "", "LICENSE": f"{MIT}\n本软件禁止用于商业用途。\n"},
        {"license": [], "license-text": []},
    ),
    "notices": (
        {
            "README.md": "# pot\n\nPot 2.0 has been released today.\n\n本项目仅供学习交流使用。\n\n"
            ""
            "Brought to you by Kettle, the best kettle there is.\n"
        },
        {"description": []},
    ),
    "commands that are not the project's": (
        {
            "Makefile": "test:\n\tpytest\ntest_trivy:\n\ttrivy fs\n",
            "README.md": "# pot\n## :rocket: Getting Started\n`cd benchmark && cargo run`\n"
            "```sh\npython p_o_t.py schedule\npython p_o_t.py server\npython p_o_t.py other\n```\n"
            "## docker-compose\n```sh\ndocker-compose up -d\n```\n",
        },
        {
            "run": ["docker-compose up -d", "python p_o_t.py schedule", "python p_o_t.py server"],
            "test": ["make test — pytest"],
        },
    ),
    "filler": (
        {
            "README.md": "# pot\n\nThe small, quick, quiet, timer for green tea.\n",
            "composer.json": '{"description": "A small, quick timer for the green tea"}',
            "package.json": '{"description": "Pot frontend", "author": "Ann Lee & contributors"}',
            "compose.test.yml": "services:\n  a: {image: alpine}\n  b: {image: ghcr.io/pot/pot-worker}\n",
            ".env.example": "".join(f"HIDE_{c}=\n" for c in "ABCDEFG") + "# Hides all\nHIDE_H=\nDB_URL=\n",
            ".github/workflows/a.yml": "name: Rust\njobs: {a: {steps: [{run: cargo test}]}}\n",
            ".github/workflows/b.yml": "name: Validate metadata\n",
        },
        {
            "description": ["A small, quick timer for the green tea"],
            "organization": [],
            "service": [],
            "env": ["DB_URL", *(f"HIDE_{c}" for c in "ABCDE"), "HIDE_H — Hides all"],
            "ci": ["GitHub Actions — Rust (test), a.yml"],
        },
    ),
    "a list of licences": (
        {
            "go.mod": "module pot\n",
            "COPYING": f"Files: *\nLicense: zlib/libpng\n\nFiles: a.js\nLicense: MIT\n\n{MIT}",
        },
        {"license": ["Zlib"]},
    ),
    "test projects": (
        {
            "Pot.sln": "",
            "manual/Pot.ManualTest.csproj": NET,
            "src/Pot.csproj": NET,
            "unit/Unit.csproj": NET.replace("</Project>", '<PackageReference Include="xunit.v3"/></Project>'),
        },
        {"manual:runtime": [], "unit:runtime": [], "src:runtime": [".NET 8.0"]},
    ),
    "a slogan": (
        {"README.md": "Tea for a better world\n\n## Introduction\n\nPot is a timer for tea. Try it.\n"},
        {"description": ["Pot is a timer for tea."]},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_a_project_gives_exactly_these_values(site, files, expected):
    for path, text in files.items():
        site.source(f"pot/{path}", text)
    (project,), reader = survey(site.vault_dir).projects, SourceReader(site.vault_dir)
    assert [reader.reading(file).error for file in project.files if reader.reading(file).error] == []
    values = {key: [] for key in expected}
    for file, findings in select({file: reader.reading(file).findings for file in project.files}):
        for finding in findings:
            values.get(f"{file.component}:{finding.attribute}".lstrip(":"), []).append(finding.value)
    assert values == expected


def test_calendar_versions_are_releases(site):
    site.source("pot/README.md", "# pot\n")
    site.source("pot/CHANGELOG.md", "## Version 2024.10.22-7ca5\n\n- Add a lid (see #12)\n")
    site.up("--yes")
    assert site.facts("pot", "release") == {"2024.10.22-7ca5 — Add a lid": "active"}


def test_old_news_and_other_software_are_no_mentions(site):
    site.source("db/compose.yaml", "services:\n  a: {image: mysql}\n  b: {image: redis}\n")
    site.source("db/README.md", "# db\n")
    site.source("pot/README.md", "# pot\n\nIt can share a Redis.\n")
    site.source("pot/CHANGES.md", "| Jul 2 | Drop MySQL |\n")
    site.source("pot/docs/related-software.md", "Kettle is a fork with MySQL.\n")
    site.up("--yes")
    assert list(site.facts("pot", "mentions")) == ["Redis"]


def test_a_manifest_that_cannot_be_read_is_named(site):
    site.source("pot/pot.cabal", "name: pot\n")
    assert any("code/pot/pot.cabal" in warning and "Cabal" in warning for warning in site.up()["warnings"])
