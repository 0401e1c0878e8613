import pytest
from support import Site


def declare(site, text):
    site.write("_system/config.toml", f"{site.read('_system/config.toml')}\n{text}\n")


def claim(site, attribute, value, file):
    site.source(f"orders/docs/{file}.md", f"We deploy to {value} these days.\n")
    said = {"entity": "orders", "attribute": attribute, "value": value, "quote": f"We deploy to {value}"}
    return site.claim({**said, "source": str(site.code / f"orders/docs/{file}.md")}, options=["--yes"])


@pytest.mark.parametrize(("many", "waiting"), [("true", 0), ("false", 1)])
def test_synonyms_are_one_attribute_with_one_value_or_many(orders, many, waiting):
    declare(orders, f'[attributes.region]\nsynonyms = ["Deploy Zone", "部署区域"]\nmany = {many}')
    claim(orders, "deploy zone", "Frankfurt", "a")
    assert claim(orders, "部署区域", "Tokyo", "b")["inbox"] == waiting
    assert ("Tokyo" in orders.facts("orders", "region")) or waiting
    assert "Frankfurt" in orders.facts("orders", "region")


def test_a_declaration_makes_unchanged_readmes_speak(orders, monkeypatch):
    monkeypatch.setattr("vault_tool.sources.discover.SETTLED_NS", 0)
    orders.source("tea/README.md", "# Tea\n\n区域：Osaka\n\nStore: MySQL 8\n")
    orders.up("--yes")
    assert orders.facts("tea", "region") == orders.facts("tea", "database") == {}
    declare(orders, '[attributes.region]\nzh = "区域"\n[attributes.database]\nsynonyms = ["store"]')
    orders.up("--yes")
    assert orders.facts("tea", "region") == {"Osaka": "active"}
    assert orders.facts("tea", "database") == {"MySQL 8": "active"}
    assert orders.up()["commit"] is None


def test_a_fact_stays_whole_when_its_name_becomes_a_synonym(orders):
    claim(orders, "zone", "Frankfurt", "a")
    declare(orders, '[attributes.region]\nsynonyms = ["zone"]')
    assert orders.up("--yes")["inbox"] == 0
    assert orders.facts("orders", "region") == {"Frankfurt": "active"}
    assert '"rejected"' not in orders.read("_system/ledger/entities/project-orders.jsonl")
    assert orders.ok("verify")["problems"] == []


def test_a_chinese_page_shows_the_label_and_other_vaults_know_nothing(tmp_path):
    chinese, other = Site.make(tmp_path / "a", "--lang", "zh"), Site.make(tmp_path / "b")
    declare(chinese, '[attributes.region]\nzh = "区域"')
    for site in (chinese, other):
        site.source("tea/README.md", "# Tea\n\nBrews tea for the office.\n\nRegion: Osaka\n")
        site.up("--yes")
    assert "区域:: Osaka" in chinese.read(chinese.ok("facts", "tea")["facts"][0]["page"])
    assert other.facts("tea", "region") == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[attributes]]", "one table for each attribute"),
        ("[attributes]\nregion = true", "[attributes.region] must be a table"),
        ('[attributes.region]\nmany = "yes"', "many must be true or false"),
        ('[attributes.region]\nsynonyms = "zone"', "synonyms must be a list of text"),
        ("[attributes.region]\nsynonyms = [1]", "synonyms must be a list of text"),
        ("[attributes.region]\nsynonym = []", "has no key 'synonym'"),
        ('[attributes.region]\nsynonyms = ["a:: b"]', "cannot name an attribute"),
        ('[attributes.region]\nsynonyms = ["区域，地区"]', "cannot name an attribute"),
        ('[attributes.region]\nsynonyms = ["DB"]', "already stands for the attribute database"),
        ('[attributes.a]\nsynonyms = ["b"]\n[attributes.b]', "already stands for the attribute a"),
        ("[attributes.db]\n[attributes.database]", "declares database a second time"),
        ('[attributes.database]\nzh = "库"', "keeps its Chinese label"),
    ],
)
def test_a_bad_declaration_is_named(site, text, message):
    declare(site, text)
    result = site.run("up")
    assert result.code == 2
    assert message in " ".join(result.err.split())
    assert "config.toml" in result.err
