"""The structure layer's record of why a page was renamed or merged."""

from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.markdown.escape import inert
from vault_tool.markdown.links import wikilink
from vault_tool.model.i18n import Phrase
from vault_tool.writing.golden import golden_in

_ENTRY = Phrase(
    "# {title}\n\n- Date: {day}\n- From: {old}\n- To: {new}\n- Reason: {reason}\n",
    "# {title}\n\n- 日期：{day}\n- 原位置：{old}\n- 现位置：{new}\n- 原因：{reason}\n",
)
_NO_REASON = Phrase("none given", "未说明")


def record_evolution(changes: ChangeSet, title: str, old: str, new: str, new_title: str, reason: str) -> str:
    """One file an event, so that clones never clash over it."""
    text = _ENTRY.say(
        changes.lang,
        title=inert(title),
        day=changes.today,
        old=inert(old),
        new=wikilink(new, new_title),
        reason=inert(reason) or _NO_REASON.say(changes.lang),
    )
    path = changes.free_path(changes.layout.evolution, f"{changes.today} {title}")
    changes.put(path, text)
    return path


def follow_in_golden(changes: ChangeSet, old: str, new: str) -> None:
    """Make the golden queries that expect one id or path expect another."""
    if places := [at for at, golden in enumerate(golden_in(changes)) if golden.expect == old]:
        import tomlkit

        document: Any = tomlkit.parse(changes.text(changes.layout.golden).removeprefix("\ufeff"))
        for at in places:
            document["query"][at]["expect"] = new
        changes.put(changes.layout.golden, tomlkit.dumps(document))
