"""`wiki init`: make a vault, or adopt a folder of notes without changing one."""

import itertools
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from vault_tool.admin.sources import add_source, bind_paths, checked_folder
from vault_tool.agents.install import add_agent_files, add_local_file
from vault_tool.changes import ChangeSet
from vault_tool.inbox.queue import update_inbox
from vault_tool.markdown.header import render_header
from vault_tool.markdown.resolve import link_key
from vault_tool.markdown.sections import newline_of
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import joined, msg
from vault_tool.model.terms import Channel
from vault_tool.storage.files import bundled, real_path
from vault_tool.storage.git import run_git
from vault_tool.storage.layout import CACHE, SYSTEM_FOLDERS, Layout, fold
from vault_tool.storage.ledger import ledger_glob
from vault_tool.storage.projects import project_space
from vault_tool.storage.settings import FORMAT, read_settings
from vault_tool.storage.spaces import remember_project
from vault_tool.storage.vault_dir import VaultDir, is_hidden, open_vault, system_folder
from vault_tool.writing.approval import Caller
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.recovery import recover
from vault_tool.writing.write import write


def choose_layout(root: Path) -> Layout:
    """Choose the folder names: the defaults, except those that the owner uses in any letter case."""
    top = {fold(entry.name) for entry in os.scandir(root)} if root.is_dir() else set()
    stems: set[str] = set()
    for _, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        stems.update(map(link_key, files))
    system = next((name for name in SYSTEM_FOLDERS if name not in top), None)
    if system is None:
        raise BadInput(
            msg(
                "{root} has both {system_folders}.", root=root, system_folders=joined(" and ", SYSTEM_FOLDERS)
            ),
            hint=msg("wiki needs one of these names."),
        )
    names = {}
    for field, usual in Layout._field_defaults.items():
        if field != "system":
            tries = itertools.chain(
                [usual, f"wiki-{usual}"], (f"wiki-{n}-{usual}" for n in itertools.count(2))
            )
            taken = stems if usual.endswith(".md") else top
            names[field] = next(name for name in tries if link_key(name) not in taken)
    return Layout(system=system, **names)


_SETTINGS_NOTE = Phrase("`wiki config list` shows every setting.", "`wiki config list` 列出全部设置。")
_GOLDEN_NOTE = Phrase(
    "# Searches that must keep finding their page. Add one with `wiki golden add`.\n",
    "# 必须始终能找到对应页面的检索。用 `wiki golden add` 添加。\n",
)


@dataclass(frozen=True)
class InitResult:
    """What `wiki init` created."""

    vault: str
    created: bool  # False when it was a vault already.
    commit: str | None
    files: tuple[str, ...]
    sources: tuple[str, ...]
    warnings: tuple[str, ...]


def init_vault(
    path: Path,
    caller: Caller,
    *,
    owner: str | None = None,
    lang: str | None = None,
    sources: Sequence[Path] = (),
    project: bool = False,
    commit: bool = True,
) -> InitResult:
    """Create a vault at `path`, or add the files that an existing one lacks.

    A `project` space uses the repository around it. Without `commit`, committing is left to the owner.
    """
    root = real_path(path)
    if is_hidden(root):
        raise Refused(msg("An agent may make only its own role's space."))
    if root.exists() and not root.is_dir():
        raise BadInput(msg("{root} is a file.", root=root), hint=msg("A vault is a folder."))
    if caller.chosen_channel() is Channel.READ:
        raise Refused(msg("The channel {read} writes nothing.", read=Channel.READ))
    folders = [checked_folder(root, source) for source in sources]
    recover(VaultDir(root, Layout(), {}))  # A first `init` that was killed left half a vault.
    existed = system_folder(root) is not None
    project = project or (existed and project_space(root) == root)
    vault_dir = open_vault(root) if existed else _new_vault_dir(root, owner or "", lang or "en")
    if not existed:
        vault_dir = vault_dir._replace(
            settings={**vault_dir.settings, "git.commit": commit, "project": project}
        )
    elif not commit and vault_dir.settings["git.commit"]:
        raise BadInput(
            msg("{root} is a vault already.", root=root), hint=msg("Run `wiki config set git.commit false`.")
        )
    made = [place for place in (root, root / ".git", root / CACHE) if not place.exists()]

    def plan(changes: ChangeSet) -> dict[str, Path]:
        changes.summary = "Complete the vault" if existed else "Set up the vault"
        for key, wanted in (("owner", owner), ("lang", lang)):
            if wanted not in (None, vault_dir.settings[key]):
                changes.warnings.append(
                    msg(
                        "{key} stays {settings}. Change it with `wiki config set`.",
                        key=key,
                        settings=repr(vault_dir.settings[key]),
                    )
                )
        _add_files(changes, first=not existed)
        if not project:  # There, agents start in the repository above: see `wiki agent install`.
            add_agent_files(changes)
        changes.setup.update(changes.edits())
        return {add_source(changes, folder): folder for folder in folders}

    try:
        root.mkdir(parents=True, exist_ok=True)
        if not project and not (root / ".git").exists() and not (existed and _is_in_repository(root)):
            run_git(root, "init", "-q")
        receipt = write(vault_dir, caller, plan)
    except BaseException:
        for place in made if not existed and not system_folder(root) else ():
            shutil.rmtree(place, ignore_errors=True)
        raise
    bind_paths(vault_dir, receipt.result)
    if project:
        remember_project(root)
    else:
        add_local_file(vault_dir)
    return InitResult(
        str(root),
        not existed,
        receipt.commit,
        tuple(receipt.versions),
        tuple(receipt.result),
        receipt.warnings,
    )


