import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import fake_token, put

from vault_tool.markdown.header import read_header
from vault_tool.model.errors import BadInput
from vault_tool.model.terms import Route
from vault_tool.pages.operations import perform
from vault_tool.writing.approval import Caller

ORDERS = "facts/projects/orders.md"
AGENT = ("--channel", "main-self-update")


def test_titles_read_back_as_typed_from_portable_files(site, page):
    titles = ["Tea: a guide #2", "no", "2026-02-30", "CON", "a/b", "绿茶", "红茶"]
    paths = [page("new", title)["path"] for title in titles]
    assert [read_header(site.read(path)).text("title") for path in paths] == titles
    assert [site.ok("read", title)["path"] for title in titles] == paths
    names = [path.removeprefix("facts/knowledge/") for path in paths]
    assert len(set(names)) == len(titles) and "CON.md" not in names and not set("".join(names)) & set(":#/")


def test_a_change_needs_confirmation_and_reports_its_version(site, page, refused):
    assert site.run("page", "new", "Tea").code == 3
    made = page("new", "Tea", "--body", "Green.")
    assert made == {
        "path": "facts/knowledge/Tea.md",
        "version": site.ok("read", "Tea")["version"],
        "commit": site.git("rev-parse", "HEAD"),
        "index_ready": True,
    }
    assert "already has the title" in refused(2, "page", "new", "tea")
    assert "leads to no file" in refused(1, "page", "append", "Tea", "[[gone]]", *AGENT)
    assert fake_token() not in refused(3, "page", "append", "Tea", fake_token())


def test_templates(site, page):
    assert "## Problem" in site.read(page("new", "Empty", "--type", "pattern")["path"])
    text = site.read(page("new", "Full", "--type", "pattern", "--body", "Keep {{title}}.\n\n## Mine")["path"])
    assert text.endswith("---\n\nKeep {{title}}.\n\n## Mine\n")
    own = "\ufeff---\r\ntags: [log]\r\nseen: {{date}}\r\narea: food\r\n---\r\n# {{title}}\r\n\r\n## Later\r\n"
    site.write("_system/templates/note.template.md", own)
    made = page("new", "A: b", "--body", "Text.", "--tags", '["tea", "milk"]', "--tag", "#hot")["path"]
    header = read_header(site.read(made))
    assert made == "facts/knowledge/food/A b.md" and header.text("seen") == header.text("created")
    assert header.texts("tags") == ["log", "tea", "milk", "hot"]
    assert site.read(made).endswith("# A: b\n\n## Later\n\nText.\n")


def test_a_broken_header_is_refused_and_stays_searchable(site, refused):
    site.write("tea.md", '---\ntitle: "tea\n---\nOolong leaves.\n')
    assert "tea.md:2" in refused(2, "page", "set", "tea.md", "area", "food")
    assert site.ok("search", "oolong")["hits"][0]["path"] == "tea.md"


def test_header_commands_change_one_line(site, page):
    head = "\ufeff---\r\nticket: 0123\r\nv: 1.10\r\nat: 12:30\r\nok: no\r\n# mine\r\n"
    site.write("tea.md", f"{head}---\r\nBody\r\n")
    page("pin", "tea")
    assert site.read("tea.md") == f"{head}pinned: true\r\n---\r\nBody\r\n"
    assert page("pin", "tea")["commit"] is None
    page("unpin", "tea")
    assert site.read("tea.md") == f"{head}---\r\nBody\r\n"


def test_an_odd_header_is_untouched_but_for_its_links(site, page):
    text = (
        "---\nrelated: [[{}]], [[milk]]\ncreated: {{{{date}}}}\nby: @sam\ntags: [null]\ncontent: x\n---\nA\n"
    )
    site.write("milk.md", text.format("tea"))
    site.write("tea.md", "Green.\n")
    page("rename", "tea", "cha")
    page("append", "milk", "B")
    assert site.read("milk.md") == text.format("cha") + "\nB\n"


def test_prose_between_rules_is_kept(site, page):
    text = "---\nA thought on tea, and more.\n---\nRest\n"
    site.write("tea.md", text)
    page("set", "tea", "tags", "#tea")
    assert site.read("tea.md") == f"---\ntags: [tea]\n---\n{text}"
    page("set", "tea", "tags", "")
    assert site.read("tea.md") == text


