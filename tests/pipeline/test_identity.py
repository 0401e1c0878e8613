"""Which page a folder belongs to, after the moves of ordinary life."""

import json
import shutil

import pytest
from support import Site, git


def project(site, name, version="1.0.0", dependencies=("left-pad", "lodash"), *, about=None, folder=None):
    manifest = {
        "name": name,
        "description": about or f"Handles {name} for the shop",
        "version": version,
        "dependencies": dict.fromkeys(dependencies, "^1.0.0"),
    }
    site.source(f"{folder or name}/package.json", json.dumps(manifest, indent=1))


def repository(site, folder, remote=None):
    git(site.code / folder, "init", "-q")
    git(site.code / folder, "add", "-A")
    git(site.code / folder, "commit", "-qm", f"Start {folder}")
    if remote:
        git(site.code / folder, "remote", "add", "origin", f"https://example.com/me/{remote}.git")


def move(site, old, new):
    (site.code / old).rename(site.code / new)


def cited(site, page="project-orders"):
    """The folders that a page's live facts cite."""
    facts = [f for f in site.ok("facts", page)["facts"] if f["status"] != "history"]
    return {e["source"].split("/")[1] for fact in facts for e in fact["evidence"]}


def pages(site):
    return sorted(page["title"] for page in site.ok("list", "--type", "project")["pages"])


def settled(site):
    return site.up()["commit"] is None and site.ok("verify", "--strict")["problems"] == []


@pytest.fixture(params=["remote", "history", "files"])
def shop(site, request):
    """Two projects, which are known by their remotes, their first commits, or their files alone."""
    for name in ("orders", "billing"):
        project(site, name)
        if request.param != "files":
            repository(site, name, name if request.param == "remote" else None)
    site.up("--yes")
    return site


def test_a_folder_is_followed_through_every_rename_and_back(shop):
    for old, new in [("orders", "second"), ("second", "third"), ("third", "orders"), ("orders", "second")]:
        move(shop, old, new)
        report = shop.up()
        assert (report["inbox"], report["offline"], cited(shop)) == (0, [], {new})
    project(shop, "orders", "2.0.0", ["lodash"], folder="second")
    shop.up()
    assert shop.facts("orders", "version") == {"1.0.0": "history", "2.0.0": "active"}
    assert pages(shop) == ["billing", "orders"] and settled(shop)


def test_swapped_folders_keep_their_own_pages(shop):
    for old, new in [("orders", "spare"), ("billing", "orders"), ("spare", "billing")]:
        move(shop, old, new)
    assert shop.up()["inbox"] == 0
    assert shop.facts("orders", "description") == {"Handles orders for the shop": "active"}
    assert (cited(shop), cited(shop, "project-billing")) == ({"billing"}, {"orders"}) and settled(shop)


@pytest.mark.parametrize("at_once", [True, False])
def test_a_new_project_under_a_name_that_was_given_up_gets_its_own_page(shop, at_once):
    move(shop, "orders", "legacy")
    if not at_once:
        shop.up()
    project(shop, "orders", "9.0.0", ["chalk"], about="Sorts the warehouse's shelves")
    shop.up("--yes")
    assert shop.facts("project-orders", "version") == {"1.0.0": "active"} and cited(shop) == {"legacy"}
    assert len(pages(shop)) == 3 and settled(shop)


def test_an_unrelated_project_does_not_take_an_absent_ones_page(site):
    def script(name, about):
        site.source(f"{name}/README.md", f"# {name}\n\n{about}\n")
        site.source(f"{name}/requirements.txt", "requests\n")

    script("scraper", "Fetches prices from the shop every night.")
    project(site, "other")
    site.up("--yes")
    shutil.rmtree(site.code / "scraper")
    script("weather", "Posts the weather to a chat each morning.")
    site.up("--yes")
    assert pages(site) == ["other", "scraper", "weather"] and cited(site, "scraper") == {"scraper"}
    assert [item["verdict"] for item in site.items()] == ["archive"]


def test_another_repository_cloned_to_the_same_folder_is_another_project(site):
    project(site, "orders")
    repository(site, "orders", "orders")
    site.up("--yes")
    shutil.move(site.code / "orders", site.root.parent / "backup")
    project(site, "orders", "9.0.0", ["chalk"], about="Sorts the warehouse's shelves")
    repository(site, "orders", "shelves")
    site.up("--yes")
    assert site.facts("project-orders", "version") == {"1.0.0": "active"} and len(pages(site)) == 2
    assert [item["verdict"] for item in site.items()] == ["archive"] and settled(site)
    shutil.move(site.root.parent / "backup", site.code / "old-orders")
    assert (site.up()["inbox"], cited(site)) == (0, {"old-orders"})


