import pytest

from vault_tool.privacy.paths import never_open


@pytest.mark.parametrize(
    "path",
    [
        ".env", "app/.env.local", ".ENV.production", "prod.env", ".envrc", "tls/server.key", "a.pem", "a.p12",
        "release.jks", "Passwords.kdbx", "id_ed25519", "home/.ssh/config", ".aws/credentials", ".netrc",
        ".npmrc", "credentials.json", "config/secrets.yml", ".docker/config.json", "chat/EnMicroMsg.db",
        "Multi/MSG0.db", "msgstore.db.crypt14", "WeChat Files/a/b.txt", "app\\.env", "terraform.tfstate",
    ],
)  # fmt: skip
def test_never_opened(path):
    assert never_open(path)


@pytest.mark.parametrize(
    "path",
    ["README.md", "docs/secrets.md", "docs/credentials.rst", "environment.yml", "keys.md", "src/env.py",
     "config.json", "secrets/README.md", "credentials/pom.xml", "requirements.txt", ".env.example",
     "app/.env.local.sample", "example.env"],
)  # fmt: skip
def test_documents_about_secrets_are_opened(path):
    assert not never_open(path)
