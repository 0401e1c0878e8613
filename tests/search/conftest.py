import json

import pytest

from vault_tool.cli.main import main
from vault_tool.index.cache import Cache
from vault_tool.index.filters import Filters
from vault_tool.search.search import search
from vault_tool.storage.vault_dir import open_vault


class Notes:
    """A vault with nothing but settings, and the notes that a test writes."""

    def __init__(self, root):
        self.root = root
        self.configure("")

    @property
    def vault_dir(self):
        return open_vault(self.root)

    def configure(self, settings):
        self.write("_system/config.toml", f"format = 1\n{settings}\n")

    def write(self, path, text="", **header):
        fields = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in header.items())
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((f"---\n{fields}---\n{text}" if header else text).encode())
        return file

    def search(self, query, limit=None, level=None, **filters):
        with Cache(self.vault_dir) as cache:
            cache.refresh()
            return search(self.vault_dir, cache, query, limit=limit, level=level, filters=Filters(**filters))

    def found(self, query, **options):
        return [hit.path.rpartition("/")[2].removesuffix(".md") for hit in self.search(query, **options)]


@pytest.fixture
def notes(tmp_path):
    return Notes(tmp_path / "vault")


@pytest.fixture
def cache(notes):
    with Cache(notes.vault_dir) as opened:
        yield opened


@pytest.fixture
def run(notes, capsys):
    def call(*arguments):
        code = main(["--vault", str(notes.root), *arguments])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in arguments else out, err

    return call
