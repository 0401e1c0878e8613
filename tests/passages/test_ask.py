import json
import os
import shutil
import time

import pytest
from support import fake_token, git

from vault_tool import Vault
from vault_tool.passages import stamps
from vault_tool.search import retrieval

README = """# Kettle

Boils water on request.

## Descaling

Pour in vinegar and run `kettle descale --overnight`.

## Whistle

The whistle sounds for nine seconds.
"""


@pytest.fixture
def kettle(site, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)  # Or every file of a test is too fresh to be trusted.
    site.source("kettle/README.md", README)
    site.source(
        "kettle/package.json", '{"version": "1.0.0", "dependencies": {"left-pad": "^1.3.0", "ms": "2"}}'
    )
    site.source(
        "kettle/src/heat.js", "// Stops the element.\nfunction cutPower(level) {\n  return level > 99\n}\n"
    )
    site.source("toaster/README.md", "# Toaster\n\nBrowns bread.\n\n## Whistle\n\nThe whistle is a bell.\n")
    site.up("--yes")
    return site


def ask(site, question, *options):
    return site.ok("ask", question, *options)


def texts(site, question, *options):
    return "\n".join(passage["text"] for passage in ask(site, question, *options)["passages"])


def rewrite(site, path, text):
    os.utime(site.source(path, text), ns=(0, time.time_ns() + 10**9))


def test_the_answer_comes_first_with_its_place(kettle):
    answer = ask(kettle, "how do I descale kettle?")
    first = answer["passages"][0]
    assert answer["found"] and answer["scope"] == ["kettle"] and "descale --overnight" in first["text"]
    assert [first[key] for key in ("path", "line", "kind", "project", "heading", "label")] == [
        "code/kettle/README.md", 5, "source", "kettle", "Kettle › Descaling", "[source]",
    ]  # fmt: skip
    assert "code/kettle/README.md:5-7  Kettle › Descaling" in kettle.run("ask", "descale kettle").out


def test_a_fact_that_suffices_comes_first_with_only_the_value_asked_for(kettle):
    first = ask(kettle, "kettle left-pad")["passages"][0]
    assert (first["kind"], first["label"], first["text"]) == (
        "fact",
        "[verified]",
        "dependency:: left-pad ^1.3.0, …",
    )


def test_a_fact_asked_for_by_its_attribute_comes_before_better_scores(kettle):
    for number in range(12):
        kettle.source(f"kettle/version/{number}.md", f"# Version\n\nVersion {number} is a version.\n")
    assert ask(kettle, "which version is kettle on")["passages"][0]["text"] == "version:: 1.0.0"


def test_a_name_an_option_or_the_working_directory_is_the_scope(kettle, monkeypatch):
    def projects(*args):
        return {passage["project"] for passage in ask(kettle, *args)["passages"]}

    assert projects("whistle") == {"kettle", "toaster"}
    assert projects("Toaster's whistle") == projects("whistle", "--project", "TOASTER") == {"toaster"}
    monkeypatch.chdir(kettle.code / "kettle/src")
    assert projects("whistle") == {"kettle"}
    assert projects("toaster whistle") == projects("browns bread") == {"toaster"}
    assert "Did you mean toaster?" in kettle.run("ask", "whistle", "--project", "toster").err


def test_a_miss_is_admitted_with_the_words_that_nothing_holds(kettle):
    answer = ask(kettle, "does the kettle whistle over Zigbee?")
    assert (answer["found"], answer["missing"]) == (False, ["Zigbee"])
    assert "Nothing mentions “Zigbee”. These are only" in kettle.run("ask", "kettle whistle Zigbee").out
    assert not ask(kettle, "toaster vinegar")["found"]
    assert ask(kettle, f"is {fake_token()} for Zigbee?")["missing"] == ["Zigbee"]


