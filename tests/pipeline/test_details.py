"""A project whose long lists stand on a details page."""

import json
import re

import pytest
from support import Site

PAGE, DETAILS = "facts/projects/shop.md", "facts/details/shop details.md"
PACKAGES = {f"part-{letter}": "^1.0.0" for letter in "abcdefghijklmn"} | {"vue": "^2.7.0"}


def manifest(site, folder="shop", version="1.0.0", **packages):
    package = {"version": version, "scripts": {"dev": "node ."}, "dependencies": PACKAGES | packages}
    site.source(f"{folder}/package.json", json.dumps(package, indent=1))


@pytest.fixture
def shop(site):
    manifest(site)
    site.source("shop/CHANGELOG.md", "## 1.0.0\n\n- First cut\n")
    site.up("--yes")
    return site


def is_settled(site):
    return site.up()["commit"] is None and site.ok("verify", "--strict")["ok"]


def test_the_page_is_short_and_the_facts_are_all_the_projects(shop):
    text = shop.read(PAGE)
    order = ("run::", "framework::", "Latest release: 1.0.0 — First cut", "shop details]]")
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert "part-a" not in text and "part-a" in shop.read(DETAILS)
    facts = shop.ok("facts", "shop")["facts"]
    assert {fact["entity"] for fact in facts} == {"shop"}
    assert sum(fact["attribute"] == "dependency" for fact in facts) == len(PACKAGES)
    assert sum(fact["value"] == "part-a ^1.0.0" for fact in shop.ok("facts")["facts"]) == 1
    assert shop.ok("search", "part-c", "--project", "shop")["hits"][0]["path"] == DETAILS
    assert "[[facts/projects/shop|shop]] `^2.7.0`" in shop.read("facts/technologies/Vue.md")
    assert "| JavaScript, Vue ^2.7.0 | 1.0.0 |" in shop.read("facts/projects/INDEX-projects.md")
    assert is_settled(shop)


def test_the_owners_edits_there_count(shop):
    text = re.sub(r"part-a \S+ \[\^\w+\], ", "", shop.read(DETAILS))
    shop.write(DETAILS, re.sub(r"(part-b \S+ \[\^\w+\])", r"\1 (ask Ann)", text))
    shop.edit("facts/technologies/Vue.md", "`^2.7.0`", "`^2.7.0` for now")
    manifest(shop, vue="^3.4.0", **{"part-b": "^1.1.0"})
    shop.up()
    facts = shop.facts("shop", "dependency")
    assert "part-a ^1.0.0" not in facts and facts["part-b ^1.1.0"] == "active"
    assert re.search(r"was part-b \^1.0.0 \S+ \(ask Ann\)", shop.read(DETAILS))
    assert "`^3.4.0` for now" in shop.read("facts/technologies/Vue.md")
    assert is_settled(shop)


def test_a_damaged_details_page_loses_nothing(shop):
    text = shop.read(DETAILS)
    shop.write(DETAILS, "")
    assert any(DETAILS in warning for warning in shop.up()["warnings"])
    shop.write(DETAILS, text)
    shop.up()
    assert len(shop.facts("shop", "dependency")) == len(PACKAGES) and is_settled(shop)


def test_an_undone_change_there_is_not_repeated(shop):
    text = shop.read(DETAILS)
    manifest(shop, extra="^1.0.0")
    shop.up()
    shop.ok("undo")
    shop.up()
    assert shop.read(DETAILS) == text


