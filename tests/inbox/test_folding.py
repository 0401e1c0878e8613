"""Long items are folded, and a page that comes along with a project can be left out."""

import json
import re

import pytest

INBOX = "_system/inbox.md"


@pytest.fixture
def kiln(site):
    listed = {"vue": "^3", "express": "^4", **{f"part-{n}": "*" for n in range(6)}}
    site.source("kiln/package.json", json.dumps({"version": "1.0.0", "dependencies": listed}, indent=2))
    site.source("kiln/CHANGELOG.md", "# Changelog\n\n## 1.0.0 - 2024-05-01\n\n- Fires pots.\n")
    site.up()
    return site


def titles(site):
    return {path.stem for path in (site.root / "facts").rglob("*.md")}


def test_choices_come_first_and_the_rest_is_in_a_folded_callout(kiln):
    lines = kiln.read(INBOX).partition("### ")[2].splitlines()
    assert lines[2:4] == ["- [ ] approve", "- [ ] reject"] and lines[7] == "> [!note]- Details"
    assert all(line.startswith(">") for line in lines[8:])


def test_an_item_written_without_a_fold_is_read_the_same(kiln):
    flat = re.sub(r"^> ?(.*(\[!note|leave out).*\n)?", "", kiln.read(INBOX), flags=re.M)
    kiln.write(INBOX, flat.replace("version: 1.0.0 —", "version: 1.0.1 —"))
    kiln.tick(kiln.items()[0])
    kiln.up()
    assert kiln.facts("kiln", "version") == {"1.0.1": "active"}
    assert json.loads(kiln.read("_system/ledger/decisions.jsonl"))["remark"] == ""


def test_pages_that_come_along_are_left_out_until_reopened(kiln):
    for title in ("Vue", "Express", "kiln releases"):
        kiln.edit(INBOX, f"[ ] leave out: {title}", f"[x] leave out: {title}")
    kiln.tick(kiln.items()[0])
    assert [decision["done"] for decision in kiln.up()["decisions"]] == [True]
    assert kiln.up("--yes")["commit"] is None and kiln.items() == []
    assert "kiln" in titles(kiln) and not {"Vue", "Express", "kiln releases"} & titles(kiln)
    assert kiln.facts("kiln", "framework")
    for title in ("Vue", "Express", "kiln releases"):
        kiln.ok("inbox", "reopen", title)
    kiln.up("--yes")
    assert {"Vue", "Express", "kiln releases"} <= titles(kiln)


def test_a_correction_on_a_rejected_item_is_kept_as_a_remark(kiln):
    kiln.edit(INBOX, "version: 1.0.0 —", "version: 1.0.1 —")
    kiln.tick(kiln.items()[0], "reject")
    assert any("version: 1.0.1" in warning for warning in kiln.up()["warnings"])
    assert json.loads(kiln.read("_system/ledger/decisions.jsonl"))["remark"] == "version: 1.0.1"


def test_a_correction_on_an_item_that_changed_passes_to_the_new_item(kiln):
    kiln.edit(INBOX, "version: 1.0.0 —", "version: 1.0.1 —")
    kiln.tick(kiln.items()[0])
    kiln.source("kiln/README.md", "# Kiln\n\nLicense: MIT\n")
    assert [decision["why"] for decision in kiln.up()["decisions"]] == ["It changed after it was shown."]
    assert kiln.read(INBOX).endswith("\nversion: 1.0.1\n")
