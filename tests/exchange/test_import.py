import json

import pytest
from support import fake_token, files_of, put

from vault_tool.markdown.header import read_header

HERE = "facts/knowledge/sales"


@pytest.fixture
def bundle(tmp_path):
    return tmp_path / "sales"


def fields(site, path):
    return read_header(site.read(path)).fields


def test_a_foreign_bundle_keeps_its_keys_links_and_sources(site, bundle):
    put(bundle / "index.md", "# Tables\n\n* [Orders](tables/orders.md)\n")
    put(
        bundle / "tables/orders.md",
        "---\ntype: BigQuery Table\nshards: 010  # daily\nstatus: draft\n"
        "verified: {by: 'human:example', at: 2026-01-02}\n"
        "sources:\n  - {id: ddl, resource: /references/ddl.sql}\n---\n"
        "Joins [customers](/tables/customers.md) and [later](/tables/later.md).[^ddl]\n\n"
        "[^ddl]: The schema\n",
    )  # fmt: skip
    put(
        bundle / "tables/customers.md",
        "---\r\ntype: Table\r\ntitle: 客户表\r\n---\r\n客户。\r\n".encode("gbk"),
    )
    put(bundle / "torn.md", '---\ntype: Metric\ntitle: "torn\nby: [x\n---\nStill here.\n')
    put(bundle / "references/ddl.sql", "CREATE TABLE orders;\n")
    result = site.run("--json", "import", bundle, "--yes")
    assert (result.json["broken_links"], result.json["verified"]) == (1, [])
    assert "does not make them [verified]" in result.err
    assert "torn.md:" in result.err
    page = f"{HERE}/tables/orders.md"
    assert "shards: 010  # daily\n" in site.read(page)
    assert "[later](./later.md).[^ddl]" in site.read(page)
    assert fields(site, page)["status"] == "provisional"
    assert fields(site, page)["sources"] == [{"id": "ddl", "resource": f"/{HERE}/references/ddl.sql"}]
    assert f"{HERE}/references/ddl.sql" in result.json["added"]
    assert [link["path"] for link in site.ok("backlinks", "客户表")["backlinks"]] == [page]
    assert site.ok("search", "joins")["hits"][0]["label"] == "[inferred]"
    assert fields(site, f"{HERE}/torn.md")["type"] == "Metric"
    assert 'title: "torn' in site.read(f"{HERE}/torn.md")


def test_no_note_is_overwritten_or_shadowed_and_a_second_import_adds_nothing(site, bundle):
    site.write("tools/Docker.md", "Mine.\n")
    site.write("note.md", "[[Docker]]\n")
    put(bundle / "docker.md", "---\ntype: Tool\ntitle: Docker\n---\nTheirs.\n")
    put(bundle / "other.md", "---\ntype: Tool\n---\n[d](docker.md)\n")
    theirs = f"{HERE}/docker (imported).md"
    assert site.ok("import", bundle, "--yes")["renamed"] == {"docker.md": theirs}
    assert site.ok("read", "Docker")["text"] == "Mine.\n"
    assert [link["path"] for link in site.ok("backlinks", theirs)["backlinks"]] == [f"{HERE}/other.md"]
    assert site.ok("verify", "--strict")["ok"]
    site.edit(theirs, "Theirs.", "Edited.")
    moved = bundle.rename(bundle.with_name("moved"))
    assert site.ok("import", moved)["present"] == 2
    put(moved.rename(bundle) / "docker.md", "---\ntype: Tool\n---\nNewer.\n")
    again = site.ok("import", bundle)
    assert again["commit"] is None
    assert "stays as it is" in again["skipped"][0]
    assert "Edited." in site.read(theirs)


