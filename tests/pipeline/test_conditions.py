"""The six conditions, on claims and on extracted facts."""

import pytest
from support import fake_token, files_of

PAGE = "facts/projects/orders.md"
NOTES = "We deploy orders on Fly.io every week.\n\nTest Owner is the tech lead, and a perfectionist.\n"


@pytest.fixture
def shop(orders):
    orders.source("orders/docs/ops.md", NOTES)
    orders.source("billing/README.md", "# Billing\n\nSends invoices.\n")
    orders.up("--yes")
    return orders


def claim(site, **fields):
    source = str(site.code / "orders/docs/ops.md")
    usual = {
        "entity": "orders",
        "type": "project",
        "attribute": "hosting",
        "value": "Fly.io",
        "source": source,
    }
    return {**usual, "quote": "We deploy orders on Fly.io", **fields}


def fact(site, attribute, entity="orders"):
    (found,) = [f for f in site.ok("facts", entity)["facts"] if f["attribute"] == attribute]
    return found


def test_a_sound_claim_lands_as_inferred_and_only_once(shop):
    assert shop.claim(claim(shop))["verdicts"]["update"] == 1
    assert (fact(shop, "hosting")["label"], fact(shop, "hosting")["evidence"][0]["line"]) == ("[inferred]", 1)
    again = shop.claim(claim(shop))
    assert (again["commit"], again["verdicts"]["ignore"]) == (None, 1)
    shop.source("orders/docs/ops.md", "Nothing here now.\n")
    shop.up()
    assert fact(shop, "hosting")["status"] == "stale"


def test_an_extractor_that_finds_the_same_lifts_the_label(shop):
    shop.source("orders/docs/ops.md", "It is released under MIT.\n")
    shop.claim(claim(shop, attribute="许可证", value="MIT", quote="released under MIT"))
    assert fact(shop, "license")["label"] == "[inferred]"
    shop.source("orders/package.json", '{"version": "1.0.0", "license": "MIT"}')
    shop.up()
    assert fact(shop, "license")["label"] == "[verified]"


OWNER = {"entity": "Test Owner", "type": "person"}


@pytest.mark.parametrize(
    ("fields", "failed"),
    [
        ({"quote": "We deploy orders on Heroku", "value": "Heroku"}, "source"),
        ({"value": "Heroku"}, "source"),
        ({"quote": ""}, "source"),
        ({"source": "/nowhere/ops.md"}, "source"),
        ({"entity": "billing"}, "entity"),
        ({"entity": "unheard-of"}, "entity"),
        (
            {**OWNER, "attribute": "personality", "value": "perfectionist", "quote": "a perfectionist"},
            "identity",
        ),
        ({**OWNER, "attribute": "hosting"}, "identity"),
    ],
)
def test_a_failed_condition_lands_nothing_even_with_yes(shop, fields, failed):
    before = files_of(shop.root / "facts")
    shop.claim(claim(shop, **fields), options=["--yes"])
    assert [item["failed"] for item in shop.items()] == [[failed]]
    assert files_of(shop.root / "facts") == before
    assert shop.up("--yes")["commit"] is None


def test_a_listed_attribute_of_the_owner_passes_and_waits_for_its_page(shop):
    shop.claim(claim(shop, **OWNER, attribute="role", value="tech lead", quote="is the tech lead"))
    assert [(item["verdict"], item["failed"]) for item in shop.items()] == [("create", [])]
    shop.up("--yes")
    assert fact(shop, "role", "Test Owner")["label"] == "[inferred]"
    assert shop.up()["commit"] is None


def test_the_owner_can_vouch_for_a_failed_claim_without_its_false_evidence(shop):
    shop.claim(claim(shop, value="Heroku", quote="We deploy on Heroku"))
    shop.tick(shop.items()[0])
    assert shop.up()["inbox"] == 0
    assert (fact(shop, "hosting")["evidence"], fact(shop, "hosting")["label"]) == ([], "[user-stated]")


def test_a_claim_cannot_settle_an_open_conflict(shop):
    shop.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    shop.up("--yes")
    before = shop.read(PAGE)
    source = str(shop.code / "orders/compose.yaml")
    shop.claim(claim(shop, attribute="database", value="MySQL", quote="image: mysql:8", source=source))
    assert sorted((item["verdict"], item["failed"]) for item in shop.items()) == [
        ("conflict", ["conflict"]),
        ("update", ["conflict"]),
    ]
    assert shop.read(PAGE) == before


