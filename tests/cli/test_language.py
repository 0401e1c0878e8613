"""When the command line speaks Chinese, and what never changes with it."""

import json
import re

import pytest
from catalogue import commands
from support import Site, files_of, wiki
from terminal import on_terminal

from vault_tool.cli.help import columns
from vault_tool.cli.table import COMMANDS
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import from_stored, joined, msg, to_stored, translated

HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv("WIKI_LANG", "zh")


def test_a_message_is_english_until_it_is_translated():
    error = BadInput(msg("There is no page “{name}”.", name="{x} scan"), hint=msg("Try `wiki search`."))
    text = joined(", ", ("a", "b")) + " " + str(error)
    assert text == "a, b There is no page “{x} scan”. Try `wiki search`."
    for each in (text, from_stored(json.loads(json.dumps(to_stored(text))))):
        assert translated(each, "zh") == "a、b 没有页面“{x} scan”。可以试试 `wiki search`。"
    assert translated("scan", "zh") == "scan"


@pytest.mark.parametrize(
    ("vault", "variables", "expected"),
    [
        ("en", {}, "error: There is no page"),
        ("zh", {}, "错误：没有页面"),
        ("en", {"LANG": "zh_CN.UTF-8"}, "错误：没有页面"),
        ("en", {"LANG": "zh_CN.UTF-8", "LC_ALL": "C.UTF-8"}, "error: There is no page"),
        ("zh", {"WIKI_LANG": "en"}, "error: There is no page"),
        ("zh", {"CODEX_THREAD_ID": "1"}, "error: There is no page"),
    ],
)
def test_a_terminal_follows_the_locale_or_the_vault(tmp_path, monkeypatch, vault, variables, expected):
    site = Site.make(tmp_path, "--lang", vault)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code, screen = on_terminal(site, "read", "nothing")
    assert code == 2 and screen.startswith(expected)


def test_a_pipe_stays_english(tmp_path, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    site = Site.make(tmp_path, "--lang", "zh")
    assert site.run("read", "nothing").err.startswith("error: There is no page")
    assert site.run("inbox").out == "The inbox is empty.\n"


def test_json_and_exit_codes_do_not_change(site, monkeypatch):
    asked = [
        ("status",),
        ("read", "nothing"),
        ("config", "set", "search.hits", "99"),
    ]
    english = [site.run(*args, "--json") for args in asked]
    monkeypatch.setenv("WIKI_LANG", "zh")
    for args, before in zip(asked, english, strict=True):
        after = site.run(*args, "--json")
        assert (after.code, after.json) == (before.code, before.json)
        assert not before.code or HAN.search(after.err)


def test_nothing_chinese_is_stored_and_cached_warnings_follow_the_language(site, monkeypatch, chinese):
    site.source("tea/package.json", "{broken")
    site.source("tea/README.md", "# Tea\n\nBrews tea.\n")
    for _ in range(2):
        assert "警告：无法读取 code/tea/package.json：它不是有效的 JSON" in site.run("up", "--yes").err
    site.ok("page", "rename", "Tea", "Chai", "--yes")
    stored = [content.decode() for content in files_of(site.root).values() if b"cannot be read" in content]
    assert stored and not HAN.search("".join([*stored, site.git("log", "-p", "HEAD~2..")]))
    monkeypatch.delenv("WIKI_LANG")
    assert "warning: code/tea/package.json cannot be read: it is not valid JSON" in site.run("up").err


def test_all_help_is_chinese_and_fits_the_screen(chinese, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for names, _ in commands():
        usage, _, rest = wiki(*names, "--help").out.partition("\n\n")
        assert usage.startswith("用法：") and rest.count("显示此帮助并退出。") == 1, names
        assert not re.search(r"\b(the|Options|Commands)\b", rest), names
        assert max(columns(line) for line in rest.splitlines() if HAN.search(line)) <= 80, names


def test_usage_errors_are_chinese(chinese):
    assert "错误：没有命令 'serach'。" in wiki("serach").err
    assert "错误：缺少参数 'QUERY'" in wiki("search").err
    failed = wiki("log", "--limit", "x", "--json")
    assert (failed.code, set(failed.json)) == (2, {"error", "hint"})


def test_help_starts_with_five_commands_and_lists_each_once():
    listed = re.findall(r"^  ([a-z]+)  +[A-Z]", wiki("--help").out, re.MULTILINE)
    assert listed[:5] == ["init", "up", "ask", "inbox", "serve"]
    assert sorted(listed) == sorted(COMMANDS)


@pytest.mark.parametrize(("answers", "code"), [(["是"], 0), (["也许", "Ｙ"], 0), (["否"], 3), ([""], 3)])
def test_a_prompt_takes_chinese_answers(orders, chinese, answers, code):
    done, screen = on_terminal(
        orders, "page", "rename", "Orders", "Sales", answers=[("[y/N]", answer) for answer in answers]
    )
    assert done == code and "改名为 Sales，确认吗？" in screen
    assert (orders.root / "facts/projects/Sales.md").exists() is (code == 0)


def test_the_inbox_takes_a_choice_by_its_chinese_name(site, chinese):
    site.source("tea/README.md", "# Tea\n\nBrews tea.\n")
    site.up()
    code, screen = on_terminal(site, "inbox", "review", answers=[("你的选择", "9"), ("你的选择", "批准")])
    assert code == 0 and "请输入以下之一" in screen
    assert site.facts("Tea", "description") == {"Brews tea.": "active"}


def test_a_mistyped_command_gets_a_suggestion(monkeypatch):
    assert "No such command 'serch'. Did you mean search?" in wiki("serch", "x").err
    monkeypatch.setenv("WIKI_LANG", "zh")
    result = wiki("serch", "x")
    assert result.code == 2 and "没有命令 'serch'。你要找的是 search 吗？" in result.err
