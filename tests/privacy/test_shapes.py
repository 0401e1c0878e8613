"""The benchmark's made-up shapes, as tests."""

import runpy
from pathlib import Path

import pytest

from vault_tool.markdown.escape import inert
from vault_tool.privacy.secrets import find_secrets, redact

SHAPES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/privacy_shapes.py"))


@pytest.mark.parametrize("shape", SHAPES["SECRETS"], ids=range(len(SHAPES["SECRETS"])))
def test_an_everyday_shape_is_hidden_and_keeps_its_lines(shape):
    for seed, ending in enumerate(["\n", "\r\n", "\n"]):
        line, values = SHAPES["fill"](shape, seed)
        text = f"# 笔记\n\n{line}\n\nThe end.\n".replace("\n", ending)
        hidden = redact(text)
        assert not [value for value in values if value in hidden]
        assert hidden.startswith("# 笔记") and hidden.endswith(f"The end.{ending}")
        assert hidden.count(ending) == text.count(ending)
        assert find_secrets(hidden) == find_secrets(inert(hidden)) == []


@pytest.mark.parametrize("line", SHAPES["HARMLESS"])
def test_code_captions_and_references_pass(line):
    assert find_secrets(line) == []


@pytest.mark.parametrize(
    ("value", "tutorial"),
    [("123456", True), ("Password1", True), ("admin123", True), ("P@ssw0rd", True), ("888888", True),
     ("493817", False), ("Admin@2024", False), ("sword" + "fish", False)],
)  # fmt: skip
def test_tutorial_passwords_are_told_from_chosen_ones(value, tutorial):
    assert [secret.tutorial for secret in find_secrets(f"password: {value}")] == [tutorial]


@pytest.mark.parametrize(
    "table",
    ["name, password\nnas, @\n", "name,password,\nnas,@,\n", "name,password\n\n,\nnas,@\n",
     '\ufeff"name";"密码"\r\n"a;b";"@"\r\n', 'name,note,password\n"two\nlines",x,@\n'],
)  # fmt: skip
def test_a_column_is_found_as_spreadsheets_save_it(table):
    assert redact(table.replace("@", "Otter" + "77x")) == table.replace("@", "‹redacted password›")
