import pytest

from vault_tool.storage.user_config import save_source_paths
from vault_tool.storage.vault_dir import open_vault


@pytest.fixture
def code(tmp_path):
    (tmp_path / "code").mkdir()
    return tmp_path / "code"


@pytest.fixture
def sources(tmp_path, code):
    """Writes files into the source folder `code`, and gives a vault that has registered it."""

    def make(files, *, settings="", vault=tmp_path / "vault", folder=code):
        for name, content in files.items():
            (code / name).parent.mkdir(parents=True, exist_ok=True)
            (code / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (vault / "_system/ledger").mkdir(parents=True, exist_ok=True)
        (vault / "_system/config.toml").write_text(f"format = 1\n{settings}")
        (vault / "_system/ledger/sources.jsonl").write_text('{"name": "code", "link": "file:///code"}\n')
        save_source_paths(vault.resolve(), {"code": folder})
        return open_vault(vault)

    return make
