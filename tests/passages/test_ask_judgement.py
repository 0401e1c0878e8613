"""Which facts lead an answer, and which loose matches are no answer."""

import json

import pytest

README = """# Kettle

Boils water. Set the work mode and plan the heat. Every policy returns early.

## Running

```sh
npm start
```

## Checks

```sh
npm test
```

## Relay

The relay listens on a port of its own, and you run its tests locally, by hand.

## Power

Switch the language with `kettle lang`.
"""
COMPOSE = 'services:\n  kettle:\n    build: .\n    ports:\n      - "7070:7070"\n'


@pytest.fixture
def kettle(site):
    site.source("kettle/README.md", README)
    site.source("kettle/package.json", '{"scripts": {"start": "node boil.js", "test": "vitest"}}')
    site.source("kettle/boil.js", "heat()\n")
    site.source("kettle/docker-compose.yml", COMPOSE)
    site.up("--yes")
    return site


def first(site, question):
    answer = site.ok("ask", question)
    assert answer["found"], question
    return answer["passages"][0]["text"]


def test_the_fact_that_a_question_asks_for_leads(kettle):
    for question, start in {
        "what port does kettle listen on": "port:: 7070",
        "which port is kettle bound to?": "port:: 7070",
        "kettle 监听哪个端口": "port:: 7070",
        "how do I run the tests of kettle": "test:: npm",
        "how do I start kettle locally": "run:: ",
        "what port does the relay of kettle listen on": "## Relay",
    }.items():
        assert first(kettle, question).startswith(start), question
    assert not kettle.ok("ask", "how do I start kettle remotely over satellites")["found"]


def test_a_stale_fact_follows_what_the_file_says(kettle):
    kettle.source("kettle/docker-compose.yml", COMPOSE.replace("7070", "6060"))
    passages = kettle.ok("ask", "kettle port")["passages"]
    assert passages[0]["label"] == "[source]"
    assert [p["label"] for p in passages if "7070" in p["text"]] == ["[stale]"]


def test_one_word_of_a_longer_sense_is_no_answer(kettle):
    for question, word in {"kettle 的值班安排": "值班", "kettle 的退货政策是什么": "退货"}.items():
        answer = kettle.ok("ask", question)
        assert (answer["found"], answer["missing"]) == (False, [word])
    assert any("kettle lang" in p["text"] for p in kettle.ok("ask", "kettle 怎么切换语言")["passages"])


def test_a_missing_word_is_spelled_as_it_was_asked(kettle):
    assert kettle.ok("ask", "kettle 的發票抬头")["missing"] == ["發票", "抬头"]


def test_the_page_of_a_source_folder_is_not_about_its_projects(kettle):
    passages = kettle.ok("ask", "how do I start kettle")["passages"]
    assert passages and not any(p["path"].startswith("facts/sources/") for p in passages)


def test_a_components_fact_names_it_and_follows_the_projects_own(site):
    site.source("kettle/package.json", '{"name": "kettle", "version": "2.5.3"}')
    site.source("kettle/README.md", "# Kettle\n\nKettle is a boiler, with its page in `web`.\n")
    site.source("kettle/web/package.json", '{"name": "panel", "version": "1.0.0"}')
    site.up("--yes")
    facts = [p for p in site.ok("ask", "kettle version")["passages"] if p["kind"] == "fact"]
    assert [(p["heading"], p["text"]) for p in facts] == [
        ("kettle", "version:: 2.5.3"),
        ("kettle › web", "version:: 1.0.0"),
    ]


def test_an_unsure_fact_says_so_and_does_not_lead(site):
    drivers = {"oracledb": "^6.0.0", "mongodb": "^6.0.0", "mysql2": "^3.0.0", "pg": "^8.0.0"}
    site.source("probe/package.json", json.dumps({"version": "1.0.0", "dependencies": drivers}))
    site.source(
        "probe/README.md", "# Probe\n\nWatches servers.\n\n## Database\n\nIts database is one file.\n"
    )
    site.up("--yes")
    passages = site.ok("ask", "what database does probe use")["passages"]
    assert "one file" in passages[0]["text"]
    oracle = next(p["text"] for p in passages if p["text"].startswith("database:: Oracle"))
    assert oracle.endswith(" [minor or unsure]")
    assert site.ok("ask", "probe oracledb")["passages"][0]["text"] == "dependency:: oracledb ^6.0.0, …"


def test_a_programs_translated_messages_do_not_crowd_out_its_code(site):
    site.source("probe/package.json", '{"version": "1.0.0"}')
    site.source("probe/server/prune.js", "// Days to keep the history.\nconst KEEP_DAYS = 365\n")
    for code in ("en", "en_GB", "eu", "ga", "sv-SE", "fi", "he-IL"):
        words = {"keep": "Keep monitor history for {0} days.", "language": code}
        site.source(f"probe/src/lang/{code}.json", json.dumps(words))
    site.up("--yes")
    paths = [p["path"] for p in site.ok("ask", "how long does probe keep monitor history")["passages"]]
    assert sorted(path.rpartition("/")[2] for path in paths) == ["en.json", "prune.js"]


def test_words_that_meet_by_chance_are_no_answer(site):
    site.source(
        "probe/README.md", "# Probe\n\nWatches servers.\n\n## Login\n\nReset the password with `-r`.\n"
    )
    site.source("probe/main.go", "var port = 80\n" + "watch(servers)\n" * 9 + "load(config)\n")
    site.source("probe/hop.go", "// Forward slashes only.\nfunc clean() {}\n")
    site.source("probe/package.json", '{"version": "1.0.0"}')
    site.up("--yes")
    for question in ("how do I configure port forwarding in probe", "probe 怎么配置端口转发"):
        assert not site.ok("ask", question)["found"], question
    assert "`-r`" in first(site, "I forgot my probe password, how do I reset it")


def test_a_near_miss_shows_more_than_a_clear_one(kettle):
    for number in range(6):
        kettle.source(
            f"kettle/docs/{number}.md", f"Descale it on day {number}, {'and then ' * 12}dry the element.\n"
        )
    near, clear = (kettle.ok("ask", f"kettle descale element {word}") for word in ("bluetooth", "Zigbee"))
    assert not near["found"] and not clear["found"]
    assert len(near["passages"]) > len(clear["passages"]) == 3


def test_search_lists_no_file_for_a_stray_translation(kettle):
    def sources(query):
        return [hit["path"] for hit in kettle.ok("search", query)["sources"]]

    assert sources("值班安排") == sources("退货政策") == []
    assert "code/kettle/README.md" in sources("切换语言")
    kettle.source("kettle/docs/shop.md", "# 商店\n\n隐私政策另行公布。\n")
    assert sources("kettle 退货政策") == ["code/kettle/docs/shop.md"]


@pytest.mark.parametrize(
    "constant",
    [
        "const DEFAULT_TIMEOUT = 30",
        "DEFAULT_TIMEOUT: float = 30",
        "pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);",
        "    private static final int DEFAULT_TIMEOUT = 30;",
        "#define DEFAULT_TIMEOUT 30",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_constant_that_answers_stays_in_the_excerpt(site, constant, step):
    between = [f"register(handlers, {number}, fallback, options)" for number in range(14)]
    lines = [constant, *between, "wait(request, request.timeout || DEFAULT_TIMEOUT)"][::step]
    site.source("probe/package.json", '{"version": "1.0.0"}')
    site.source("probe/client.js", "\n".join(lines) + "\n")
    site.up("--yes")
    passage = site.ok("ask", "default request timeout of probe", "--budget", "100")["passages"][0]
    assert constant.strip() in passage["text"] and "wait(request" in passage["text"]
