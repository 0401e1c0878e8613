import pytest

from vault_tool.search import cedict
from vault_tool.search.translation import translate


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    return tmp_path_factory.mktemp("dictionary")


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("服务默认监听哪个端口", {"服务": "servic", "默认": "default", "监听": "listen", "端口": "port"}),
        ("資料庫怎麼備份", {"资料库": "databas", "备份": "backup"}),
        ("华沙的隧道", {"华沙": "warsaw", "隧道": "tunnel"}),
        ("Where are the tunnels of Warsaw?", {"tunnels": "隧 道", "warsaw": "华 沙"}),
        ("how do I log in", {"log": "日 志", "log in": "登 录"}),
        ("src/app.py max_port", {}),
    ],
)
def test_each_word_gets_its_usual_translation(prepared, question, best):
    assert {word.text: word.translations[0].tokens for word in translate(prepared, question)} == best


def test_questions_find_notes_in_the_other_language(notes):
    notes.write("1.md", "# Storage\n\nNothing else.\n\nThe database gets a backup every night.")
    notes.write("2.md", "绿茶要用八十度的水。\n\n去机场的火车每小时一班。")
    notes.write("3.md", "Paint the fence.")
    assert [(hit.path, hit.line) for hit in notes.search("数据库怎么备份？")] == [("1.md", 5)]
    assert [(hit.path, hit.line) for hit in notes.search("trains to the airport")] == [("2.md", 3)]
    assert notes.found('"数据库"') == []  # A quoted phrase is meant as written.
    notes.write("4.md", "数据库每晚备份。")
    assert sorted(notes.found("数据库备份")) == sorted(notes.found("database backup")) == ["1", "4"]


def test_the_dictionary_is_prepared_once_and_only_when_needed(notes, monkeypatch):
    notes.write("1.md", "- license:: MIT\n\nThe airport.")
    assert notes.found("airport") == ["1"]
    assert not (notes.root / ".wiki/dictionary.sqlite").exists()
    assert notes.found("机场") == ["1"]
    monkeypatch.setattr(cedict, "_text", lambda: pytest.fail("The dictionary was parsed again."))
    assert notes.found("飞机场") == ["1"]


def test_a_damaged_or_unwritable_dictionary_changes_no_answer(tmp_path):
    (tmp_path / "dictionary.sqlite").write_text("garbage" * 1000)
    (tmp_path / "file").touch()
    for folder in (tmp_path, tmp_path / "file/.wiki"):
        assert translate(folder, "机场")[0].translations[0].tokens == "airport"
