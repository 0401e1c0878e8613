from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest

from vault_tool.model.values import agree
from vault_tool.sources.decode import decode
from vault_tool.sources.discover import survey
from vault_tool.sources.mentions import find_mentions
from vault_tool.sources.reader import SourceReader, locate


def disagreements(vault_dir):
    reader, stated = SourceReader(vault_dir), defaultdict(lambda: defaultdict(list))
    for project in survey(vault_dir).projects:
        for file in project.files:
            assert not reader.reading(file).error
            for finding in reader.reading(file).findings:
                stated[project.title, file.component, finding.attribute][file.id].append(finding.value)
    return [
        key for key, by in stated.items() if not all(agree(key[2], *p) for p in combinations(by.values(), 2))
    ]


def test_the_examples_hold_one_conflict(sources):
    vault_dir = sources({}, folder=Path(__file__).parents[2] / "examples")
    assert disagreements(vault_dir) == [("orders", "", "database")]


def test_variants_of_one_file_do_not_disagree(sources):
    files = {
        "README.md": "Database: PostgreSQL",
        "LICENSE-MIT": "MIT License",
        "LICENSE-APACHE": "Apache License\nVersion 2.0",
        "COPYING": "GNU GENERAL PUBLIC LICENSE Version 3",
        "COPYING.LESSER": "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
        "Dockerfile": "FROM python:3.12",
        "Dockerfile.old": "FROM python:3.9",
        "compose.yaml": "services: {cache: {image: redis}}",
        "compose.test.yaml": "services: {db: {image: mysql}}",
        "web/package.json": '{"engines": {"node": ">=20"}}',
        "web/scripts/old/Dockerfile": "FROM node:12",
        "docs/design.md": "Version: 9.0",
        "package.json": '{"version": "1.0.0", "license": "LGPL-3.0"}',
    }
    assert disagreements(sources(files)) == []


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("数据库：MySQL\n", ["gbk", "utf-16", "utf-8-sig", "utf-8"]),
        ("# demo\n\nA tool — small.\n\n许可证：MIT\n", ["gbk", "utf-16"]),
        ("# 訂單\n\n處理訂單的服務。\n", ["big5", "gbk"]),
        ("Author: José García\n", ["cp1252", "utf-8"]),
    ],
)
def test_short_files_decode(text, encodings):
    assert {decode(text.replace("\n", "\r\n").encode(encoding)) for encoding in encodings} == {text}


def test_the_version_ignores_the_newline_style(sources):
    vault_dir = sources({"a/README.md": "x\ny\n", "b/README.md": "x\r\ny\r\n", "c/README.md": "x\nz\n"})
    a, b, c = (SourceReader(vault_dir).version(project.files[0]) for project in survey(vault_dir).projects)
    assert a == b != c


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("package.json", '{"name": "tea",', "not valid JSON"),
        ("package.json", "[" * 100_000, "nested too deeply"),
        ("pyproject.toml", "[project", "not valid TOML"),
        ("pom.xml", "<project><name>", "not valid XML"),
        ("pom.xml", '<!DOCTYPE p [<!ENTITY a "b">]><project/>', "entities"),
        ("go.mod", "module tea\nrequire (\n", "never closed"),
        ("compose.yaml", "services: [", "not valid YAML"),
        ("README.md", "x" * 2_000_001, "larger than 2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_gives_its_cause(sources, name, content, cause):
    vault_dir = sources({".git/HEAD": "", name: content})
    reading = SourceReader(vault_dir).reading(survey(vault_dir).projects[0].files[0])
    assert cause in reading.error
    assert not reading.complete


def test_only_allowed_files_are_identified_and_read(sources, code, tmp_path):
    vault_dir = sources(
        {"绿 茶/main.py": "x\r\n", ".env": "x", "out/a.md": "x", ".gitignore": "out/", ".git/HEAD": "x"}
    )
    (tmp_path / "outside.md").write_text("x")
    (code / "link.md").symlink_to(tmp_path / "outside.md")
    (vault_dir.root / "raw").mkdir()
    (vault_dir.root / "raw/talk.md").write_text("said")
    reader, path = SourceReader(vault_dir), code / "绿 茶/main.py"
    assert {reader.identify(form) for form in (path, path.as_uri(), "code/绿 茶/main.py")} == {
        "code/绿 茶/main.py"
    }
    assert reader.text("code/绿 茶/main.py") == "x\n"
    assert reader.text(reader.identify(vault_dir.root / "raw/talk.md")) == "said"
    for name in (".env", "out/a.md", "link.md", "../outside.md", ".git/HEAD"):
        assert reader.identify(code / name) is None
        assert reader.text(f"code/{name}") is None
        assert not reader.exists(f"code/{name}")


def test_a_quote_is_located_exactly():
    assert locate("a\r\nb\r\nc", "b\nc") == 2
    assert locate("a  b", "a b") is None
    assert locate("a", "") is None


@pytest.mark.parametrize(
    ("text", "name", "mentioned"),
    [
        ("It ships orders to customers.", "orders", False),
        ("Click here. Requests are logged.", "click", False),
        ("Call `app` to start the app.", "app", False),
        ("Go to the settings.", "Go", False),
        ("It is written in Go.", "Go", True),
        ("It calls `orders` at checkout.", "orders", True),
        ("It calls the orders service.", "orders", True),
        ("See [requests](https://example.com).", "requests", True),
        ("结账时调用 orders 创建订单。", "orders", True),
        ("Levels come from stock-sync.", "stock-sync", True),
        ("Levels come from stock-sync-old.", "stock-sync", False),
        ("See https://example.com/?q=pypinyin", "pypinyin", False),
        ("```\npypinyin\n```", "pypinyin", False),
        ("我们用订单系统处理退款。", "订单系统", True),
        ("他是研究生命科学的。", "研究生", False),
    ],
)
def test_a_name_is_told_from_a_word(text, name, mentioned):
    found = find_mentions(text, "code/a/README.md", [name, "unrelated"])
    assert [finding.value for finding in found] == [name] * mentioned
    assert all(finding.quote in text and name in finding.quote for finding in found)


def test_a_name_inside_a_longer_word_does_not_hide_its_later_mention():
    text = "Straße: a plugin for logins.\n\nBuilt with the `Gin` library, in the beginning.\n"
    [found] = find_mentions(text, "code/a/README.md", ["Gin"])
    assert found.line == 3


def test_a_mention_quotes_no_address():
    [found] = find_mentions("\nAsk team@tea.dev about pypinyin.", "code/a/README.md", ["pypinyin"])
    assert (found.quote, found.line) == ("pypinyin", 2)
