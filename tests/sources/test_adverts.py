"""A sponsor's words and a picture's caption are no description."""

import pytest

from vault_tool.sources.extractors import extract

OWN = "Sells loose tea to people nearby."
BANNER = '<a href="https://{}/">\n<div>\n<img src="logo.png">\n</div>\n<b>{}</b>\n</a>'


def described(text):
    findings = extract("readme", text, "code/shop/README.md").findings
    return [finding.value for finding in findings if finding.attribute == "description"]


@pytest.mark.parametrize(
    "advert",
    [
        BANNER.format("kettle.example", "Kettle, the clever way to boil water"),
        "Special thanks to:\n\n[Kettle](https://kettle.example), the clever way to boil water.",
        "Shop is generously supported by Kettle Cloud.",
        "<table><tr><td>\n<p>Pick a base template</p>\n<p>Generate all the code</p>\n</td></tr></table>",
    ],
)
def test_the_projects_own_sentence_is_taken(advert):
    assert described(f"# shop\n\n{advert}\n\n{OWN}\n") == [OWN]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (BANNER.format("shop.example", OWN), OWN),
        (f"Sponsored by\n\n{OWN}", OWN),
        ("<table><tr><td>\n<p>A shop for loose tea.</p>\n</td></tr></table>", "A shop for loose tea."),
    ],
)
def test_its_own_words_may_stand_in_the_same_places(text, description):
    assert described(f"# shop\n\n{text}\n") == [description]
