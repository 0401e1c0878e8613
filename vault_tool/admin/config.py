"""Changing a setting or a golden query, keeping the owner's comments."""

from contextlib import suppress
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.index.exclusions import Exclusions
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.messages import msg
from vault_tool.pages.find import find_page
from vault_tool.search.query import parse_query
from vault_tool.storage.settings import SETTINGS, check_setting, parse_toml
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing import golden
from vault_tool.writing.approval import Caller
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.write import Receipt, write


def known_key(key: str) -> str:
    if key not in SETTINGS:
        raise NotFound(
            msg("There is no setting “{key}”.", key=key), hint=msg("`wiki config list` shows them.")
        )
    return key


def parse_setting(key: str, typed: str) -> Any:
    """Convert a typed value to the setting's type, and validate it."""
    kind = type(SETTINGS[known_key(key)].default)
    value: Any = typed
    if kind is list and not typed.lstrip().startswith("["):
        value = [part.strip() for part in typed.replace("，", ",").split(",") if part.strip()]
    elif kind is not str:
        with suppress(BadInput):
            value = parse_toml(f"value = {typed if kind is list else typed.lower()}".encode(), key)["value"]
    check_setting(key, value)
    return value


def set_setting(vault_dir: VaultDir, caller: Caller, key: str, value: Any) -> Receipt[None]:
    """Change one setting in `config.toml`, keeping the owner's comments."""
    import tomlkit

    check_setting(known_key(key), value)

    def plan(changes: ChangeSet) -> None:
        changes.summary = f"Set {key}"
        changes.setup.add(vault_dir.layout.config)
        text = changes.text(vault_dir.layout.config)
        body = text.removeprefix("\ufeff")
        document = tomlkit.parse(body)
        section, _, leaf = key.rpartition(".")
        (document.setdefault(section, tomlkit.table()) if section else document)[leaf] = value
        changes.put(vault_dir.layout.config, text[: len(text) - len(body)] + tomlkit.dumps(document))
        if key == "search.exclude":  # The index pages must not go on summarising what is excluded.
            changes.cache.exclusions = Exclusions(
                vault_dir._replace(settings={**vault_dir.settings, key: value})
            )
            update_indexes(changes, always=True)

    return write(vault_dir, caller, plan)


def add_query(vault_dir: VaultDir, caller: Caller, query: str, page: str) -> Receipt[str]:
    """Add a golden query that must keep finding `page`."""
    parse_query(query)

    def plan(changes: ChangeSet) -> str:
        entry = find_page(changes, page)
        wanted = golden.Golden(query, entry.wiki_id or entry.path)
        if not golden.run_golden(changes.cache, [wanted])[0].passed:
            changes.warnings.append(msg("“{query}” does not find {path} yet.", query=query, path=entry.path))
        changes.summary = "Add a golden query"
        golden.add_golden(changes, wanted)
        return entry.path

    return write(vault_dir, caller, plan)


def remove_query(vault_dir: VaultDir, caller: Caller, query: str) -> Receipt[None]:
    def plan(changes: ChangeSet) -> None:
        changes.summary = "Remove a golden query"
        if not golden.remove_golden(changes, lambda known: known.query == query):
            raise NotFound(
                msg("“{query}” is not a golden query.", query=query),
                hint=msg("`wiki golden run` lists them."),
            )

    return write(vault_dir, caller, plan)
