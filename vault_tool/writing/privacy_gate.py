"""The privacy gate on everything that `wiki` commits, hand edits included."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from vault_tool.changes import ChangeSet, Edit
from vault_tool.markdown.header import read_header
from vault_tool.markdown.slugs import slug
from vault_tool.model.errors import Refused
from vault_tool.model.messages import joined, msg
from vault_tool.privacy.paths import is_installed_code, never_open
from vault_tool.privacy.secrets import Secret, find_secrets, redact_path
from vault_tool.sources.decode import decode

Committed = Callable[[str], bytes | None]


class Alarm(NamedTuple):
    """A secret that a change would add to git."""

    path: str
    shown: str  # The path, without any secret that it holds.
    secret: Secret
    blocks: bool = True  # False for a tutorial's password in the owner's own note.


def text_of(content: bytes | None, *, foreign: bool = False) -> str:
    """A file's text. `foreign` is for files that `wiki` did not write, in any encoding or no text at all."""
    if content and foreign:
        with suppress(ValueError):
            return decode(content)
    return content.decode(errors="replace") if content else ""


def secrets_in(content: bytes | None, allowed: frozenset[str], *, foreign: bool = False) -> list[Secret]:
    """Find the secrets in a file's bytes."""
    return find_secrets(text_of(content, foreign=foreign), allowed)


def screen(changes: ChangeSet, committed: Committed) -> None:
    """Refuse a change that adds secrets to git, naming them all. Warn of those that do not block it."""
    found = alarms(changes, committed)
    private = list(_private_names(changes, committed))
    blocking = [alarm for alarm in found if alarm.blocks]
    if private or blocking:
        messages = [msg("{path} looks private by its name.", path=path) for path in private]
        messages += [
            msg(
                "{shown}:{line} would commit a sensitive value ({rule}).",
                shown=alarm.shown,
                line=alarm.secret.line,
                rule=alarm.secret.rule,
            )
            for alarm in blocking
        ]
        hints = [msg("Rename it, or have git ignore it.")] if private else []
        if blocking:
            hints.append(
                msg("Take out what is secret. The owner can allow all the rest at once with `wiki allow`.")
            )
        raise Refused(joined("\n", dict.fromkeys(messages)), hint=joined(" ", hints))
    for shown, lines in lines_by_file(found).items():
        warning = msg(
            "{shown} holds a password that looks like a tutorial's example (line {lines}).",
            shown=shown,
            lines=lines,
        )
        if warning not in changes.warnings:
            changes.warnings.append(warning)


def lines_by_file(found: Iterable[Alarm]) -> dict[str, str]:
    """Each file as it may be shown, with its lines in the form `3, 17`."""
    lines: dict[str, dict[str, None]] = {}
    for alarm in found:
        lines.setdefault(alarm.shown, {})[str(alarm.secret.line)] = None
    return {shown: ", ".join(numbers) for shown, numbers in lines.items()}


def alarms(changes: ChangeSet, committed: Committed) -> list[Alarm]:
    """The secrets on the lines that a change adds. What git holds already gains nothing from a refusal."""
    allowed, edits, found = changes.allowed, changes.differences(), []

    @cache
    def old_text(path: str) -> str:
        if path in changes.saved:
            return text_of(changes.saved[path], foreign=True)
        return text_of(committed(path))

    @cache
    def old_lines(path: str | None) -> set[str]:
        """The committed lines of a file or, with None, of all that are saved: notes get moved and split."""
        return {
            line.strip()
            for each in ([path] if path else changes.saved)
            for line in old_text(each).split("\n")
        }

    origins = {new: old for old, new in changes.moves.items()}
    for path, edit in edits.items():
        saved = path in changes.saved
        if saved and (is_installed_code(path) or never_open(path)):
            continue
        # The file as it stood is committed too, if the owner had edited it.
        for content in (edit.after,) if saved else (edit.before, edit.after):
            text = text_of(content, foreign=saved)
            if not (secrets := find_secrets(text, allowed)):
                continue
            earlier = [path, *filter(None, [origins.get(path)]), *changes.merged.get(path, [])]
            known = {secret.fingerprint for each in earlier for secret in find_secrets(old_text(each))}
            old = old_lines(None) if saved else set().union(*map(old_lines, earlier))
            lines = text.split("\n")
            added = [s for s in secrets if s.fingerprint not in known and not _is_old(s, text, lines, old)]
            owners = _owners_tutorial_values(changes, origins.get(path, path), edit, text) if added else set()
            for secret in added:
                shown = _shown(path, text, secret, allowed, saved)
                found.append(Alarm(path, shown, secret, blocks=secret.fingerprint not in owners))
    return found


def _is_old(secret: Secret, text: str, lines: list[str], old: set[str]) -> bool:
    last = secret.line + text.count("\n", secret.start, secret.end)
    return all(line.strip() in old for line in lines[secret.line - 1 : last])


def _owners_tutorial_values(changes: ChangeSet, origin: str, edit: Edit, text: str) -> set[str]:
    """The fingerprints of the tutorial passwords that the owner typed, in a note that is no page."""
    if read_header(text).text("wiki_id"):
        return set()
    typed = text if origin in changes.saved else text_of(edit.before or changes.original(origin))
    return {secret.fingerprint for secret in find_secrets(typed) if secret.tutorial}


def _shown(path: str, text: str, secret: Secret, allowed: frozenset[str], saved: bool) -> str:
    # A new page's name may hold the secret as a slug, which no rule would recognise.
    if not saved and slug(text[secret.start : secret.end])[:12] in slug(path):
        return f"{path[: path.rfind('/') + 1]}‹redacted {secret.rule}›"
    return redact_path(path, allowed)


def _private_names(changes: ChangeSet, committed: Committed) -> Iterator[str]:
    """The files that are private by their kind, or new with a secret in their name."""
    allowed = changes.allowed
    for path, edit in changes.differences().items():
        shown = redact_path(path, allowed)
        if edit.after is not None and (
            (path in changes.saved and never_open(path)) or (shown != path and committed(path) is None)
        ):
            yield shown
