"""Skill proposals: drafted from a confirmed page, and installed only when the owner approves."""

from dataclasses import dataclass

from vault_tool.agents import skill_text
from vault_tool.agents.products import CLAUDE_SKILLS, SHARED_SKILLS
from vault_tool.agents.skills import bundled_files
from vault_tool.agents.targets import VaultTarget
from vault_tool.changes import ChangeSet, Edit
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.cache import NoteInfo
from vault_tool.index.notes import read_note
from vault_tool.index.regions import marks_in
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import read_header
from vault_tool.markdown.sections import add_to_section
from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import SkillPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.find import find_page, matches
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller, diff_of
from vault_tool.writing.guards import in_self_layer
from vault_tool.writing.write import Receipt, write

SKILL, PURPOSE = "SKILL.md", "PURPOSE.md"
_FOLDERS = (CLAUDE_SKILLS, SHARED_SKILLS)

_SUMMARY = Phrase("Install the skill {name}", "安装技能 {name}")
_APPROVE = Phrase("agents will follow this text", "智能体将遵循这段文字")
_REJECT = Phrase("your remark goes on the page as the reason", "你的备注会作为原因记在页面上")
_REJECTED = Phrase(
    "- {day}, the skill `{name}` was rejected: {reason}", "- {day}，技能 `{name}` 被拒绝：{reason}"
)
_NO_REASON = Phrase("no reason given", "未说明原因")


@dataclass(frozen=True)
class Proposal:
    """A proposed skill, with its inbox item and draft files."""

    name: str
    item: str
    drafts: tuple[str, ...]


def propose_skill(
    vault_dir: VaultDir, caller: Caller, page: str, *, name: str = "", description: str = ""
) -> Receipt[Proposal]:
    return write(
        vault_dir, caller, lambda changes: _propose(changes, find_page(changes, page), name, description)
    )


def _propose(changes: ChangeSet, page: NoteInfo, name: str, description: str) -> Proposal:
    instructions = _confirmed_instructions(changes, page)
    name, key = skill_text.skill_name(page, name), page.wiki_id or page.path
    _check_name(changes, name, key)
    slot = ItemKind.SKILL.slot(key, digest(instructions))
    if slot in queue.rejected_slots(changes):
        raise Refused(
            msg("The owner rejected a skill from {path}, whose text has not changed since.", path=page.path)
        )
    description = skill_text.skill_description(page, description, changes.lang)
    texts = {
        SKILL: skill_text.skill_text(page, name, description, instructions, changes.lang),
        PURPOSE: skill_text.purpose_text(page, name, description, changes.lang),
    }
    if all(changes.text(f"{folder}/{name}/{SKILL}", "") == texts[SKILL] for folder in _FOLDERS):
        raise BadInput(msg("The skill {name} is installed already, as this page gives it.", name=name))
    for earlier in queue.waiting(changes):
        skill = earlier.payload_as(SkillPayload) if earlier.kind is ItemKind.SKILL else None
        if skill and (skill["name"] == name or skill["page"] == key):
            if skill["page"] != key or is_edited(changes, earlier):
                raise Refused(
                    msg(
                        "The skill {name} waits in the inbox as item {id}.", name=skill["name"], id=earlier.id
                    )
                )
            queue.withdraw(changes, earlier)
            discard_drafts(changes, earlier)
    drafts = {file: _draft_path(changes, name, file) for file in texts}
    for file, text in texts.items():
        changes.put(drafts[file], text)
    item = ask_about(changes, page, slot, name, drafts)
    changes.summary = f"Propose the skill {name}"
    return Proposal(name, item.id, tuple(drafts.values()))


def _confirmed_instructions(changes: ChangeSet, page: NoteInfo) -> str:
    """Return a page's text for a skill, and refuse a private or unconfirmed page."""
    if in_self_layer(changes.layout, page.path) or Repository(changes.vault_dir.root).ignored([page.path]):
        raise Refused(
            msg("{path} is the owner's private text, and is not made into a skill.", path=page.path)
        )
    text = changes.text(page.path)
    label = read_note(page.path, text, changes.layout, changes.allowed).label
    doubtful = label not in (memory.VERIFIED, memory.USER_STATED) or {"disputed", "stale"} & {*marks_in(text)}
    untried = page.status == "provisional" and not memory.is_reviewed(page.fields)
    if doubtful or untried or page.level not in (1, 2) or memory.is_retired(page.fields):
        raise Refused(
            msg("{path} is not a confirmed page, so no skill is made from it.", path=page.path),
            hint=msg(
                "It is provisional, inferred, stale or disputed. The owner confirms it with `wiki review`."
            ),
        )
    instructions = skill_text.instructions_in(text)
    if all(line.startswith("#") for line in instructions.splitlines() if line.strip()):
        raise BadInput(msg("{path} has no text to make a skill of.", path=page.path))
    return instructions


