"""Notes look as they do in Obsidian."""

import re
import sys

import pytest
from support import fake_token

TEA = """---
tags: drink
---
# Tea

## Brewing & timing

Warm the pot.

### Green

- Sencha ^sencha
  - Cooler water
- Matcha

| Tea | Minutes |
|---|---|
| Black | 4 |

^times

## Storing

Keep it dark.
"""


@pytest.fixture
def shown(site, visitor):
    site.write("Tea.md", TEA)
    site.write("cup.png", b"\x89PNG")
    site.write("song.mp3", b"ID3")
    site.ok("reindex")
    owner = visitor(site)

    def show(markdown):
        site.write("a.md", markdown)
        page = owner.html("/page/a.md").partition("<article")[2].partition("</article>")[0]
        return page.replace(' rel="noopener noreferrer"', "")

    return show


def test_inline_syntax(shown):
    for markdown, html in {
        "**注意：**这里": "<strong>注意：</strong>这里",
        "点**「甲」**，再**（乙）**吧": "点<strong>「甲」</strong>，再<strong>（乙）</strong>吧",
        "用**`git`**提交": "用<strong><code>git</code></strong>提交",
        "~~旧的。~~新的": "<del>旧的。</del>新的",
        "中文 `**a：**b` 2 * 3，*": "<code>**a：**b</code> 2 * 3，*",
        "a %%hidden%% b `%%code%%`": "a  b <code>%%code%%</code>",
        "a\n\n%%\nhidden\n\nstill\n%%\n\nb": "<p>a</p>\n<p>b</p>",
        "100%% sure": "100%% sure",
        "==a = b==": "<mark>a = b</mark>",
        "See https://a.example/x_(y)?a=1&b=2.": '"https://a.example/x_(y)?a=1&amp;b=2">',
        "(https://a.example)": '(<a href="https://a.example">https://a.example</a>)',
        "见https://a.example。好": "https://a.example</a>。好",
        "`https://a.example`": "<code>https://a.example</code>",
        "[https://a.example](https://b.example)": '<a href="https://b.example">https://a.example</a>',
        "#茶/绿茶 \\#no #12": '">#茶/绿茶</a> #no #12',
        "- [/] begun": 'checked=""',
        "a^[An aside.] b": "<p>An aside.</p>",
        "好。^ok\n": '好。<span id="n-block-ok"></span>',
        "x^2": "x^2",
        "## A\n## A": 'id="n-a-1"',
        "![[cup.png|A cup|40x30]]": 'alt="A cup" width="40"',
        "![A cup|40](cup.png)": 'alt="A cup" width="40"',
        "![[song.mp3]]": '<audio controls preload="metadata" src="/file/song.mp3">',
        "![[missing| 800]]": ">missing</a>",
        "[[Tea|800]]": ">800</a>",
    }.items():
        assert html in shown(markdown), markdown


def test_callouts_differ_fold_and_nest(shown):
    page = shown("> [!FAQ]- Why?\n> Because.\n> > [!bug]\n> > Inner.\n\n> [!tip]+ Open\n\n> Plain.")
    assert re.findall(r"</?(?:details|blockquote)[^>]*>", page) == [
        '<details class="callout question">',
        '<blockquote class="callout failure">',
        "</blockquote>",
        "</details>",
        '<details class="callout tip" open="">',
        "</details>",
        "<blockquote>",
        "</blockquote>",
    ]
    assert "<summary><strong>Why?</strong></summary>" in page and "<strong>Bug</strong>" in page


def test_an_embed_shows_the_part_that_it_names(shown):
    words = ("Warm", "Sencha", "Cooler", "Matcha", "Black", "dark", "drink")
    for target, wanted in {
        "Tea| 800": words[:6],
        "Tea#Brewing timing": words[:5],
        "Tea#Brewing & timing#Green": words[1:5],
        "Tea#^sencha": words[1:3],
        "Tea#^times": ("Black",),
        "Tea#Nowhere": (),
    }.items():
        page = shown(f"![[{target}]]")
        assert tuple(word for word in words if word in page) == wanted, target
        assert "800" not in page and " id=" not in page


def test_an_embed_is_redacted_and_ends(site, shown):
    site.write("b.md", f"Use {fake_token()} <script>x</script>\n\n" + "![[a]] ![[b]]\n" * 20)
    site.ok("reindex")
    page = shown("![[b]]")
    assert page.count("‹redacted") == 1 and fake_token() not in page and "<script" not in page


def test_properties_have_links_and_no_other_markup(shown):
    page = shown('---\nby: ["[[Tea|<i>t]]", "<b>x"]\nurl: https://a.example/?a=1&b=2\n---\nText.')
    assert 'href="/page/Tea.md">&lt;i&gt;t</a>, &lt;b&gt;x' in page
    assert '<a href="https://a.example/?a=1&amp;b=2">' in page


def test_mermaid_is_drawn_or_says_why_not(shown, monkeypatch):
    assert 'src="data:image/svg+xml;base64,' in shown("```mermaid\ngraph TD\nA --> B\n```")
    page = shown("```mermaid\n<b>nonsense\n```")
    assert "&lt;b&gt;nonsense" in page and "could not be drawn" in page
    monkeypatch.setitem(sys.modules, "mmdr", None)
    assert "vault-tool[diagrams]" in shown("```mermaid\ngraph TD\nA --> C\n```")


def test_a_line_break_shows_unless_obsidian_is_strict(shown, site):
    note = "甲；\n乙； \n丙\n\n- one\n  two\n\n> [!tip] Title\n> three\n> four\n\n```\nfive\nsix\n```\n"
    page = shown(note)
    for kept in (
        "甲；<br>\n乙；<br>\n丙</p>",
        "one<br>\ntwo",
        "<strong>Title</strong>",
        "three<br>",
        "five\nsix",
    ):
        assert kept in page
    assert page.count("<br>") == 4
    site.write(".obsidian/app.json", '{"strictLineBreaks": true}')
    assert "<br>" not in shown(note)
