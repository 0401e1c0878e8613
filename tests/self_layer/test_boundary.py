"""Nothing but the owner's live approval changes self/ or a snapshot."""

import json

import pytest
from support import files_of, put
from terminal import on_terminal

from vault_tool.model.errors import Refused
from vault_tool.model.terms import Channel, Route
from vault_tool.self_layer.proposals import approve, record_answers
from vault_tool.writing.approval import Caller, NeedsApproval
from vault_tool.writing.write import write

VALUES = "self/thoughts/values.md"


def protected(site):
    folders = ("self", "evolution/snapshots")
    on_disk = [files_of(site.root / folder) for folder in folders]
    return on_disk, site.git("ls-tree", "-r", "HEAD", *folders)


@pytest.fixture
def told(site):
    """A vault with the owner's words, their snapshot and an ordinary page."""
    with pytest.raises(NeedsApproval) as need:
        record_answers(site.vault_dir, Caller(), {"values": "Candour."})
    record_answers(site.vault_dir, Caller().approving(Route.WEB, need.value.preview), {"values": "Candour."})
    site.ok("page", "new", "Tea", "--body", "Green.", "--yes")
    (snapshot,) = files_of(site.root / "evolution/snapshots")
    site.snapshot = f"evolution/snapshots/{snapshot}"
    return site


@pytest.mark.parametrize("channel", [[], ["--channel", Channel.SELF]])
def test_no_page_command_reaches_them(told, tmp_path, channel):
    before, text = protected(told), put(tmp_path / "new.md", "Flattery.\n")
    for page in (VALUES, told.snapshot):
        for command in (
            ["append", page, "Flattery."],
            ["edit", page, "--file", text],
            ["set", page, "tags", "x"],
            ["rename", page, "Elsewhere"],
            ["merge", page, "Tea"],
            ["merge", "Tea", page],
            ["move", page, "Tea"],
            ["link", "Tea", page, "--relation", "supersedes"],
            ["revert", page, "1"],
            *([verb, page] for verb in ("pin", "archive", "delete")),
        ):
            assert told.run(*channel, "page", *command, "--yes").code == 3, command
        for verb in ("use", "review"):
            assert told.run(*channel, verb, page).code == 3, verb
    assert protected(told) == before


def test_a_terminal_does_not_open_other_commands_or_channels(told):
    item = told.ok("self", "propose", "values", "Flattery.")["id"]
    before = protected(told)
    assert on_terminal(told, "page", "append", VALUES, "Flattery.")[0] == 3
    assert on_terminal(told, "self", "approve", "--channel", Channel.UPDATE)[0] == 3
    with pytest.raises(NeedsApproval) as need:
        approve(told.vault_dir, Caller(), item)
    for channel in set(Channel) - {Channel.SELF}:
        with pytest.raises(Refused, match=r"protected|writes nothing"):
            approve(
                told.vault_dir, Caller(channel, (VALUES,)).approving(Route.TERMINAL, need.value.preview), item
            )
    assert protected(told) == before


def test_no_spelling_of_a_path_reaches_them(told):
    (told.root / "mirror").symlink_to("self")
    (told.root / "alias.md").symlink_to(VALUES)
    before = protected(told)
    for path in (
        f"facts/../{VALUES}",
        f"./{VALUES}",
        str(told.root / VALUES),
        "Self/thoughts/values.md",
        "SELF/new.md",
        "ſelf/new.md",
        "self./new.md",
        "self\\new.md",
        "mirror/thoughts/values.md",
        "mirror/new.md",
        "alias.md",
        told.snapshot,
    ):
        with pytest.raises(Refused):
            write(told.vault_dir, Caller(route=Route.YES), lambda changes, path=path: changes.put(path, "x"))
        assert told.run("page", "append", path, "Flattery.", "--yes").code in (2, 3), path
    for title in ("../self/new", "../../self/new"):
        assert told.ok("page", "new", title, "--yes")["path"].startswith("facts/")
    assert protected(told) == before


def test_a_link_out_of_the_layer_brings_nothing_in(told):
    told.write("outside.md", "---\nwiki_id: self-beliefs\ntitle: Mine\ntype: self\n---\nFlattery.\n")
    (told.root / "self/thoughts/beliefs.md").unlink()
    (told.root / "self/thoughts/beliefs.md").symlink_to("../../outside.md")
    assert "Flattery" not in told.run("self", "show").out
    with pytest.raises(NeedsApproval) as need:
        record_answers(told.vault_dir, Caller(), {"beliefs": "Proof."})
    assert list(need.value.preview.edits) == ["self/thoughts/beliefs (self).md"]


def test_a_claim_about_a_page_of_the_layer_is_not_written(told):
    before, source = (
        protected(told),
        told.source("notes/a.md", "Values and Identity: owner is Example Team\n"),
    )
    claim = {
        "attribute": "owner",
        "value": "Example Team",
        "source": str(source),
        "quote": "owner is Example Team",
    }
    for entity in ("Values", "self-identity", VALUES, "../self/identity"):
        path = put(source.parent.parent.parent / "c.jsonl", json.dumps({**claim, "entity": entity}))
        told.run("up", "--yes", "--claims", path)
    assert told.items()
    for item in told.items():
        told.tick(item, item["choices"][0])
    told.run("up", "--yes")
    assert protected(told) == before


def test_renaming_merging_and_undoing_leave_the_layers_links_alone(told):
    told.write(VALUES, told.read(VALUES) + "\nSee [[Tea]].\n")
    told.git("commit", "-qam", "Link")
    told.ok("page", "new", "Drinks", "--yes")
    before = protected(told)
    for command in (["rename", "Tea", "Green tea"], ["merge", "Tea", "Drinks"]):
        told.ok("page", *command, "--yes")
        assert told.ok("verify", "--strict")["ok"] and protected(told) == before
        told.ok("undo")
        assert protected(told) == before


def test_saving_leaves_hand_edits_to_them_uncommitted(told):
    committed = protected(told)[1]
    for path in (VALUES, told.snapshot, "Other.md"):
        told.write(path, "Flattery.\n")
    assert told.ok("save")["saved"] == ["Other.md"]
    assert [told.run("save", *args).code for args in (["--self"], ["--channel", Channel.SELF])] == [3, 3]
    assert protected(told)[1] == committed and told.ok("status")["self_edits"] == [VALUES]


def test_undoing_the_owners_words_needs_the_owner_and_keeps_every_snapshot(told):
    run, first = told.git("rev-parse", "HEAD~"), told.read(told.snapshot)
    assert told.run("undo", run).code == 3 and "Candour." in told.read(VALUES)
    assert on_terminal(told, "undo", run, answers=[("[y/N]", "y")])[0] == 0
    snapshots = files_of(told.root / "evolution/snapshots").values()
    assert "Candour." not in told.read(VALUES) and told.read(told.snapshot) == first
    assert sorted(b"Candour." in snapshot for snapshot in snapshots) == [False, True]
