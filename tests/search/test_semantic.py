import os
import sys
from pathlib import Path

import pytest

from vault_tool.search import embedding

# Taken before each test is given a new home, so that the model is downloaded once.
MODELS = os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")


@pytest.fixture
def meaning(notes, monkeypatch):
    monkeypatch.setenv("HF_HOME", MODELS)
    pytest.importorskip("sentence_transformers")
    notes.configure("[search]\nsemantic = true")
    notes.write("a.md", "# Storage\n\nThe database is backed up every night.")
    notes.write("b.md", "Green tea is best brewed with water below boiling.")
    notes.write("c.md", "Back up the database weekly.", status="archived")
    return embedding


@pytest.mark.semantic
def test_a_question_in_any_language_finds_an_english_note(notes, meaning):
    assert notes.found("Wann wird die Datenbank gesichert?") == ["a"]
    assert notes.found("怎么泡绿茶") == ["b"]
    assert notes.found('"black coffee" 绿茶') == []


@pytest.mark.semantic
def test_only_new_text_is_embedded(notes, cache, meaning, monkeypatch):
    notes.found("绿茶")
    embedded, embed = [], meaning.Embedder.embed
    monkeypatch.setattr(meaning.Embedder, "embed", lambda own, new: embedded.extend(new) or embed(own, new))
    notes.write("b.md", "The train to the airport leaves hourly.")
    cache.rebuild()
    assert notes.found("去机场的火车") == ["b"]
    assert embedded == ["去机场的火车", "b: The train to the airport leaves hourly."]


@pytest.mark.semantic
def test_damaged_vectors_are_made_again(notes, meaning):
    notes.write(".wiki/vectors.sqlite", "garbage" * 1000)
    assert notes.found("怎么泡绿茶") == ["b"]


def test_without_the_extra_words_are_searched_with_a_warning(notes, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    embedding._local_model.cache_clear()
    notes.configure("[search]\nsemantic = true")
    notes.write("a.md", "tea")
    code, out, err = run("search", "tea")
    assert (code, out[:4]) == (0, "a.md")
    assert "extra `semantic`" in err
