import json

import pytest

DIARY = "---\ntitle: Crimson diary\ntags: [moods]\n---\nsecretword [[Tea]] [[a wish]]\n\n- mood:: gloomy\n"


@pytest.fixture(params=["setting", "obsidian"])
def private(site, request):
    site.write("Private/d.md", DIARY)
    site.write("Tea.md", "Green tea, see [[d]].")
    if request.param == "obsidian":
        site.write(".obsidian/app.json", json.dumps({"userIgnoreFilters": ["Private/"]}))
    site.ok("save")
    assert request.param == "obsidian" or site.ok("search", "secretword")["hits"]
    if request.param == "setting":
        site.ok("config", "set", "search.exclude", "private/")
    return site


def test_no_command_shows_an_excluded_note(private, tmp_path):
    reads = [
        ("search", "secretword crimson", "--history", "--level", "3"),
        ("recall", "secretword"),
        ("list",),
        ("list", "--tag", "moods"),
        ("facts",),
        ("links",),
        ("backlinks", "Tea"),
        ("verify",),
        ("export", str(tmp_path / "bundle")),
    ]
    for command in reads:
        shown = json.dumps(private.ok(*command))
        assert not any(word in shown for word in ("Private", "secretword", "Crimson", "gloomy", "wish")), (
            command
        )
    assert not list((tmp_path / "bundle").rglob("d.md"))
    assert private.ok("links")["broken"] == []  # A link to it still leads somewhere.
    for command in (("read",), ("facts",), ("backlinks",), ("page", "diff"), ("page", "delete", "--yes")):
        for name, code in (("Private/d.md", 3), ("Private/none.md", 3), ("d", None), ("Crimson diar", None)):
            result = private.run(*command, name)
            assert result.code == code if code else result.code, (command, name)
            assert "Crimson diary" not in result.out + result.err


def test_a_rename_keeps_an_excluded_notes_links_without_showing_it(private):
    from vault_tool.pages.operations import perform
    from vault_tool.writing.approval import Caller, NeedsApproval

    with pytest.raises(NeedsApproval) as asked:
        perform(private.vault_dir, Caller(), "rename", {"page": "Tea", "title": "Matcha"})
    assert "secretword" not in asked.value.preview.diff
    private.ok("page", "rename", "Tea", "Matcha", "--yes")
    assert "[[matcha" in private.read("Private/d.md").lower()


def test_an_excluded_page_is_kept_up_to_date_and_out_of_the_index(site):
    site.source("tea/package.json", '{"name": "tea", "version": "1.0.0", "description": "Brews oolong"}')
    site.up("--yes")
    site.ok("config", "set", "search.exclude", "facts/projects/tea.md")
    assert "oolong" not in site.read("facts/projects/INDEX-projects.md")
    site.source("tea/package.json", '{"name": "tea", "version": "1.1.0", "description": "Brews oolong"}')
    site.up("--yes")
    assert "1.1.0" in site.read("facts/projects/tea.md")
    assert "oolong" not in site.read("facts/projects/INDEX-projects.md")
    assert site.ok("search", "oolong")["hits"] == []
    assert site.ok("verify")["ok"]


@pytest.mark.parametrize(
    ("filters", "setting", "found"),
    [
        (["Old/"], [], ["1", "Older"]),
        (["old"], [], ["1"]),
        (["/er\\.md$/"], [], ["1", "2"]),
        (["Old/"], ["!Old/"], ["1", "2", "Older"]),
        ([], ["./Old", "1.*"], ["Older"]),
        (None, [], ["1", "2", "Older"]),
    ],
)
def test_the_forms_of_a_rule(notes, filters, setting, found):
    for path in ("1.md", "Old/2.md", "Older.md"):
        notes.write(path, "tea")
    assert len(notes.found("tea")) == 3
    notes.write(".obsidian/app.json", "\ufeff" + json.dumps({"userIgnoreFilters": filters}))
    notes.configure(f"[search]\nexclude = {json.dumps(setting)}")
    assert sorted(notes.found("tea")) == found


@pytest.mark.parametrize("settings", ["{", "[]", '{"userIgnoreFilters": ["/(/"]}'])
def test_rules_that_cannot_be_read_are_named(notes, run, settings):
    notes.write(".obsidian/app.json", settings)
    assert "not left out" in run("search", "tea")[2]


def test_installed_packages_and_folders_that_git_ignores_are_not_searched(notes, run):
    notes.write(".gitignore", "build/\nraw/\nmine.md\n")
    for path in ("a/node_modules/x/1.md", "a/build/deep/2.md", "raw/3.md", "mine.md"):
        notes.write(path, "tea")
    assert sorted(notes.found("tea", level=3)) == ["3", "mine"]
    assert run("read", "a/build/deep/2.md")[0] == 0


def test_a_linked_folder_is_named_until_it_is_excluded(notes, run, tmp_path):
    notes.write("1.md", "tea")
    (tmp_path / "elsewhere").mkdir()
    (notes.root / "team").symlink_to(tmp_path / "elsewhere")
    (notes.root / "same.md").symlink_to("1.md")
    assert run("search", "tea")[2] == (
        "warning: team/ is not searched: it is a symbolic link to a place outside the vault.\n"
    )
    notes.configure('[search]\nexclude = ["team"]')
    assert run("search", "tea")[2] == ""


def test_an_excluded_source_gives_no_passage(site):
    site.source("tea/package.json", '{"name": "tea"}')
    site.source("tea/private/plan.md", "The takeover is in June.")
    site.up("--yes")
    assert site.ok("ask", "takeover")["found"]
    site.ok("config", "set", "search.exclude", "Private")
    assert "June" not in json.dumps([site.ok("ask", "takeover"), site.ok("search", "takeover")])
    assert site.run("read", "code/tea/private/plan.md").code
