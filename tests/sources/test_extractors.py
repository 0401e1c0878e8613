import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.sources.extractors import extract

LOGIN = "deploy:" + "hunter" + "2222@"
# Format, text, and every finding.
CASES = {
    "pyproject": (
        "pyproject",
        '[project]\nversion = "1.0" # was 0.9\nrequires-python = ">=3.11"\nlicense = {text = "MIT License"}\n'
        'authors = [{email = "a@tea.dev", name = "Example Author"}, {name = "Tea contributors"}]\n'
        f'dependencies = [\n  "Flask[async]>=3; os_name == \'nt\'",\n  "kettle @ git+https://{LOGIN}tea.dev/k",\n]\n'
        '[project.optional-dependencies]\ntest = ["pytest"]\n[project.scripts]\ntea = "tea:main"\n',
        "version=1.0; license=MIT; author=Example Author; organization=Tea contributors; command=tea; "
        "runtime=Python >=3.11; language=Python; dependency=Flask >=3; framework=Flask >=3; "
        "dependency=kettle; dev-dependency=pytest",
    ),
    "poetry": (
        "pyproject",
        '[tool.poetry]\nauthors = ["Example Author <a@tea.dev>"]\n'
        '[tool.poetry.dependencies]\npython = "^3.9"\n'
        'rich = {optional = true, version = "^13"}\n[tool.poetry.group.lint.dependencies]\nruff = "*"\n',
        "author=Example Author; runtime=Python ^3.9; language=Python; "
        "optional-dependency=rich ^13; dev-dependency=ruff",
    ),
    "setup.cfg": (
        "setup_cfg",
        "[metadata]\nname = tea\nversion = attr: tea.v\n[options]\ninstall_requires =\n"
        "    click>=8\n    rich\n"
        "[options.entry_points]\nconsole_scripts =\n    tea = tea:main\n",
        "language=Python; dependency=click >=8; dependency=rich; command=tea",
    ),
    "setup.py": (
        "setup_py",
        'needs = ["six"]\nsetup(description="泡茶计时器", version="1.0", install_requires=needs, url=find())',
        "language=Python; description=泡茶计时器; version=1.0; dependency=six",
    ),
    "requirements": (
        "requirements",
        "-r base.txt\nclick==8.1 \\\n    --hash=sha256:ab\n    # via -r requirements.in\n"
        "idna==3\n    # via httpx\n"
        "rich  # colours\n",
        "dependency=click ==8.1; dependency=rich; language=Python",
    ),
    "package.json": (
        "package_json",
        '{"config":{"version":"9"},"name":"@tea/pot","version":"2.0.0",'
        '"description":"\\u7eff\\u8336 \\"pot\\"",'
        '"author":"Example Author <a@tea.dev> (https://tea.dev)","bin":"cli.js","engines":{"node":">=20"},'
        f'"dependencies":{{"lid":"git+https://{LOGIN}tea.dev/lid"}}}}',
        'description=绿茶 "pot"; version=2.0.0; language=JavaScript; runtime=Node.js >=20; '
        "author=Example Author; "
        "command=pot; dependency=lid",
    ),
    "stub package.json": ("package_json", '{"type": "module", "main": "./index.js"}', ""),
    "cargo": (
        "cargo",
        '[workspace.package]\nversion = "0.2.0"\n[workspace.dependencies]\nserde = "1"\n[package]\n'
        "version.workspace = true\n[dependencies]\nserde.workspace = true\n"
        "[dependencies.clap]\nversion = '4'\n"
        '[target.\'cfg(unix)\'.dev-dependencies]\nnix = { version = "0.27" }\n[[bin]]\nname = "tea"\n',
        "language=Rust; version=0.2.0; command=tea; dependency=serde 1; "
        "dependency=clap 4; dev-dependency=nix 0.27",
    ),
    "go.mod": (
        "go_mod",
        "module tea\ngo 1.22\nrequire a.dev/x v1.0.0\nrequire (\n\ta.dev/y v2.0.0 // indirect\n)\n"
        "exclude (\n\ta.dev/z v1.0.0\n)\n",
        "language=Go; runtime=Go >=1.22; dependency=a.dev/x v1.0.0",
    ),
    "pom.xml": (
        "maven",
        '<project xmlns="urn:pom"><!-- 绿茶 --><parent><version>9</version></parent><version>1.0</version>'
        "<properties><java.version>17</java.version></properties><dependencies>\n"
        "<dependency><groupId>org.tea</groupId><artifactId>pot</artifactId><version>2.1</version></dependency>\n"
        "<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>${v}</version>"
        "<scope>test</scope></dependency></dependencies></project>",
        "version=1.0; runtime=Java >=17; language=Java; dependency=org.tea:pot 2.1; "
        "dev-dependency=junit:junit",
    ),
    "gradle": (
        "gradle",
        "plugins { id 'java' }\nsourceCompatibility = JavaVersion.VERSION_1_8\ndependencies {\n"
        "  implementation(\"org.tea:pot:2.1\")\n  // api 'org.tea:old:1'\n"
        '  testImplementation "junit:junit:$v"\n}\n',
        "language=Java; runtime=Java >=8; dependency=org.tea:pot 2.1; dev-dependency=junit:junit",
    ),
    "dockerfile": (
        "dockerfile",
        "FROM --platform=$P node:20 AS assets\nfrom python:3.12-slim as base\nFROM base\n",
        "base-image=node:20; base-image=python:3.12-slim; runtime=Python 3.12; stack=Docker",
    ),
    "compose": (
        "compose",
        "services:\n  app: {build: ., image: tea}\n  db:\n    image: 'postgres:${TAG:-16}-alpine'\n"
        "  cache: {image: 'redis:7'}\n  mail: {image: axllent/mailpit}\n",
        "database=PostgreSQL 16; service=Redis 7; stack=Docker; "
        "run=docker compose up — starts app, db, cache, mail; service=axllent/mailpit",
    ),
    "license": ("license", "   Apache License\n   Version 2.0, January 2004\n", "license=Apache-2.0"),
    "https remote": (
        "git_config",
        f'[remote "fork"]\n\turl = https://tea.dev/fork\n[remote "origin"]\n\turl = https://{LOGIN}tea.dev/a/pot.git\n',
        "remote=tea.dev/a/pot",
    ),
    "ssh remote": (
        "git_config",
        '[remote "origin"]\n\turl = git@tea.dev:a/pot.git\n',
        "remote=tea.dev/a/pot",
    ),
    "local remote": ("git_config", '[remote "origin"]\n\turl = ../other/pot\n', ""),
    "readme": (
        "readme",
        "---\nversion: 1.10\n---\n# pot\n[![CI](a.svg)](b) [English](c) | [中文](d)\n\nBrews **tea** on\n"
        "[time](e). And more.\n\n**License**: MIT\n- 数据库：MySQL 8.0（主库）\n\n"
        "| Runtime | Python 3.11+ |\n\n"
        "```\nDatabase: SQLite\n```\n## Options\n- database: `postgres`\n- version: 2.0\n"
        "## Authors\n- Example Author <a@tea.dev>\n",
        "version=1.10; license=MIT; database=MySQL 8.0; runtime=Python 3.11+; author=Example Author; "
        "description=Brews tea on time.",
    ),
    "late definition": (
        "readme",
        "# pot\n\nGood tea takes patience. Few have it.\n\nEnter Pot. Pot is a timer for tea. Try it.",
        "description=Pot is a timer for tea.",
    ),
    "html": (
        "readme",
        '<h1 align="center">pot</h1>\n<p align="center"><img src="a.png"></p>\n'
        "<p>A timer for tea &amp; coffee</p>",
        "description=A timer for tea & coffee",
    ),
    "not facts": (
        "readme",
        "# pot\n## Setup\nDatabase: `pot_dev`\nDatabase: no longer MySQL\n"
        "Version: see the tags\nAuthors: See AUTHORS",
        "",
    ),
    "changelog": (
        "changelog",
        "# Changes\n## 2.0.0 (unreleased)\n## [1.2.0](https://tea.dev/v1.1.0...v1.2.0) (2024-05-01)\n"
        "- Bump x 3.0.1 (2024-04-01)\n### Upgrading from 1.0\n\nVersion 1.1\n---\n\n"
        "Released 3 March 2024\n\n## v1.0\n",
        "version=1.2.0; release=1.2.0 (2024-05-01) — Bump x 3.0.1 (2024-04-01); "
        "release=1.1 (2024-03-03); release=1.0",
    ),
    "decision": (
        "decision",
        "# ADR-7: 改用轮询\n\n- 状态：已采纳\n- 日期：2024年3月8日\n\n## 决定\n\n每分钟轮询一次。不用推送。\n"
        "",
        "status=已采纳; date=2024-03-08; decision=每分钟轮询一次。; title=改用轮询",
    ),
}