def _is_in_repository(root: Path) -> bool:
    return bool(run_git(root, "ls-files", ok=(0, 128)))


def _new_vault_dir(root: Path, owner: str, lang: str) -> VaultDir:
    settings = read_settings({"format": FORMAT, "owner": " ".join(owner.split()), "lang": lang}, "init")
    return VaultDir(root, choose_layout(root), settings)


def _add_files(changes: ChangeSet, *, first: bool) -> None:
    layout, lang, templates = changes.layout, changes.lang, bundled("templates") / changes.lang
    files = {layout.config: _config(changes.vault_dir), layout.golden: _GOLDEN_NOTE.say(lang)}
    for template in sorted((templates / "pages").iterdir()):
        files[f"{layout.templates}/{template.name}"] = template.read_text("utf-8")
    for folder in (layout.evolution, layout.raw, layout.drafts, layout.reports):
        if not (changes.vault_dir.root / folder).exists():
            files[f"{folder}/.gitkeep"] = ""
    if first:  # Afterwards these are the owner's to change or delete.
        rules = (templates / "rules.md").read_text("utf-8").format(**layout._asdict())
        files[changes.free_path(layout.system, "rules", "wiki")] = rules
        files.update(_self_pages(changes, templates / "self"))
    for path, text in files.items():
        if not changes.exists(path):
            changes.put(path, text)
    _add_lines(changes, ".gitignore", [f"{CACHE}/"])
    _add_lines(changes, ".gitattributes", [f"{ledger_glob(layout)} merge=union"])
    update_inbox(changes, always=True)
    update_indexes(changes, always=True)


def _self_pages(changes: ChangeSet, templates: Path) -> dict[str, str]:
    pages = {}
    for template in sorted(templates.iterdir()):
        heading, _, body = template.read_text("utf-8").partition("\n")
        folder = changes.layout.self_layer + ("" if template.stem == "identity" else "/thoughts")
        header = render_header(
            {"wiki_id": f"self-{template.stem}", "title": heading.lstrip("# "), "type": "self"}
        )
        pages[changes.free_path(folder, template.stem, "self")] = header + body
    return pages


def _config(vault_dir: VaultDir) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment(_SETTINGS_NOTE.say(vault_dir.lang)))
    document.update({"format": FORMAT, "owner": vault_dir.settings["owner"], "lang": vault_dir.lang})
    if vault_dir.settings.get("project"):
        document["scope"] = "project"
    if not vault_dir.settings["git.commit"]:
        document["git"] = {"commit": False}
    names = vault_dir.layout._asdict().items()
    if paths := {key: name for key, name in names if key != "system" and name != Layout._field_defaults[key]}:
        document["paths"] = paths
    return tomlkit.dumps(document)


def _add_lines(changes: ChangeSet, path: str, lines: list[str]) -> None:
    """Append to a file those lines that it lacks."""
    content = changes.read(path) or b""
    newline = newline_of(content.decode(errors="replace")).encode()
    missing = [line.encode() + newline for line in lines if line.encode() not in content.splitlines()]
    if missing:
        changes.put(
            path, content + (newline if content[-1:] not in (b"", b"\n") else b"") + b"".join(missing)
        )
