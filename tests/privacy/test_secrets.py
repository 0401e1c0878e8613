import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.escape import inert, quoted
from vault_tool.privacy.secrets import find_contacts, find_secrets, redact


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


WORD = "hunter" + "2!x"
CARD = "4111" + "1111" * 3
MOBILE = "139" + "1234" + "5678"
IDENTITY = "110105" + "19491231" + "002X"
PEM = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(10)}==\n-----END RSA PRIVATE KEY-----"
WIDE = str.maketrans(string.digits, "０１２３４５６７８９")

KEYS = [
    ("provider-key", "sk-ant-api03-" + noise(90)),
    ("provider-key", "sk-proj-" + noise(20) + "_" + noise(30)),
    ("provider-key", "sk-" + noise(32, "0123456789abcdef")),
    ("provider-key", "sk_live_" + noise(24)),
    ("provider-key", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
    ("provider-key", "AIza" + noise(35)),
    ("provider-key", "LTAI" + noise(20)),
    ("token", "ghp_" + noise(36)),
    ("token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("token", "glpat-" + noise(20)),
    ("token", "xoxb-1234567890-" + noise(24)),
    ("token", "hf_" + noise(34)),
    ("token", f"eyJ{noise(30)}.eyJ{noise(40)}.{noise(43)}"),
    ("private-key", PEM),
    ("private-key", PEM.replace("\n", "\r\n")),
    ("identity-number", IDENTITY),
    ("identity-number", IDENTITY.translate(WIDE)),
    ("card-number", " ".join(["4111", "1111", "1111", "1111"])),
    ("card-number", "-".join(["3782", "822463", "10005"])),
    ("mobile-number", "+86 " + MOBILE),
    ("mobile-number", "-".join(["139", "1234", "5678"])),
]
PASSWORD_FORMS = [
    "password: @", "Password = @", "**password**: @", "**Password:** @", "- password:: @ [^3f9a1c]",
    '{"password": "@", "a": 1}', "DB_PASSWORD=@", "export DB_PASS='@'", "密码：@", "数据库密码：@，请保密",
    "密码是@。", "口令 @", "| password | @ |", "<password>@</password>", "tool --password @ --verbose",
    "the password is @.", "Server=db;Pwd=@;Uid=sa", "İİ password: `@`", "?password=@&user=a",
    "the password @ works",
]  # fmt: skip
IN_CONTEXT = [
    *(("password", form, WORD) for form in PASSWORD_FORMS),
    ("password", "password: @", "sword" + "fish"),
    ("password", "password: @", "mon" + "key"),
    ("password", "password: @", "*a_b[" + "9$#\\k"),
    ("password", 'password: "@"', "correct horse " + "battery staple"),
    ("password", 'password = "@"', "it's(" + "9lives"),
    ("password", "密码：@", "123" + "456"),
    ("password", "密码：@", ("123" + "456").translate(WIDE)),
    ("token", "api_key: @", noise(32)),
    ("token", "apiKey = '@'", noise(32, "0123456789abcdef")),
    ("token", "aws_secret_access_key = @", noise(19) + "/" + noise(20)),
    ("token", "Authorization: Bearer @", noise(40)),
    ("token", "访问令牌：@。", noise(24)),
    ("token", "token=@", noise(700)),
    ("card-number", "Card number: @", CARD),
    ("card-number", "卡号@请保密", CARD.translate(WIDE)),
    ("mobile-number", "有事打@找我", MOBILE),
    ("mobile-number", "phone=@", MOBILE),
    ("mobile-number", "手机：@", MOBILE.translate(WIDE)),
]
CASES = [
    *((rule, form.replace("@", value), value) for rule, form, value in IN_CONTEXT),
    *((rule, form.replace("@", key), key) for rule, key in KEYS for form in ("@", "请用@登录。", "(see @).")),
    ("url-password", f"postgres://app:{WORD}@db.internal:5432/orders", WORD),
    ("url-password", f"redis://:p@{WORD}@cache", f"p@{WORD}"),
]


@pytest.mark.parametrize(("rule", "line", "value"), CASES, ids=range(len(CASES)))
def test_a_secret_is_located_and_hidden(rule, line, value):
    text = f"\ufeff# 笔记 \\*\r\n\r\n{line}\r\nend\r\n"
    (secret,) = find_secrets(text)
    assert (secret.rule, secret.line, text[secret.start : secret.end]) == (rule, 3, value)
    hidden = redact(text)
    assert f"‹redacted {rule}›" in hidden
    assert value not in hidden
    assert hidden.count("\n") == text.count("\n")
    assert find_secrets(hidden) == find_secrets(inert(hidden)) == []
    assert redact(text, allowed={secret.fingerprint}) == text


@pytest.mark.parametrize(("rule", "line", "value"), CASES, ids=range(len(CASES)))
def test_escaping_neither_hides_a_secret_nor_changes_its_fingerprint(rule, line, value):
    expected = [(rule, find_secrets(line)[0].fingerprint)]
    for written in (inert(line), quoted(line)):
        assert [(secret.rule, secret.fingerprint) for secret in find_secrets(written)] == expected


HARMLESS = [
    "api_key: YOUR_API_KEY", "password: <your password>", "password: ${DB_PASSWORD}", "password: $DB_PASS",
    "password: {{ vault_password }}", "password: ********", "密码：请向管理员索取", "密码：6-20位",
    "密码SHA256加密", 'print(f"password={password!r}")',
    "password: str", "password: SecretStr", "password = os.environ['DB']", "password: config.password",
    "password = new_password", "Password: required for private vaults", "The secret: keep it simple",
    "POSTGRES_PASSWORD: postgres", "postgres://user:password@localhost/db", "https://host:8080/@scope/name",
    "sk-" + "x" * 40, "sk-learn-pipeline-for-beginners", "risk-assessment-of-2026-Q1-migration-plan",
    "max_tokens: 40960000", "token: Base64EncodedString", "PWD=/home/me/code", "Password: 1Password",
    "commit " + noise(40, "0123456789abcdef"), "sha256:" + noise(64, "0123456789abcdef"),
    "id: 123e4567-e89b-42d3-a456-426614174000", "version 13.912.345.678", "2026-12-01 13:45:10",
    "-----BEGIN RSA " + "PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----", f"订单号：{MOBILE}",
    f"见 https://ci.example/runs/{MOBILE}", f"0.{CARD}", "card 4111 1111 1111 1112", "时间戳 1767323045123",
    f"badge.svg?token={noise(10)}", "| `--password` | E2E-Verschlüsselung |", "password: [[Vault entry]]",
    '"secret-key": "^1.2.3"', "password: [^3f9a1c]", "tokenizer: cl100k_base", "password reset in 2026",
]  # fmt: skip


@pytest.mark.parametrize("line", HARMLESS)
def test_ordinary_text_passes(line):
    assert find_secrets(line) == []
    assert find_secrets(inert(line)) == []


@given(st.sampled_from([CARD, MOBILE, "378282246310005"]) | st.from_regex(r"[0-9a-f]{6,16}", fullmatch=True))
def test_our_ids_pass_even_when_all_digits(id_):
    forms = ["@", "- 数据库:: 是 [^@]", "[^@]: x", '{"version": "@", "key": "@"}', "### @", "`@`", "token: @"]
    assert find_secrets("\n".join(forms).replace("@", id_)) == []


PIECES = [line for _, line, _ in CASES] + HARMLESS


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=6))
def test_redacted_text_is_clean_and_keeps_its_lines(lines):
    text = "\n".join(lines)
    assert find_secrets(redact(text)) == []
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to team@example.org.", [("email", "team@example.org")]),
        ("邮箱a_b@163.com。", [("email", "a_b@163.com")]),
        (inert("Team <_a@example.org>"), [("email", "\\_a@example.org")]),
        ("Phone: +1 (555) 010-0199", [("phone-number", "+1 (555) 010-0199")]),
        ("电话：010-55550199", [("phone-number", "010-55550199")]),
        ("家庭住址：示例市示例路1号", [("home-address", "示例市示例路1号")]),
        ("address: 12 Example Street", [("home-address", "12 Example Street")]),
        ("git@github.com:a/b.git ssh://me@host.example/a deploy@host.example:/srv", []),
        ("@scope/name react@18.0.0-rc.next logo@2x.png", []),
        ("address: 127.0.0.1:8080, 项目地址：https://example.org, mobile: 2026-12-01", []),
    ],
)
def test_contacts(text, expected):
    assert [(found.rule, text[found.start : found.end]) for found in find_contacts(text)] == expected


def test_a_key_after_an_escaped_line_break_is_found():
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    assert redact(f'"one\\n{key}"') == '"one\\n‹redacted token›"'


def test_a_no_break_space_does_not_hide_a_password():
    assert redact("password\xa0:\xa0hunter2" + "Abc9") == "password\xa0:\xa0‹redacted password›"