def findings(kind, text):
    reading = extract(kind, text, "code/pot/file")
    found = reading.findings + reading.releases + reading.decision
    for finding in found:
        assert finding.quote in text
        assert finding.quote.partition("\n")[0] in text.split("\n")[finding.line - 1]
    return found


@pytest.mark.parametrize(("kind", "text", "expected"), CASES.values(), ids=CASES)
def test_a_format_gives_exactly_its_facts(kind, text, expected):
    found = findings(kind, text)
    assert "; ".join(f"{finding.attribute}={finding.value}" for finding in found) == expected
    assert not any("@tea.dev" in finding.quote or "hunter" in finding.quote for finding in found)


@pytest.mark.parametrize(("kind", "text", "_"), CASES.values(), ids=CASES)
def test_a_file_cut_anywhere_is_read_or_refused(kind, text, _):
    for end in range(0, len(text), 3):
        with contextlib.suppress(ValueError):
            findings(kind, text[:end])


@given(
    st.sampled_from(list(CASES.values())),
    st.integers(0, 400),
    st.text("[]{}\"'=:,.#\n <>*`|茶\\", max_size=4),
)
def test_quotes_stay_verbatim_in_a_damaged_file(case, place, noise):
    kind, text, _ = case
    with contextlib.suppress(ValueError):
        findings(kind, text[:place] + noise + text[place:])


