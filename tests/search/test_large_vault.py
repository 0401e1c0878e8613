from vault_tool.search import candidates


def test_a_large_vault_drops_only_the_grammar_of_a_long_question(notes, monkeypatch):
    notes.write("sync.md", "设备之间同步笔记。")
    notes.write("grammar.md", "我的和你的。")
    question = "在不同的设备之间同步我的笔记"
    assert notes.found(question) == ["sync", "grammar"]
    monkeypatch.setattr(candidates, "_LARGE_VAULT", 1)
    assert notes.found(question) == ["sync"]
    assert sorted(notes.found("我的笔记")) == ["grammar", "sync"]
    assert notes.found(f'{question} "我的"') == ["grammar"]
