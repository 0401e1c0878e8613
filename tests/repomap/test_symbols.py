import pytest
from support import fake_token

from vault_tool.repomap.grouping import MOST_PAGES, group_modules
from vault_tool.repomap.languages import language_of
from vault_tool.repomap.scan import Module
from vault_tool.repomap.symbols import Symbol, read_symbols

SAMPLES = {
    "a.py": (
        "LIMIT = 3\nlocal = 1\n@cache\nclass Cart(Base):\n"
        "    async def add(\n        self,  # who\n    ) -> None:\n"
        "        def inner(): ...\nif WINDOWS:\n    def 结账(): ...\n",
        [
            (1, "LIMIT", "LIMIT"),
            (4, "Cart", "class Cart(Base)"),
            (5, "Cart.add", "async def add(self) -> None"),
            (10, "结账", "def 结账()"),
        ],
    ),
    "a.js": (
        "const fs = require('fs')\nconst add = (a) => a\nexports.pay = function (sum) {}\n"
        "export default class Cart {\n  total() {}\n}\n;(function () {\n  function old() {}\n})()\n",
        [
            (2, "add", "add = (a) =>"),
            (3, "exports.pay", "exports.pay = function (sum)"),
            (4, "Cart", "class Cart"),
            (5, "Cart.total", "total()"),
            (8, "old", "function old()"),
        ],
    ),
    "a.tsx": (
        "export interface Cart {\n  add(n: number): void\n}\nexport type Id = string\n"
        "export const View = () => <b/>\n",
        [
            (1, "Cart", "interface Cart"),
            (2, "Cart.add", "add(n: number): void"),
            (4, "Id", "type Id"),
            (5, "View", "View = () =>"),
        ],
    ),
    "a.go": (
        'package a\nconst (\n\tLimit = "x"\n\tlow = 1\n)\ntype Cart[T any] struct{ n int }\n'
        "func (c *Cart[T]) Add(n int) error { return nil }\n",
        [
            (3, "Limit", "Limit"),
            (6, "Cart", "type Cart[T any] struct"),
            (7, "Cart.Add", "func (c *Cart[T]) Add(n int) error"),
        ],
    ),
    "a.rs": (
        "mod other;\n#[derive(Debug)]\npub struct Cart<T> { n: T }\n"
        "impl<T> Pay for Cart<T> {\n    fn pay(&self) {}\n}\n",
        [
            (3, "Cart", "pub struct Cart<T>"),
            (4, "Cart", "impl<T> Pay for Cart<T>"),
            (5, "Cart.pay", "fn pay(&self)"),
        ],
    ),
    "A.java": (
        '@Entity("x")\npublic class Cart {\n  @Override\n  public int\n  total() { return 0; }\n}\n',
        [(2, "Cart", "public class Cart"), (5, "Cart.total", "public int total()")],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SAMPLES)
def test_each_symbol_is_listed_at_the_line_of_its_name(name):
    text, expected = SAMPLES[name]
    assert read_symbols(text, language_of(name)) == (expected, True)


def test_a_secret_is_redacted_before_a_long_signature_is_cut():
    text = f"def f({'a' * 90}, key='{fake_token()}'): ...\n"
    (symbol,), _ = read_symbols(text, language_of("a.py"))
    assert "ghp_" not in symbol.signature


def test_a_long_name_is_kept_whole():
    (symbol,), _ = read_symbols(f"def {'long_' * 40}(): ...\n", language_of("a.py"))
    assert symbol.name == "long_" * 40


@pytest.mark.parametrize("shape", ["m{}.py", "p{}/m.py", "src/{0:.1}/{0:.2}/m{0}.py"])
def test_a_large_repository_takes_few_pages_and_loses_no_module(shape):
    modules = [
        Module(shape.format(str(n)), "Python", [Symbol(1, "f", "")] * (1 + n % 40)) for n in range(3000)
    ]
    groups = group_modules(sorted(modules))
    assert 1 < len({group.key for group in groups}) == len(groups) <= MOST_PAGES
    assert sorted(module for group in groups for module in group.modules) == sorted(modules)


def test_an_extension_in_capitals_is_the_same_language():
    assert language_of("CART.PY").title == "Python"
