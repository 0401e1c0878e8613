import platformdirs
import pytest

from vault_tool.storage.user_config import config_dir


@pytest.mark.parametrize("base", [None, "", " ", "relative", "{home}/我的 设置"])
def test_the_configuration_is_where_platformdirs_puts_it(base, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    if base is not None:
        monkeypatch.setenv("XDG_CONFIG_HOME", base.format(home=tmp_path))
    assert config_dir() == platformdirs.user_config_path("wiki", appauthor=False)