def test_questions_cross_languages_and_a_translation_is_not_shown_twice(kettle):
    kettle.source("toaster/docs/backup.md", "# Backup\n\nCopy the database with `toast dump`.\n")
    assert "toast dump" in texts(kettle, "toaster 的数据库怎么备份")
    kettle.source("toaster/docs/backup.zh.md", "# 备份\n\n用 `toast dump` 复制你的数据库。\n")
    assert texts(kettle, "toaster 的数据库怎么备份").count("toast dump") == 1
    assert "复制" in texts(kettle, "toaster 的数据库怎么备份")


@pytest.mark.parametrize(("question", "most"), [("kettle whistle", 0), ("whistle", 0), ("whistle", 99)])
def test_what_is_shown_is_never_out_of_date(kettle, question, most, monkeypatch):
    monkeypatch.setattr(retrieval, "MOST_CHECKED", most)
    rewrite(kettle, "kettle/README.md", README.replace("nine", "four"))
    assert "four seconds" in texts(kettle, question) and "nine" not in texts(kettle, question)
    kettle.source("kettle/docs/a.md", "The whistle is brass.\n")
    kettle.up()
    assert "brass" in texts(kettle, question)
    kettle.source("kettle/.gitignore", "docs/\n")
    assert "brass" not in texts(kettle, question)
    (kettle.code / "kettle/README.md").unlink()
    assert "seconds" not in texts(kettle, question)


def test_a_lost_or_damaged_cache_changes_no_answer(kettle):
    rewrite(kettle, "kettle/README.md", README + "\nAnd again.\n")
    before = ask(kettle, "whistle")
    shutil.rmtree(kettle.root / ".wiki")
    assert ask(kettle, "whistle") == before
    (kettle.root / ".wiki/passages.sqlite").write_bytes(b"rubbish" * 999)
    assert ask(kettle, "whistle") == before


def test_an_offline_source_says_so(kettle):
    kettle.code.rename(kettle.code.with_name("away"))
    assert [ask(kettle, question)["offline"] for question in ("whistle", "kettle whistle")] == [
        ["code"],
        ["code/kettle"],
    ]
    assert "seconds" not in texts(kettle, "whistle") and "offline" in kettle.run("ask", "whistle").out
    assert "offline" in kettle.run("read", "code/kettle/README.md").err
    kettle.code.with_name("away").rename(kettle.code)
    assert "nine seconds" in texts(kettle, "whistle")


def test_secrets_reach_neither_the_cache_nor_the_output(kettle):
    kettle.source("kettle/.env", "SPOUT=unopened\n")
    kettle.source("kettle/.env.example", f"SPOUT=narrow\nTOKEN={fake_token()}\n")
    (kettle.code / "kettle/spout.txt").symlink_to(".env")
    shown = texts(kettle, "kettle spout") + kettle.run("read", "code/kettle/.env.example").out
    cached = (kettle.root / ".wiki/passages.sqlite").read_bytes().decode("latin-1")
    assert shown.count("SPOUT=narrow") == 2 and "narrow" in cached
    assert not any(value.lower() in (shown + cached).lower() for value in ("unopened", fake_token()[4:]))
    for path in ("kettle/.env", "kettle/spout.txt", "../vault/_system/config.toml"):
        assert kettle.run("read", f"code/{path}").code == 3


def test_commits_workflows_and_files_in_no_project_answer_too(kettle):
    kettle.source("kettle/.github/workflows/ci.yml", "jobs:\n  soak:\n    runs-on: ubuntu\n")
    kettle.source("kettle/cups.csv", "cup,size\nmug,large\n")
    kettle.source("prices.csv", "Tea,Price\nSencha,4\nAssam,3\n")
    git(kettle.code / "kettle", "init", "-q")
    git(kettle.code / "kettle", "commit", "--allow-empty", "-sm", "Thicken the handle\n\nIt burned fingers.")
    kettle.up()
    assert "runs-on" in texts(kettle, "kettle soak")
    assert "mug,large" in texts(kettle, "kettle mug")
    commit = ask(kettle, "what changed in kettle recently")["passages"][0]
    assert "burned fingers" in commit["text"] and "@" not in commit["text"]
    assert "Thicken" in kettle.ok("read", commit["path"])["text"]
    row = ask(kettle, "price of Assam")["passages"][0]
    assert (
        (row["project"], row["place"]) == (None, "row 3")
        and "Tea" in row["text"]
        and "Sencha" not in row["text"]
    )


