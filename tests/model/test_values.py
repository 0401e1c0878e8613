import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.model.values import agree, quote_holds, subject, value_key


@pytest.mark.parametrize(
    ("attribute", "first", "second"),
    [
        ("database", "postgres:16", "ＰｏｓｔｇｒｅＳＱＬ 16"),
        ("license", "Apache License, Version 2.0", "Apache-2.0"),
        ("license", "MIT/Apache-2.0", "Apache-2.0 OR MIT"),
        ("license", "GPLv3", "GPL-3.0"),
        ("version", "v1.2", "1.2.0"),
        ("version", "1.0.0-beta.1", "1.0.0b1"),
        ("runtime", "Java 1.8", "JDK 8"),
        ("runtime", "node >= 18", "Node.js >=18"),
        ("date", "2024年5月1日", "May 1st, 2024"),
        ("status", "已采纳", "Accepted"),
        ("remote", "git@example.com:team/tea.git", "https://example.com/team/tea"),
        ("dependency", "Typing_Extensions>=4,<5", "typing-extensions <5, >=4"),
    ],
)
def test_two_spellings_of_one_value(attribute, first, second):
    assert value_key(attribute, first) == value_key(attribute, second)


@pytest.mark.parametrize(
    ("attribute", "first", "second"),
    [
        ("database", "PostgreSQL", "PostgreSQL 16"),
        ("database", "PostgreSQL 16", "postgres:16.2"),
        ("runtime", "Python >=3.9,<4", "Python 3.12"),
        ("runtime", "Python 3.9-3.12", "Python 3.11"),
        ("runtime", "Python 3.8+", "Python 3.10"),
        ("runtime", "Python 3.8 及以上", "Python 3.10"),
        ("runtime", "Node.js ^18 || >=22", "Node.js 24"),
        ("runtime", "Python 3.11", "Node 20"),
        ("license", "BSD", "BSD-3-Clause"),
        ("license", "MIT OR Apache-2.0", "MIT"),
        ("license", "GPL-2.0-or-later", "GPL-3.0"),
        ("version", "1.2", "1.2.3"),
        ("date", "2024-05", "2024-05-01"),
    ],
)
def test_different_values_that_agree(attribute, first, second):
    assert value_key(attribute, first) != value_key(attribute, second)
    assert agree(attribute, [first], [second])
    assert agree(attribute, [second], [first])


@pytest.mark.parametrize(
    ("attribute", "first", "second"),
    [
        ("database", "MySQL", "PostgreSQL 16"),
        ("database", "PostgreSQL 14", "PostgreSQL 16"),
        ("runtime", "Python >=3.11", "Python 3.9"),
        ("runtime", "Python 3.1", "Python 3.10"),
        ("runtime", "Python >=3.8,<3.12", "Python 3.12"),
        ("runtime", "Node.js ^18 || >=22", "Node.js 20"),
        ("license", "LGPL-3.0", "GPL-3.0"),
        ("license", "BSD-2-Clause", "BSD-3-Clause"),
        ("version", "1.1", "1.10"),
        ("version", "1.2.0", "1.2.3"),
        ("language-level", "C", "C++"),
    ],
)
def test_values_that_disagree(attribute, first, second):
    assert not agree(attribute, [first], [second])
    assert not agree(attribute, [second], [first])


def test_one_value_in_common_is_agreement():
    assert agree("database", ["MySQL", "SQLite"], ["SQLite 3"])


def test_a_subject_has_no_version():
    assert subject("dependency", "click >=8.1") == subject("dependency", "Click>=8") == "click"
    assert subject("base-image", "python:3.11") == subject("base-image", "python:3.12-slim")
    assert subject("release", "1.2.0 (2024-05-01)") == subject("release", "1.2.0")
    assert subject("runtime", "Python 3") != subject("runtime", "Node.js 20")


@pytest.mark.parametrize(
    ("attribute", "value", "quote", "holds"),
    [
        ("database", "PostgreSQL 16", "image: postgres:16", True),
        ("database", "MySQL", "数据库用的是MySQL。", True),
        ("database", "PostgreSQL 16", "PostgreSQL 14, on 16 cores", False),
        ("database", "PostgreSQL 1", "postgres:16", False),
        ("language", "Go", "Made at Google", False),
        ("language", "C", "Written in C++", False),
        ("language", "Python", 'requires = ["hatchling"]', False),
        ("license", "MIT", "Please submit a patch", False),
        ("license", "GPL-3.0", "LGPL-3.0", False),
        ("version", "1.2", "version = 1.2.3", False),
        ("dependency", "click >=8", "click<8", False),
        ("description", "A tea timer", "A [tea](https://example.com) **timer**", True),
        ("note", "...", "anything", False),
    ],
)
def test_a_quote_holds_whole_words(attribute, value, quote, holds):
    assert quote_holds(attribute, value, quote) is holds


def test_a_format_implies_its_language_but_no_version():
    assert quote_holds("runtime", "Go >=1.22", "go 1.22", implied=True)
    assert quote_holds("language", "Rust", "[package]", implied=True)
    assert not quote_holds("runtime", "Python >=3.12", 'requires-python = ">=3.11"', implied=True)
    assert not quote_holds("database", "MySQL", "image: postgres", implied=True)


@given(st.sampled_from(["database", "runtime", "version", "license", "remote", "x"]), st.text(), st.text())
def test_agreement_is_symmetric_and_reflexive(attribute, first, second):
    assert agree(attribute, [first], [first])
    assert agree(attribute, [first], [second]) == agree(attribute, [second], [first])
