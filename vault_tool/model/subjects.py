"""Commit subjects, which git stores in English, read back as messages that a front end can translate."""

import re

from vault_tool.model.messages import Message, from_stored, joined, msg, to_stored


def _samples() -> tuple[str, ...]:
    """The subjects of everyday runs, the more exact first. Only their templates matter."""
    return (
        msg("Set up the vault"),
        msg("Update the inbox and the indexes"),
        msg("Regenerate the indexes"),
        msg("Save edits made by hand"),
        msg("Update the vault: {counts}", counts=""),
        msg("Undo “{subject}”", subject=""),
        msg("Add the source {name}", name=""),
        msg("Remove the source {name}", name=""),
        msg("Accept the draft {title}", title=""),
        msg("Reject the draft {title}", title=""),
        msg("Restore the draft {stem}", stem=""),
        msg("Revert {title} to revision {revision}", title="", revision=""),
        msg("Move {title} under {name}", title="", name=""),
        msg("Append to {title}", title=""),
        msg("Create {title}", title=""),
        msg("Edit {title}", title=""),
        msg("Pin {title}", title=""),
        msg("Unpin {title}", title=""),
        msg("Archive {title}", title=""),
        msg("Restore {title}", title=""),
        msg("Delete {title}", title=""),
        msg("Reopen {entity}", entity=""),
        msg("{number} create", number=""),
        msg("{number} update", number=""),
        msg("{number} link", number=""),
        msg("{number} merge", number=""),
        msg("{number} archive", number=""),
    )


def subject_message(subject: str) -> str:
    """The same text as a message if `wiki` writes such subjects, and else as it is."""
    for template in (sample.template for sample in _samples() if isinstance(sample, Message)):
        pattern = re.escape(template).replace(r"\{number\}", r"(?P<number>\d+)")
        if found := re.fullmatch(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+)", pattern), subject):
            fields = found.groupdict()
            if "subject" in fields:
                fields["subject"] = subject_message(fields["subject"])
            if "counts" in fields:
                fields["counts"] = joined(", ", map(subject_message, fields["counts"].split(", ")))
            return from_stored([subject, template, {name: to_stored(v) for name, v in fields.items()}])
    return subject
