import random

import pytest

from vault_tool.passages.cut import LONGEST, cut, cut_document
from vault_tool.passages.roles import Role, in_third_language, is_left_out, original_of, role_of

BODY = "\n".join(f"    step_{number}()" for number in range(15))


def headings(text, name):
    return [(piece.line, piece.heading) for piece in cut(text, name)]


def test_markdown_is_cut_at_headings_but_not_inside_code():
    text = "# Tea\n\n## Brew\n\nHot.\n\n```sh\n# boil\nkettle\n```\n\n## [Store](x.md)\n\nDry.\n"
    assert headings(text, "README.md") == [(3, "Tea › Brew"), (12, "Tea › Store")]


def test_restructured_text_nests_by_the_order_of_its_underlines():
    text = "Tea\n===\n\nLeaves.\n\nBrew\n----\n\nHot.\n\nCoffee\n======\n\nBeans.\n"
    assert headings(text, "guide.rst") == [(1, "Tea"), (6, "Tea › Brew"), (11, "Coffee")]


@pytest.mark.parametrize(
    ("name", "comment", "definition"),
    [
        ("a.py", "# Pours.", "async def pour(cup):"),
        ("a.go", "// Pours.", "func (p *Pot) pour(cup Cup) {"),
        ("a.rs", "/// Pours.", "pub(crate) fn pour<T>(cup: T) {"),
        ("A.java", "@Override", "public static List<Cup> pour(Cup cup) {"),
        ("a.ts", "// Pours.", "export const pour = (cup) => {"),
        ("a.c", "/* Pours. */", "static int pour(struct cup *cup) {"),
        ("Makefile", "# Pours.", "pour: boil"),
        ("a.yml", "# Pours.", "pour:"),
        ("a.toml", "# Pours.", "[pour]"),
    ],
)
def test_a_definition_starts_a_passage_with_its_comment(name, comment, definition):
    piece = cut(f"{BODY}\n\n{comment}\n{definition}\n{BODY}\n", name)[-1]
    assert (piece.line, piece.heading, piece.lead_line, piece.lead) == (17, "pour", 18, definition)


def test_a_change_is_led_by_its_release():
    piece = cut("# Log\n\n## 1.2.0\n\n### Added\n\n- Lids.\n\n### Fixed\n\n- Leaks.\n", "CHANGELOG.md")[-1]
    assert (piece.line, piece.lead_line, piece.lead) == (9, 3, "## 1.2.0")


def test_a_documents_rows_are_passages_under_the_tables_top():
    text = "| Tea | Price |\n|---|---|\n| Sencha | 4 |\n| Assam | 3 |\n"
    pieces = cut_document(text, [(1, "row 1"), (3, "row 2"), (4, "row 3")])
    assert [(p.line, p.place, p.lead) for p in pieces] == [
        (3, "row 2", "| Tea | Price |"),
        (4, "row 3", "| Tea | Price |"),
    ]


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.py", "a.yml", "Makefile"])
def test_no_word_is_lost_and_each_passage_is_at_its_line(name):
    chance = random.Random(1)
    shapes = [
        "",
        "",
        "w{} more",
        "- w{}",
        "def w{}():",
        "  w{}:",
        "w{}:",
        "| w{} |",
        "```",
        "w{} " + "长" * 1500,
    ]
    for _ in range(30):
        lines = [chance.choice(shapes).format(number) for number in range(chance.randrange(80))]
        pieces = cut("\n".join(lines), name)
        for piece in pieces:
            assert len(piece.text) <= LONGEST
            assert piece.text.partition("\n")[0] in lines[piece.line - 1]
        assert "".join("".join(p.text for p in pieces).split()) == "".join("".join(lines).split())


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("README.zh-CN.md", Role.README),
        ("docs/README.md", Role.PROSE),
        ("HISTORY.rst", Role.CHANGELOG),
        ("src/history.py", Role.CODE),
        ("docs/adr/0001-cents.md", Role.DECISION),
        ("requirements-dev.txt", Role.MANIFEST),
        (".env.example", Role.SETTINGS),
        ("config/app.php", Role.SETTINGS),
        (".github/workflows/test.yml", Role.CI),
        ("pot/pour_test.go", Role.TEST),
        ("examples/hello/README.md", Role.EXAMPLE),
        ("resources/lang/pt-BR/auth.php", Role.MINOR),
        ("src/languages/go.js", Role.CODE),
    ],
)
def test_roles(path, role):
    assert role_of(path) is role


def test_what_programs_wrote_is_left_out():
    assert all(map(is_left_out, ["uv.lock", "package-lock.json", "app.min.js", "api.pb.go", "logo.PNG"]))
    assert not any(map(is_left_out, ["lock.rb", "admin.js", "map.go"]))


def test_translations_share_an_original():
    assert {original_of(f"/{name}") for name in ("README.md", "README.en.md", "README_zh-CN.md")} == {
        "/readme.md"
    }
    assert original_of("/docs/zh/run.md") == original_of("/docs/en/run.md")
    assert in_third_language("/README.ja.md") and not in_third_language("/README.en.md")


def test_a_special_target_is_no_heading():
    assert [piece.heading for piece in cut(".PHONY: pour\npour:\n\ttilt\n", "Makefile")] == ["", "pour"]
