"""The text of a skill that is made from a page."""

import json
import re
import unicodedata
from urllib.parse import quote

from vault_tool.index.cache import NoteInfo
from vault_tool.index.current_text import split_history
from vault_tool.index.regions import without_footnotes
from vault_tool.markdown.escape import inert, plain
from vault_tool.markdown.header import body_start
from vault_tool.markdown.links import find_links, wikilink
from vault_tool.markdown.sections import headings
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg

SECTION = Phrase("Skill proposals", "技能提案")  # On the page, for what became of them.
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_MOST_NAME, _MOST_DESCRIPTION = 64, 1024

_DESCRIPTION = Phrase("{summary} Use when a task concerns: {title}.", "{summary} 当任务涉及“{title}”时使用。")
_ORIGIN = Phrase(
    "This skill comes from the page `{path}` of the owner's vault; see PURPOSE.md beside it.",
    "本技能来自主人知识库中的页面 `{path}`；见同目录下的 PURPOSE.md。",
)
_PURPOSE = Phrase(
    "# Purpose of the skill {name}\n\n{description}\n\n- Page: {link}\n- Version of the page: {version}\n\n"
    "The page is the truth. When it changes, run `wiki skill propose` on it again.\n",
    "# 技能 {name} 的用途\n\n{description}\n\n- 页面：{link}\n- 页面版本：{version}\n\n"
    "以页面为准。页面变化后，请再对它运行 `wiki skill propose`。\n",
)


def checked_name(name: str) -> str:
    if len(name) > _MOST_NAME or not _NAME.fullmatch(name):
        raise BadInput(
            msg("“{name}” cannot name a skill.", name=name),
            hint=msg(
                "Use at most {most_name} lower-case letters, digits and single hyphens.", most_name=_MOST_NAME
            ),
        )
    return name


def skill_name(page: NoteInfo, given: str) -> str:
    if given:
        return checked_name(given)
    for title in (page.title, *page.aliases):
        letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
        if name := "-".join(re.findall("[a-z0-9]+", letters))[:_MOST_NAME].strip("-"):
            return name
    return f"skill-{digest(page.wiki_id or page.path, length=6)}"


def skill_description(page: NoteInfo, given: str, lang: str) -> str:
    text = " ".join((given or _DESCRIPTION.say(lang, summary=plain(page.summary), title=page.title)).split())
    if given and len(text) > _MOST_DESCRIPTION:
        raise BadInput(
            msg(
                "A skill's description is limited to {most_description} characters.",
                most_description=_MOST_DESCRIPTION,
            )
        )
    return text[:_MOST_DESCRIPTION]


def instructions_in(text: str) -> str:
    """Return a page's current text, without History, links and footnotes."""
    body = text[body_start(text) :].replace("\r\n", "\n")
    lines, found = body.split("\n"), [heading for heading in headings(body) if heading.level <= 2]
    for heading, end in zip(found, [*(h.line - 1 for h in found[1:]), len(lines)], strict=False):
        if heading.title in SECTION:
            lines[heading.line - 1 : end] = [""] * (end - heading.line + 1)
    body = without_footnotes("\n".join(split_history(lines)[0]))
    for link in reversed([x for x in find_links(body) if x.kind not in ("reference", "html")]):
        body = body[: link.start] + (link.label or link.target.rpartition("/")[2]) + body[link.end :]
    return body.strip()


def skill_text(page: NoteInfo, name: str, description: str, instructions: str, lang: str) -> str:
    title = "" if instructions.startswith("# ") else f"# {inert(page.title)}\n\n"
    return (
        f"---\nname: {_scalar(name)}\ndescription: {_scalar(description)}\n"
        f"metadata:\n  wiki-page: {_scalar(page.wiki_id or page.path)}\n---\n\n"
        f"{title}{instructions}\n\n{_ORIGIN.say(lang, path=page.path)}\n"
    )


def _scalar(text: str) -> str:
    # Some agents end the header at any three hyphens, even within quotes.
    return json.dumps(text, ensure_ascii=False).replace("---", "--\\u002d")


def purpose_text(page: NoteInfo, name: str, description: str, lang: str) -> str:
    link = wikilink(page.path, page.title)
    return _PURPOSE.say(lang, name=name, description=inert(description), link=link, version=page.version)


def as_installed(purpose: str) -> str:
    """Turn wikilinks into relative links, since Obsidian does not show a skills folder."""
    for link in reversed([link for link in find_links(purpose) if link.kind == "wiki"]):
        relative = f"[{link.label or link.target}](../../../{quote(link.target)}.md)"
        purpose = purpose[: link.start] + relative + purpose[link.end :]
    return purpose