def test_an_argument_built_from_itself_stays_small():
    found = extract("dockerfile", "ARG A=1\n" + "ARG A=$A$A\n" * 20 + "FROM tea:$A\n", "a").findings
    assert found and all(len(finding.also) <= 8 for finding in found)


def test_only_a_whole_manifest_is_complete():
    assert extract("requirements", "click\n", "a").complete
    assert not extract("requirements", "click>=\n", "a").complete
    assert not extract("pyproject", "", "a").complete
    assert not extract("gradle", "dependencies {\n", "a").complete
    assert not extract("readme", "Database: MySQL", "a").complete


def test_code_in_restructuredtext_is_not_read():
    text = (
        "pot\n===\n\n.. image:: a.svg\n   :target: b\n\nA timer for `tea <c>`_ lovers.\n"
        "\nRun::\n\n  Version: 2.0\n"
    )
    assert [f.value for f in extract("readme", text, "a/README.rst").findings] == ["A timer for tea lovers."]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("- Database: ~~MySQL~~ PostgreSQL", ["PostgreSQL"]),
        ("License: <del>GPL-3.0</del> MIT", ["MIT"]),
        ("- ~~Database: MySQL~~", []),
        ("Database: MySQL 5.7 -> PostgreSQL 16", ["PostgreSQL 16"]),
        ("Database: MySQL (deprecated), SQLite", ["SQLite"]),
        ("数据库：MySQL（已弃用）、SQLite", ["SQLite"]),
        ("框架：已从 Flask 迁移到 FastAPI", []),
        ("作者：待补充", []),
        ("| `$status` | response status |", []),
        ("- `--port`: 8000", []),
    ],
)
def test_what_a_readme_takes_back_or_leaves_blank_is_no_fact(line, values):
    found = findings("readme", f"# Tea\n\n{line}\n")
    assert [finding.value for finding in found if finding.attribute != "description"] == values
