"""An extractor gives only the values that a reader can use."""

import pytest

from vault_tool.sources.extractors import extract
from vault_tool.sources.shell_commands import command_kind

GO = 'Url string `env:"DB_URL"`\nKey string `env:"KEY_FILE"`\nPrefixLookuper("SHOP_")\nlog("SHOP_DB_URL")\n'
STEPS = "name: CI\non: push\njobs:\n  job:\n    steps:\n      - run: {}\n"


@pytest.mark.parametrize(
    ("kind", "text", "attribute", "values"),
    [
        ("settings_code", GO, "env", ["SHOP_DB_URL"]),
        ("settings_code", 'KEY = envsecret("SECRET_KEY")\n', "env", ["SECRET_KEY"]),
        ("ci", STEPS.format("dotnet test --no-build"), "test", ["dotnet test — CI, ci.yml"]),
        ("ci", STEPS.format("cargo +${{ matrix.rust }} test"), "test", ["cargo test — CI, ci.yml"]),
        ("composer", '{"scripts": {"test": ["phpunit", "rm cache"]}}', "test", ["composer test — phpunit"]),
        ("readme", "# Shop: a store for tea\n\nEnjoy your next cup!\n", "description", ["a store for tea"]),
        ("readme", "# shop\n\nThe steps can be found in the wiki.\n", "description", []),
        ("package_json", '{"scripts": {"start": "NODE_ENV=test karma start"}}', "run", []),
        ("package_json", '{"scripts": {"dev": "jest && node ."}}', "run", ["npm run dev — jest && node ."]),
        (
            "readme",
            "# Shop\n\nShop powers the https://tea.dev store.\n\nIt lets growers sell tea.\n",
            "description",
            ["Shop powers the https://tea.dev store."],
        ),
        ("readme", "## Environment\n\n| DB_HOST | db |\n", "env", ["DB_HOST"]),
        ("readme", "Build and run `./src/shop.sln`.\n", "run", []),
        ("readme", "```sh\nmvn package [-P<db> [-Pnative]] [-q]\n```\n", "build", ["mvn package"]),
        ("readme", "| 状态 | 说明 |\n|---|---|\n| 禁用 | 不使用 |\n", "status", []),
        (
            "readme",
            "Tea made easy.\n\n## About\n\nThis project is a tea shop.\n",
            "description",
            ["This project is a tea shop."],
        ),
        (
            "readme",
            "Tea for all! Sells it by the gram.\n",
            "description",
            ["Tea for all! Sells it by the gram."],
        ),
        (
            "readme",
            "> [!NOTE]\n> Bye.\n>\n> It was made long ago.\n\nA shop for loose tea.\n",
            "description",
            ["A shop for loose tea."],
        ),
        (
            "readme",
            "# shop\n\n## [Help us](https://tea.dev)\n\nA shop for loose tea.\n",
            "description",
            ["A shop for loose tea."],
        ),
    ],
)
def test_a_value_is_one_that_a_reader_can_use(kind, text, attribute, values):
    findings = extract(kind, text, "code/shop/.github/workflows/ci.yml").findings
    assert [finding.value for finding in findings if finding.attribute == attribute] == values


def test_a_ticket_is_not_what_a_release_changed():
    text = "## 2.0.1\n\n- [issue #5](https://tea.dev/5) The cart keeps its tea\n"
    (release,) = extract("changelog", text, "code/shop/CHANGELOG.md").releases
    assert release.value == "2.0.1 — The cart keeps its tea"


@pytest.mark.parametrize(("command", "kind"), [("pnpm run -r build", "build"), ("uv run main.py", "run")])
def test_a_runner_does_not_hide_its_task(command, kind):
    assert command_kind(command) == kind


@pytest.mark.parametrize(
    "command",
    [
        "mvn -B clean integration-test package docker:build docker:push",
        "mvn verify deploy",
        "./gradlew build publish",
        "docker buildx build --push -t shop .",
        "npm run build && npm publish",
        "make test && rm -rf data",
    ],
)
def test_what_ships_or_deletes_is_no_everyday_command(command):
    assert command_kind(command) == ""


@pytest.mark.parametrize(
    "command", ["dotnet publish", "docker run --rm --publish 80:80 shop", "mvn clean package"]
)
def test_a_harmless_command_with_such_a_word_keeps_its_kind(command):
    assert command_kind(command) in ("run", "build")


def test_a_product_is_no_person():
    findings = extract("package_json", '{"author": "Tea 2"}', "code/tea2_desktop/package.json").findings
    assert [finding.attribute for finding in findings] == ["organization"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("This repository is now closed to changes.\n\nMessage from Ann Lee\n", []),
        (
            "Since the shop opened, four years have passed.\n\nShop sells loose tea.\n",
            ["Shop sells loose tea."],
        ),
        ("The menus are available in\n\n- English\n", []),
        ("Shop will help you sell loose tea.\n", ["Shop will help you sell loose tea."]),
        ("Host your own tea shop, it is free.\n", ["Host your own tea shop, it is free."]),
        ("## What\n\n[Shop](https://tea.dev) is a store for tea.\n", ["Shop is a store for tea."]),
    ],
)
def test_news_is_no_description(text, values):
    findings = extract("readme", f"# shop\n\n{text}", "code/shop/README.md").findings
    assert [finding.value for finding in findings if finding.attribute == "description"] == values


def test_a_description_that_opens_with_another_name_is_passed_over():
    text = "# shop\n\n> - [Kettle](https://example.org/k): A tool that boils water.\n\nSells tea to cafés.\n"
    assert [f.value for f in extract("readme", text, "code/shop/README.md").findings] == [
        "Sells tea to cafés."
    ]


def test_an_undated_development_version_is_no_release():
    text = "# Changelog\n\n## 2.1.0.dev\n\n- Add cups\n\n## 2.0.0\n\n- Add pots\n"
    assert [r.value for r in extract("changelog", text, "code/shop/CHANGELOG.md").releases] == [
        "2.0.0 — Add pots"
    ]
