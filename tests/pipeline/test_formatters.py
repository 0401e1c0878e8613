"""A vault that a formatter has rewritten has the same facts and ticks, and gives `up` nothing to commit."""

import json
import re
import shutil
import subprocess

import mdformat
import pytest

PAGE, INBOX = "facts/projects/orders.md", "_system/inbox.md"
POM = """<project>
  <artifactId>api</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
  </dependencies>
</project>
"""
README = """# Orders

Shop Admin 是一个接收订单的后台服务，基于 Vue3、TypeScript ，支持“批量”导出 `a_b` 文件。

Database: PostgreSQL 14
"""


def with_mdformat(extensions, **options):
    def rewrite(paths):
        for path in paths:
            mdformat.file(path, extensions=extensions, options=options)

    return rewrite


def with_prettier(*options):
    def rewrite(paths):
        if not (program := shutil.which("prettier")):
            pytest.skip("prettier is not installed")
        subprocess.run([program, "--write", *options, *paths], check=True, capture_output=True)

    return rewrite


def with_edits(*edits):
    def rewrite(paths):
        for path in paths:
            header, body = re.fullmatch(r"(---\n.*?\n---\n|)(.*)", path.read_text("utf-8"), re.S).groups()
            for pattern, replacement in edits:
                body = re.sub(pattern, replacement, body, flags=re.M)
            path.write_text(header + body, "utf-8")

    return rewrite


def as_on_windows(paths):
    for path in paths:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))


FORMATTERS = {
    "prettier": with_prettier(),
    "prettier, wrapped": with_prettier("--prose-wrap", "always"),
    "mdformat with plugins": with_mdformat({"gfm", "frontmatter"}),
    "mdformat, unwrapped": with_mdformat({"gfm", "frontmatter"}, wrap="no"),
    "mdformat alone, wrapped": with_mdformat(set(), wrap=50, number=True),
    "linter": with_edits(
        (r"^- ", "* "),
        (r"^#+ .*", lambda heading: heading[0].upper()),
        (r" (\[\^\w+\]),", r",\1"),
        (r"([\u4e00-\u9fff])([A-Za-z])", r"\1 \2"),
        (r"[“”]", '"'),
        (r"(?<=\S)$(?<!-->)", "  "),
    ),
    "underlined and numbered": with_edits((r"^## (.*)", r"\1\n---"), (r"^- ", "1. ")),
    "headings one level up": with_edits((r"^#(#+ (?!·))", r"\1")),
    "windows": as_on_windows,
}


def manifest(version):
    listed = {"left-pad": f"^{version}", "vue": "^2 || ^3", **{f"part_{n}": "*" for n in range(8)}}
    return json.dumps({"version": version, "dependencies": listed}, indent=2)


@pytest.fixture
def shop(site):
    site.source("orders/README.md", README)
    site.source("orders/package.json", manifest("1.0.0"))
    site.source("orders/api/pom.xml", POM)
    return site


def notes(site):
    return [path for path in site.root.rglob("*.md") if "templates" not in path.parts]


@pytest.mark.parametrize("name", FORMATTERS)
def test_a_formatted_vault_keeps_its_facts_and_makes_no_commit(shop, name):
    shop.up("--yes")
    shop.source("orders/package.json", manifest("2.0.0"))
    shop.up("--yes")
    facts, head, text = shop.ok("facts"), shop.git("rev-parse", "HEAD"), shop.read(PAGE)
    assert {fact["status"] for fact in facts["facts"]} == {"active", "history"}
    FORMATTERS[name](notes(shop))
    assert shop.read(PAGE) != text
    assert shop.ok("facts") == facts
    assert not shop.up("--yes")["warnings"]
    assert shop.git("rev-parse", "HEAD") == head
    assert shop.ok("verify", "--strict")["ok"]

    shop.source("orders/package.json", manifest("3.0.0"))
    shop.up()
    changed, head = shop.ok("facts"), shop.git("rev-parse", "HEAD")
    assert shop.facts("orders", "version") == {"1.0.0": "history", "2.0.0": "history", "3.0.0": "active"}
    assert len(changed["facts"]) == len(facts["facts"]) + 2
    assert all(fact["evidence"] for fact in changed["facts"])
    if name.startswith(("prettier", "mdformat")):
        FORMATTERS[name](notes(shop))
    shop.up()
    assert (shop.ok("facts"), shop.git("rev-parse", "HEAD")) == (changed, head)


@pytest.mark.parametrize("name", FORMATTERS)
def test_a_formatted_inbox_keeps_its_ticks_corrections_and_remarks(shop, name):
    shop.up()
    shop.tick(shop.items()[0])
    shop.edit(INBOX, "version: 1.0.0 —", "version: 1.0.1 —")
    shop.edit(INBOX, "dependency: left-pad ^1.0.0 —", "dependency: ~~left-pad ^1.0.0~~ —")
    shop.write(INBOX, re.sub(r"(dependency: part_3 .*)", r"\1\nAnn knows why", shop.read(INBOX)))
    FORMATTERS[name]([shop.root / INBOX])
    shop.up()
    assert shop.facts("orders", "version") == {"1.0.1": "active"}
    kept = {value.split()[0] for value in shop.facts("orders", "dependency")}
    assert kept == {
        "vue",
        "org.springframework.boot:spring-boot-starter-web",
        *(f"part_{n}" for n in range(8)),
    }
    assert all(fact["evidence"] for fact in shop.ok("facts")["facts"] if fact["attribute"] != "version")
    [decision] = map(json.loads, shop.read("_system/ledger/decisions.jsonl").splitlines())
    assert decision["remark"].strip() == "Ann knows why"


def test_a_mark_on_a_wrapped_line_reaches_search(orders):
    orders.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    orders.up("--yes")
    orders.write(PAGE, orders.read(PAGE).replace(" [disputed]", "\n  [disputed]"))
    [hit] = [hit for hit in orders.ok("search", "database 14")["hits"] if hit["path"] == PAGE]
    assert hit["label"] == "[disputed]"
