import json
import threading

import pytest
from support import fake_token, put

from vault_tool.intake.replies import list_in, text_of
from vault_tool.storage.lock import vault_lock


def test_nothing_is_asked_without_the_users_own_configuration(site, chat):
    for command in (("distill", chat), ("up",)):
        result = site.run(*command, "--model")
        assert result.code == 2
        assert "No model is configured" in result.err


def test_redacted_text_goes_out_unlocked_and_the_reply_is_checked(site, chat, candidate, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "for-another-service")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: for-another-service")
    put(chat, chat.read_bytes() + f"User: token = {fake_token()}\n".encode())
    vault_dir = site.vault_dir

    def reply(request):
        with vault_lock(vault_dir):
            found = [candidate(), candidate(title="Invented", excerpt="Nobody said this")]
        return f"```json\n{json.dumps({'candidates': found})}\n```"

    model.reply = reply
    model.configure("timeout = 5\n")
    assert site.run("distill", chat, "--model", "--channel", "main-self").code == 3
    done = site.ok("distill", chat, "--model")
    assert ([draft["title"] for draft in done["drafts"]], len(done["void"])) == (["Idempotency keys"], 1)
    assert site.ok("distill", chat, "--model")["drafts"] == []
    ((headers, request),) = model.requests
    assert "idempotency key" in str(request)
    assert fake_token() not in str(request)
    assert "for-another-service" not in str(headers)


def test_a_failing_model_loses_nothing(site, chat, model, monkeypatch):
    monkeypatch.setenv("EXAMPLE_KEY", "open-sesame")
    before = site.state()
    replies = [
        (429, "rate limit"),
        (500, "HTTP 500"),
        ("Sure!", "JSON list"),
        (b"{}", "not a chat"),
        (b"<p>", "not a chat"),
    ]
    model.configure('key_env = "EXAMPLE_KEY"\n')
    for reply, message in replies:
        model.reply = lambda request, reply=reply: reply
        result = site.run("distill", chat, "--model")
        assert (result.code, message in result.err) == (1, True), result.err
    assert model.requests[0][0]["Authorization"] == "Bearer open-sesame"
    over = threading.Event()
    model.reply = lambda request: over.wait(10)
    model.configure("timeout = 0.05\n")
    assert site.run("distill", chat, "--model").code == 1
    over.set()
    assert "did not answer" in site.ok("status")["notices"][0]
    assert site.state() == before
    assert len(site.ok("distill", chat)["turns"]) == 2


def test_up_weighs_the_models_claims_and_marks_only_what_it_read(orders, model):
    orders.source("orders/docs/design.md", f"Events go through Kafka.\n\ntoken = {fake_token()}\n")
    claim = {"entity": "orders", "attribute": "queue", "value": "Kafka", "quote": "Events go through Kafka."}
    claims = [claim, claim | {"attribute": "cache", "value": "Redis", "quote": "Redis"}, {"entity": "orders"}]
    model.reply = lambda request: 429 if "Kafka" in str(request) else "[]"
    assert orders.run("up", "--model").code == 1
    unread = orders.ok("source", "unread")["files"]
    assert [file["id"] for file in unread] == ["code/orders/docs/design.md"]
    model.reply = lambda request: json.dumps({"claims": claims})
    assert "claim 3" in " ".join(orders.up("--model")["warnings"])
    assert orders.facts("orders", "queue") == {"Kafka": "active"}
    assert "[inferred]" in orders.read("facts/projects/orders.md")
    assert [item["failed"] for item in orders.items()] == [["source"]]
    asked = len(model.requests)
    assert orders.up("--model")["commit"] is None
    assert len(model.requests) == asked
    assert fake_token() not in str([request for _, request in model.requests])


def completion(content, **more):
    return json.dumps(
        {"choices": [{"finish_reason": "stop", "message": {"content": content}}], **more}
    ).encode()


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('maybe {"claims": [1]}\n</think>\n{"claims": [2]}', [2]),
        ('Here it is:\n```JSON\n{"claims": []}\n```\nSee [1].', []),
        ('Sure {ok}: {"claims": [{"value": 1.10}]} Done.', [{"value": "1.10"}]),
        ('{"claims": ["a </think> b"]}', ["a </think> b"]),
        ('<think>perhaps {"claims": []}', None),
        ("I cannot do [] that.", None),
    ],
)
def test_a_usable_reply_is_found_in_its_wrapping(reply, expected):
    assert list_in(text_of([{"type": "thinking"}, {"type": "text", "text": reply}]), "claims") == expected


def test_a_lasting_error_says_what_to_mend(site, chat, model):
    quota = json.dumps({"error": {"code": 429, "type": "insufficient_quota"}}).encode()
    for reply, words in ((401, "key_env"), (402, "credit"), (404, "base_url"), (quota, "credit")):
        model.reply = lambda request, reply=reply: reply
        error = site.run("distill", chat, "--model").err
        assert (words in error, "again" in error) == (True, False)


def test_text_that_the_model_did_not_see_is_not_marked_read(site, model):
    site.source("a/README.md", "".join(f"Line {n} of a long text.\n" for n in range(500)))
    model.reply = lambda request: completion("[]", usage={"prompt_tokens": 512})
    chat = site.source("chat.txt", f"User: {'我们决定保留重试队列。' * 300}\nAssistant: Fine.\n")
    assert "saw only 512 tokens" in site.run("distill", chat, "--model").err
    assert site.ok("distill", chat)["turns"]
    chat.unlink()
    seen = []

    def reply(request):
        text = request["messages"][1]["content"]
        seen.append(text if len(text) < 3000 else "")
        return completion("[]", usage={"prompt_tokens": min(1024, len(text) // 3 + 200)})

    model.reply = reply
    site.up("--model")
    assert "".join(seen).count("of a long text") == 500
    assert site.ok("source", "unread")["files"] == []
