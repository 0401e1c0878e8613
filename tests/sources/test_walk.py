import pytest

from vault_tool.sources.walk import PathFilter, is_tool_folder, walk

FILES = {
    ".gitignore": "*.log\nout/\n",
    "top.log": "",
    "a/.gitignore": "!keep.log\n",
    "a/keep.log": "",
    "a/drop.log": "",
    "a/deep/one.md": "",
    "b/nested/.git/HEAD": "",
    "b/nested/own.log": "",
    "b/two.md": "",
    "out/made.log": "",
    "venv/pyvenv.cfg": "",
}


@pytest.fixture
def path_filter(sources, code):
    return PathFilter(sources(FILES), "code", code)


def walked(path_filter, **options):
    found = []

    def visit(folder):
        for name, entry in sorted(folder.entries.items()):
            relative = folder.prefix + name + "/" * entry.is_dir()
            if name.startswith(".") or path_filter.ignores(relative, folder.rules):
                continue
            if entry.is_dir():
                yield name
            else:
                found.append(relative)

    walk(path_filter, visit, lambda prefix, error: found.append((prefix, type(error))), **options)
    return found


def test_inner_rules_win_and_a_nested_repository_starts_afresh(path_filter):
    found = walked(path_filter, skip=is_tool_folder)
    assert found == ["a/keep.log", "b/two.md", "a/deep/one.md", "b/nested/own.log"]


def test_depth_first_finishes_a_folder_before_its_neighbour(path_filter):
    found = walked(path_filter, depth_first=True)
    assert found == ["venv/pyvenv.cfg", "b/two.md", "b/nested/own.log", "a/keep.log", "a/deep/one.md"]


def test_a_walk_from_inside_keeps_the_rules_above_it(path_filter):
    assert "a/drop.log" not in walked(path_filter, start="a/", rules=path_filter.rules_above("a/"))
    assert walked(path_filter, start="out/", rules=path_filter.rules_above("out/")) == []
    asked_for = path_filter.rules_above("out/", unignore=True)
    assert walked(path_filter, start="out/", rules=asked_for) == ["out/made.log"]


def test_a_folder_that_cannot_be_listed_is_reported(path_filter):
    assert walked(path_filter, start="gone/") == [("gone/", FileNotFoundError)]
