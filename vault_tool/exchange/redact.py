"""Redacting the files that are exported or imported."""

from collections.abc import Collection

from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import find_secrets, redact
from vault_tool.sources.decode import decode


class Screen:
    """Redacts, and remembers where: the file, the line and the rule, never the value."""

    def __init__(self, allowed: Collection[str]) -> None:
        self.allowed = allowed
        self.redacted: list[str] = []

    def text(self, name: str, text: str) -> str:
        found = find_secrets(text, self.allowed)
        self.redacted += [f"{redact(name)}:{secret.line} ({secret.rule})" for secret in found]
        return redact(text, self.allowed) if found else text

    def attachment(self, name: str, content: bytes) -> bytes:
        """Return an attachment's bytes, redacted if it is text.

        Raises ValueError for a file that holds a secret and is not text, since it cannot be redacted.
        """
        try:
            text = decode(content)
        except ValueError:
            text = "\0"
        if "\0" not in text and (clean := self.text(name, text)) != text:
            return clean.encode()
        if found := find_secrets(content.decode(errors="replace"), self.allowed):
            raise ValueError(
                msg("it holds a sensitive value ({rule}) that cannot be redacted", rule=found[0].rule)
            )
        return content
