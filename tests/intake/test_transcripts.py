import json
import tracemalloc
import zipfile

import pytest
from support import put

from vault_tool.intake.transcripts import detect
from vault_tool.model.errors import BadInput, Refused

SAID = [("user", "你好"), ("assistant", "Hello")]


def turns(path):
    return [tuple(turn) for conversation in detect.conversations(path, []) for turn in conversation.turns]


def log(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def record(uuid, parent, role, content, **more):
    message = {"role": role, "content": content}
    return {"type": role, "uuid": uuid, "parentUuid": parent, "sessionId": "s", "message": message, **more}


def node(parent, role, *parts, **more):
    content = {"content_type": "text", "parts": list(parts)}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


def chatgpt(answer="Hello"):
    mapping = {
        "root": {"parent": None, "message": None},
        "system": node("root", "system", "Be brief"),
        "hidden": node("system", "user", "Profile", metadata={"is_visually_hidden_from_conversation": True}),
        "ask": node("hidden", "user", {"content_type": "image_asset_pointer"}, "你好"),
        "call": node("ask", "assistant", "search()", recipient="browser"),
        "kept": node("call", "assistant", answer),
        "abandoned": node("ask", "assistant", "A wrong answer"),
    }
    return {"title": None, "create_time": 1.5, "current_node": "kept", "mapping": mapping}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_only_the_current_branch_of_chatgpt_is_read(tmp_path, encoding, indent):
    for export in ([chatgpt()], chatgpt()):
        content = json.dumps(export, indent=indent, ensure_ascii=False).encode(encoding)
        assert turns(put(tmp_path / "conversations.json", content)) == SAID


def test_an_export_is_read_from_its_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for name in ("conversations-000.json", "conversations-001.json", "user.json"):
            archive.writestr(name, json.dumps([chatgpt()]))
    assert turns(tmp_path / "export.zip") == SAID * 2


@pytest.mark.parametrize("half", ["\ud83d", "\ude00"])
def test_half_an_emoji_does_not_spoil_an_export(tmp_path, half):
    found = turns(put(tmp_path / "conversations.json", json.dumps([chatgpt(f"Cut {half} here 😀")])))
    assert found[1][1] == "Cut ? here 😀"


def test_what_claude_code_files_under_user_is_not_the_owners_word(tmp_path):
    content = log(
        {"type": "file-history-snapshot"},
        record("1", None, "user", "A summary", isCompactSummary=True),
        record("2", "1", "user", "A caveat", isMeta=True),
        record("3", "2", "user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        record("4", "3", "user", "A prompt that was rewound"),
        record("5", "4", "assistant", "Its answer"),
        record("6", "3", "user", "<system-reminder>Be brief</system-reminder>你好"),
        record("7", "6", "assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "tool_use"}]),
        record("8", "7", "user", [{"type": "tool_result", "content": [{"type": "text", "text": "Output"}]}]),
        record("9", "8", "user", "A task for an agent", isSidechain=True),
        record("10", "8", "user", "A notification", origin={"kind": "task-notification"}),
        record("11", "8", "user", "<local-command-stdout>Done</local-command-stdout>"),
        record("12", "8", "user", [{"type": "text", "text": "[Request interrupted by user]"}]),
        record("13", "8", "assistant", [{"type": "text", "text": "Hello"}]),
    )
    torn = '{"type":"user","message":"茶'.encode()[:-1]
    assert turns(put(tmp_path / "s.jsonl", content.encode() + torn)) == SAID


def test_codex_is_read_in_both_forms_without_injected_context(tmp_path):
    item = {"type": "AgentMessage", "content": [{"type": "Text", "text": "Hello"}]}
    content = log(
        {"type": "session_meta", "payload": {"id": "s"}},
        {"type": "response_item", "payload": {"type": "message", "role": "user", "content": "AGENTS.md"}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "你好"}},
        {"type": "event_msg", "payload": {"type": "item_completed", "item": item}},
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Hello"}},
    )
    assert turns(put(tmp_path / "rollout.jsonl", content)) == SAID


def test_claude_ai_follows_the_last_branch(tmp_path):
    blocks = [{"type": "text", "text": None}, {"type": "text", "text": "Hello"}]
    messages = [
        {"uuid": "a", "sender": "human", "text": "你好", "content": [], "parent_message_uuid": "0"},
        {"uuid": "b", "sender": "assistant", "text": "Abandoned", "parent_message_uuid": "a"},
        {"uuid": "c", "sender": "assistant", "text": "Old", "content": blocks, "parent_message_uuid": "a"},
    ]
    assert turns(put(tmp_path / "c.json", json.dumps([{"uuid": "c", "chat_messages": messages}]))) == SAID


@pytest.mark.parametrize(
    "content",
    [
        "Notes\n\nUser: 你好\nSystem: be brief\nAssistant: Hello",
        "**User:** 你好\r\n\r\n**Assistant**: Hello\r\n".encode("utf-16"),
        "\x1b[1mUser:\x1b[0m 你好\n\x1b[32mAssistant: Hello",
        "## User\n你好\n## Assistant\nHello",
        "用户：你好\n助手：Hello".encode("gbk"),
    ],
)
def test_plain_text_as_people_paste_it(tmp_path, content):
    assert turns(put(tmp_path / "chat.txt", content)) == SAID


@pytest.mark.parametrize(
    "quoted", ["```yaml\nUser: root\n```", "1. Run:\n   ```\n   User: root\n   ```", "user: root"]
)
def test_a_setting_in_an_answer_does_not_open_a_turn(tmp_path, quoted):
    found = turns(put(tmp_path / "chat.txt", f"User: How?\nAssistant: So:\n{quoted}"))
    assert found == [("user", "How?"), ("assistant", f"So:\n{quoted}")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no message"),
        ('[{"mapping": {"a": {"parent": "a"}}, "current_node": "a"}, 7]', "no message"),
        (json.dumps([chatgpt()])[:-9], "cut short"),
        (log(record("1", None, "user", "你好")).encode("gbk"), "UTF-8"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(BadInput, match=message):
        turns(put(tmp_path / "c.json", content))


def test_an_export_is_streamed_and_one_conversation_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("vault_tool.intake.transcripts.base.LIMIT", 300_000)
    path = put(tmp_path / "c.json", json.dumps([chatgpt("tea " * 10_000)] * 200))
    tracemalloc.start()
    count = sum(1 for _ in detect.conversations(path, []))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 200
    assert peak < path.stat().st_size / 4
    with pytest.raises(Refused, match="one conversation is limited"):
        turns(put(path, json.dumps([chatgpt("tea " * 100_000)])))
    with pytest.raises(Refused, match="one conversation is limited"):
        turns(put(path, log(*(record(str(n), None, "user", "tea " * 10_000) for n in range(9)))))
