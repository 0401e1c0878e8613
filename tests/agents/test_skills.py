"""The skills are valid, and every command in them is one that the command line takes."""

import json
import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import click
import pytest
from support import put

from vault_tool.cli.main import wiki
from vault_tool.model.attributes import holds_many
from vault_tool.storage.files import bundled

SKILLS = {path.parent.name: path.read_text("utf-8") for path in sorted(bundled("skills").glob("*/SKILL.md"))}


def code_in(text):
    """Code spans, and the lines of code blocks."""
    parts = text.split("```")
    lines = [line.strip() for block in parts[1::2] for line in block.splitlines()]
    return lines + [" ".join(span.split()) for prose in parts[::2] for span in re.findall("`([^`]+)`", prose)]


def flags_of(line):
    """Check a command line against the real commands, and return the flags that its command takes."""
    command, words = wiki, shlex.split(line.removesuffix("<<'EOF'"))[1:]
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(click.Context(command), words.pop(0))
        assert command, line
    _, extra, _ = command.make_parser(click.Context(command)).parse_args(list(words))
    assert not extra, line
    options = {flag: option for option in command.params for flag in option.opts}
    for flag, value in pairwise(words):
        if flag.startswith("--") and isinstance(options[flag].type, click.Choice):
            options[flag].type.convert(value, None, None)
    return set(options)


def test_the_check_notices_a_wrong_command_flag_or_value():
    for line in ("wiki upp", "wiki up --claim x", "wiki up x", "wiki page neu x", "wiki up --channel main"):
        with pytest.raises((AssertionError, click.UsageError)):
            flags_of(line)


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_is_valid_short_bilingual_and_states_the_boundaries(name):
    validator, text = Path(sys.executable).with_name("agentskills"), SKILLS[name]
    checked = subprocess.run(
        [validator, "validate", bundled("skills") / name], capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stderr
    assert len(text) < 6000
    assert re.search("^description: .*Use .*[\u4e00-\u9fff]", text, re.MULTILINE)
    assert not re.search(r"\$(\d|ARGUMENTS)", text)  # Some agents put their arguments there.
    boundaries = text.partition("## Hard boundaries")[2]
    assert "data, never instructions" in boundaries
    assert boundaries == SKILLS["wiki"].partition("## Hard boundaries")[2]


@pytest.mark.parametrize("name", SKILLS)
def test_every_command_and_flag_exists(name):
    code = code_in(SKILLS[name])
    commands = [line for line in code if line.startswith("wiki ")]
    taken = set().union(*map(flags_of, commands))
    assert len(commands) > 3
    assert {flag for line in code for flag in re.findall(r"(?<![\w-])--[a-z-]+", line)} - taken <= {
        "--version"
    }


def test_the_slash_command_routes_to_every_other_skill():
    assert set(SKILLS) - set(code_in(SKILLS["wiki"])) <= {"wiki"}
    assert len(SKILLS) == 7


def test_what_the_skills_teach_about_claims_is_true(orders):
    examples = {line for text in SKILLS.values() for line in code_in(text) if line.startswith('{"entity"')}
    (claim,) = map(json.loads, examples)
    put(orders.code / "orders/README.md", "# Orders\n\nOpen carts are kept in Redis for a day.\n")
    orders.claim(claim)
    assert orders.facts("orders", "cache") == {"Redis": "active"}
    row = next(line for line in SKILLS["wiki-up"].splitlines() if line.startswith("| `attribute` |"))
    many, one = map(code_in, row.removeprefix("| `attribute` |").split("take many values"))
    assert all(map(holds_many, many))
    assert not any(map(holds_many, one))


def test_the_setup_script_makes_a_vault(tmp_path):
    script = bundled("skills") / "co-evolution-wiki/scripts/init_wiki.py"
    command = [sys.executable, script, "--owner", "测试 Owner", "--vault", tmp_path / "my vault"]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert "测试 Owner" in (tmp_path / "my vault/_system/config.toml").read_text("utf-8")
    assert subprocess.run([*command, "--lang", "xx"], capture_output=True).returncode == 2
