from vault_tool.storage.memo import Memo


def test_a_value_is_worked_out_once_and_kept_while_it_is_asked_for(site):
    def ask(key, value):
        memo = Memo(site.vault_dir, "sample")
        found = memo.get(key, lambda: value)
        memo.save()
        return found

    assert [ask("a", 1), ask("a", 2), ask("b", 3), ask("a", 4)] == [1, 1, 3, 4]
    site.write(".wiki/sample.json", "{damaged")
    assert ask("a", 5) == 5
