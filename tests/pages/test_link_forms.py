import json

import mdformat
import pytest
import yaml

from vault_tool.markdown.anchors import Anchors
from vault_tool.markdown.canvas_links import links_in, retarget_all
from vault_tool.markdown.links import find_links
from vault_tool.markdown.tags import inline_tags

FORMS = [
    "[a][g]\n\n[g]: old%20tea.md",
    '[G][]\n\n[g]:\n  <old tea.md#Brewing> "Title"',
    "> [g]\n>\n> [g]: ./old%20tea.md (Title)",
    "[a](old%20tea.md (Title))",
    '[a](\n  old%20tea.md\n  "a \\" b")',
    "[a [b [c]]](<old tea.md> 'Title')",
    "[a](old&#32;tea.md?plain=1#brewing)",
    '<a class="x" href="old%20tea.md#brewing">a</a>',
    "<div>\n<A HREF='old tea.md'>a</A>\n</div>",
    "\\[[old tea|a]\\]",
    "> See [[old\n> tea#Brewing|the\n> page]].",
    mdformat.text("Some words and [[old tea|a_b]].", options={"wrap": 12}),
    "---\nup: 'see [[old tea]]'\ncover: '![[old tea]]'\n---\n",
]
CANVAS = {
    "nodes": [
        {"id": "1", "type": "file", "file": "old tea.md", "subpath": "#Brewing"},
        {"id": "2", "type": "text", "text": 'Say "file": "x"\n[[old tea|茶]] `[[old tea]]`'},
    ]
}
BASE = """# Mine
filters:
  and:
    - file.hasLink("old tea")
    - 'up == link("old tea", "Tea")'
    - "file.path != 'old tea.md'"
    - up == "[[old tea]]"
    - link("Daily/" + day)
"""


def test_every_form_is_seen_checked_and_follows_a_rename(site):
    site.write("old tea.md", "## Brewing\n")
    files = {f"n{number}.md": text for number, text in enumerate(FORMS)}
    files |= {"map.canvas": json.dumps(CANVAS, indent="\t"), "list.base": BASE}
    for path, text in files.items():
        site.write(path, text)
    site.ok("save")
    assert {link["path"] for link in site.ok("backlinks", "old tea")["backlinks"]} == files.keys()
    site.ok("page", "rename", "old tea", "Ann's (new) & 茶", "--yes")
    report = site.ok("links")
    assert report["broken"] == report["missing_anchors"] == []
    assert {link["path"] for link in site.ok("backlinks", "Ann's (new) & 茶")["backlinks"]} > files.keys()
    assert json.loads(site.read("map.canvas"))["nodes"][1]["text"].endswith("& 茶|茶]] `[[old tea]]`")
    assert site.read("list.base").startswith("# Mine\n")
    assert yaml.safe_load(site.read("list.base"))["filters"]["and"][1:3] == [
        'up == link("Ann\'s (new) & 茶", "Tea")',
        "file.path != 'Ann\\'s (new) & 茶.md'",
    ]
    assert yaml.safe_load(site.read("n12.md").split("---")[1])["up"] == "see [[Ann's (new) & 茶]]"
    (site.root / "Ann's (new) & 茶.md").unlink()
    assert {link["path"] for link in site.ok("links")["broken"]} >= files.keys()


@pytest.mark.parametrize(
    "text",
    [
        "[todo]: soon",
        "[^1]: note.md",
        "[a]: b.md and more words",
        "`<a href='a.md'>`\n\n```\n[g]: a.md\n```",
        '<img data-src="a.png" alt="src=b.png" src="data:image/png;base64,AA">',
        "---\nwiki_id: a\n---\n\n- description:: links as \\[[a]\\]",
        "[[a\n\nb]] [[c\n- d]]",
    ],
)
def test_what_only_looks_like_a_link(text):
    assert find_links(text) == []


