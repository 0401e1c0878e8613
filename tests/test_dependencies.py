"""What we rely on in other packages, beyond their documented interfaces."""

import sqlite3
import tomllib
import warnings
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from vault_tool.index import hanzi, sqlite_support
from vault_tool.model import segmenting

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_the_lock_file_satisfies_what_is_declared():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    # An index option, a URL or a path would fail to parse here, or have no version.
    locked = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [(canonicalize_name(pin.name), next(iter(pin.specifier)).version) for pin in locked]
    extras = [group for name, group in PROJECT["optional-dependencies"].items() if name != "semantic"]
    for wanted in (Requirement(line) for group in [PROJECT["dependencies"], *extras] for line in group):
        if wanted.name == PROJECT["name"]:  # One extra includes another.
            continue
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert any(version in wanted.specifier for version in versions), f"Run `make lock` for {wanted}."


def test_our_jieba_tokenizer_cuts_as_the_stock_one_does(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    stock = jieba.Tokenizer()
    stock.tmp_dir = str(tmp_path)
    text = "订单服务使用数据库保存杭研大厦的记录"
    assert segmenting.words(text) == stock.lcut(text)
    assert "数据库" in segmenting.words(text)


def test_the_opencc_tables_are_where_and_as_we_expect():
    assert "".join(map(hanzi.simplified, "資料庫與軟體裡")) == "资料库与软体里"
    assert "软体" in hanzi.regional_synonyms("软件")


@pytest.fixture
def unchecked_sqlite(orders):
    sqlite_support.require_sqlite.cache_clear()
    yield orders
    sqlite_support.require_sqlite.cache_clear()


@pytest.mark.parametrize("command", [("search", "orders"), ("up",), ("reindex",)])
def test_an_old_sqlite_is_named_and_nothing_changes(unchecked_sqlite, monkeypatch, command):
    site = unchecked_sqlite
    site.source("orders/README.md", "# Orders\n\nDatabase: MySQL 8\n")
    before = site.state()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    result = site.run(*command)
    assert result.code == 1
    assert "SQLite 3.31.1, and `wiki` needs 3.32 or later" in result.err
    assert site.state() == before


def test_a_sqlite_without_fts5_is_named_and_the_cache_is_kept(unchecked_sqlite, monkeypatch):
    class WithoutFts5(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace("USING fts5", "USING absent"), *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **more: connect(*args, factory=WithoutFts5, **more))
    cache = unchecked_sqlite.root / ".wiki/cache.sqlite"
    before = cache.read_bytes()
    result = unchecked_sqlite.run("search", "orders")
    assert result.code == 1
    assert "without the FTS5 extension" in result.err
    assert cache.read_bytes() == before
