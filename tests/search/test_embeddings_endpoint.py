"""Search by meaning against an OpenAI-compatible endpoint on loopback."""

import json
import sys
import threading
import types
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import fake_token, put

from vault_tool.search import embedding, semantic, vectors
from vault_tool.storage.user_config import config_dir

TOPICS = [("car", "automobile"), ("tea", "oolong"), ("heron", "egg", "violin", "雪")]


def vector_of(text):
    # As with many real models, all texts have much in common.
    return [1.5, *(1.0 if any(word in text for word in words) else -0.01 for words in TOPICS)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], asked["model"]))
        self.server.texts += asked["input"]
        rows = [{"index": n, "embedding": self.server.model(text)} for n, text in enumerate(asked["input"])]
        status, body = self.server.reply or (200, json.dumps({"data": rows[::-1]}))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.texts, server.reply, server.model = [], [], None, vector_of
    server.configure = lambda more: put(
        config_dir() / "model.toml",
        f'[embeddings]\nbase_url = "http://127.0.0.1:{server.server_port}/v1"\n{more}',
    )
    server.configure('model = "small"')
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def meaning(notes, endpoint):
    notes.configure('[search]\nsemantic = true\nexclude = ["Private"]')
    notes.write("1.md", "My car is blue.")
    notes.write("2.md", "Green tea.")
    return endpoint


def test_notes_are_found_by_meaning_and_embedded_once(notes, meaning):
    assert notes.found("automobile") == ["1"]
    notes.write("2.md", "A second car.")
    meaning.texts.clear()
    assert sorted(notes.found("automobile")) == ["1", "2"]
    assert meaning.texts == ["automobile", "A second car."]
    assert notes.found("oolong") == []


def test_the_signs_pick_the_vectors_to_compare(notes, meaning, monkeypatch):
    monkeypatch.setattr(vectors, "_COMPARED", 4)
    for number in range(3, 30):
        notes.write(f"{number}.md", f"A heron, number {number}")
    assert notes.found("oolong") == ["2"]


def test_secrets_contacts_and_excluded_notes_are_not_sent(notes, meaning, monkeypatch):
    monkeypatch.setenv("EMBED_KEY", "k1")
    meaning.configure('model = "small"\nkey_env = "EMBED_KEY"\nquery_prefix = "query: "')
    notes.write("3.md", f"Call 13812345678 with {fake_token()}")
    notes.write("Private/4.md", "A diary")
    notes.found(f"automobile {fake_token()}")
    assert meaning.texts[0].startswith("query: automobile")
    assert not any(word in str(meaning.texts) for word in (fake_token(), "13812345678", "diary"))
    assert set(meaning.requests) == {("/v1/embeddings", "Bearer k1", "small")}


def test_another_model_or_a_damaged_file_gets_new_vectors(notes, meaning):
    notes.found("automobile")
    meaning.model = lambda text: vector_of(text)[::-1]
    meaning.configure('model = "other"')
    assert notes.found("automobile") == ["1"]
    meaning.model = lambda text: vector_of(text) * 2
    assert notes.found("oolong") == ["2"]
    notes.write(".wiki/vectors.sqlite", "garbage" * 1000)
    assert notes.found("oolong") == ["2"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, "no such model"), "HTTP 404"),
        ((307, ""), "HTTP 307"),
        ((200, "<html>"), "other than embeddings"),
        ((200, '{"data": []}'), "other than embeddings"),
        ((200, '{"data": [{"embedding": [NaN]}]}'), "other than embeddings"),
    ],
)
def test_a_failing_endpoint_is_named_and_words_are_searched(run, meaning, reply, cause):
    meaning.reply = reply
    code, out, err = run("search", "car")
    assert (code, out[:4], len(meaning.requests)) == (0, "1.md", 1)
    assert cause in err


@pytest.mark.parametrize("more", ["", 'model = "m"\nmodle = 1', 'model = "m"\nkey_env = "UNSET_KEY"', "= ="])
def test_wrong_settings_are_named_and_nothing_is_sent(run, meaning, more):
    meaning.configure(more)
    assert "model.toml" in run("search", "car")[2]
    assert meaning.requests == []


def test_the_local_model_can_be_chosen(notes, meaning, monkeypatch):
    class Model:
        def __init__(self, name, **_):
            assert name == "acme/tiny"

        def encode(self, texts, **_):
            return types.SimpleNamespace(tolist=lambda: list(map(vector_of, texts)))

    monkeypatch.setattr(embedding, "_local_model", Model)
    put(config_dir() / "model.toml", '[embeddings]\nmodel = "acme/tiny"')
    assert notes.found("automobile") == ["1"]
    assert meaning.requests == []


def test_passages_are_found_by_meaning_and_never_out_of_date(site, endpoint, monkeypatch):
    site.source("garage/package.json", '{"name": "garage"}')
    site.source("garage/docs/a.md", "# One\n\nThe car is blue.\n")
    site.source("garage/docs/b.md", "# Two\n\nGreen tea.\n")
    site.up("--yes")
    site.ok("config", "set", "search.semantic", "true")
    with monkeypatch.context() as hurried:
        hurried.setattr(semantic, "PATIENCE", 0)
        assert "by words alone" in site.run("ask", "automobile").err
    answer = site.ok("ask", "automobile")
    assert (answer["found"], answer["passages"][0]["path"]) == (True, "code/garage/docs/a.md")
    site.source("garage/docs/a.md", "# One\n\nNothing.\n")
    site.source("garage/docs/b.md", "# Two\n\nThe car is red.\n")
    assert "red" in site.ok("ask", "automobile")["passages"][0]["text"]
