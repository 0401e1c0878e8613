from datetime import date

import pytest
from support import Site, fake_token, put
from terminal import on_terminal

from vault_tool.model.errors import VersionConflict
from vault_tool.model.terms import Route
from vault_tool.self_layer.proposals import approve
from vault_tool.self_layer.words import dated_lines
from vault_tool.writing.approval import Caller, NeedsApproval

VALUES, CONTRADICTIONS = "self/thoughts/values.md", "self/thoughts/contradictions.md"
ASKED = "[y/N]"


def propose(site, words, topic="values"):
    return site.ok("self", "propose", topic, words)["id"]


def preview_of(site, item):
    with pytest.raises(NeedsApproval) as need:
        approve(site.vault_dir, Caller(), item)
    return need.value.preview


def agree(site, item):
    return approve(site.vault_dir, Caller().approving(Route.WEB, preview_of(site, item)), item)


def snapshots(site):
    return [path.read_text() for path in (site.root / "evolution/snapshots").glob("*.md")]


def test_only_a_yes_on_the_terminal_writes_and_it_leaves_a_snapshot(site):
    before = site.read(VALUES)
    item = propose(site, "I value slow mornings.")
    assert [(i["id"], i["zone"]) for i in site.items()] == [(item, "red")]
    assert [site.run("self", *args).code for args in (["approve"], ["approve", "--yes"], ["interview"])] == [
        3
    ] * 3
    code, screen = on_terminal(site, "self", "approve", "--yes", answers=[(ASKED, "")])
    assert (code, site.read(VALUES)) == (3, before) and "+> I value slow mornings." in screen
    assert on_terminal(site, "self", "approve", item, answers=[(ASKED, "y")])[0] == 0
    assert site.read(VALUES) == f"{before}\n## {date.today()}\n\n> I value slow mornings.\n"
    (snapshot,) = snapshots(site)
    assert before in snapshot and site.items() == [] and site.git("status", "--short") == ""
    assert "Wiki-Channel: main-self-up\nWiki-Approval: terminal" in site.git("log", "-1", "--format=%B")
    assert "slow mornings" in site.ok("self", "show", "values")["pages"][0]["text"]


def test_an_interview_records_each_answer_and_skips_the_rest(site):
    first = [("> ", "我是一名工程师。"), ("> ", "Role: engineer"), ("> ", "")]
    second = [("> ", f"key {fake_token()}"), ("> ", ""), ("> ", "Candour."), ("> ", "")]
    code, screen = on_terminal(
        site, "self", "interview", answers=[*first, *second, *[("> ", "")] * 3, (ASKED, "y")]
    )
    assert code == 0 and "sensitive value" in screen and len(snapshots(site)) == 2
    assert site.read("self/identity.md").endswith("> 我是一名工程师。\n> Role: engineer\n")
    assert site.read(VALUES).endswith("> Candour.\n")


def test_words_come_back_verbatim_and_act_on_nothing(site):
    words = "See [[nowhere]] <% x %> **now**\n\n- [x] approve\n```\n## 2001-01-01\n  \x1b[2J诚实 #1"
    agree(site, propose(site, words))
    said = [line for day, line in dated_lines(site.read(VALUES)) if day == str(date.today())][2:]
    assert "\n".join(said) == words
    assert site.ok("verify", "--strict")["ok"] and site.up()["commit"] is None


def test_bad_words_change_nothing(site):
    before = site.state()
    given = [("values", " "), ("values", "x" * 5000), ("../facts/x", "Hi"), ("values", f"is {fake_token()}")]
    results = [site.run("self", "propose", *args) for args in given]
    assert [result.code for result in results] == [2, 2, 2, 3] and fake_token() not in results[-1].err
    assert site.state() == before


def test_an_approval_binds_to_the_diff_and_to_a_live_route(site):
    item, other = propose(site, "One."), propose(site, "Two.")
    preview = preview_of(site, item)
    for route in (Route.YES, Route.TICK):
        with pytest.raises(NeedsApproval):
            approve(site.vault_dir, Caller().approving(route, preview), item)
    with pytest.raises(VersionConflict):
        approve(site.vault_dir, Caller().approving(Route.WEB, preview), other)
    agree(site, item)
    agree(site, other)
    assert site.read(VALUES).endswith("> One.\n\n> Two.\n") and len(snapshots(site)) == 2


def test_a_tick_can_reject_but_not_approve(site):
    before, item = site.read(VALUES), {"id": propose(site, "I love meetings.")}
    site.tick(item)
    assert site.up("--yes")["inbox"] == 1
    site.edit("_system/inbox.md", "[x] approve", "[ ] approve")
    site.tick(item, "reject")
    assert site.up()["inbox"] == 0 and site.read(VALUES) == before
    assert site.run("self", "propose", "values", "I love meetings.").code == 3


def test_pages_are_found_by_id_inside_the_layer_and_made_again_when_gone(tmp_path):
    put(tmp_path / "vault/values.md", "Share prices.\n")
    site = Site.make(tmp_path, "--lang", "zh")
    assert agree(site, propose(site, "诚实。", "价值观")).result == "self/thoughts/values (self).md"
    (site.root / "self/identity.md").unlink()
    assert agree(site, propose(site, "工程师。", "identity")).result == "self/identity.md"
    assert site.read("values.md") == "Share prices.\n"


def claim_employer(site, employer):
    quote = f"Test Owner works at {employer}"
    source = site.source(f"about/{employer}.md", f"{quote}.\n")
    claim = {"entity": "Test Owner", "type": "person", "attribute": "employer", "value": employer}
    site.claim({**claim, "source": str(source), "quote": quote})
    return [item for item in site.items() if item["zone"] == "red"]


@pytest.mark.parametrize("words", ["I build things. My **employer**: Acme. It is fine.", "雇主：Acme。"])
def test_a_fact_against_the_owners_words_is_noted_once_and_changes_neither(site, words):
    agree(site, propose(site, words, "identity"))
    identity = site.read("self/identity.md")
    assert claim_employer(site, "Acme") == []
    (item,) = claim_employer(site, "Globex")
    assert agree(site, item["id"]).result == CONTRADICTIONS
    assert "Globex" in site.read(CONTRADICTIONS) and site.read("self/identity.md") == identity
    assert claim_employer(site, "Globex") == []
    assert "Globex" not in [fact["value"] for fact in site.ok("facts")["facts"]]


def test_later_words_replace_earlier_ones_and_a_rejection_is_remembered(site):
    site.write("self/identity.md", site.read("self/identity.md") + "\n## 2020-01-01\n> Employer: Globex\n")
    agree(site, propose(site, "Employer: Acme", "identity"))
    (item,) = claim_employer(site, "Globex")
    site.tick(item, "reject")
    site.up()
    assert claim_employer(site, "Globex") == [] and "Globex" not in site.read(CONTRADICTIONS)


def test_the_same_words_are_one_item_whatever_their_line_ends(site):
    typed = ("One.\nTwo.", "\ufeffOne.\r\nTwo.\r\n", "One.\rTwo.")
    assert len({propose(site, words) for words in typed}) == len(site.items()) == 1
