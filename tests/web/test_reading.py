"""What pages look like, and what showing one costs."""

import re
from string import Formatter

from support import fake_token, wiki

from vault_tool.index import refresh
from vault_tool.pages.tree import Tree
from vault_tool.storage.settings import SETTINGS
from vault_tool.web.highlight import highlighted
from vault_tool.web.messages import SETTINGS_IN_CHINESE, WORDS
from vault_tool.web.tree import MOST_ROWS


def prose(html):
    return html.partition('<div class="prose">')[2].partition("</article>")[0]


def test_links_and_obsidians_syntax(site, visitor):
    site.write("teas/My Note.md", "## 冲泡 Steps\n\nPour. ^pour\n")
    site.write("teas/50% C#?.md", "Odd name.\n")
    site.write("cup.png", b"\x89PNG")
    site.ok("reindex")
    owner, note = visitor(site), "/page/teas/My%20Note.md"
    for markdown, html in {
        "[[my note]]": f'href="{note}"',
        "[[My Note#冲泡 Steps]]": f'href="{note}#n-%E5%86%B2%E6%B3%A1-steps"',
        "![[My Note#^pour]]": f'href="{note}#n-block-pour"',
        "[x](teas/My%20Note.md)": f'href="{note}"',
        "[x](teas/50%25%20C%23%3F.md)": 'href="/page/teas/50%25%20C%23%3F.md"',
        "| a |\n|-|\n| [[My Note\\|tea]] |": ">tea</a></td>",
        "`[[My Note]]`": "<code>[[My Note]]</code>",
        "[[gone|<b>x]]": "&lt;b&gt;x</a>",
        "[[gone]]": 'class="broken"',
        "![[cup.png|40]]": 'src="/file/cup.png" alt="" width="40"',
        "> [!tip] Warm it\n> First.": '<blockquote class="callout tip"><p><strong>Warm it</strong>',
        "要==趁热==喝": "<mark>趁热</mark>",
        "---\n\nProse.\n\n---": "Prose.",
        "a[^n]\n\n[^n]: Note.": 'id="n-n"',
        ">" * 5000: "<pre>&gt;&gt;",
        "---\rtags: x\r---\r# a \r\rText.": "<p>Text.</p>",
        "[x](javascript:alert(1))": '<a rel="noopener noreferrer">x</a>',
        '<div id="tree" class="notice" style="top:0"><form><button>x': '<div id="n-tree" class="">x',
    }.items():
        site.write("a.md", markdown)
        assert html in prose(owner.html("/page/a.md")), markdown
    target = owner.html(note)
    assert 'id="n-冲泡-steps"' in target and 'id="n-block-pour"' in target
    assert "Odd name." in owner.html("/page/teas/50%25%20C%23%3F.md")
    site.write("gone.md", "Here after all.\n")
    assert "Here after all." in owner.html("/link?target=gone&source=a.md")


def test_a_value_changed_by_hand_loses_its_quote(orders, visitor):
    orders.edit("facts/projects/orders.md", "1.0.0 [", "2.0.0 [")
    orders.write("facts/projects/orders.md", orders.read("facts/projects/orders.md").replace("\n", "\r\n"))
    shown = prose(visitor(orders).html("/page/orders"))
    version, database = (re.search(f">{name}</span>.*", shown)[0] for name in ("version", "database"))
    assert "user-stated" in version and "cite" not in version
    assert "cite" in database and "file:" not in shown and "[^" not in shown


def test_no_view_shows_a_secret(site, visitor):
    site.write("a.md", f"---\nnote: {fake_token()}\n---\nDeploy with {fake_token()}.\n")
    site.git("add", "a.md")
    site.git("commit", "-m", f"Add {fake_token()}")
    owner = visitor(site)
    for address in ("/page/a.md", "/history/a.md", "/search?q=deploy"):
        shown = owner.html(address)
        assert "‹redacted" in shown and fake_token() not in shown


