"""Lines that stand among a manifest's dependencies and are none."""


def test_a_comment_key_in_package_json(site):
    site.source("a/package.json", '{"dependencies": {"//": "pinned", "_note": "why", "left-pad": "1.0.0"}}')
    site.up("--yes")
    assert site.facts("a", "dependency") == {"left-pad 1.0.0": "active"}


def test_a_gradle_constraint(site):
    constraint = "implementation('org.postgresql:postgresql:42.0') { because 'a fix' }"
    script = f"dependencies {{\n  constraints {{\n    {constraint}\n  }}\n  implementation 'a.b:c:1'\n}}\n"
    site.source("a/build.gradle", script)
    site.up("--yes")
    assert site.facts("a", "dependency") == {"a.b:c 1": "active"} and not site.facts("a", "database")
