"""`wiki config`."""

import json

import click

from vault_tool.admin.config import known_key, parse_setting, set_setting
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import shown, tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.storage.settings import SETTINGS


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@click.group(cls=Group)
def config() -> None:
    """Read and change the vault's settings."""


@config.command()
@click.argument("key")
@pass_session
def get(session: Session, key: str) -> None:
    """Print one setting."""
    value = session.vault_dir.settings[known_key(key)]
    session.show({"key": key, "value": value}, _shown(value))


@config.command("set")
@click.argument("key")
@click.argument("value")
@pass_session
def set_value(session: Session, key: str, value: str) -> None:
    """Change one setting. A value past its limit is refused."""
    parsed = parse_setting(key, value)
    receipt = set_setting(session.vault_dir, caller_of(session), key, parsed)
    session.show({"key": key, "value": parsed, "commit": receipt.commit}, f"{key} = {_shown(parsed)}")


@config.command("list")
@pass_session
def list_settings(session: Session) -> None:
    """List every setting, with its value and limit."""
    settings = session.vault_dir.settings
    rows = [
        (
            key,
            _shown(settings[key]) or '""',
            shown(setting.about) + (tr(" (at most {most})", most=setting.most) if setting.most else ""),
        )
        for key, setting in SETTINGS.items()
    ]
    session.show({"settings": dict(settings)}, lambda: table((tr("Key"), tr("Value"), tr("Meaning")), rows))