@pytest.mark.parametrize(
    "entity", [{"entity": "self/identity.md"}, {"type": "self"}, {"entity": "self-values"}]
)
def test_a_claim_on_the_self_layer_is_red(shop, entity):
    before = files_of(shop.root / "self")
    shop.claim(claim(shop, **entity), options=["--yes"])
    assert [item["zone"] for item in shop.items()] == ["red"]
    assert files_of(shop.root / "self") == before


def anywhere(site, secret):
    stored = b"".join(path.read_bytes() for path in site.root.rglob("*") if path.is_file())
    return secret.encode() in stored or secret in site.git("log", "-p")


def test_a_secret_quoted_without_its_label_is_still_stopped(shop):
    secret = "Tr0ub4dor" + "x9q"
    shop.source("orders/docs/ops.md", f"密码：{secret}\n")
    report = shop.claim(claim(shop, attribute="note", value=secret, quote=secret))
    (item,) = shop.items()
    assert item["failed"] == ["privacy"] and "ops.md:1" in item["summary"]
    shop.tick(item)
    assert shop.up()["inbox"] == 0
    assert not anywhere(shop, secret) and secret not in str(report)


def test_a_secret_in_a_manifest_is_left_out_until_the_owner_allows_it(site):
    site.source("tool/package.json", f'{{"version": "1.0.0",\n"description": "Try it with {fake_token()}"}}')
    site.up("--yes")
    assert site.facts("tool", "version") and not anywhere(site, fake_token())
    assert site.up()["commit"] is None
    site.tick(site.items()[0], "allow")
    assert site.up()["inbox"] == 0
    assert list(site.facts("tool", "description")) == [f"Try it with {fake_token()}"]


def test_a_page_that_cannot_be_written_fails_consistent_and_the_rest_lands(shop):
    (shop.root / PAGE).chmod(0o444)
    shop.source("billing/README.md", "# Billing\n\nSends invoices.\n\nLicense: MIT\n")
    shop.claim(claim(shop))
    (item,) = shop.items()
    assert item["failed"] == ["consistent"] and shop.facts("billing", "license")
    shop.tick(item)
    assert shop.up()["inbox"] == 1 and not shop.facts("orders", "hosting")
    (shop.root / PAGE).chmod(0o644)
    assert shop.up()["inbox"] == 0 and shop.facts("orders", "hosting")


@pytest.mark.parametrize(
    "line", ["{broken", '{"entity": "orders"}', "[1]", '{"entity":"a","attribute":"[x]","value":"b"}']
)
def test_a_malformed_claim_names_its_line_and_spares_its_batch(orders, line):
    good = '{"entity": "a", "attribute": "b", "value": "c"}'
    report = orders.up("--claims", orders.source("claims.jsonl", f"{good}\n{line}\n{good.replace('c', 'd')}"))
    assert ("claims.jsonl:2" in report["warnings"][0], report["inbox"]) == (True, 2)
    path = orders.source("claims.jsonl", f"\n{line}\n")
    before = orders.state()
    result = orders.run("up", "--claims", path)
    assert (result.code, orders.state()) == (2, before) and "claims.jsonl:2" in result.err


def test_each_failed_claim_gives_its_own_reason(orders):
    orders.source("orders/docs/ops.md", "We deploy orders on Fly.io\n")
    sound = {"entity": "orders", "attribute": "hosting", "source": "code/orders/docs/ops.md"}
    faults = {
        "names no source": {"source": ""},
        "not a readable file": {"source": "code/orders/gone.md", "quote": "x"},
        "has no quote": {},
        "word for word": {"quote": "We run on Fly.io"},
        "does not hold the value": {"quote": "We deploy orders"},
    }
    claims = [sound | {"value": f"Host{n}"} | fault for n, fault in enumerate(faults.values())]
    failed = sorted((c["summary"], c["reasons"][0]) for c in orders.claim(*claims)["changes"] if c["failed"])
    for words, (_, reason) in zip(faults, failed, strict=True):
        assert words in reason
        assert reason in orders.read("_system/inbox.md")