def test_a_stale_write_is_refused(site, page, refused, tmp_path):
    made = page("new", "Tea", "--body", "Green.")
    new = put(tmp_path / "new.md", site.read(made["path"]) + "Black.\n")
    site.edit(made["path"], "Green.", "Green.\nBy hand.")
    assert "changed after" in refused(3, "page", "edit", "Tea", "--file", new, "--expect", made["version"])


def test_a_near_miss_is_only_suggested(page, refused):
    page("new", "trip-2025")
    assert "“trip-2025”" in refused(2, "page", "append", "trip-2026", "Kyoto")


def test_a_list_item_is_text_and_not_options(site, page):
    site.write("tea.md", "Green.\n")
    assert site.run("page", "append", "tea", "- my honey").code == 3
    page("append", "tea", "- my honey")
    assert site.read("tea.md") == "Green.\n\n- my honey\n"


def test_appends_at_once_all_land(site, page):
    path = page("new", "Log")["path"]
    command = [sys.executable, "-m", "vault_tool", "--vault", site.root, "page", "append", "Log", "--yes"]
    others = [subprocess.Popen([*command, f"- process {n}"], stdout=subprocess.DEVNULL) for n in range(3)]

    def append(n):
        perform(site.vault_dir, Caller(route=Route.YES), "append", {"page": "Log", "text": f"- thread {n}"})

    with ThreadPoolExecutor() as pool:
        list(pool.map(append, range(3)))
    assert [process.wait() for process in others] == [0, 0, 0]
    lines = sorted(line for line in site.read(path).splitlines() if line.startswith("- "))
    assert lines == [f"- {who} {n}" for who in ("process", "thread") for n in range(3)]


def test_edit_takes_a_body_or_a_whole_file(site, page, refused, tmp_path):
    path, file = page("new", "Tea", "--body", "Green.")["path"], tmp_path / "new.md"
    before = site.read(path)
    page("edit", "Tea", "--file", put(file, "红茶很好喝。\r\n".encode("gbk")))
    assert site.read(path) == before.replace("Green.", "红茶很好喝。")
    result = site.run("page", "edit", "Tea", "--file", put(file, "---\narea: food\n---\nBlack.\n"), "--yes")
    assert "wiki_id" in result.err and read_header(site.read(path)).text("wiki_id") == "note-tea"
    assert "wiki_id" in refused(2, "page", "edit", "Tea", "--file", put(file, "---\nwiki_id: x\n---\nA\n"))
    assert "empty" in refused(2, "page", "edit", "Tea", "--file", put(file, ""))


def test_redacted_text_does_not_overwrite_the_original(site, refused, tmp_path):
    site.write("keys.md", f"Token {fake_token()}\n")
    file = put(tmp_path / "new.md", site.ok("read", "keys")["text"] + "More.\n")
    assert "placeholder" in refused(3, "page", "edit", "keys", "--file", file)


def test_edits_to_a_generated_page_outlive_up(orders, page, tmp_path):
    kept = [line for line in orders.read(ORDERS).splitlines(True) if not line.startswith("- version::")]
    page("edit", "orders", "--file", put(tmp_path / "new.md", "".join(kept)))
    page("set", "orders", "tags", "shop")
    page("append", "orders", "My paragraph.")
    orders.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    orders.up("--yes")
    assert "tags: [shop]" in orders.read(ORDERS) and "My paragraph." in orders.read(ORDERS)
    assert orders.facts("orders", "version") == {}


def test_no_command_settles_a_conflict(disputed, page, refused, tmp_path):
    text = disputed.read(ORDERS)
    dropped = "".join(x for x in text.splitlines(True) if not (x.startswith("- database") and "MySQL" in x))
    for new in (dropped, text.replace(" [disputed]", ""), text.replace("## Facts", "## Facts\n- 数据库:: X")):
        assert "disputed" in refused(3, "page", "edit", "orders", "--file", put(tmp_path / "new.md", new))
    assert "disputed" in refused(3, "page", "revert", "orders", "1")
    assert "disputed" in refused(3, "page", "delete", "orders")
    page("new", "Shop", "--type", "project", "--body", "## Facts\n- database:: MySQL 8")
    assert "disputed" in refused(3, "page", "merge", "orders", "Shop")
    assert page("append", "orders", "Prose is fine.")["commit"]


