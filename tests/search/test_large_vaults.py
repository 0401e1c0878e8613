"""The short cuts that search takes in a large vault or a long note give what the long way does."""

import random

import pytest

from vault_tool.search import candidates, snippets, weighing

QUESTION = "怎样在不同的设备之间同步我的笔记和插件"
WORDS = ["不同", "设备", "之间", "同步", "笔记", "插件", "我的", "在", "和", "主题", "字体", "颜色", "表格"]


@pytest.fixture
def crowd(notes, monkeypatch):
    """More notes than the shortlist holds, each with a few words of the question."""
    monkeypatch.setattr(candidates, "_MANY_POSTINGS", 100)
    monkeypatch.setattr(weighing, "_COMMON", 20)
    chance = random.Random(1)
    for number in range(250):
        notes.write(f"crowd/{number}.md", "，".join(chance.sample(WORDS, 6)), tags=["crowd"])
    return notes


def test_a_long_question_finds_its_note_in_a_crowd(crowd):
    crowd.write("answer.md", "在不同的设备之间同步笔记和插件，先要登录。")
    assert crowd.found(QUESTION)[0] == "answer"


def test_a_name_lifts_a_note_into_the_pool(crowd):
    for number in range(70):
        crowd.write(f"rivals/{number}.md", "不同，设备，之间，同步，笔记，插件。")
    crowd.write("设备同步.md", "不同，设备，之间，同步，笔记，插件。另有许多别的话要说。")
    assert crowd.found(QUESTION)[0] == "设备同步"


def test_a_filter_finds_a_note_that_the_crowd_outscores(crowd):
    crowd.write("weak.md", "只提到设备。", tags=["mine"])
    assert crowd.found(QUESTION, tag="mine") == ["weak"]


def test_a_quoted_phrase_is_still_required(crowd):
    crowd.write("quoted.md", "设备要先登录。")
    assert crowd.found(f'{QUESTION} "先登录"') == ["quoted"]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("设备同步", "在裝置與設備之間同步。"),
        ("同步 copy", "同步 copies the file."),
        ("同步设备", "**同**步你的设备。"),
    ],
)
def test_a_long_chinese_note_shows_its_best_line(notes, query, line):
    filler = [f"第 {number} 段讲同步。" for number in range(8 * snippets._LIKELY)]
    notes.write("long.md", "\n\n".join([*filler, line, *filler]))
    [hit] = notes.search(query)
    assert (hit.line, hit.snippet) == (2 * len(filler) + 1, line)


def test_the_totals_follow_every_change(notes, cache):
    def totals(connection):
        kept = connection.execute("SELECT * FROM totals").fetchone()
        files = connection.execute("SELECT count(*), sum(stamp) FROM files").fetchone()
        places = connection.execute("SELECT count(*), sum(length), sum(chinese) FROM places").fetchone()
        return kept, (*files, *places)

    notes.write("a.md", "One two three.")
    gone = notes.write("b.md", "中文笔记")
    for change in (lambda: None, gone.touch, lambda: notes.write("a.md", "改成中文"), gone.unlink):
        change()
        cache.refresh()
        kept, counted = cache.consult(totals)
        assert kept == counted


def test_regional_synonyms_do_not_outweigh_a_long_question_s_own_words(crowd, monkeypatch):
    monkeypatch.setattr(weighing, "_PLENTY", 5)
    crowd.write("answer.md", "在不同的设备之间同步笔记、插件和设置文件。")
    crowd.write("aside.md", "這個外掛的設定檔案和文檔不會在裝置之間同步。")
    assert crowd.found(QUESTION)[0] == "answer"
    assert crowd.found("插件 文件", limit=20)[0] == "aside"  # A short question still takes them in.
