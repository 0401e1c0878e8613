"""The privacy gate on everything that `wiki` commits, hand edits included."""

from collections.abc import Callable
from contextlib import suppress

from vault_tool.changes import ChangeSet
from vault_tool.markdown.slugs import slug
from vault_tool.model.errors import Refused
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import Secret, find_secrets, redact_path
from vault_tool.sources.decode import decode


def secrets_in(content: bytes | None, allowed: frozenset[str], *, foreign: bool = False) -> list[Secret]:
    """Find the secrets in a file's bytes.

    `foreign` is for files that `wiki` did not write, which may be in any encoding, or no text at all.
    """
    if content and foreign:
        with suppress(ValueError):
            return find_secrets(decode(content), allowed)
    return find_secrets(content.decode(errors="replace"), allowed) if content else []


def _name_contains(path: str, content: bytes, secret: Secret) -> bool:
    """Whether a file's name contains the secret as a slug, which no rule would recognise."""
    return slug(content.decode(errors="replace")[secret.start : secret.end])[:12] in slug(path)


def screen(changes: ChangeSet, committed: Callable[[str], bytes | None]) -> None:
    """Refuse a secret that is not in git yet. One that is there already gains nothing from a refusal."""
    allowed = changes.allowed
    for path, edit in changes.differences().items():
        saved, shown = path in changes.saved, redact_path(path, allowed)
        if edit.after is not None and (
            (saved and never_open(path)) or (shown != path and committed(path) is None)
        ):
            raise Refused(f"{shown} looks private by its name.", hint="Rename it, or have git ignore it.")
        # The file as it stood is committed too, if the owner had edited it.
        for content in (edit.after,) if saved else (edit.before, edit.after):
            if found := secrets_in(content, allowed, foreign=saved):
                known = {secret.fingerprint for secret in secrets_in(committed(path), allowed, foreign=saved)}
                if secret := next((s for s in found if s.fingerprint not in known), None):
                    if not saved and _name_contains(path, content or b"", secret):
                        shown = f"{path[: path.rfind('/') + 1]}‹redacted {secret.rule}›"
                    raise Refused(
                        f"{shown}:{secret.line} would commit a sensitive value ({secret.rule}).",
                        hint="Take it out. If it is a false alarm, the owner can allow it: see `wiki allow`.",
                    )
