"""Passwords that a command or a call takes by position."""

import pytest

from vault_tool.privacy.secrets import find_secrets, redact

VALUE = "Otter" + "9xQ27"


@pytest.mark.parametrize(
    "shape",
    [
        "openssl passwd -6 §",
        "Run `openssl passwd -apr1 -salt x7Yq2Lp0 '§'` once.",
        "HASH=$(openssl passwd -1 §)",
        "openssl enc -aes-256-cbc -in a1.tar -k § -out b",
        "mkpasswd -m sha-512 §",
        "slappasswd -s §",
        'wpa_passphrase "My Home" § > wpa.conf',
        "caddy hash-password --plaintext §",
        "mosquitto_passwd -b users sensor01 §",
        "samba-tool user create bob2000 §",
        "mc alias set local http://minio:9000 admin01 §",
        "redis-cli -h cache01 AUTH §",
        "enable secret 0 §",
        'gh secret set DEPLOY --body "§"',
        'ssh-keygen -t ed25519 -N "§"',
        "snmpwalk -v2c -c § 10.0.0.1",
        "xfreerdp /u:bob /p:§ /v:host",
        "echo -n '§' | base64",
        "db.example.org:5432:app:bob:§",
        'pymysql.connect("db01", "root", "§", "shop2")',
        "smtp.login(user, '§')",
        'new NetworkCredential("bob", "§");',
        "creds: admin:§",
        "CREATE_SUPERUSER=bob@example.org:§",
        "**Login:** bob / §",
    ],
)
def test_the_password_alone_is_hidden(shape):
    hidden = redact(shape.replace("§", VALUE))
    assert hidden == shape.replace("§", "‹redacted password›")
    assert find_secrets(hidden) == []


@pytest.mark.parametrize(
    "line",
    [
        "openssl passwd -6 -stdin < secret1.txt",
        'openssl passwd -6 "$PASSWORD"',
        "openssl passwd supports SHA512 and apr1",
        "mkpasswd --method=sha512crypt --rounds=656000",
        "mkpasswd -m sha-512 -R 100000",
        'ssh-keygen -t ed25519 -N "" -f key1',
        "snmpwalk -v2c -c public 10.0.0.1",
        "msbuild /p:Configuration=Release /p:Platform=x64",
        "echo aGVsbG8gd29ybGQ= | base64 -d",
        'connect(host, "utf8mb4", "shop2024", "db1.example.org")',
        'signal.connect(self, "button1")',
        "auth: oauth2:read",
        "login: https://example.org/v2",
    ],
)
def test_other_arguments_pass(line):
    assert find_secrets(line) == []
