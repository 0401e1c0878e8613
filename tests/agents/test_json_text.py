import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.agents.json_text import JsonText
from vault_tool.model.errors import BadInput


def merged(text):
    settings = JsonText(text, "settings.json")
    settings.set_default(["servers", "wiki"], {"on": True})
    settings.extend(["deny"], ["a", "b"])
    return settings.text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '{"servers": {"x": 1.10}, "deny": ["b"]}',
            '{"servers": {"x": 1.10, "wiki": {"on": true}}, "deny": ["b", "a"]}',
        ),
        (
            '\ufeff{\r\n\t"url": "http://x/*", // 备注\r\n\t"deny": [\r\n\t\t"a", // mine\r\n\t]\r\n}',
            '\ufeff{\r\n\t"url": "http://x/*", // 备注\r\n'
            '\t"deny": [\r\n\t\t"a", // mine\r\n\t\t"b",\r\n\t],\r\n'
            '\t"servers": {\r\n\t\t"wiki": {\r\n\t\t\t"on": true\r\n\t\t}\r\n\t}\r\n}',
        ),
        (
            '{\n    "deny": ["a", "b"],\n    "servers": {} /* none */\n}\n',
            '{\n    "deny": ["a", "b"],\n    "servers": {\n'
            '        "wiki": {\n            "on": true\n        }\n'
            "    } /* none */\n}\n",
        ),
        ('{"servers": {"wiki": null}, "deny": ["b", "a"]}',) * 2,
    ],
)
def test_the_owners_layout_and_comments_stay(before, after):
    assert merged(before) == after


@pytest.mark.parametrize("empty", ["", "\n", "\ufeff", "// later", "{ // later\n}"])
def test_an_empty_file_is_an_empty_object(empty):
    assert JsonText(merged(empty), "").get([]) == {"servers": {"wiki": {"on": True}}, "deny": ["a", "b"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', "settings.json:3 is not valid JSON"),
        ("{} /* open", "not valid JSON"),
        ("{,}", "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("[]", "the whole file must be an object"),
        ('{"servers": null}', "servers must be an object"),
        ('{"deny": "a"}', "deny must be a list"),
    ],
)
def test_what_cannot_be_merged_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        merged(text)


words = st.text('ab"\\/*,:{}[] \n茶', max_size=6)
values = st.recursive(
    words | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=6
)


@given(st.dictionaries(words, values, max_size=3), st.lists(words), st.sampled_from([None, 0, 2, "\t"]))
def test_merging_only_inserts_and_is_done_after_once(others, deny, indent):
    text = json.dumps({"deny": deny, **others, "servers": others}, indent=indent, ensure_ascii=False)
    result = merged(text)
    wanted = [*deny, *(rule for rule in "ab" if rule not in deny)]
    assert json.loads(result) == {**others, "deny": wanted, "servers": {**others, "wiki": {"on": True}}}
    rest = iter(result)
    assert all(character in rest for character in text)
    assert merged(result) == result


@given(st.lists(st.sampled_from(["", " ", "\n", "\r\n", " // a, ]\n", "/* , */"]), min_size=8, max_size=8))
def test_removing_any_member_keeps_the_others_and_every_comment(gaps):
    for comma in ("", ","):
        text = '{{"k": [{}1{},{}{{"a": "]"}}{},{}3{}'.format(*gaps) + f"{comma}{gaps[6]}]{gaps[7]}}}"
        for number in range(3):
            settings, left = JsonText(text, "file"), [1, {"a": "]"}, 3]
            settings.remove(["k", number])
            assert settings.get(["k"]) == left[:number] + left[number + 1 :]
            assert [settings.text.count(mark) for mark in ("// a", "/* ,")] == [
                text.count(m) for m in ("// a", "/* ,")
            ]
