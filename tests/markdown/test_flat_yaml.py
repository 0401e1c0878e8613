"""The quick reading of a header agrees with the parser, or leaves the header to it."""

import random

import pytest

from vault_tool.markdown.flat_yaml import flat_fields
from vault_tool.markdown.yaml_text import TextLoader

PIECES = [
    "\na: ", "\nb:", "\nk: ", "\n", "\n  - ", "\n- ", " ", "x", "y z", "null", "1.10", "茶", '"q"',
    "'s'", "[]", "[a, null]", ", ", "\xa0", "\x85", *":#\"'[]{-\\\t\r&*|>~",
]  # fmt: skip


@pytest.mark.parametrize(
    "source",
    [
        "title: C# in 2024, part 1\nsource: https://example.com/a#b\nempty:\n",
        'aliases:\n  - 绿茶\n  - "[[Tea]]"\ntags: [green tea, drinks/hot]\nrelated: []\n',
    ],
)
def test_an_everyday_header_needs_no_parser(source):
    assert flat_fields(source) == TextLoader(source).get_single_data()


def test_whatever_is_read_is_read_as_the_parser_does():
    chance = random.Random(0)
    sources = ["k:" + "".join(chance.choices(PIECES, k=chance.randint(0, 5))) + "\n" for _ in range(30_000)]
    read = {source: fields for source in sources if (fields := flat_fields(source))}
    assert len(read) > 200
    assert read == {source: TextLoader(source).get_single_data() for source in read}
