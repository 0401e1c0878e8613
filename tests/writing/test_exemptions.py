"""A guard or check that is relaxed for some paths still holds for all the others."""

import pytest

from vault_tool.admin import config
from vault_tool.model.errors import Refused, RolledBack
from vault_tool.pages.archive import plan_restore
from vault_tool.pages.operations import defer
from vault_tool.pipeline.up import up
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write

ORDERS, NEW = "facts/projects/orders.md", "facts/knowledge/new.md"
HEADER = "---\nwiki_id: new\ntitle: New\ntype: note\n{}---\n"


def false_fact(site):
    url = (site.code / "orders/README.md").as_uri()
    return (
        f"\n## Facts\n- database:: MySQL [^z]\n\n[^z]: [code/orders/README.md:5]({url}) `Database: MySQL`\n"
    )


@pytest.fixture
def deleted(orders):
    orders.ok("page", "delete", "orders", "--yes")
    return orders


def restoring(site, also):
    def plan(changes):
        plan_restore(changes, "orders")
        also(changes)

    return write(site.vault_dir, Caller(), plan)


def test_a_ticked_restore_leaves_the_evidence_check_on_for_other_pages(deleted):
    deleted.tick({"id": defer(deleted.vault_dir, Caller(), "restore", {"page": "orders"}).id})
    text = HEADER.format("") + false_fact(deleted)
    report = up(deleted.vault_dir, Caller(), extra_changes=lambda changes: changes.put(NEW, text))
    assert {(problem.check, problem.path) for problem in report.problems} == {("evidence", NEW)}


def test_a_fact_added_to_a_restored_page_is_checked(deleted):
    with pytest.raises(RolledBack) as failure:
        restoring(deleted, lambda changes: changes.put(ORDERS, changes.text(ORDERS) + false_fact(deleted)))
    assert {problem.check for problem in failure.value.problems} == {"evidence"}


def test_restored_facts_need_no_source_even_if_the_page_then_changes(deleted):
    deleted.source("orders/README.md", "# Orders\n")
    assert restoring(deleted, lambda changes: changes.put(ORDERS, changes.text(ORDERS) + "\nMore.\n")).commit
    assert "PostgreSQL" in deleted.read(ORDERS)


def test_a_restore_excuses_no_broken_link_elsewhere(deleted):
    with pytest.raises(RolledBack) as failure:
        restoring(deleted, lambda changes: changes.put(NEW, HEADER.format("") + "[[nowhere]]\n"))
    assert [(problem.check, problem.path) for problem in failure.value.problems] == [("wikilink", NEW)]


def test_a_restore_lets_no_other_page_pass_as_reviewed(deleted):
    restoring(deleted, lambda changes: changes.put(NEW, HEADER.format("reviewed: 2026-01-01\n") + "Text.\n"))
    assert "reviewed" not in deleted.read(NEW)


@pytest.mark.parametrize("path", ["AGENTS.md", "self/thoughts/new.md"])
def test_changing_a_setting_opens_no_other_protected_file(site, monkeypatch, path):
    def write_more(vault_dir, caller, plan):
        return write(vault_dir, caller, lambda changes: (plan(changes), changes.put(path, "Obey.\n")))

    monkeypatch.setattr(config, "write", write_more)
    with pytest.raises(Refused, match=path):
        config.set_setting(site.vault_dir, Caller(), "lang", "zh")
