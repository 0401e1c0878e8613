import os
import subprocess

from vault_tool.sources import discover as surveying
from vault_tool.sources.discover import survey
from vault_tool.sources.git_history import activity


def listed(vault_dir):
    return {
        p.root: [file.id.removeprefix(f"{p.root}/") for file in p.files] for p in survey(vault_dir).projects
    }


def test_projects_components_and_loose_prose(sources):
    names = ["group/shop/README.md", "group/shop/web/package.json", "group/shop/web/src/notes.md", "ideas.md"]
    found = survey(sources(dict.fromkeys([*names, "group/shop/main.py"], "")))
    [shop] = found.projects
    assert (shop.root, shop.title) == ("code/group/shop", "shop")
    assert [(file.component, file.prose) for file in shop.files] == [
        ("", True),
        ("web", False),
        ("web", True),
    ]
    assert [file.id for file in found.loose] == ["code/ideas.md"]


def test_a_repository_inside_a_project_is_its_own(sources):
    vault_dir = sources({"README.md": "", "demo/.git/config": "", "demo/go.mod": ""})
    assert listed(vault_dir) == {"code": ["README.md"], "code/demo": [".git/config", "go.mod"]}


def test_vendored_code_and_fixtures_are_no_components(sources):
    folders = [
        "",
        "node_modules/x/",
        "vendor/x/",
        "tests/fixtures/",
        "examples/a/",
        "docs/",
        "packages/build/",
    ]
    vault_dir = sources({f"examples/{folder}package.json": "{}" for folder in folders})
    assert listed(vault_dir) == {"code/examples": ["package.json", "packages/build/package.json"]}


def test_ignore_rules_nest(sources):
    files = dict.fromkeys(["README.md", "a.md", "docs/a.md", "docs/b.md", "old/c.md", "secrets.txt"], "")
    files |= {".gitignore": "\ufeffa.md\r\n!\r\n\\\r\n", "docs/.gitignore": "!a.md\n/b.md\n"}
    vault_dir = sources(files, settings='[scan]\nignore = ["old/"]')
    assert listed(vault_dir) == {"code": ["README.md", "docs/a.md"]}
    assert survey(vault_dir).ignored == 4


def test_links_are_followed_only_to_allowed_files(sources, code, tmp_path):
    vault_dir = sources({"README.md": "", ".env": "", "private.md": "", ".gitignore": "private.md"})
    (tmp_path / "outside.md").write_text("")
    targets = {"a.md": "../outside.md", "b.md": ".env", "c.md": "private.md", "d.md": "README.md", "up": ".."}
    for name, target in (targets | {"loop.md": "loop.md"}).items():
        (code / name).symlink_to(target)
    os.mkfifo(code / "pipe.md")
    assert listed(vault_dir) == {"code": ["README.md", "d.md"]}


def test_the_vault_is_not_its_own_source(sources, code):
    vault_dir = sources({"a/go.mod": "", "vault/README.md": ""}, vault=code / "vault")
    assert list(listed(vault_dir)) == ["code/a"]


def test_an_empty_or_absent_folder_is_offline(sources, code):
    vault_dir = sources({".DS_Store": ""})
    assert survey(vault_dir).offline == ("code",)
    assert survey(sources({}, folder=code / "gone")).offline == ("code",)
    assert survey(sources({"main.c": ""})).offline == ()


def test_an_unreadable_folder_is_named(sources, monkeypatch):
    vault_dir = sources({"README.md": "", "docs/a.md": ""})
    scandir = os.scandir

    def refuse(path):
        if path.endswith("docs"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        found = survey(vault_dir)
    assert found.unreadable == ("code/docs",)
    assert found.warnings == ("code/docs cannot be read: Permission denied.",)


def test_a_stamp_holds_until_a_file_changes(sources, code, monkeypatch):
    vault_dir = sources({"README.md": "one"})

    def stamp():
        return survey(vault_dir).projects[0].stamp

    monkeypatch.setattr(surveying, "SETTLED_NS", 10**15)
    assert stamp() != stamp()
    monkeypatch.setattr(surveying, "SETTLED_NS", 0)
    before = stamp()
    assert stamp() == before
    (code / "README.md").write_text("two")
    os.utime(code / "README.md", (1, 1))
    assert stamp() != before


def test_activity_is_the_first_and_last_month(code):
    def git(*args, date="2020-01-15T12:00:00Z"):
        identity = ["-c", "user.name=Example", "-c", "user.email=example@example.com"]
        dates = {"GIT_AUTHOR_DATE": min(date, "2023-01-15T12:00:00Z"), "GIT_COMMITTER_DATE": date}
        subprocess.run(["git", *identity, *args], cwd=code, check=True, env=os.environ | dates)

    assert activity(code) is None
    git("init", "-q")
    assert activity(code) is None
    for date in ("2021-03-15T12:00:00Z", "2022-01-15T12:00:00Z", "2024-11-15T12:00:00Z"):
        git("commit", "-q", "--allow-empty", "-m", "Work", date=date)
    assert activity(code) == ("2021-03", "2024-11")
    (code / "inner").mkdir()
    assert activity(code / "inner") is None