def test_it_follows_a_rename_an_archive_and_a_merge(shop):
    shop.ok("page", "rename", "shop", "store", "--yes")
    shop.up()
    assert shop.read("facts/projects/store.md").count("details]]") == 1
    assert {f["page"] for f in shop.ok("facts", "store")["facts"] if f["attribute"] == "dependency"} == {
        "facts/details/store details.md"
    }
    shop.ok("page", "archive", "store", "--yes")
    assert not shop.ok("search", "part-c")["hits"] and not shop.ok("facts")["facts"][1:]
    shop.ok("page", "restore", "store", "--yes")
    assert shop.ok("search", "part-c")["hits"]
    manifest(shop, "till", other="^5.0.0")
    shop.up("--yes")
    shop.edit("facts/details/till details.md", "## Facts\n", "Pinned on purpose.\n\n## Facts\n")
    shop.ok("page", "merge", "till", "store", "--yes")
    assert not (shop.root / "facts/details/till details.md").exists()
    assert shop.facts("store", "dependency")["other ^5.0.0"] == "active"
    assert "Pinned on purpose." in shop.read("facts/projects/store.md")
    shop.up()
    assert is_settled(shop)


def test_an_export_carries_it(shop, tmp_path):
    shop.ok("export", tmp_path / "bundle")
    other = Site.make(tmp_path / "other")
    other.ok("import", tmp_path / "bundle", "--yes")
    assert other.facts("shop", "dependency") == shop.facts("shop", "dependency")


def test_a_project_with_many_components_stays_within_its_size(site):
    site.source("big/package.json", '{"name": "big", "scripts": {"test": "jest"}}')
    site.source("big/all.test.js", "")
    for number in range(40):
        scripts = {"start": f"node s{number}.js", "build": f"tsc -p {number}"}
        package = {"description": f"Service number {number} of the big system. " * 4, "scripts": scripts}
        site.source(f"big/services/service-{number}/package.json", json.dumps(package, indent=1))
    site.up("--yes")
    assert len(site.read("facts/projects/big.md")) < 16_000 and "test::" in site.read("facts/projects/big.md")
    assert len(site.facts("big", "description")) == 40 and is_settled(site)


def test_lessons_are_linked_and_text_goes_above_the_footnotes(shop):
    made = shop.ok(
        "page", "new", "No floats", "--type", "anti-pattern", "--body", "Not in [[shop]].", "--yes"
    )
    shop.ok("page", "append", "shop", "Ask Ann first.", "--yes")
    shop.edit(PAGE, "<!-- /wiki:links", "- my own line\n\n<!-- /wiki:links")
    shop.up()
    text = shop.read(PAGE)
    assert re.search(r"- Lessons: \[\[.*No floats\]\]", text) and "- my own line" in text
    assert text.index("Ask Ann first.") < text.index("]: [code/")
    assert is_settled(shop)
    shop.ok("undo", made["commit"])
    assert "No floats" not in shop.read(PAGE) and is_settled(shop)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shop details]]", "shop details]] ask Ann"),
        ("shop details]]", "shop details]], [[ask Ann]]"),
        ("shop details]]", "shop details]], [[notes/people|ask Ann]]"),
        ("|shop details]]", "|ask Ann]]"),
        ("shop details]]", "shop details]]\n  - ask Ann"),
        ("First cut", "First cut (ask Ann)"),
        ("Latest release:", "Latest (ask Ann) release:"),
    ],
)
def test_a_remark_inside_a_generated_line_is_kept(shop, old, new):
    shop.edit(PAGE, old, new)
    shop.source("shop/CHANGELOG.md", "## 1.1.0\n\n- Second cut\n\n## 1.0.0\n\n- First cut\n")
    shop.up("--yes")
    generated, _, below = shop.read(PAGE).partition("<!-- /wiki:links -->")
    assert "Latest release: 1.1.0" in generated and "ask Ann" not in generated
    assert below.count("ask Ann") == 1 and "Latest release" not in below
    assert ("First cut" in below) == ("details" not in old)
    assert shop.up()["commit"] is None


@pytest.mark.parametrize("remark", [" ask Ann", ", [[facts/technologies/Vue|ask Ann]]"])
def test_a_remark_inside_a_generated_line_survives_a_merge(shop, remark):
    shop.source("store/go.mod", "module store\n")
    shop.up("--yes")
    shop.edit(PAGE, "shop details]]", f"shop details]]{remark}")
    shop.ok("page", "merge", "shop", "store", "--yes")
    assert "ask Ann" in shop.read("facts/projects/store.md")


