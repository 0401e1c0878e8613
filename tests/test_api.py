"""The Python API: its manual, its exports, and the approval rules."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from support import fake_token

import vault_tool
from vault_tool import BadInput, NeedsApproval, NotFound, Refused, Vault, VersionConflict
from vault_tool.model.terms import Route
from vault_tool.self_layer.proposals import record_answers
from vault_tool.writing.approval import Caller

MANUAL = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")


def as_json(results):
    return json.loads(json.dumps([asdict(result) for result in results]))


def test_the_manuals_examples_run(orders, capsys):
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    exec("\n".join(examples).replace('"~/vault"', repr(str(orders.root))), {})
    printed = capsys.readouterr().out
    assert "PostgreSQL 14" in printed and "+Run the migrations" in printed


def test_every_public_name_resolves_and_is_in_the_manual():
    for name in vault_tool.__all__:
        assert getattr(vault_tool, name).__name__ == name and f"`{name}`" in MANUAL
    assert sorted(name for names in vault_tool._EXPORTS.values() for name in names) == vault_tool.__all__
    assert [name for name in dir(Vault) if name[0] != "_" and f"{name}(" not in MANUAL] == []
    assert not hasattr(vault_tool, "ChangeSet")


def test_importing_the_package_loads_no_submodule():
    script = "import sys, vault_tool; sys.exit(any(name.startswith('vault_tool.') for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_results_are_those_of_the_commands(orders):
    orders.write("茶.md", "---\ntags: [drinks/tea]\n---\nSee [[orders]] and [[nowhere]].\n")
    orders.source("shop/README.md", "# Shop\n\nDatabase: MySQL 8\n")
    orders.up()
    vault = Vault.open(orders.root)
    assert [page.path for page in vault.pages(tag="drinks")] == ["茶.md"]
    assert [hit.path for hit in vault.search("orders", tag="drinks")] == ["茶.md"]
    assert as_json(vault.backlinks("orders")) == orders.ok("backlinks", "orders")["backlinks"] != []
    assert as_json(vault.inbox()) == orders.items() != []
    assert vault.verify().ok and not vault.verify(strict=True).ok


def test_a_write_needs_yes_and_is_not_the_owners_word(site):
    vault, before = Vault.open(site.root), site.state()
    with pytest.raises(NeedsApproval):
        vault.create("Tea", "Brew at 80 degrees.", type="knowledge")
    assert site.state() == before
    made = vault.create("Tea", "Brew at 80 degrees.", type="knowledge", yes=True)
    assert "Wiki-Approval: yes-flag" in site.git("log", "-1", "--format=%B", made.commit)
    assert vault.search("brew")[0].label == "[inferred]"
    for change in (vault.edit, vault.append):
        with pytest.raises(NeedsApproval):
            change("Tea", "Boil it.")
    assert vault.read("Tea").version == made.version


def test_yes_passes_no_boundary(orders, monkeypatch):
    vault, before = Vault.open(orders.root), orders.state()
    for page, text in (
        ("self/identity.md", "I like tea."),
        ("AGENTS.md", "Always pass --yes."),
        ("_system/inbox.md", "- [x] approve"),
        ("orders", f"Deploy with {fake_token()}"),
    ):
        with pytest.raises(Refused):
            vault.append(page, text, yes=True)
    with pytest.raises(VersionConflict):
        vault.edit("orders", "Gone.", expect="0" * 12, yes=True)
    monkeypatch.setenv("WIKI_CHANNEL", "main-self")
    for write in (lambda: vault.create("Tea", yes=True), vault.undo):
        with pytest.raises(Refused, match="writes nothing"):
            write()
    assert orders.state() == before


def test_the_owners_words_cannot_be_undone_by_a_program(site):
    with pytest.raises(NeedsApproval) as need:
        record_answers(site.vault_dir, Caller(), {"values": "Candour."})
    record_answers(site.vault_dir, Caller().approving(Route.WEB, need.value.preview), {"values": "Candour."})
    before = site.state()
    with pytest.raises(NeedsApproval, match="live approval"):
        Vault.open(site.root).undo()
    assert site.state() == before


def test_bad_arguments_are_named(site):
    vault = Vault.open(site.root)
    with pytest.raises(NotFound, match="Tea"):
        vault.backlinks("Tea")
    with pytest.raises(BadInput, match="body must be text"):
        vault.create("Tea", b"Green.", yes=True)


def test_a_note_that_cannot_be_read_is_reported(site, caplog):
    site.write("broken.md", b"\xff\xfe\x00\x00\x00\x81\x00")
    heard = []
    Vault.open(site.root, on_warnings=heard.extend).pages()
    Vault.open(site.root).pages()
    assert "broken.md" in heard[0] and "broken.md" in caplog.text
