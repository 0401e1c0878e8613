import ast
from pathlib import Path

import pytest

import vault_tool
from vault_tool.index import schema
from vault_tool.pipeline import scan_cache
from vault_tool.storage import code_stamp as stamping

PACKAGE = Path(vault_tool.__file__).parent


@pytest.fixture
def stamp(tmp_path, monkeypatch):
    for name in ("one/a.py", "one/deep/er/b.py", "one/words.txt", "one/__pycache__/a.pyc", "two/c.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(stamping, "_PACKAGE", tmp_path)
    monkeypatch.setattr(stamping, "_checksum", stamping._checksum.__wrapped__)
    return stamping.code_stamp


@pytest.mark.parametrize("name", ["one/a.py", "one/deep/er/b.py", "one/words.txt", "one/new.py", "two/c.py"])
def test_any_changed_file_changes_the_stamp(stamp, tmp_path, name):
    before = stamp("one", "two/c.py")
    (tmp_path / name).write_text("changed")
    assert stamp("one", "two/c.py") != before


@pytest.mark.parametrize("name", ["one/__pycache__/a.pyc", "two/c.py"])
def test_bytecode_and_other_packages_do_not(stamp, tmp_path, name):
    before = stamp("one")
    (tmp_path / name).write_text("changed")
    assert stamp("one") == before


def test_a_package_that_has_moved_is_an_error(stamp):
    with pytest.raises(FileNotFoundError):
        stamp("one", "gone")


def imported_by(path):
    """Our files that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            names = [f"{module}.{alias.name}" if module else alias.name for alias in node.names]
            for name in filter(None, [module, *names]):
                if (file := PACKAGE.parent / f"{name.replace('.', '/')}.py").is_file():
                    yield file


@pytest.mark.parametrize(
    ("package", "stamped"),
    [("index", schema.READERS), ("sources", scan_cache.READERS)],
    ids=["index", "scan"],
)
def test_a_cache_is_stamped_with_all_the_code_that_its_readers_import(package, stamped):
    files = list((PACKAGE / package).rglob("*.py"))
    for file in files:
        # That module asks the extractors only while a quote is checked, which the index does not store.
        unused = {PACKAGE / "sources/registry.py"} if file == PACKAGE / "model/purposes.py" else set()
        files += set(imported_by(file)) - set(files) - unused
    parts = {file.relative_to(PACKAGE).parts[0] for file in files}
    assert parts > {package}
    assert parts <= set(stamped)
