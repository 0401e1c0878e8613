"""Questions with no telling word, such as "what is it" and "what changed": the start of a file answers."""

from vault_tool.index.tokens import phrase_of
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.roles import Role, in_third_language
from vault_tool.search.intent import Intent
from vault_tool.search.passage_ranking import Ranked
from vault_tool.search.question import Question

_ABOUT = """
project repo repository purpose overview summary describe explain
项目 介绍 简介 概述 用途 作用 干嘛 用来
"""
_RECENT = """
change changelog new recent lately latest last commit history update release version project
最近 近期 最新 改动 变更 变化 更新 修改 提交 记录 日志 更新日志 版本 新版 项目
"""
_COMMITS, _RELEASES, _SECTIONS = 10, 4, 3


def openings(
    question: Question, lookup: Lookup | None, from_vault: list[Candidate], *, scoped: bool
) -> list[Ranked]:
    """The passages for such a question, best first. Empty for any other."""
    words = {next(iter(c.forms)) for c in question.concepts if c.is_word and c.weight >= 1}
    if Intent.HISTORY in question.intents and words <= set(map(phrase_of, _RECENT.split())):
        passages = _recent(lookup, scoped=scoped) if lookup else []
    elif scoped and words <= set(map(phrase_of, _ABOUT.split())) and Intent.HOW_TO not in question.intents:
        described = [
            p for p in from_vault if p.role is Role.FACT and p.text.startswith(("description:", "简介:"))
        ]
        passages = described[:1] + (_first(lookup, Role.README, _SECTIONS) if lookup else [])
    else:
        return []
    return [Ranked(passage, 1 - place / 100, ()) for place, passage in enumerate(passages)]


def _recent(lookup: Lookup, *, scoped: bool) -> list[Candidate]:
    commits = sorted(_first(lookup, Role.COMMIT, _COMMITS), key=lambda commit: commit.text[:10], reverse=True)
    releases = _first(lookup, Role.CHANGELOG, _RELEASES) if scoped else []
    releases = [release for release in releases if release.line > 1 or "\n- " in release.text]  # No preamble.
    return releases[:2] + commits[: _COMMITS if scoped else 3 * _COMMITS] + releases[2:]


def _first(lookup: Lookup, role: Role, most: int) -> list[Candidate]:
    """The first passages of the files with a role, the files nearest to the top first."""
    passages = [p for p in lookup.load(lookup.openings(role, most)) if not in_third_language(f"/{p.path}")]
    return sorted(passages, key=lambda p: (p.path.count("/"), len(p.path), p.root, lookup.place(p.id)))
