"""Transcripts keep what the user said, and nothing that was injected or undone."""

import json

import pytest
from office_files import zipped
from support import put

from vault_tool.intake.transcripts import detect
from vault_tool.model.errors import BadInput


@pytest.fixture
def read(tmp_path):
    def turns(*records, name="log.jsonl"):
        is_file = isinstance(records[0], str | bytes)
        content = records[0] if is_file else "".join(json.dumps(record) + "\n" for record in records)
        found = detect.conversations(put(tmp_path / name, content), [])
        return [f"{turn.role[0]}: {turn.text}" for conversation in found for turn in conversation.turns]

    return turns


def claude(content, role="user", **more):
    return {"type": role, "sessionId": "s", "message": {"role": role, "content": content}, **more}


def queue(operation, content=None):
    return {"type": "queue-operation", "sessionId": "s", "operation": operation, "content": content}


def queued(prompt, **more):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt, **more}}


REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([queued("No polling")], ["u: No polling"]),
        ([queue("enqueue", "No polling"), queue("remove")], ["u: No polling"]),
        ([queue("enqueue", "No polling"), queue("remove"), queued("No polling")], ["u: No polling"]),
        ([queue("enqueue", "No polling"), queued("No polling"), queue("remove")], ["u: No polling"]),
        ([queue("enqueue", "Next"), queue("dequeue"), claude("Next")], ["u: Next"]),
        ([queue("enqueue", "Taken back"), queue("popAll"), queue("remove")], []),
        ([queued("Done", commandMode="task-notification"), queued("Hi", origin={"kind": "peer"})], []),
        ([claude([{"type": "tool_result"}], toolUseResult={"answers": {"Which?": "Redis"}})],
         ["u: > Which?\nRedis"]),
        ([claude([{"type": "tool_result", "is_error": True, "content": f"{REFUSED}Keep the name"}])],
         ["u: Keep the name"]),
        ([claude([{"type": "tool_result", "content": f"{REFUSED}From a file"}])], []),
        ([claude("<command-name>/wiki</command-name>\n<command-args>keep Redis</command-args>")],
         ["u: /wiki keep Redis"]),
        ([claude("Implement the following plan:\n\n# Cache")],
         ["a: Implement the following plan:\n\n# Cache"]),
        ([claude("<ide_selection>x</ide_selection>Why?\n<system-reminder>\nHush</system-reminder>")],
         ["u: Why?"]),
    ],
)  # fmt: skip
def test_claude_code_keeps_the_users_words_wherever_they_are_logged(read, records, expected):
    assert read(claude("Start"), *records) == ["u: Start", *expected]


@pytest.mark.parametrize(
    "prompt",
    [
        "gcc prints <command-line>: warning. Pass -Wall",
        "<system-reminder> keeps showing up. Why?",
        "Strip <bash-input>ls</bash-input> from the log",
        "Parse this:\n```\n<task-notification>x</task-notification>\n```",
    ],
)
def test_a_tag_that_the_user_typed_is_kept(read, prompt):
    assert read(claude(prompt)) == [f"u: {prompt}"]


def test_codex_drops_rolled_back_turns_and_editor_context(read):
    def event(kind, message="", **more):
        return {"type": "event_msg", "payload": {"type": kind, "message": message, **more}}

    context = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\n"
    assert read(
        *(event("user_message", f"{context}Pick one"), event("agent_message", "Which?")),
        *(event("user_message", "MongoDB"), event("agent_message", "Fine"), event("user_message", "")),
        event("thread_rolled_back", num_turns=2),
        event("user_message", "<turn_aborted>\nStopped\n</turn_aborted>"),
        event("user_message", "PostgreSQL"),
    ) == ["u: Pick one", "a: Which?", "u: PostgreSQL"]


def test_chatgpt_markers_become_their_words_even_in_a_nested_archive(read):
    answer = (
        'Ask \ue200entity\ue202["people", "Ada \\"A\\"", 0]\ue201 at '
        "\ue200url\ue202the shop\ue202turn0\ue201."
        " \ue200cite\ue202turn0search3\ue201 Soon【4:0†notes.pdf】."
    )
    message = {"author": {"role": "assistant"}, "content": {"parts": [answer]}}
    export = json.dumps([{"mapping": {"a": {"message": message}}, "current_node": "a"}])
    archive = zipped({"part1of1.zip": zipped({"conversations-000.json": export})})
    assert read(archive, name="export.zip") == ['a: Ask Ada "A" at the shop. Soon.']


def test_claude_ai_keeps_pasted_text_and_names_uploads(read):
    files = [
        {"file_name": name, "extracted_content": "We ship on Fridays."} for name in ("paste.txt", "a.pdf")
    ]
    export = [{"chat_messages": [{"sender": "human", "text": "", "attachments": files}]}]
    assert read(json.dumps(export)) == ["u: We ship on Fridays.\n\n[attachment: a.pdf]"]


def test_gemini_in_each_of_its_forms(read):
    head = {"sessionId": "s", "projectHash": "p"}
    attached = "\n--- Content from referenced files ---\nContent from @a.md:\nText\n--- End of content ---"
    messages = [
        {"id": "0", "type": "user", "content": [{"text": "<session_context>\nFiles\n</session_context>"}]},
        {"id": "1", "type": "user", "content": f"Read @a.md{attached}"},
        {"id": "2", "type": "info", "content": "Logged in"},
        {"id": "3", "type": "user", "content": [{"functionResponse": {}}, {"text": "Output"}]},
        {"id": "4", "type": "gemini", "content": [{"text": "Hm", "thought": True}, {"text": "Done"}]},
    ]
    expected = ["u: Read @a.md", "a: Done"]
    assert read(json.dumps({**head, "messages": messages}, indent=2)) == expected
    saved = [
        {"role": "user", "parts": [{"text": "Read @a.md"}]},
        {"role": "model", "parts": [{"text": "Done"}]},
    ]
    assert read(json.dumps(saved)) == read(json.dumps({"history": saved})) == expected
    assert read(
        *(
            head,
            {"$set": {"messages": messages[:4]}},
            {"id": "4", "type": "gemini", "content": ""},
            messages[4],
        ),
        *({"id": "5", "type": "user", "content": "Undone"}, {"id": "6", "type": "gemini", "content": "Also"}),
        {"$rewindTo": "5"},
        {
            "id": "7",
            "type": "user",
            "content": "An expanded command",
            "displayContent": [{"text": "/review"}],
        },
    ) == [*expected, "u: /review"]


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("#### You:", "#### ChatGPT:"),
        ("You said:", "Gemini said:"),
        ("## Prompt:", "## Response:"),
        ("**User**", "**Cursor**"),
        ("## USER 🧑‍💻", "## MODEL ✨"),
        ("您说：", "ChatGPT 说："),
    ],
)
def test_the_labels_that_exporters_write(read, user, assistant):
    assert read(f"{user}\nWhy?\n\n{assistant}\nSo.\n\n" * 2) == ["u: Why?", "a: So."] * 2


def test_a_label_inside_an_answer_opens_no_turn(read):
    answer = "Send this.\nPrompt: be brief\nModel: small\n## Response\n**User**\nA heading"
    assert read(f"User: How?\nAssistant: {answer}") == ["u: How?", f"a: {answer}"]


def test_text_whose_user_label_is_unknown_is_refused(read):
    with pytest.raises(BadInput, match="no turn of the user"):
        read("Ada: Why?\nChatGPT: So.\nAda: And?\nChatGPT: So.")