def test_no_path_is_taken_on_trust(site, bundle, tmp_path):
    paths = [
        "self/x.md",
        "Self./x.md",
        "_system/x.md",
        "../x.md",
        f"{tmp_path}/x.md",
        ".claude/x.md",
        "drafts/x.md",
    ]
    paths += [
        "evolution/snapshots/x.md",
        "a/.git/x.md",
        "opencode.json",
        "a\\x.md",
        "link/x.md",
        "INDEX.md/x.md",
    ]
    for number, path in enumerate(paths):
        put(
            bundle / f"{number}.md",
            f"---\ntype: note\nwiki_origin: {{path: {json.dumps(path)}}}\n---\nText.\n",
        )
    put(bundle / "sub/AGENTS.md", "Instructions.\n")
    put(bundle / ".hidden/x.md", "Hidden.\n")
    put(bundle / "claude.md", "---\ntype: Model\n---\nA page. [k](id_rsa)\n")
    put(bundle / "id_rsa", "key")
    (bundle / "outside.md").symlink_to(put(tmp_path / "elsewhere/y.md", "Outside.\n"))
    (site.root / "link").symlink_to(tmp_path / "elsewhere")
    done = site.ok("import", bundle, "--yes")
    assert done["added"] == [f"{HERE}/claude (imported).md"]
    assert len(done["skipped"]) == len(paths) + 3
    assert not list(tmp_path.glob("*/x.md")) + list(tmp_path.glob("x.md"))


def test_secrets_are_redacted_and_reported(site, bundle):
    put(bundle / "ci.md", f"---\ntype: Playbook\n---\nUse {fake_token()} here.\n")
    result = site.run("--json", "import", bundle, "--yes")
    assert result.json["redacted"][0].startswith("ci.md:4 ")
    assert "Use ‹redacted" in site.read(f"{HERE}/ci.md")
    assert fake_token() not in result.out + result.err + site.git("log", "-p")


def test_a_studio_folder_keeps_types_statuses_and_relations(site, bundle):
    put(
        bundle / "wiki/computing/strategies/20260101-retry.md",
        "---\ntitle: Retry at once\ntype: strategy\narea: computing\nstatus: superseded\nimportance: 0.7\n"
        "created: '2026-01-01T10:00:00+00:00'\npinned: false\ntags: http, fault tolerance\n"
        "superseded_by: 20260201-退避\nchallenged_by: gone\n---\nRetry immediately.\n",
    )
    put(bundle / "wiki/computing/anti-patterns/20260201-退避.md", "---\ntitle: Back off\n---\nWait first.\n")
    put(
        bundle / "wiki/food/concepts/tea.md",
        "---\ntitle: Tea\ntype: concept\nstatus: dropped\ntags: ''\n---\n",
    )
    put(bundle / "raw/2026/01/01/talk.md", "A talk.\n")
    put(bundle / "profiles/users/me.md", "About me.\n")
    put(bundle / "README.md", "The tool.\n")
    before = files_of(bundle)
    done = site.ok("import", bundle, "--yes")
    old, new = "facts/knowledge/computing/20260101-retry", "facts/knowledge/computing/20260201-退避"
    assert done["format"] == "studio"
    assert done["added"] == [
        f"{old}.md",
        f"{new}.md",
        "facts/knowledge/food/tea.md",
        "raw/2026/01/01/talk.md",
    ]
    older, newer = fields(site, f"{old}.md"), fields(site, f"{new}.md")
    assert (older["superseded_by"], older["challenged_by"]) == ([f"[[{new}|Back off]]"], ["[[gone]]"])
    assert (older["tags"], older["importance"]) == (["http", "fault-tolerance"], "0.7")
    assert newer["supersedes"] == [f"[[{old}|Retry at once]]"]
    assert (newer["type"], newer["status"], newer["area"]) == ("anti-pattern", "active", "computing")
    assert fields(site, "facts/knowledge/food/tea.md")["status"] == "archived"
    assert site.ok("search", "retry immediately")["hits"][0]["path"] == f"{new}.md"
    assert site.ok("import", bundle)["commit"] is None
    assert files_of(bundle) == before


def test_bad_input_is_named_and_changes_nothing(site, bundle):
    before = site.state()
    bundle.mkdir()
    for folder, cause in (
        (bundle, "no page"),
        (bundle / "no", "no folder"),
        (site.root / "facts", "overlaps"),
    ):
        result = site.run("import", folder, "--yes")
        assert (result.code, cause in result.err) == (2, True)
    put(bundle / "a.md", "---\ntype: note\n---\n")
    assert site.run("import", bundle, "--yes", "--channel", "main-self").code == 3
    put(bundle / "wiki-ledger.json", '{"format": 1, "sources": 3')
    assert "wiki-ledger.json is damaged" in site.run("import", bundle, "--yes").err
    assert site.state() == before
