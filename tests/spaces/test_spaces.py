import shutil

import pytest
from support import files_of, git, put, wiki

AGENT_SHELLS = ("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT", "OPENCODE")


@pytest.fixture(autouse=True)
def as_owner(monkeypatch):
    for name in AGENT_SHELLS:
        monkeypatch.delenv(name, raising=False)


def ok(*args):
    result = wiki("--json", *args)
    assert result.code == 0, result.err
    return result.json


def repository(folder):
    put(folder / "README.md", f"# {folder.name}\n\nTakes orders.\n\nDatabase: PostgreSQL 16\n")
    put(folder / "src/deep/app.py", "print()\n")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(folder, *command)
    return folder


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path / "shop") / "src/deep")
    return tmp_path / "shop"


def names():
    return [space["name"] for space in ok("space", "list")["spaces"]]


def found(*args):
    return [hit["title"] for hit in ok("search", "oolong", *args)["hits"]]


@pytest.mark.parametrize("folder", [None, "docs/notes"])
def test_a_project_space_uses_its_repository_and_commits_only_its_own_paths(shop, folder):
    put(shop / "staged.txt", "x")
    git(shop, "add", "staged.txt")
    put(shop / "src/deep/app.py", "print(1)\n")
    root = shop / (folder or "wiki")
    assert ok("init", "--scope", "project", "--source", shop, *[root] * bool(folder))["vault"] == str(root)
    assert ok("up", "--yes")["commit"] and ok("up", "--yes")["commit"] is None
    assert "PostgreSQL 16" in [fact["value"] for fact in ok("facts", "shop")["facts"]]
    changed = git(shop, "diff", "--name-only", "HEAD~2").splitlines()
    assert {path for path in changed if not (shop / path).is_relative_to(root)} == {
        "staged.txt",
        "src/deep/app.py",
    }
    assert git(shop, "status", "--short").split() == ["M", "src/deep/app.py", "A", "staged.txt"]
    assert not (root / ".git").exists() and ok("init", "--scope", "project")["created"] is False


def test_a_clone_reads_its_repository_only_once_it_says_so(shop, tmp_path, monkeypatch):
    ok("init", "--scope", "project", "--source", shop)
    ok("up", "--yes")
    git(tmp_path, "clone", "-q", "shop", "fork")
    monkeypatch.chdir(tmp_path / "fork")
    put(tmp_path / "fork/README.md", "# shop\n\nTakes orders.\n\nDatabase: PostgreSQL 17\n")
    assert ok("up")["commit"] is None
    assert ok("source", "list")["sources"] == [{"name": "shop", "path": None, "online": False}]
    assert ok("source", "add", ".") == {"name": "shop", "commit": None}
    assert ok("up")["inbox"] == 0
    facts = {fact["value"]: fact["status"] for fact in ok("facts", "shop")["facts"]}
    assert (facts["PostgreSQL 17"], facts["PostgreSQL 16"]) == ("active", "history")


def test_committing_can_be_left_to_the_owner(shop):
    head = git(shop, "rev-parse", "HEAD")
    ok("init", "--scope", "project", "--no-commit", "--source", shop)
    assert ok("up", "--yes")["commit"] is None and ok("facts", "shop")["facts"]
    assert ok("init", shop / "wiki")["commit"] is None
    assert (git(shop, "rev-parse", "HEAD"), git(shop, "status", "--short")) == (head, "?? wiki/")


def test_a_plain_vault_inside_a_repository_is_no_project_space(shop):
    ok("init", shop / "notes")
    assert (shop / "notes/.git").is_dir() and wiki("status").code == 2


def test_a_space_that_cannot_be_made_leaves_nothing(shop, tmp_path, machine):
    put(shop / "wiki/app.py", "")
    before = files_of(tmp_path), files_of(machine)
    for args in (
        ["--scope", "project"],
        ["--scope", "project", shop / "a/b/c"],
        ["--scope", "project", tmp_path / "elsewhere"],
        ["--scope", "agent"],
        ["--scope", "agent", "--role", "../vault"],
        ["--scope", "user", tmp_path / "elsewhere"],
        ["--role", "coder"],
        ["--space", "user"],
    ):
        assert wiki("init", *args).code == 2, args
    assert (files_of(tmp_path), files_of(machine)) == before


@pytest.fixture
def spaces(shop, tmp_path):
    made = {
        "user": ok("init", "--scope", "user"),
        "project:merger": ok("init", "--scope", "project", repository(tmp_path / "merger")),
        "project:shop": ok("init", "--scope", "project"),
        "agent:auditor": ok("init", "--scope", "agent", "--role", "auditor"),
        "agent:coder": ok("init", "--scope", "agent", "--role", "Coder"),
    }
    roots = {name: tmp_path / founded["vault"] for name, founded in made.items()}
    for name, root in roots.items():
        put(root / f"{name.rpartition(':')[2]}.md", "Oolong.\n")
    return roots


def test_each_space_shows_only_its_own_pages(spaces, shop, monkeypatch):
    assert names() == list(spaces)
    assert [found("--space", name) for name in spaces] == [
        ["user"],
        ["merger"],
        ["shop"],
        ["auditor"],
        ["coder"],
    ]
    assert found() == found("--space", "project") == ["shop"]
    assert wiki("status", "--space", "user", "--vault", spaces["user"]).code == 2
    monkeypatch.setenv("WIKI_SPACE", "agent:coder")
    assert (found(), found("--space", "user")) == (["coder"], ["user"])
    # Neither as a folder inside a vault, nor inside one of its sources.
    shutil.copytree(shop, spaces["user"] / "checkout")
    assert found("--space", "user") == ["user"]
    put(shop / "wiki/pyproject.toml", '[project]\nname = "hidden"\nversion = "9.9.9"\n')
    ok("source", "add", shop)
    ok("up", "--yes")
    values = [fact["value"] for fact in ok("facts")["facts"]]
    assert "PostgreSQL 16" in values and "9.9.9" not in values


def test_an_agent_cannot_tell_a_hidden_space_from_none(spaces, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert names() == ["user", "project:shop"]
    monkeypatch.setenv("WIKI_ROLE", "coder")
    assert names() == ["user", "project:shop", "agent:coder"] and found("--space", "agent") == ["coder"]
    agents = spaces["agent:coder"].parent
    for hidden, command in (
        ("auditor", "status --space agent:NAME"),
        ("merger", "status --space project:NAME"),
        ("auditor", f"status --vault {agents}/NAME"),
        ("auditor", f"init {agents}/NAME"),
        ("auditor", "init --scope agent --role NAME"),
    ):
        there, absent = (wiki(*command.replace("NAME", name).split()) for name in (hidden, "nobody"))
        assert there.code == absent.code != 0 and there.err.replace(hidden, "nobody") == absent.err
        assert "auditor" not in absent.err and "merger" not in absent.err
