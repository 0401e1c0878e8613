"""Projects that are named by an everyday word."""

import pytest

from vault_tool.search.project_scope import KnownProject, scope_of

PROJECTS = [KnownProject(name, (name,), (f"code/{name}",)) for name in ("just", "send", "maildev")]


def scope(question, folder_of=None):
    found = scope_of(question, PROJECTS, None, folder_of)
    return [project.title + "?" * found.guessed for project in found.projects]


@pytest.mark.parametrize(
    "question",
    [
        "how does just load .env files",
        "why doesn't just find my recipes",
        "can just run recipes in parallel?",
        "how do I hide a recipe in just",
        "how do I make just print commands",
        "I just want to install just",
        "what is just's licence",
        "`just` dotenv",
        "just 怎么导入文件",
    ],
)
def test_grammar_in_a_nouns_place_is_the_name(question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert scope(question) == ["just"]
    assert scope(question, lambda root: str(tmp_path) * (root == "code/maildev")) == ["just"]


@pytest.mark.parametrize(
    "question",
    [
        "I just want to reset my password",
        "can I just copy the file",
        "why is it just hanging",
        "the build just hangs",
        "how do I run just the unit tests",
        "just tell me the port",
        "how do I send a file",
        "how to send a file",
    ],
)
def test_an_adverb_or_a_verb_is_no_name(question):
    assert scope(question) == []
    assert scope(f"{question} with maildev") == ["maildev"]


def test_what_may_be_either_is_a_guess():
    assert scope("just dotenv settings") == ["just?"]
    assert scope("how does send store files") == ["send?"]