def test_what_is_not_read_is_named(kettle):
    kettle.source("kettle/dump.sql", "insert into cups;\n" * 120_000)
    kettle.source("kettle/plan.doc", b"\xd0\xcf\x11\xe0")
    kettle.source("kettle/vendor/x.js", "const spigot = 1\n")
    kettle.source("kettle/api.go", "// Code generated by a tool. DO NOT EDIT.\nvar spigot = 1\n")
    warnings = " ".join(kettle.up()["warnings"])
    assert (
        "code/kettle/dump.sql is not searched: it is larger than 2 MB" in warnings and "plan.doc" in warnings
    )
    missed = kettle.run("ask", "kettle spigot")
    assert "No answer" in missed.out and "dump.sql" in missed.err


def test_a_file_past_a_limit_is_warned_of_once_and_listed_until_it_goes(kettle):
    dump = "insert into cups;\n" * 120_000
    kettle.source("kettle/dump.sql", dump)
    kettle.run("ask", "kettle port")  # It takes in the file before `up` does.
    assert ["dump.sql" in " ".join(kettle.up()["warnings"]) for _ in range(2)] == [True, False]
    assert "dump.sql is not searched" in kettle.run("status").out
    kettle.source("kettle/dump.sql", "insert into cups;\n")
    kettle.up()
    assert kettle.ok("status")["unsearched"] == []
    kettle.source("kettle/dump.sql", dump)
    assert "dump.sql" in " ".join(kettle.up()["warnings"])


def test_the_budget_holds(kettle):
    for number in range(30):
        kettle.source(f"kettle/docs/{number}.md", f"The whistle {number} 很响。" * 60)
    for budget in (50, 500):
        answer = ask(kettle, "kettle whistle", "--budget", budget)
        assert budget / 3 < answer["tokens"] <= budget
    assert [kettle.run("ask", "whistle", "--budget", budget).code for budget in (0, 8001)] == [2, 3]
    assert kettle.run("ask", " ").code == 2


def test_a_bare_name_gets_the_overview(kettle):
    answer = Vault.open(kettle.root).ask("what is kettle?")
    assert answer.found and "Boils water" in answer.passages[0].text


def test_search_lists_sources_and_pads_nothing(kettle):
    kettle.write("notes/a.md", "Bought the kettle in May.")
    kettle.write("notes/b.md", "cutPower is a fine name.")
    found = kettle.ok("search", "kettle cutPower")
    assert found["hits"] == [] and kettle.ok("recall", "kettle cutPower")["hits"] == []
    assert [(hit["path"], hit["line"], hit["project"]) for hit in found["sources"]] == [
        ("code/kettle/src/heat.js", 1, "kettle")
    ]
    assert [hit["path"] for hit in kettle.ok("search", "bought", "--project", "kettle")["hits"]] == [
        "notes/a.md"
    ]
    assert kettle.ok("search", "cutPower", "--level", "1")["sources"] == []


def test_search_lists_no_source_that_shares_one_word_by_chance(kettle):
    assert kettle.ok("search", "water")["sources"]
    assert kettle.ok("search", "zebra giraffe savanna migration water drought")["sources"] == []


