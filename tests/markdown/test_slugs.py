import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.slugs import MAX_STEM_BYTES, file_stem, slug


@pytest.mark.parametrize(
    ("title", "stem"),
    [("Tea: a guide #2", "Tea a guide 2"), ("no", "no"), ("2026-02-30", "2026-02-30"), ("CON", "CON_"),
     ("nul.txt", "nul_.txt"), ("a/b", "a-b"), ("绿茶", "绿茶"), ("C#", "C Sharp"), ("C++", "C++"),
     (".NET", "dotNET"), ("Node.js", "Node.js"), ("../..", "untitled"), ("Cafe\u0301", "Café"),
     ("README.md", "README-md")],
)  # fmt: skip
def test_file_stem(title, stem):
    assert file_stem(title) == stem


@given(st.text() | st.text("茶. /", min_size=50))
def test_any_title_gives_a_portable_name(title):
    stem = file_stem(title)
    assert 0 < len(stem.encode()) <= MAX_STEM_BYTES
    assert not re.search(r'[#|^:%\[\]\\/*?"<>\x00-\x1f]|\A[. ]|[. ]\Z', stem)


def test_long_titles_that_start_alike_stay_apart():
    assert file_stem("茶" * 99 + "a") != file_stem("茶" * 99 + "b")


def test_slug():
    titles = ["C", "C++", "C#", "订单 System_v2", "Ｎode.js", "हिन्दी"]
    assert [slug(t) for t in titles] == ["c", "c-plus-plus", "c-sharp", "订单-system-v2", "node-js", "हिन्दी"]
    assert "" != slug("🍵") != slug("☕")