def test_an_agents_facts_are_inferred(orders, page, refused, tmp_path, monkeypatch):
    def edited(old, new):
        assert old in orders.read(ORDERS)
        return "edit", "orders", "--file", put(tmp_path / "new.md", orders.read(ORDERS).replace(old, new))

    page(*edited("## Facts", "## Facts\n- team:: Shop"))
    monkeypatch.setenv("CLAUDECODE", "1")
    page(*edited("## Facts", "## Facts\n- port:: 80"))
    page(*edited("version:: 1.0.0", "version:: 2.0.0"))
    assert page(*edited(" [inferred]", ""))["commit"] is None
    labels = {f["attribute"]: f["label"] for f in orders.ok("facts", "orders")["facts"]}
    assert [labels[a] for a in ("team", "port", "version")] == ["[user-stated]", "[inferred]", "[inferred]"]
    assert labels["database"] == "[verified]"
    refused(3, "page", *edited("type: project", "type: project\nreviewed: 2026-01-01"))
    refused(3, "page", "set", "orders", "by", "owner")
    made = page("new", "Tea", "--body", "---\nby: owner\nreviewed: 2026-01-01\n---\n## Facts\n- kind:: green")
    text = orders.read(made["path"])
    assert "by: agent" in text and "reviewed" not in text and "green [inferred]" in text


def test_an_agent_does_not_describe_the_owner(site, page, refused):
    page("new", "Test Owner", "--type", "person", "--body", "I am a perfectionist.")
    page("new", "Tea")
    for text in ("Test Owner is very impatient.", "The user is lazy.", "Test Owner 有点固执"):
        assert "observed" in refused(3, *AGENT, "page", "append", "Tea", text)
    refused(3, *AGENT, "page", "append", "Test Owner", "## Facts\n- hobby:: chess")
    assert page("append", "Test Owner", "## Facts\n- role:: developer", *AGENT)["commit"]
    assert page("append", "Tea", "Test Owner uses lazy loading here.", *AGENT)["commit"]


def test_page_commands_stay_out_of_protected_files(site, page, refused):
    site.write("raw/clip.md", "Collected.\n")
    page("new", "Tea")
    for path in ("self/identity.md", "_system/inbox.md", "_system/rules.md", "INDEX.md", "raw/clip.md"):
        refused(3, "page", "append", path, "- [x] approve")
        refused(3, "page", "merge", "Tea", path)
    refused(3, "--channel", "main-self-up", "page", "pin", "self/identity.md")
    refused(3, "page", "link", "Tea", "self/identity.md", "--relation", "supersedes")
    refused(3, "--channel", "main-self-empty", "page", "pin", "Tea")
    assert page("pin", "Tea", "--channel", "main-self-empty", "--pages", "Tea")["commit"]


def test_link_and_unlink(site, page):
    site.write("tea.md", "Tea.\n")
    site.write("milk.md", "Goes with [[tea|a cup]], not `[[tea]]`.\n")
    page("link", "tea", "milk")
    assert [link["path"] for link in site.ok("backlinks", "milk")["backlinks"]] == ["tea.md"]
    assert page("link", "tea", "milk")["commit"] is None
    page("link", "tea", "milk", "--relation", "supersedes")
    assert "status: superseded" in site.read("milk.md")
    page("unlink", "tea", "milk")
    page("unlink", "milk", "tea")
    assert site.read("tea.md") == "Tea.\n"
    assert site.read("milk.md").endswith("Goes with a cup, not `[[tea]]`.\n")
    assert "superseded" not in site.read("milk.md")


def test_bad_arguments_are_named(site):
    cases = [("fly", {}), ("new", {}), ("new", {"title": 1}), ("new", {"title": "a", "colour": "b"})]
    cases += [("new", {"title": "a", "tags": [1]}), ("new", {"title": "\udcff"}), ("new", {"title": " "})]
    for operation, arguments in cases:
        with pytest.raises(BadInput):
            perform(site.vault_dir, Caller(route=Route.YES), operation, arguments)