def test_a_page_load_neither_walks_nor_lists_the_vault(site, visitor, monkeypatch):
    for number in range(3 * MOST_ROWS):
        site.write(f"many/n{number:03}.md", "Text.\n")
        site.write(f"other/{number}/m{number}.md", "Text.\n")
    site.ok("reindex")
    owner = visitor(site)
    owner.html("/page/many/n000.md")
    with monkeypatch.context() as patch:
        patch.delattr(refresh, "walk")
        with monkeypatch.context() as unchanged:
            unchanged.delattr(Tree, "__init__")
            shown = owner.html("/page/many/n250.md")
        assert shown.count("data-path") < MOST_ROWS + 10 and 'data-path="many/n250.md"' in shown
        site.write("many/n250.md", "Edited by hand.\n")
        assert "Edited by hand." in owner.html("/page/many/n250.md")
    assert "n199" in owner.html(f"/tree?parent=many/&offset={MOST_ROWS}")
    site.write("new.md", "Oolong.\n")
    assert "/page/new.md" in owner.html("/search?q=oolong") and 'data-path="new.md"' in owner.html("/")


def test_every_screen_opens_in_both_languages(disputed, visitor):
    disputed.source("orders/app.py", "def take(order):\n    return order\n")
    disputed.ok("repo", "build", disputed.code / "orders", "--yes")
    disputed.write("Deploying.md", "Tag the release, then deploy it.\n")
    disputed.ok("skill", "propose", "Deploying")
    owner = visitor(disputed)
    owner.post("/do/archive/facts/technologies/PostgreSQL.md")
    founding = disputed.git("rev-list", "--max-parents=0", "HEAD")
    screens = {
        "/": "Takes orders",
        "/archive": "/do/restore/facts/technologies/PostgreSQL.md",
        "/skills": "+Tag the release",
        "/maps": "/page/facts/context/",
        "/settings": "search.hits",
        "/runs": " PostgreSQL</a>",
        f"/runs/{founding}": "config.toml",
        "/folder/facts/projects/": "orders",
        f"/inbox/{next(i['id'] for i in disputed.items() if i['failed'])}/source/1": "<mark>Database: ",
    }
    for lang, inbox in (("zh", "收件箱"), ("en", "Inbox")):
        assert owner.post("/settings", {"key": "lang", "value": lang}).status_code == 303
        for address, wanted in screens.items():
            shown = owner.html(address)
            assert wanted in shown.partition("<main")[2] and f"<span>{inbox}</span>" in shown, address
    assert "limited to 20" in owner.post("/settings", {"key": "search.hits", "value": "21"}).text


def test_another_space_keeps_its_name_in_every_address(site, visitor):
    assert wiki("init", "--scope", "user", "--owner", "Test Owner").code == 0
    assert wiki("--space", "user", "page", "new", "Elsewhere", "--yes").code == 0
    owner = visitor(site)
    assert '<option value="user"' in owner.html("/") and owner.get("/page/Elsewhere").status_code == 404
    addresses = re.findall(
        r'(?:href|action)="(/(?!static|search")[^"]*)', owner.html("/page/Elsewhere?space=user")
    )
    assert addresses and all("space=user" in address for address in addresses)
    assert owner.get("/?space=agent:nobody").status_code == 404


def test_a_broken_settings_file_is_explained(site, visitor):
    owner = visitor(site)
    site.write("_system/config.toml", "format = ")
    assert "not valid TOML" in owner.get("/").text


def test_highlights_follow_the_search():
    assert highlighted("Running <b>C++</b>, not C#", "run c++") == (
        "<mark>Running</mark> &lt;b&gt;<mark>C++</mark>&lt;/b&gt;, not C#"
    )
    assert highlighted("買綠茶", "绿茶") == "買<mark>綠茶</mark>"


def test_the_languages_say_the_same_things():
    for word, phrase in WORDS.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in phrase)
        assert english == chinese, word
    assert set(SETTINGS_IN_CHINESE) <= set(SETTINGS)
