import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.code import parsed, without_code
from vault_tool.markdown.links import Link, find_links, retarget, wikilink
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.markdown.slugs import file_stem


def renamed(text, target):
    return retarget(text, [(link, target) for link in find_links(text)])


def test_a_link_knows_its_place():
    assert find_links("\ufeff茶\r\n`é` ![[Note#^id|看]]") == [
        Link("Note", "^id", "看", 2, 8, 23, "wiki", True)
    ]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("`[[demo]]`\n\n~~~\nif [[ -d out ]]\n~~~\n\n[[gone]]", ["gone"]),
        ("> ```\n> [[a]]\n> ```\n\n    [[b]]\n\n- x\n\n    [[c]]\n\t- [[d]]", ["c", "d"]),
        ("``a ` [[a]]`` \\`[[b]]`", ["b"]),
        ("```\n[[never closed]]", []),
        ("-     [[code in an item]]", []),
        ("a\n>     [[code in a quote]]", []),
        ("<!-- [[a]]\n\n[[b]] --> x <!-- [[c]] -->\n\n%% [[d]] %%", ["d"]),
        ("$[[1, 2]]$ costs $5 [[a]] or $6", ["a"]),
        ("\\[\\[a\\]\\] \\[[b]] \\[c](d.md) \\\\[[e]] [[]] [[ ]]", ["e"]),
        ("[a](https://x.example) [b](mailto:a@b) [c](//x) [d]() - [x] (no)", []),
        ('---\nrelated: [[a]], [[b]]\nup:\n    - "[[c]]"\n---\n', ["a", "b", "c"]),
        (
            '[![a](a.png)](b.md "title") [c](<My Note.md>) [d](a(1).md)',
            ["b.md", "a.png", "My Note.md", "a(1).md"],
        ),
        ("[[#H]] [a](#h) [[a|`b` [c]]]", ["", "", "a"]),
        ("[^ab12]: [x:1](file:///a/b%20c.md) `[[quote]]`", ["file:///a/b%20c.md"]),
    ],
)
def test_what_counts_as_a_link(text, targets):
    assert [link.target for link in find_links(text)] == targets


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| a |\n|-|\n| [[oolong\\|tea]] |", "| a |\n|-|\n| [[茶/It's (new)\\|tea]] |"),
        (
            "[[Note#Heading]] ![[Note#^id]] `[[Note]]`",
            "[[茶/It's (new)#Heading]] ![[茶/It's (new)#^id]] `[[Note]]`",
        ),
        ("[[ note.md | x ]]", "[[ 茶/It's (new).md | x ]]"),
        ('[x](My%20Note.md#a%20b "t")', '[x](茶/It\'s%20%28new%29.md#a%20b "t")'),
        ("[x](<My Note>)", "[x](<茶/It's (new)>)"),
        ("[x](%E7%BB%BF.md)", "[x](%E8%8C%B6/It%27s%20%28new%29.md)"),
        ("---\nup: '[[a]]'\n---\n", "---\nup: '[[茶/It''s (new)]]'\n---\n"),
    ],
)
def test_a_rename_keeps_the_style(before, after):
    assert renamed(before, "茶/It's (new).md") == after
    assert all(resolve(link.target, "a.md", ["茶/It's (new).md"]) for link in find_links(after))


def test_only_the_named_links_change():
    text = "[[a]] [[a]] [x:1](file:///old/a.md)"
    _, second, source = find_links(text)
    changed = retarget(text, [(source, "file:///new/a%20b.md"), (second, "b")])
    assert changed == "[[a]] [[b]] [x:1](file:///new/a%20b.md)"


@given(st.text(), st.text())
def test_links_round_trip(title, label):
    path = f"facts/{file_stem(title)}.md"
    text = f"{wikilink(path, label)} " + renamed("![[a#b|c]] [x](a%20b.md#c) [y](<a b>)", path)
    assert [resolve(link.target, "x.md", [path]) for link in find_links(text)] == [[path]] * 4
    assert {link_key(link.target) for link in find_links(text)} == {link_key(path)}


LINES = ["", "text [[a]]", "`[[b]]` x", "```", "````", "~~~", "    [[c]]", "\t- [[d]]", "- item", "# H",
         "> q", ">     [[e]]", ">", "a ` b", "---", "1. x", "-", " ```", "-     [[f]]"]  # fmt: skip


@given(st.lists(st.sampled_from(LINES), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_the_quick_reading_of_code_agrees_with_the_parser(lines, newline):
    body = newline.join(lines)
    assert without_code(body).replace("\r", "\0") == parsed(body).replace("\r", "\0")


PATHS = [
    "Note.md",
    "a/Note.md",
    "a/Tea.md",
    "b/Tea.md",
    "b/c/Only.md",
    "Cafe\u0301.md",
    "a/pic.png",
    "v1.2.md",
]


@pytest.mark.parametrize(
    ("target", "source", "expected"),
    [
        ("note", "a/x.md", ["Note.md"]),
        ("./Note.md", "a/x.md", ["a/Note.md"]),
        ("../a/Tea", "b/x.md", ["a/Tea.md"]),
        ("Tea", "b/x.md", ["b/Tea.md"]),
        ("Tea", "x.md", ["a/Tea.md", "b/Tea.md"]),
        ("/a/tea.md", "b/x.md", ["a/Tea.md"]),
        ("c/Only", "x.md", ["b/c/Only.md"]),
        ("CAFÉ", "x.md", ["Cafe\u0301.md"]),
        ("pic.png", "x.md", ["a/pic.png"]),
        ("v1.2", "x.md", ["v1.2.md"]),
        ("", "x.md", ["x.md"]),
        *((broken, "x.md", []) for broken in ("pic", "nly", "./Only", "../Note", "z/Tea")),
    ],
)
def test_resolve(target, source, expected):
    assert resolve(target, source, iter(PATHS)) == expected


def test_the_exact_spelling_wins_between_twins():
    assert resolve("note", "x.md", ["Note.md", "note.md"]) == ["note.md"]
    assert resolve("NOTE", "x.md", ["Note.md", "note.md"]) == ["Note.md", "note.md"]
