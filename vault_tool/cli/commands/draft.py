"""`wiki draft`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from vault_tool.cli.confirm import caller_of, confirmed, yes_option
from vault_tool.cli.language import tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.model.errors import BadInput
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import DraftPayload
from vault_tool.model.terms import ARTICLE_TYPES, MEMORY_TYPES

if TYPE_CHECKING:
    from vault_tool.intake.drafts.actions import WaitingDraft

_CONTENT = (
    click.option("--body", metavar="TEXT", help="The text, in Markdown."),
    click.option("--file", type=click.File("rb"), metavar="FILE", help="Read the text; - reads stdin."),
    click.option("--summary", metavar="TEXT", help="One sentence on what it says."),
    click.option("--type", type=click.Choice([*ARTICLE_TYPES, *MEMORY_TYPES]), help="At first knowledge."),
    click.option("--area", metavar="AREA", help="Its folder under facts/knowledge/. At first computing."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Repeat it for more."),
    click.option(
        "--source",
        "sources",
        multiple=True,
        metavar="SOURCE",
        help="Raw material, a page, a source file or a URL that it rests on. Repeat it for more.",
    ),
)
_expect_option = click.option("--expect", metavar="VERSION", help="Refuse if the draft has another version.")


def _content_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_CONTENT):
        command = option(command)
    return command


def _given(file: BinaryIO | None, **options: Any) -> dict[str, Any]:
    from vault_tool.intake.drafts.create import with_own_header
    from vault_tool.sources.decode import decode

    if file and options["body"] is not None:
        raise BadInput(msg("Give the text with --body or with --file, not both."))
    try:
        options["body"] = decode(file.read()) if file else options["body"]
    except ValueError as error:
        raise BadInput(msg("The file cannot be read: {error}.", error=error)) from None
    return with_own_header({key: value for key, value in options.items() if value not in (None, ())})


def _show_waiting(session: Session, receipt: "WaitingDraft") -> None:
    item, similar = receipt.item, receipt.item.payload_as(DraftPayload).get("similar")
    lines = [tr("{path} waits in the inbox as item {id}.", path=item.path, id=item.id)]
    if similar:
        lines.append(
            tr(
                "It resembles {path}: consider accepting it with --{suggestion}.",
                path=similar["path"],
                suggestion=similar["suggestion"],
            )
        )
    session.warn_all(receipt.warnings)
    result = {"path": item.path, "version": receipt.version, "item": item.id, "similar": similar}
    session.show({**result, "commit": receipt.commit}, "\n".join(lines))


@click.group(cls=Group)
def draft() -> None:
    """Propose pages of knowledge, for the owner to accept."""


@draft.command()
@click.argument("title")
@_content_options
@pass_session
def new(session: Session, /, title: str, **options: Any) -> None:
    """Write a draft, and list it in the inbox."""
    from vault_tool.intake.drafts.actions import new_draft
    from vault_tool.intake.drafts.draft import Draft

    given = Draft(title, **{"body": "", **_given(**options)})
    _show_waiting(session, new_draft(session.vault_dir, caller_of(session), given))


@draft.command("list")
@pass_session
def list_drafts(session: Session) -> None:
    """List the drafts that wait."""
    from vault_tool.inbox.pending import pending_items
    from vault_tool.intake.drafts.draft import drafts_in
    from vault_tool.markdown.header import Header

    items = {item.path: item for item in pending_items(session.vault_dir) if item.kind is ItemKind.DRAFT}
    with session.cache() as cache:
        found: list[dict[str, Any]] = [
            {
                **{
                    key: getattr(entry, key)
                    for key in ("path", "title", "version", "type", "area", "summary")
                },
                "sources": Header(entry.fields).texts("sources"),
                "expires": entry.fields.get("expires"),
                "item": item.id if (item := items.get(entry.path)) else None,
                "similar": item and item.payload_as(DraftPayload).get("similar"),
            }
            for entry in drafts_in(cache)
        ]
    rows = [(d["path"], d["title"], d["expires"] or "", (d["similar"] or {}).get("path", "")) for d in found]
    headers = (tr("Draft"), tr("Title"), tr("Expires"), tr("Resembles"))
    session.show({"drafts": found}, (lambda: table(headers, rows)) if rows else tr("There are no drafts."))


@draft.command()
@click.argument("name", metavar="DRAFT")
@click.option("--title", metavar="TITLE", help="A new title.")
@_content_options
@_expect_option
@pass_session
def revise(session: Session, /, name: str, expect: str | None, **options: Any) -> None:
    """Change a draft. Sources are added; a tick on the earlier text no longer counts."""
    from vault_tool.intake.drafts.actions import revise_draft

    given = _given(**options)
    _show_waiting(session, revise_draft(session.vault_dir, caller_of(session), name, given, expect=expect))


@draft.command()
@click.argument("name", metavar="DRAFT")
@click.option("--merge", metavar="PAGE", help="Add its text and sources to this page, and make no new one.")
@click.option("--enriches", metavar="PAGE", help="The new page adds to this one.")
@click.option("--supersedes", metavar="PAGE", help="The new page replaces this one.")
@_expect_option
@yes_option
@pass_session
def accept(session: Session, /, name: str, expect: str | None, yes: bool, **ways: str | None) -> None:
    """Make a draft a page under facts/knowledge/.

    The owner's answer on a terminal, like a tick in the inbox, marks the page as reviewed. With --yes it
    stays [inferred].
    """
    from vault_tool.intake.drafts.actions import accept_draft

    chosen = [(way, page) for way, page in ways.items() if page]
    if len(chosen) > 1:
        raise BadInput(msg("Give only one of --merge, --enriches and --supersedes."))
    way, other = chosen[0] if chosen else ("", "")

    receipt = confirmed(
        session,
        lambda caller: accept_draft(session.vault_dir, caller, name, way=way, other=other, expect=expect),
        yes=yes,
    )
    path = receipt.result
    session.warn_all(receipt.warnings)
    result = {"path": path, "version": receipt.versions[path], "reviewed": not yes, "commit": receipt.commit}
    session.show(
        result,
        tr("Accepted as {path}.", path=path) + tr(" It stays [inferred] until the owner reviews it.") * yes,
    )


@draft.command()
@click.argument("name", metavar="DRAFT")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the ledger.")
@pass_session
def reject(session: Session, name: str, reason: str) -> None:
    """Turn a draft down. `wiki draft restore` brings it back."""
    from vault_tool.intake.drafts.actions import reject_draft
    from vault_tool.intake.drafts.decide import restoring

    receipt = reject_draft(session.vault_dir, caller_of(session), name, reason)
    path = receipt.result
    session.warn_all(receipt.warnings)
    result = {"path": path, "restore": restoring(path), "commit": receipt.commit}
    session.show(
        result,
        tr(
            "Rejected {path}. Its text stays in git: `{command}` brings it back.",
            path=path,
            command=restoring(path),
        ),
    )


@draft.command()
@click.argument("name", metavar="DRAFT")
@pass_session
def restore(session: Session, name: str) -> None:
    """Bring a rejected or expired draft back from git."""
    from vault_tool.intake.drafts.actions import restore_draft

    _show_waiting(session, restore_draft(session.vault_dir, caller_of(session), name))
