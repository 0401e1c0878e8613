"""Copying a self-layer page to `evolution/` before it changes."""

import re

from vault_tool.changes import ChangeSet
from vault_tool.markdown.escape import inert
from vault_tool.model.i18n import Phrase
from vault_tool.writing.guards import in_self_layer

_TITLE = Phrase("# {path} before the change of {day}", "# {path} 在 {day} 修改之前的内容")
_ABSENT = Phrase("The page did not exist.", "此页当时不存在。")


def add_snapshots(changes: ChangeSet) -> None:
    for path, edit in changes.differences().items():
        if not in_self_layer(changes.layout, path):
            continue
        text = (edit.before or b"").decode(errors="replace")
        # In a code block, the copy's id and links do not count a second time.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        ending = "" if text.endswith("\n") else "\n"
        body = _ABSENT.say(changes.lang) if edit.before is None else f"{fence}markdown\n{text}{ending}{fence}"
        name = f"{changes.run}-{path.rpartition('/')[2].removesuffix('.md')}"
        title = _TITLE.say(changes.lang, path=inert(path), day=changes.today)
        changes.put(changes.free_path(changes.layout.snapshots, name), f"{title}\n\n{body}\n")
