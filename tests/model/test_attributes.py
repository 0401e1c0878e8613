import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.model import attributes
from vault_tool.model.attributes import canonical, holds_many, known, label, rank
from vault_tool.model.catalogue import TECHNOLOGIES
from vault_tool.model.technologies import technology_in, technology_named


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("数据库", "database"),
        ("**Licence**", "license"),
        ("ＤＡＴＡＢＡＳＥ：", "database"),
        ("Base Image", "base-image"),
        ("Brew  Time", "brew-time"),
    ],
)
def test_a_name_is_read_however_it_is_written(written, name):
    assert canonical(written) == name


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_label_reads_back(lang):
    assert [canonical(label(name, lang)) for name in attributes._ATTRIBUTES] == list(attributes._ATTRIBUTES)


@given(st.text())
def test_an_unknown_label_reads_back(name):
    assert canonical(label(canonical(name), "zh")) == canonical(name)


def test_only_declared_attributes_hold_many():
    assert holds_many("简介")
    assert not any(map(holds_many, ["database", "license", "version", "runtime", "brew-time"]))
    assert not known("brew-time")
    assert rank("description") < rank("database") < rank("brew-time") < rank("dependency")


def test_no_two_technologies_share_a_name():
    assert all(technology_named(n) == t for t in TECHNOLOGIES for n in (t.name, *t.aliases, *t.spellings))


@pytest.mark.parametrize(
    ("attribute", "value", "name", "linked"),
    [
        ("database", "postgres 16", "PostgreSQL", "postgres"),
        ("language", "C++", "C++", "C++"),
        ("runtime", "Node.js >=18", "Node.js", "Node.js"),
        ("base-image", "docker.io/library/python:3.12-slim", "Python", "python"),
        ("dependency", "github.com/gin-gonic/gin v1.10.0", "Gin", "github.com/gin-gonic/gin"),
    ],
)
def test_the_technology_in_a_value(attribute, value, name, linked):
    technology, start, end = technology_in(attribute, value)
    assert (technology.name, value[start:end]) == (name, linked)


@pytest.mark.parametrize(
    ("attribute", "value"),
    [
        ("description", "A Python tool"),
        ("dev-dependency", "react"),
        ("dependency", "react-is ^18"),
        ("service", "prom/node-exporter:v1"),
        ("language", "Google"),
    ],
)
def test_a_value_about_no_technology(attribute, value):
    assert technology_in(attribute, value) is None