def test_git_identifies_a_project_that_changed_everything_as_it_moved(site):
    project(site, "orders")
    repository(site, "orders", "orders")
    site.up("--yes")
    move(site, "orders", "sales")
    project(site, "sales", "2.0.0", ["chalk"])
    assert (site.up()["inbox"], cited(site), pages(site)) == (0, {"sales"}, ["orders"])


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_the_owner_is_asked_when_a_folder_only_may_be_the_same(site, answer):
    project(site, "orders")
    site.source("orders/CHANGELOG.md", "# Changelog\n\n## 1.0.0 - 2023-01-02\n")
    site.source("orders/docs/adr/0001-cents.md", "# Use cents\n\nStatus: Accepted\n")
    site.up("--yes")
    before = site.ok("status")["pages"]
    move(site, "orders", "sales")
    project(site, "orders", "2.0.0", ["lodash"], folder="sales")
    site.up("--yes")
    (item,) = site.items()
    assert item["verdict"] == "merge" and site.facts("orders", "version") == {"1.0.0": "active"}
    site.tick(item, answer)
    site.up()
    if answer == "approve":
        assert site.facts("orders", "version") == {"1.0.0": "history", "2.0.0": "active"}
        assert (cited(site), site.items(), site.ok("status")["pages"]) == ({"sales"}, [], before)
    else:
        assert [item["verdict"] for item in site.items()] == ["archive"]
    assert settled(site)


def test_a_deleted_second_clone_leaves_the_facts_to_the_first(site):
    project(site, "orders")
    repository(site, "orders", "orders")
    site.up("--yes")
    shutil.copytree(site.code / "orders", site.code / "copy")
    site.up("--yes")
    site.tick(site.items()[0])
    site.up()
    shutil.rmtree(site.code / "copy")
    project(site, "orders", "2.0.0", ["lodash"])
    assert (site.up()["inbox"], cited(site)) == (0, {"orders"})
    assert site.facts("orders", "version") == {"1.0.0": "history", "2.0.0": "active"} and settled(site)


@pytest.mark.parametrize("main_moves", [False, True])
def test_a_worktree_is_no_project_of_its_own(site, main_moves):
    project(site, "orders")
    repository(site, "orders", "orders")
    git(site.code / "orders", "worktree", "add", "-q", "../fix")
    project(site, "orders", "1.0.1", folder="fix")
    if main_moves:
        site.up("--yes")
        move(site, "orders", "sales")
    assert site.up("--yes")["inbox"] == 0
    assert (pages(site), site.facts("orders", "version")) == (["orders"], {"1.0.0": "active"})


def test_two_machines_with_their_own_folder_names_settle(shop, tmp_path):
    git(tmp_path, "clone", "-q", str(shop.root), "there")
    there = Site(tmp_path / "there", shutil.copytree(shop.code, tmp_path / "their-code"))
    move(there, "orders", "sales")
    there.ok("source", "add", there.code, "--name", "code")

    def exchange():
        made = [there.up()["commit"]]
        shop.git("pull", "-q", str(there.root))
        made.append(shop.up()["commit"])
        there.git("pull", "-q")
        return made

    exchange()
    assert exchange() == [None, None]
    project(there, "orders", "2.0.0", ["lodash"], folder="sales")
    exchange()
    assert there.facts("orders", "version") == {"1.0.0": "history", "2.0.0": "active"}
    assert exchange() == [None, None]
    project(shop, "orders", "2.0.0", ["lodash"])
    exchange(), exchange()
    assert exchange() == [None, None] and shop.items() == []


def test_a_moved_vault_finds_its_sources_and_a_copy_does_not(orders, tmp_path):
    copy = Site(shutil.copytree(orders.root, tmp_path / "copy"), orders.code)
    assert "wiki source add DIR --name code" in copy.run("up").out
    for version, name in enumerate(["moved", "vault"], 2):
        orders.root = orders.root.rename(tmp_path / name)
        orders.source("orders/package.json", json.dumps({"version": f"{version}.0.0"}))
        orders.up()
        assert orders.facts("orders", "version")[f"{version}.0.0"] == "active"


def test_a_moved_source_is_named_and_can_be_added_again(shop, tmp_path):
    shop.code = shop.code.rename(tmp_path / "work")
    said = shop.run("up").out
    assert "wiki source relocate code DIR" in said and "up to date" not in said and shop.items() == []
    shop.ok("source", "add", shop.code)
    assert shop.up()["inbox"] == 0 and pages(shop) == ["billing", "orders"]
    assert "code/orders" not in shop.read("facts/projects/orders.md") and settled(shop)