def test_a_generated_link_is_not_a_description(shop):
    assert "Latest release" not in shop.read("facts/projects/INDEX-projects.md")


def test_an_address_that_repeats_the_remote_is_a_detail(site):
    manifest(site)
    addresses = 'repository = "https://tea.dev/ann/shop"\nhomepage = "https://shop.tea.dev"\n'
    site.source("shop/Cargo.toml", f'[package]\nname = "shop"\n{addresses}')
    site.source("shop/.git/HEAD", "ref: refs/heads/main\n")
    site.source("shop/.git/config", '[remote "origin"]\n\turl = https://tea.dev/ann/shop.git\n')
    site.up("--yes")
    assert "homepage::" in site.read(PAGE) and "remote::" in site.read(PAGE)
    assert "repository::" in site.read(DETAILS) and "repository::" not in site.read(PAGE)


def test_a_reworded_release_is_not_taken_for_a_remark(shop):
    shop.source("shop/CHANGELOG.md", "## 1.0.0\n\n- The *first* [cut] of a_b\n")
    shop.up("--yes")
    shop.source("shop/CHANGELOG.md", "## 1.0.0\n\n- Opening day\n")
    shop.up("--yes")
    assert "cut" not in shop.read(PAGE)


def test_a_long_list_of_decisions_keeps_its_latest(site):
    site.source("big/go.mod", "module example.com/big\n")
    for number in range(10, 34):
        record = f"# Choice {number}\n\n## Status\n\nAccepted\n\n## Decision\n\nOption {number}.\n"
        site.source(f"big/docs/adr/00{number}-choice.md", record)
    site.up("--yes")
    text = site.read("facts/projects/big.md")
    assert "Choice 33" in text and "Choice 10" not in text and "Earlier decisions" in text
    assert is_settled(site)


@pytest.mark.parametrize("choice", ["approve", "reject"])
def test_new_technologies_are_one_item_and_its_answer_holds(shop, choice):
    images = {"db": "postgres:16", "cache": "redis:7"}
    services = "".join(f"  {name}:\n    image: {image}\n" for name, image in images.items())
    shop.source("shop/compose.yaml", f"services:\n{services}")
    shop.up()
    (item,) = shop.items()
    inbox = shop.read("_system/inbox.md")
    shop.write("_system/inbox.md", re.sub(r"(?mi)^\d+\. \w+: redis.*\n", "", inbox))
    shop.tick(item, choice)
    shop.up()
    assert (shop.root / "facts/technologies/PostgreSQL.md").exists() == (choice == "approve")
    assert not (shop.root / "facts/technologies/Redis.md").exists()
    assert is_settled(shop) and not shop.items()


def test_a_page_that_outgrows_itself_hands_over_its_remarks_and_line_ends(site):
    site.source("shop/package.json", '{"dependencies": {"vue": "^2.7.0"}}')
    site.up("--yes")
    text = re.sub(r"(dependency:: .*)", r"\1 pinned[^why]\n  - ask Ann", site.read(PAGE))
    site.write(PAGE, f"{text}[^why]: It broke once.\n".replace("\n", "\r\n"))
    manifest(site)
    site.up()
    details = site.read(DETAILS)
    assert all(words in details and words not in site.read(PAGE) for words in ("ask Ann", "It broke once."))
    assert details.count("\n") == details.count("\r\n") and is_settled(site)


@pytest.mark.parametrize("page", [PAGE, DETAILS])
def test_a_sync_tools_copy_is_neither_written_nor_linked_to(shop, page):
    copy, before = page.replace(".md", " 2.md"), shop.read(PAGE)
    shop.write(copy, text := shop.read(page))
    shop.up()
    assert (shop.read(copy), shop.read(PAGE)) == (text, before)
    assert not shop.git("ls-files", copy)