@pytest.mark.parametrize("path", ["a.canvas", "a.base"])
def test_a_damaged_canvas_or_base_is_left_alone(path):
    text = '{"file": "\\x", "text": "unclosed'
    assert (links_in(path, text), retarget_all(path, text, lambda link: "new")) == ([], text)


def test_an_address_means_the_sibling_and_a_wikilink_the_root(site):
    for path in ("README.md", "docs/README.md", ".github/guide.md"):
        site.write(path, "Text.\n")
    site.write("docs/a.md", "[a](README.md) [[README]] [b](../docs/) [c](.github/guide.md) [d](gone/)\n")
    site.ok("save")
    site.ok("page", "rename", "./README.md", "Home", "--yes")
    assert site.read("docs/a.md").startswith("[a](README.md) [[Home]]")
    assert [link["target"] for link in site.ok("links")["broken"]] == ["gone/"]


def test_anchors_match_as_obsidian_and_github_spell_them():
    anchors = Anchors(
        "# What's `new`?\n## Use\n## Use\nSet up\n---\n> ## [In](a.md) quote\n\nText. ^a-1\n"
        '<a id="here"></a>\n```\n# Code\n```\n## 安装：步骤\n'
    )
    there = ["whats-new", "What's new#Use", "use-1", "set-up", "in-quote", "^a-1", "here", "安装 步骤", "L3"]
    assert [name for name in there if name not in anchors] == []
    assert [name for name in ("Code", "use-2", "^a", "Use#Gone") if name in anchors] == []


def test_a_missing_heading_is_reported_and_warned_of_when_it_goes(site, tmp_path):
    site.write("tea.md", "## Storage\n")
    site.write("a.md", "[[tea#Storage]]\n")
    site.ok("save")
    (tmp_path / "new.md").write_text("## Brewing\n")
    done = site.run("page", "edit", "tea", "--file", tmp_path / "new.md", "--yes")
    assert (done.code, "tea.md has no heading “Storage”" in done.err) == (0, True)
    assert "heading" not in site.run("page", "append", "tea", "More.", "--yes").err
    assert [link["target"] for link in site.ok("links")["missing_anchors"]] == ["tea#Storage"]
    assert (site.run("verify").code, site.run("verify", "--strict").code) == (0, 1)


def test_only_the_owner_may_link_to_a_note_not_yet_written(site, monkeypatch):
    done = site.run("page", "new", "Tea", "--body", "See [[Later]].", "--yes")
    assert (done.code, "“Later” leads to no file" in done.err) == (0, True)
    monkeypatch.setenv("CLAUDECODE", "1")
    assert site.run("page", "append", "Tea", "See [[Invented]].", "--yes").code == 1


def test_a_long_report_is_grouped_by_what_would_mend_it(site):
    site.write("tea.md", "---\naliases: [Cha]\n---\n")
    for number in range(40):
        site.write(f"notes/{number}.md", f"[[Later]] [[cha]] ![[{number}.png]] [[{{{{date}}}}]]\n")
    text = site.run("links").out
    assert len(text.splitlines()) < 30
    assert "Later  (40 links in 40 files)" in text
    assert "→ tea.md" in text
    assert site.run("links", "--all").out.count("broken  ") == len(site.ok("links")["broken"]) == 120


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#🌱 #s/🟢 #हिन्दी #ที่ทำงาน #👩‍💻 #y1984 #1984", ["🌱", "s/🟢", "हिन्दी", "ที่ทำงาน", "👩‍💻", "y1984"]),
        ("#茶，很好 #a. **#b** #c\\_d a#e \\#f `#g` # h", ["茶", "a", "b", "c_d"]),
        ('<p style="color: #EEE"> #a</p>\n<style>\np { color: #fff }\n</style>', ["a"]),
        ("[[Note #part]] [a]( #b)\n\n[c]: #d\n\n>#e", ["e"]),
    ],
)
def test_tags_are_read_as_obsidian_reads_them(text, tags):
    assert inline_tags(text) == tags
