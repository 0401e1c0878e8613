"""Which words find which notes, and in what order."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.index.tokens import tokens_of
from vault_tool.model.errors import BadInput, Refused
from vault_tool.search.query import MOST_CHARACTERS, parse_query

FILLER = "lorem ipsum dolor sit amet " * 10


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("周末去杭州买绿茶", "绿茶"),
        ("周末去杭州买绿茶", "茶"),
        ("周末去杭州买绿茶", "杭州 绿茶价格"),
        ("周末去杭州买绿茶", "我们周末在哪里买了什么？"),
        ("用Redis分布式锁", "redis"),
        ("用 Redis 分布式锁", '"用Redis分布式锁"'),
        ("資料庫的備份與還原", '"资料库的备份"'),
        ("数据库里的头发", '"數據庫裡的頭髮"'),
        ("插件", "外掛"),
        ("外掛", "插件"),
        ("他看着窗外", '"看著"'),
        ("ＰｏｓｔｇｒｅＳＱＬ　１６", '"postgresql 16"'),
        ("PostgreSQL", "ｐｏｓｔｇｒｅｓｑｌ"),
        ("東京でラーメンを食べた", "ラーメン"),
        ("ﾃﾞｰﾀﾍﾞｰｽ", '"データベース"'),
        ("서울에서 데이터베이스를 배웠다", "데이터베이스"),
        (unicodedata.normalize("NFD", "서울에서"), "서울"),
        (unicodedata.normalize("NFD", "un café noir"), "CAFE"),
        ("Привет, мир", "привет"),
        ("We deployed the services", "How do I deploy a service?"),
        ("call getUserName first", "user name"),
        ("call getUserName first", "getusername"),
        ("set max_retry_count", "retry"),
        ("set max_retry_count", "maxRetryCount"),
        ("PostgreSQL is the database", '"postgresql is the"'),
        ("Kubernetes cluster", "kube"),
        ("the owner’s Acme™ key", '"owner\'s acme"'),
        ("to be or not to be", "to be or not to be"),
        ("这是什么", "什么"),
        ("和", "和"),
        ("Python 3.11.7", "3.11"),
        ("released v2.3.1", "2.3.1"),
        ("released 2.3.1", "v2.3.1"),
        ("---\nSome prose about oolong.\n---\n", "oolong"),
        ('---\ntitle: "tea\nkind: sencha\n---\nbody\n', "sencha"),
        ("---\nauthor: '[[Example Writer]]'\n---\n", "writer"),
    ],
)
def test_a_query_finds_its_note_and_no_other(notes, text, query):
    notes.write("wanted.md", text)
    notes.write("other.md", "Unrelated filler. 无关内容。")
    assert notes.found(query) == ["wanted"]


def test_fuller_matches_rank_higher(notes):
    notes.write("full.md", "周末去杭州买绿茶")
    notes.write("city.md", "杭州，杭州，还是杭州")
    notes.write("least.md", "红茶")
    assert notes.found("杭州 绿茶价格") == ["full", "city", "least"]


def test_characters_across_punctuation_rank_below_the_real_word(notes):
    for number, text in enumerate(["不同。步骤", "不同.步骤", "不同\n步骤"] * 30):
        notes.write(f"apart {number}.md", text)
    notes.write("real.md", "这篇笔记讲许多别的事情，" * 40 + "最后才提到同步。")
    assert notes.found("同步")[0] == "real"
    assert notes.found('"同步"') == ["real"]


def test_closer_matches_rank_higher(notes):
    notes.write("a far.md", f"backup {FILLER} in short database")
    notes.write("b near.md", f"{FILLER} backup in short database")
    assert notes.found("database backup") == ["b near", "a far"]


@pytest.mark.parametrize("query", ["can't", "src/app.py", "v2.3.1", "C++", "C#", "NOT"])
def test_punctuation_and_operators_are_text(notes, query):
    texts = {"can't": "we can't", "src/app.py": "see src/app.py", "v2.3.1": "at v2.3.1", "C++": "用C++写"}
    texts |= {"C#": "in C#.", "NOT": "do NOT", "decoy": "we can; C; v2.1.3"}
    for number, text in enumerate(texts.values()):
        notes.write(f"n{number}.md", text)
    assert notes.found(query) == [f"n{list(texts).index(query)}"]


@pytest.mark.parametrize(
    "query", ['"', '""', "*", "a:b NEAR(", "\0", "\udcff", "+", "_", "'; DROP TABLE notes"]
)
def test_syntax_finds_nothing_and_raises_nothing(notes, query):
    notes.write("tea.md", "绿茶。 tea")
    assert notes.found(query) == []


def test_a_quoted_phrase_is_required(notes):
    notes.write("exact.md", "green tea")
    notes.write("loose.md", "tea that is green, at a price")
    assert notes.found('"green tea" price') == notes.found("“green tea” price") == ["exact"]
    assert notes.found('"black tea" price') == []


def test_names_outrank_headings_which_outrank_text(notes):
    notes.write("c.md", f"other\n\noolong {FILLER}")
    notes.write("b.md", f"other\n\n## oolong\n{FILLER}")
    notes.write("a.md", FILLER, aliases=["Oolong"])
    assert notes.found("oolong") == ["a", "b", "c"]


def test_a_note_named_by_the_query_beats_any_number_that_repeat_it(notes):
    for number in range(80):
        notes.write(f"docker log {number}.md", "docker " * 20)
    notes.write("Docker.md", FILLER)
    assert notes.found("docker")[0] == "Docker"


def test_words_that_the_best_hits_share_lift_a_note_on_their_topic(notes):
    topic = "steep kettle leaves teapot infusion aroma"
    for number in range(5):
        notes.write(f"best {number}.md", f"brewing brewing {topic}")
    for number in range(20):
        notes.write(f"beer {number}.md", "brewing malt hops yeast barley keg foam")
        notes.write(f"unrelated {number}.md", "nothing")
    notes.write("z related.md", f"brewing {topic}")
    notes.write("lone.md", f"temperature {FILLER * 40}")
    assert [name for name in notes.found("brewing temperature") if name != "lone"][5] == "z related"


def test_empty_and_oversize_queries_are_errors():
    with pytest.raises(BadInput):
        parse_query("  ")
    with pytest.raises(Refused, match="2,000"):
        parse_query("x" * (MOST_CHARACTERS + 1))


def test_the_longest_query_is_answered(notes):
    text = "".join(chr(0x4E00 + number) for number in range(MOST_CHARACTERS))
    notes.write("long.md", text)
    assert notes.found(text) == ["long"]


@given(st.text() | st.text("aZ9+#_\"' \n茶。é™\x01\x02\x03ｶﾞ"))
def test_tokens_are_separated_by_single_spaces_and_hold_no_syntax(text):
    tokens = tokens_of(text)
    assert "  " not in tokens
    assert not set(tokens) & set('"|*\0\n\x01\x02\x03')