def test_a_file_that_moves_back_is_followed(orders):
    (orders.code / "orders/web").mkdir()
    for old, new in [("", "web/"), ("web/", ""), ("", "web/")]:
        move(orders, f"orders/{old}package.json", f"orders/{new}package.json")
        assert orders.up()["inbox"] == 0 and orders.facts("orders", "version") == {"1.0.0": "active"}


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_a_gone_project_is_asked_about_once(orders, answer):
    project(orders, "billing")
    orders.up("--yes")
    shutil.rmtree(orders.code / "orders")
    report = orders.up("--yes")
    assert "orders is gone from code/orders" in orders.read(report["report"])
    (item,) = orders.items()
    orders.tick(item, answer)
    report = orders.up()
    assert ("status: archived" in orders.read("facts/projects/orders.md")) == (answer == "approve")
    assert (report["inbox"], report["offline"]) == (0, [] if answer == "approve" else ["code/orders"])
    assert settled(orders)


def test_only_the_machine_that_had_a_project_asks_and_only_while_it_is_gone(orders, tmp_path):
    project(orders, "billing")
    orders.up("--yes")
    git(tmp_path, "clone", "-q", str(orders.root), "there")
    there = Site(tmp_path / "there", orders.code)
    there.ok("source", "add", there.code)
    shutil.move(orders.code / "orders", tmp_path / "away")
    assert (there.up()["inbox"], orders.up()["inbox"]) == (0, 1)
    shutil.move(tmp_path / "away", orders.code / "orders")
    assert orders.up()["inbox"] == 0


def test_the_hits_of_a_gone_project_say_so_before_any_run(orders):
    def labels():
        passages = [p for p in orders.ok("ask", "orders database")["passages"] if p["kind"] == "fact"]
        return {hit["label"] for hit in (*orders.ok("search", "Takes orders")["hits"][:1], *passages)}

    project(orders, "billing")
    assert "[gone]" not in labels()
    shutil.rmtree(orders.code / "orders")
    assert labels() == {"[gone]"} and "orders is gone" in orders.run("facts", "orders").err
    shutil.rmtree(orders.code)
    assert "[gone]" not in labels()


def test_packages_that_move_keep_their_place_and_remarks_on_the_page(orders):
    page = "facts/details/orders details.md"
    for number in range(4):
        project(orders, f"p{number}", folder=f"orders/packages/p{number}")
    orders.up("--yes")
    orders.edit(page, "### packages/p1\n", "### packages/p1\n\nMy remark.\n")
    move(orders, "orders/packages", "orders/libs")
    report = orders.up()
    assert [change["summary"] for change in report["changes"]] == [
        "code/orders/packages moved to code/orders/libs"
    ]
    assert "### libs/p1\n\nMy remark.\n" in orders.read(page) and "packages/" not in orders.read(page)
    assert settled(orders)


@pytest.mark.parametrize("remotes", [True, False])
def test_two_projects_from_one_template_stay_two(site, tmp_path, remotes):
    project(site, "orders", dependencies=["a", "b", "c", "d"])
    repository(site, "orders", "orders" if remotes else None)
    site.up("--yes")
    move(site, "orders", "billing")
    project(site, "billing", dependencies=["a", "b", "c", "d"])
    if remotes:
        git(site.code / "billing", "remote", "set-url", "origin", "https://example.com/me/billing.git")
    site.up("--yes")
    assert (pages(site), cited(site)) == (["billing", "orders"], {"orders"})
    assert [item["verdict"] for item in site.items()] == ["merge"]


def test_an_archived_project_leaves_used_by_until_it_is_restored(orders):
    technology = "facts/technologies/PostgreSQL.md"
    orders.ok("page", "archive", "orders", "--yes")
    assert "projects/orders" not in orders.read(technology) and orders.up()["commit"] is None
    orders.ok("page", "restore", "orders", "--yes")
    assert orders.read(technology).count("projects/orders") == 1


@pytest.mark.parametrize("folder", ["orders", "sales"])
def test_an_archived_project_that_comes_back_is_named_once(orders, tmp_path, folder):
    project(orders, "billing")
    shutil.move(orders.code / "orders", tmp_path / "away")
    orders.up("--yes")
    orders.tick(orders.items()[0])
    orders.up()
    shutil.move(tmp_path / "away", orders.code / folder)
    assert f"code/{folder} is back" in orders.up()["warnings"][0] and orders.up()["warnings"] == []
    orders.ok("page", "restore", "orders", "--yes")
    assert (orders.up()["inbox"], cited(orders)) == (0, {folder}) and settled(orders)


def test_a_source_that_is_one_repository_can_be_replaced_by_another(site):
    for name in ("orders", "billing"):
        shutil.rmtree(site.code / ".git", ignore_errors=True)
        project(site, name, dependencies=[name], folder=".")
        repository(site, ".", name)
        site.up("--yes")
    assert site.facts("project-code", "description") == {"Handles orders for the shop": "active"}
    assert len(pages(site)) == 2 and settled(site)
