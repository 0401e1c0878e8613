"""`wiki inbox` and `wiki allow`."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

import click

from vault_tool.cli.commands.up import inbox_step, show_report
from vault_tool.cli.confirm import YES, agrees, caller_of, show_diff, typed_key
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import COLOURS, cell_text, say, table
from vault_tool.cli.session import Command, Group, Session, pass_session, printable
from vault_tool.inbox.pending import pending_items
from vault_tool.inbox.reasons import why_failed
from vault_tool.inbox.render import as_diff
from vault_tool.inbox.summary import summarise
from vault_tool.model.errors import Refused
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind
from vault_tool.model.messages import joined, msg
from vault_tool.model.terms import Condition, Route
from vault_tool.writing.recovery import recover


def _as_json(item: Item) -> dict[str, Any]:
    return asdict(summarise(item))


def _items(session: Session) -> list[Item]:
    session.warn_all(recover(session.vault_dir))
    return pending_items(session.vault_dir)


@click.group(cls=Group, invoke_without_command=True)
@pass_session
def inbox(session: Session) -> None:
    """List what waits for your decision."""
    if click.get_current_context().invoked_subcommand is None:
        _list(session, _items(session))


def _failed(item: Item) -> tuple[Condition, ...]:
    """The failed conditions to show. A conflict's summary says already why it waits."""
    return () if item.kind is ItemKind.CONFLICT else item.failed


def _list(session: Session, items: list[Item]) -> None:
    def draw() -> None:
        table(
            (tr("Id"), tr("Verdict"), tr("Entity"), tr("What"), tr("Failed")),
            [(i.id, i.verdict, i.entity, i.summary, ", ".join(_failed(i))) for i in items],
        )
        say("\n" + inbox_step(session))

        if any(item.kind is ItemKind.SELF for item in items):
            say(tr("      Only wiki self approve, on your terminal, writes your own words."))

    session.show({"items": [_as_json(item) for item in items]}, draw if items else tr("The inbox is empty."))


@inbox.command()
@pass_session
def review(session: Session) -> int:
    """Decide the items one by one, or a group at once, on a terminal."""
    from vault_tool.pipeline.up import up

    items = _items(session)
    if not items or (session.as_json and not session.interactive):
        _list(session, items)
        return 0
    if not session.interactive:
        raise Refused(
            msg("Reviewing needs the owner at a terminal."),
            hint=msg("Or tick in {inbox}.", inbox=session.vault_dir.layout.inbox),
        )
    decisions: dict[str, Decision] = {}
    for entity, group in groupby(items, lambda item: item.entity):
        if not _review_group(entity, list(group), decisions):
            break
    if not decisions:
        session.show({"items": [_as_json(item) for item in items]}, tr("Nothing was decided."))
        return 0
    return show_report(session, up(session.vault_dir, caller_of(session), decisions=decisions))


def _review_group(entity: str, items: list[Item], decisions: dict[str, Decision]) -> bool:
    """Ask the owner about one entity's items, adding to `decisions`. Return False when the owner stops."""
    for item in items:
        _show(item)
    plain = [i for i in items if i.routine]
    if len(plain) > 1 and agrees(
        "\n"
        + tr(
            "Approve these {count} items of {entity} together ({names})?",
            count=len(plain),
            entity=entity,
            names=", ".join(i.id for i in plain),
        )
    ):
        decisions.update((item.id, Decision(APPROVE, Route.TERMINAL)) for item in plain)
    for item in items:
        if item.id in decisions:
            continue
        choices = [c for c in item.choices if not item.needs_live_approval(c)]
        menu = "  ".join(
            f"[{n}] {_choice_name(c)}{': ' * bool(item.choices[c])}{item.choices[c]}"
            for n, c in enumerate(choices, 1)
        )
        click.echo(printable(f"\n{item.id} {item.summary}\n{menu}  " + tr("[s] skip  [q] stop")), err=True)
        answer = _choose(choices)
        if answer == "q":
            return False
        if answer != "s":
            decisions[item.id] = Decision(choices[int(answer) - 1], Route.TERMINAL)
    return True


def _choice_name(choice: str) -> str:
    """Translate the choices that are words. Any other stays as it is."""
    names = (
        msg("approve"),
        msg("reject"),
        msg("approve both"),
        msg("neither"),
        msg("allow"),
        msg("approve A"),
        msg("approve B"),
    )
    return printable(next((name for name in names if name == choice), choice))


def _choose(choices: list[str]) -> str:
    """Ask for a choice's number, "s" or "q". A choice's name serves too, and yes approves."""
    keys = [*map(str, range(1, len(choices) + 1)), "s", "q"]
    answers = {_choice_name(choice).lower(): key for choice, key in zip(choices, keys, strict=False)}
    if set(choices) == {APPROVE, REJECT}:
        answers |= dict.fromkeys(YES, keys[choices.index(APPROVE)])
    answers |= {"跳过": "s", "停止": "q"} | {key: key for key in keys}
    while (typed := typed_key(click.prompt(tr("Your choice"), "s", err=True))) not in answers:
        click.echo(tr("Answer with one of: {keys}.", keys=joined(", ", keys)), err=True)
    return answers[typed]


def _show(item: Item) -> None:
    click.secho(
        printable(f"\n{item.id} {cell_text(item.verdict)} {item.entity}: {item.summary}"),
        fg=COLOURS.get(item.verdict),
        bold=True,
        err=True,
    )
    for name in _failed(item):
        click.echo(
            tr("Failed {name}: {why}.", name=name, why=why_failed(item, name).message()),
            err=True,
        )
    show_diff(as_diff(item))
    if item.needs_live_approval():
        click.echo(tr("This changes your own words. Approve it with wiki self approve."), err=True)


@inbox.command()
@click.argument("entity")
@pass_session
def reopen(session: Session, entity: str) -> None:
    """Take back what you rejected, deleted or undid for an entity."""
    from vault_tool.admin import reindex

    receipt = reindex.reopen(session.vault_dir, caller_of(session), entity)
    text = (
        tr_plural("Forgot {count} decision.", "Forgot {count} decisions.", receipt.result)
        + "\n"
        + session.next_step(tr("wiki up"))
    )
    session.show({"reopened": receipt.result, "commit": receipt.commit}, text)


@click.command(cls=Command)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@pass_session
def allow(session: Session, paths: tuple[str, ...]) -> None:
    """Ask to let false privacy alarms pass.

    Without PATH it covers all that stops `wiki save`, in one question: on a terminal, or else in the inbox.
    With PATH it puts an item in the inbox for each line. Only the owner can answer.
    """
    from vault_tool.admin.allow import allow_now, request_exception, unsaved_alarms

    vault_dir, caller = session.vault_dir, caller_of(session)
    if paths or not session.interactive:
        _list(session, request_exception(vault_dir, caller, *paths).result)
        return
    alarms = unsaved_alarms(vault_dir, caller)
    for alarm in alarms:
        click.echo(printable(f"{alarm.shown}:{alarm.secret.line} ({alarm.secret.rule})"), err=True)
    if not agrees(tr("Are all of these false alarms, which may be committed?")):
        raise Refused(msg("Not approved. Nothing was changed."))
    receipt = allow_now(vault_dir, caller.approving(Route.TERMINAL), alarms)
    session.show(
        {"items": [], "allowed": len(alarms), "commit": receipt.commit},
        tr("Allowed.") + "\n" + session.next_step(tr("wiki save")),
    )