def _check_name(changes: ChangeSet, name: str, page: str) -> None:
    """Refuse a name that is in use, unless by an earlier skill from the same page."""
    texts = [
        content.decode(errors="replace")
        for content in _installed_copies(changes, name)
        if content is not None
    ]
    origins = [read_header(text).fields.get("metadata") for text in texts]
    foreign = any(not isinstance(origin, dict) or origin.get("wiki-page") != page for origin in origins)
    if foreign or f"{name}/{SKILL}" in bundled_files():
        raise BadInput(
            msg("Another skill is named {name}.", name=name), hint=msg("Give this one another name.")
        )


def _draft_path(changes: ChangeSet, name: str, file: str) -> str:
    """Choose a draft's path, avoiding a name that would capture the owner's `[[Purpose]]`."""
    drafts, stem = f"{changes.layout.drafts}/skills", file.removesuffix(".md")
    notes = [path for path in changes.paths_for(stem.lower()) if not path.startswith(f"{drafts}/")]
    taken = notes or changes.cache.links_keyed(stem.lower()) or changes.exists(f"{drafts}/{name}/{file}")
    return changes.free_path(f"{drafts}/{name}", f"{stem} ({name})") if taken else f"{drafts}/{name}/{file}"


def _texts(changes: ChangeSet, drafts: dict[str, str]) -> dict[str, str]:
    return {file: changes.text(path).replace("\r\n", "\n") for file, path in drafts.items()}


def _installed_copies(changes: ChangeSet, name: str) -> list[bytes | None]:
    """Read the installed copies of a skill, one for each skills folder."""
    return [changes.read(f"{folder}/{name}/{SKILL}") for folder in _FOLDERS]


def ask_about(changes: ChangeSet, page: NoteInfo, slot: str, name: str, drafts: dict[str, str]) -> Item:
    """Queue an item that shows the drafts as they are now, against the skill that they would replace."""
    texts, copies = _texts(changes, drafts), _installed_copies(changes, name)
    replaced = dict(zip(copies, _FOLDERS, strict=True))  # One diff, unless the two copies differ.
    edits = {f"{folder}/{name}/{SKILL}": Edit(old, texts[SKILL].encode()) for old, folder in replaced.items()}
    edits[drafts[PURPOSE]] = Edit(None, texts[PURPOSE].encode())
    item = Item(
        id="",
        kind=ItemKind.SKILL,
        slot=slot,
        verdict=Verdict.CREATE,
        zone=Zone.YELLOW,
        entity=page.title,
        summary=_SUMMARY.say(changes.lang, name=name),
        path=page.path,
        choices={APPROVE: _APPROVE.say(changes.lang), REJECT: _REJECT.say(changes.lang)},
        diff="".join(diff_of(path, edit) for path, edit in edits.items()),
        payload=SkillPayload(
            page=page.wiki_id or page.path, name=name, drafts=drafts, shown=digest(texts, copies)
        ),
    )
    queue.enqueue(changes, item := identified(item))
    return item


def is_edited(changes: ChangeSet, item: Item) -> bool:
    """Whether a draft, or the skill that it replaces, differs from what the item showed."""
    skill = item.payload_as(SkillPayload)
    drafts, copies = skill["drafts"], _installed_copies(changes, skill["name"])
    present = all(map(changes.exists, drafts.values()))
    return present and digest(_texts(changes, drafts), copies) != skill["shown"]


def discard_drafts(changes: ChangeSet, item: Item) -> None:
    for path in item.payload_as(SkillPayload)["drafts"].values():
        changes.remove(path)


def install_proposed(changes: ChangeSet, item: Item) -> None:
    """Copy an approved skill into each skills folder, and remove its drafts."""
    skill = item.payload_as(SkillPayload)
    name, texts = skill["name"], _texts(changes, skill["drafts"])
    target = VaultTarget(changes)
    for folder in _FOLDERS:
        target.put(f"{folder}/{skill_text.checked_name(name)}/{SKILL}", texts[SKILL])
        target.put(f"{folder}/{name}/{PURPOSE}", skill_text.as_installed(texts[PURPOSE]))
    if not (installed := target.write_staged()) and target.staged:
        raise WikiError(msg("No skills folder of this vault can be written."))
    changes.installs.update(installed)
    discard_drafts(changes, item)


def record_rejection(changes: ChangeSet, item: Item, reason: str) -> None:
    skill = item.payload_as(SkillPayload)
    discard_drafts(changes, item)
    why = inert(" ".join(reason.split())) or _NO_REASON.say(changes.lang)
    line = _REJECTED.say(changes.lang, day=changes.today, name=skill["name"], reason=why)
    titles = [skill_text.SECTION.say(changes.lang), *skill_text.SECTION]
    for page in matches(changes, skill["page"])[:1]:
        changes.put(page.path, add_to_section(changes.text(page.path), titles, line))
