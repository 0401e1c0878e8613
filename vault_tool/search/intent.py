"""The kind of a question, and how much it favours each kind of file."""

import re
from enum import Enum
from typing import NamedTuple

from vault_tool.passages.roles import Role

WRITTEN = (Role.README, Role.PROSE, Role.CHANGELOG, Role.DECISION)  # The source files that are prose.
IDENTIFIER = re.compile(r"[a-z][A-Z]|[a-z]_[a-z]|\w\(\)")


# Names such as GitHub and MySQL have the shape of an identifier.
_PRODUCT = re.compile(r"\b(?:[A-Z][a-z]+[A-Z]+[a-z]{0,3}|[a-z]{1,3}[A-Z]+)\b")
_SHORT = 80  # Characters.
_OWN_DOING = r"\b(?:i|we|my|to)\b|怎么|如何"


class Kind(NamedTuple):
    """A kind of question: what shows it, and the factors that it puts on the usual weights of roles."""

    english: str
    chinese: str
    favours: dict[Role, float]

    def clues(self, question: str) -> int:
        """Count its signs in a question in lower case. Only its languages' patterns are compiled."""
        english = re.findall(self.english, question, re.ASCII) if re.search("[a-z]", question) else []
        return len(english) + (0 if question.isascii() else len(re.findall(self.chinese, question)))


class Intent(Enum):
    """What a question asks for. It may be several of these."""

    HOW_TO = Kind(
        r"\bhow (?:do|can|should|would) (?:i|we|you)\b|\bhow to\b|\bcommand\b|\binstall|\bdeploy|\brun\b",
        r"怎么(?!回事|实现|处理)|如何|怎样|命令",
        {Role.README: 1.1, Role.PROSE: 1.1, Role.MANIFEST: 1.1, Role.CI: 1.1, Role.CODE: 0.85},
    )
    HISTORY = Kind(
        r"\bwhen (?:did|was|were)\b|\bsince (?:when|wh\w+ \w+)|\bwhat(?:'s| is| has)? (?:changed|new)\b"
        r"|\b(?:changes|changelog|breaking|recent(?:ly)?|lately|commits?)\b|\b(?:did|was|were)\b.*\d\.\d",
        r"(?:哪个|什么|哪一?)版本?(?:开始|起|加|引入|修|支持)|什么时候|何时|改了|改动|变更|更新了|修复?了|新增了|最近",
        {Role.CHANGELOG: 2.0, Role.COMMIT: 1.8},
    )
    WHY = Kind(
        r"\bwhy\b|\breason|\brationale|\bdecided\b",
        r"为什么|为啥|为何|原因|怎么回事",
        {Role.DECISION: 1.25, Role.README: 1.1, Role.PROSE: 1.1, Role.COMMIT: 1.2},
    )
    CODE = Kind(
        r"\bwhere (?:is|are|does|in)\b|\bhow does\b|\b(?:function|method|class|module|code|logic)(?:e?s)?\b"
        r"|\bimplement|\binherit|\bsubclass|\bcall(?:s|ed|er)\b|\bobjects?\b|\binstan|\battribute",
        r"在哪|哪里|哪个(?:文件|类)|函数|方法|实现|代码|逻辑",
        {Role.CODE: 1.45, Role.README: 0.85, Role.PROSE: 0.8, Role.CHANGELOG: 0.8},
    )
    # The words of someone who reads the code, to whom its manual is of little use.
    INTERNALS = Kind(
        r"\b(?:inherit|subclass|instantiat|refactor|architectur|hierarch|mechanism|internal|delegat"
        r"|invo[ck]|implementation|semantic|lifecycle|control flow|data flow|call chain)",
        r"继承|重构|调用链|源码|底层",
        {Role.README: 0.7, Role.PROSE: 0.7, Role.CHANGELOG: 0.7, Role.MANIFEST: 0.7, Role.SETTINGS: 0.8},
    )
    SETTING = Kind(
        r"\b(?:defaults?|settings?|options?|config\w*|variables?|ports?)\b",
        r"默认|配置|设置|变量|端口|参数",
        {Role.SETTINGS: 1.2},
    )
    VERSION = Kind(
        r"\b(?:versions?|depend\w*|requires?|librar(?:y|ies))\b",
        r"版本|依赖",
        {Role.MANIFEST: 1.3},
    )
    TESTS = Kind(r"\btest", r"测试|单测", {Role.TEST: 1.7, Role.CI: 1.1})
    EXAMPLES = Kind(r"\b(?:example|sample|demo)", r"示例|例子", {Role.EXAMPLE: 1.5})
    CI = Kind(r"\b(?:ci|workflows?|pipelines?|github actions)\b", r"流水线|持续集成", {Role.CI: 1.5})


WEIGHTS = {
    Role.README: 1.15, Role.PROSE: 1.05, Role.CHANGELOG: 0.7, Role.DECISION: 1.0, Role.MANIFEST: 1.0,
    Role.SETTINGS: 0.95, Role.CI: 0.75, Role.CODE: 0.8, Role.TEST: 0.55, Role.EXAMPLE: 0.6, Role.COMMIT: 0.65,
    Role.MINOR: 0.5, Role.FACT: 1.15, Role.PAGE: 1.15,
}  # fmt: skip


def intents_of(question: str) -> frozenset[Intent]:
    lowered = question.lower()
    intents = {intent for intent in Intent if intent.value.clues(lowered)}
    if IDENTIFIER.search(_PRODUCT.sub("", question)):
        intents.add(Intent.CODE)
    if Intent.CODE.value.clues(lowered) > 1:
        intents.add(Intent.INTERNALS)
    elif Intent.INTERNALS in intents and len(question) < _SHORT and Intent.CODE not in intents:
        intents.discard(Intent.INTERNALS)  # "What is the architecture" is for the manual.
    if Intent.INTERNALS in intents:
        intents.add(Intent.CODE)
    if Intent.CODE in intents and not re.search(_OWN_DOING, lowered):
        intents.discard(Intent.HOW_TO)
    if Intent.HOW_TO in intents:
        intents.discard(Intent.TESTS)  # How to run the tests is not told in a test.
    return frozenset(intents)


def role_weights(intents: frozenset[Intent]) -> list[float]:
    """The weight of each role for a question, by the role's number."""
    weights = [WEIGHTS[role] for role in Role]
    for intent in Intent:
        for role, factor in intent.value.favours.items() if intent in intents else ():
            weights[role] *= factor
    return weights
