"""A long text is tokenised run by run and a query sentence by sentence, and both must give the same."""

import random

from vault_tool.index import tokens
from vault_tool.index.joins import GAP_CHARACTERS, has_letter
from vault_tool.index.runs import STAND_IN

PIECES = [
    *f"茶資麼のゝゟ゠・ーｶﾞ\u3099\u200b\xad한ก々㐀䷀⼀\uf900𠀀，。％%é™#-\0{STAND_IN}{GAP_CHARACTERS}",
    "一句很长的话", "**", "](a)", "getUser", "\n# ", "\r\n",
]  # fmt: skip
# The last plane with letters holds the compatibility ideographs.
CHARACTERS = [chr(code) for code in range(0x80, 0x2FA20)]


def assert_same_both_ways(texts, monkeypatch):
    results = []
    for longest in (0, max(map(len, texts)) * 20):
        monkeypatch.setattr(tokens, "_LONGEST_BY_SENTENCES", longest)
        results.append(list(map(tokens.split_tokens, texts)))
    assert results[0] == results[1]


def test_gaps_and_neighbours_are_read_alike(monkeypatch):
    chance = random.Random(0)
    texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(5000)]
    assert_same_both_ways(texts, monkeypatch)


def test_every_character_is_folded_alike(monkeypatch):
    texts = ["茶 ".join(CHARACTERS[start : start + 500]) for start in range(0, len(CHARACTERS), 500)]
    assert_same_both_ways(texts, monkeypatch)


def test_scripts_are_told_by_their_bytes():
    edges = "é\u303f\u3040\u30ff\u3100\u33ff\u3400\u4dff\u4e00\u9fff\ua000"
    assert list(filter(has_letter, edges)) == list("\u3040\u30ff\u3400\u4dff\u4e00\u9fff")
    assert list(filter(tokens.has_chinese, edges)) == list("\u4e00\u9fff")
