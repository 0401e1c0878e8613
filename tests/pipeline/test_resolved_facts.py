"""Facts that rest on two lines, and facts that say what they are for."""

import pytest

PARENT = "<project><artifactId>pot</artifactId>\n<properties><g>{}</g></properties></project>"
CHILD = (
    "<project><parent><artifactId>pot</artifactId></parent>\n{}<dependencies><dependency>"
    "<groupId>tea</groupId>"
    "<artifactId>lid</artifactId><version>${{g}}</version></dependency></dependencies></project>"
)
PAGE = "facts/projects/pot.md"


def live(site, attribute, entity="pot"):
    facts = site.ok("facts", entity)["facts"]
    return {
        fact["value"]: sorted(evidence["source"] for evidence in fact["evidence"])
        for fact in facts
        if fact["attribute"] == attribute and fact["status"] != "history"
    }


@pytest.fixture
def pot(site):
    site.source("pot/pom.xml", PARENT.format("1.0"))
    site.source("pot/core/pom.xml", CHILD.format(""))
    site.up("--yes")
    return site


def test_a_version_from_a_parent_cites_both_files_and_follows_the_parent(pot):
    both = ["code/pot/core/pom.xml", "code/pot/pom.xml"]
    assert live(pot, "dependency") == {"tea:lid 1.0": both}
    pot.source("pot/pom.xml", PARENT.format("2.0"))
    assert pot.up()["inbox"] == 0
    assert live(pot, "dependency") == {"tea:lid 2.0": both}
    pot.source("pot/pom.xml", PARENT.format("1.0"))
    assert pot.up()["inbox"] == 1  # The file went back, which the owner confirms.
    assert live(pot, "dependency") == {"tea:lid 2.0": both}
    pot.tick(pot.items()[0])
    pot.up()
    assert live(pot, "dependency") == {"tea:lid 1.0": both}
    pot.ok("verify", "--strict")


def test_a_property_that_moves_takes_its_footnote_along(pot):
    pot.source("pot/core/pom.xml", CHILD.format("<properties><g>1.0</g></properties>\n"))
    assert pot.up()["inbox"] == 0
    assert live(pot, "dependency") == {"tea:lid 1.0": ["code/pot/core/pom.xml"] * 2}
    assert pot.up()["commit"] is None
    pot.source("pot/core/pom.xml", CHILD.format("<properties><g>3.0</g></properties>\n"))
    pot.up()
    assert list(live(pot, "dependency")) == ["tea:lid 3.0"]


def test_a_broken_parent_leaves_its_children_alone(pot):
    pot.source("pot/pom.xml", "<project>")
    assert pot.up()["warnings"]
    assert list(live(pot, "dependency")) == ["tea:lid 1.0"]


def test_a_new_purpose_rewords_the_fact_unless_the_owner_did(site):
    pot = site
    pot.source("pot/README.md", "# pot\n\nA pot that brews tea.\n")
    pot.source("pot/Makefile", "test: ## Fast checks\nbuild: ## One jar\n")
    pot.up("--yes")
    pot.edit(PAGE, "One jar", "Takes ten minutes")
    pot.source("pot/Makefile", "test: ## All checks\nbuild: ## Two jars\n")
    assert pot.up()["inbox"] == 0
    assert pot.facts("pot", "test") == {"make test — All checks": "active"}
    assert pot.facts("pot", "build") == {"make build — Takes ten minutes": "active"}
    assert pot.up()["commit"] is None
    (pot.code / "pot/Makefile").unlink()
    assert pot.up()["inbox"] == 0
    assert live(pot, "test") == {}


def test_a_release_says_what_it_changed_and_whether_it_breaks(pot):
    pot.source(
        "pot/CHANGELOG.md",
        "## 2.0.0 - 2024-05-01\n### Added\n- A lid\n### Breaking changes\n"
        "- Drop the kettle by @someone in #3\n"
        "## 1.1.0\n- A non-breaking spout. It pours.\n",
    )
    pot.up("--yes")
    assert list(live(pot, "release", "timeline-pot")) == [
        "2.0.0 (2024-05-01) — BREAKING: Drop the kettle (+1)",
        "1.1.0 — A non-breaking spout",
    ]


def test_a_licence_that_gains_a_restriction_is_withdrawn(pot):
    pot.source("pot/LICENSE", "MIT License\n")
    pot.up()
    pot.source("pot/LICENSE", "MIT License\n\nSubject to the Commons Clause.\n")
    pot.up()
    assert pot.facts("pot", "license") == {"MIT": "history"}


def test_no_value_of_a_variable_reaches_the_vault(pot):
    value = "Zx81" + "qLmW0pTr7"
    pot.source("pot/.env.example", f"DB_PASSWORD={value}\n")
    pot.source("pot/README.md", f"```sh\ndocker run -e DB_PASSWORD={value} pot\n```\n")
    assert pot.up()["inbox"] == 0
    assert list(live(pot, "env")) == ["DB_PASSWORD"]
    assert value not in pot.git("log", "-p")


def test_a_reviewed_description_takes_the_lead(site):
    site.source("pot/README.md", "# pot\n\nTea for a better world.\n\n## Notes\n\nIt times tea.\n")
    site.up("--yes")
    claim = {"entity": "pot", "attribute": "description", "source": "code/pot/README.md"}
    site.claim(claim | {"value": "A timer for tea.", "quote": "It times tea."})
    site.tick(site.items()[0])
    site.up()
    page = site.read(PAGE)
    assert "\ndescription:: A timer for tea." in page and "- description:: Tea for a better world." in page
    assert site.up()["commit"] is None