@pytest.mark.parametrize("readme", ["# Shop\n\nSells tea.\n\n- License: MIT\n", "- License: MIT\n"])
def test_a_source_that_lost_a_conflict_is_disputed(site, readme):
    site.source("shop/README.md", readme)
    site.source("shop/package.json", '{"name": "shop", "license": "Apache-2.0"}')
    site.source("shop/docs/credits.md", "The icons are MIT licensed.\n")
    site.up("--yes")
    inbox = site.root / "_system/inbox.md"
    inbox.write_text(inbox.read_text().replace("[ ] approve A: Apache", "[x] approve A: Apache"))
    site.up("--yes")
    answer = ask(site, "is shop MIT licensed")
    labels = {passage["path"]: passage["label"] for passage in answer["passages"]}
    assert labels["code/shop/README.md"] == "[disputed]" and labels["code/shop/docs/credits.md"] == "[source]"
    warning = "code/shop/README.md says MIT, but you settled license as Apache-2.0."
    assert warning in site.run("ask", "is shop MIT licensed").err


def test_read_takes_lines(kettle):
    assert (
        kettle.ok("read", "code/kettle/README.md", "--lines", "9-99")["text"]
        == README[README.index("## Wh") :]
    )
    assert kettle.ok("read", "kettle", "--lines", "1")["text"] == "---\n"
    for lines in ("0-3", "5-2", "a", "99"):
        assert kettle.run("read", "code/kettle/README.md", "--lines", lines).code == 2


def test_a_hash_is_found_whole_and_never_by_its_letters(kettle):
    kettle.source("kettle/CHANGELOG.md", "# Changes\n\n- Thicken the handle (db7a0530a2)\n")
    assert ask(kettle, "what database does kettle use")["missing"] == ["database"]
    assert "Thicken" in texts(kettle, "kettle db7a0530a2")


def test_a_link_does_not_speak_of_https(kettle):
    kettle.source(
        "kettle/docs/links.md", "# Links\n\nhttps://tea.example/green and https://tea.example/red\n"
    )
    kettle.source("kettle/docs/serving.md", "# Serving\n\nFor HTTPS, pass a certificate.\n")
    assert [p["path"] for p in ask(kettle, "kettle https")["passages"]] == ["code/kettle/docs/serving.md"]
    assert ask(kettle, "kettle https://tea.example/green")["found"]


def test_an_unsure_version_comes_before_the_versions_of_other_things(kettle):
    kettle.source(
        "urn/package.json", json.dumps({"version": "1.0.0", "dependencies": dict.fromkeys("abcdefgh", "2")})
    )
    kettle.source("urn/tools.toml", "[versions]\nnode_version = 22\nnpm_version = 10\n")
    kettle.up("--yes")
    assert ask(kettle, "what version is urn")["passages"][0]["text"] == "version:: 1.0.0 [minor or unsure]"


def test_a_renamed_project_is_offline_under_its_present_name_only(kettle):
    (kettle.code / "kettle").rename(kettle.code / "boiler")
    kettle.up("--yes")
    kettle.code.rename(kettle.code.with_name("away"))
    for _ in range(2):
        answer = ask(kettle, "kettle whistle")
        assert (answer["offline"], answer["gone"]) == (["code/boiler"], [])
        kettle.up()
    assert "were not checked" in kettle.run("brief", "kettle").out


def test_a_project_that_is_gone_is_not_called_offline(kettle):
    shutil.rmtree(kettle.code / "kettle")
    assert ask(kettle, "kettle whistle")["gone"] == ["code/kettle"]
    for command in ("ask kettle whistle", "search kettle whistle", "brief kettle", "up", "status"):
        result = kettle.run(*command.split())
        said = (result.out + result.err).lower()
        assert "gone" in said and "offline" not in said, command


def test_a_miss_points_to_the_retired_page_that_has_its_words(kettle):
    kettle.write("garden.md", "---\nstatus: archived\n---\nPlant tomatoes in May.\n")
    result = kettle.run("ask", "when do I plant tomatoes or okra")
    assert "Nothing mentions “okra”." in result.out
    assert "“plant”, “tomatoes”. Try `wiki search --history`" in result.err
    assert ask(kettle, "kettle tomatoes")["missing"] == ["tomatoes"]
