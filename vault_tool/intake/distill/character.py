"""Keeps judgements of the owner's character out of candidates."""

import re
from collections.abc import Sequence

from vault_tool.privacy.identity import observable
from vault_tool.storage.vault_dir import Home

_SENTENCE_END = re.compile(r"[.!?;](?:\s|\Z)|[。！？；\n]")
# What a conversation, or a model that sums one up, calls the owner.
_OWNER = r"\b(?:(?:the |this )?(?:user|owner)|you|your|my|me|i(?!/))\b"
_OWNER_ZH = r"用户|主人|本人|[你您我](?!们)"


def judges_someone(texts: Sequence[str], tags: Sequence[str], home: Home) -> bool:
    """A sentence that mentions the owner meets the stricter rules for people: imports may be lazy."""
    names = [re.escape(name) for name in {home.settings["owner"], *home.settings["owner"].split()} if name]
    owner = re.compile(
        "|".join([_OWNER, _OWNER_ZH, *(rf"(?<![a-z]){n}(?![a-z])" for n in names)]), re.I | re.A
    )
    if not all(observable(label, "", about="thing") for label in (texts[0], *tags)):
        return True
    for sentence in (sentence for text in texts for sentence in _SENTENCE_END.split(text)):
        personal = bool(owner.search(sentence))
        attribute = sentence if personal else "note"
        if not observable("note", sentence, about="person" if personal else "thing"):
            return True
        if not observable(attribute, "", about="thing"):
            return True
    return False
