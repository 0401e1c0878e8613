"""Recognises a question about all projects at once: "which projects use Vue 3", 哪些项目没有 CI."""

import re
from typing import NamedTuple

_PROJECTS = r"(?:projects?|repos?|repositor(?:y|ies))"
_WHICH = (
    r"(?:(?:(?:which|what|how many|list(?: all)?|show(?: me)?(?: all)?|all|(?:do|does|are there) any) )?"
    rf"(?:of )?(?:my |our |the )?{_PROJECTS}(?: that| which)?"
    r"|(?:who|what)(?=(?: \S+){0,2} (?:us(?:es?|ing)|depends?) ))"
)
_ADVERB = r"(?:(?:still|also|already|currently|else) )?"
_NOT = r"(?:(?:do|does|are|is|have|has) ?n[o'’]t )"
_LACKS = r"(?:have|has|with|uses?) no|lacks?|(?:are |is )?(?:without|missing)"
_USES = (
    r"(?:(?:are |is )?(?:still )?(?:us(?:es?|ing)|depend(?:s|ing)? on|rel(?:y|ies) on|ha(?:ve|s)"
    r"|needs?|requires?|run(?:s|ning)? on|(?:written|built|made) (?:in|with|on)"
    r"|(?:licensed )?under|with|on)|are|is)"
)
_WHICH_ZH = (
    r"(?:请问|我们?的?|现在|目前|还|都|一共|有)*(?:哪些|哪一?个|哪几个|多少个?|几个|什么)(?:项目|仓库)"
)
_ADVERB_ZH = r"(?:还|都|也|仍然?|已经|正?在|是|里|中)*"
_NOT_ZH = r"(?P<not>没有?|不是?|未|缺少?|无)?"
_USES_ZH = r"(?:(?:使用|采用|依赖于?|基于|配置|接入|引入|用到|用|有|配)(?:了|的是|过)?)"
_FORMS = (
    rf"{_WHICH} {_ADVERB}(?P<not>{_LACKS}) (?P<it>.+)",
    rf"{_WHICH} {_ADVERB}(?P<not>{_NOT})?{_USES} (?P<it>.+)",
    rf"in which {_PROJECTS} (?:do (?:we|i) use (?P<it>.+)|is (?P<other>.+) used)",
    rf"{_WHICH_ZH}{_ADVERB_ZH}{_NOT_ZH}{_USES_ZH}?(?P<it>.+)",
    rf"谁{_ADVERB_ZH}{_NOT_ZH}{_USES_ZH}(?P<it>.+)",
    rf"(?:列出|所有|还)*{_NOT_ZH}{_USES_ZH}?(?P<it>.+?)的(?:项目|仓库)(?:都?有哪些|是哪些|有几个|有多少)?",
    rf"(?P<it>.+?)[被在]{_WHICH_ZH}{_ADVERB_ZH}{_USES_ZH}",
)
_CLUE = re.compile(r"projects?\b|\brepo|\bus(?:e[sd]?|ing)\b|depends? on|项目|仓库|谁", re.I)
_AROUND = re.compile(
    r"^(?:an?|any|the) | (?:yet|at all|set up|configured|anywhere)$|(?:写|开发|实现)?的$|[呢吗啊了]$", re.I
)
_BOUNDS = (
    (r"(.+?) ?(?:<|below|before|older than|under|低于) ?(v?\d[\d.]*)", "<"),
    (r"(.+?) ?(?:>(?!=)|above|after|newer than|高于) ?(v?\d[\d.]*)", ">"),
    (r"(.+?) ?(?:>=|≥) ?(v?\d[\d.]*)", ">="),
    (r"(.+?) ?(v?\d[\d.]*) ?(?:\+|or (?:later|newer|higher|above)|[及或]?以上)", ">="),
    (r"(.+?) ?(v?\d[\d.]*) ?(?:or (?:earlier|older|lower|below)|[及或]?以下)", "<="),
)


class Thing(NamedTuple):
    """What the projects are asked to have, and how their version must compare with its own."""

    text: str
    sign: str = "="


class AcrossQuestion(NamedTuple):
    """A question for the projects that have, or that lack, some things."""

    subject: str
    things: tuple[Thing, ...]
    needs_all: bool
    lacking: bool


def across_question(question: str) -> AcrossQuestion | None:
    text = " ".join(question.split()).strip("?？.。!！ ")
    if len(text) > 120 or not _CLUE.search(text):
        return None
    forms = (form for form in _FORMS if form.isascii() or "’" in form or not text.isascii())
    found = next(filter(None, (re.fullmatch(form, text, re.IGNORECASE) for form in forms)), None)
    if not found:
        return None
    parts, subject = found.groupdict(), _bare(found["it"] or found["other"])
    joint = r" and |, ?| or (?!later|newer|higher|above|earlier|older|lower|below)|和|、|或者?(?!以)"
    things = tuple(_thing(_bare(part)) for part in re.split(joint, subject) if _bare(part))
    needs_all = not re.search(" or |或", subject)
    return AcrossQuestion(subject, things, needs_all, bool(parts.get("not"))) if things else None


def _bare(text: str) -> str:
    return _AROUND.sub("", text.strip()).strip(' "“”`')


def _thing(text: str) -> Thing:
    for form, sign in _BOUNDS:
        if found := re.fullmatch(form, text, re.IGNORECASE):
            return Thing(f"{found[1]} {found[2]}", sign)
    return Thing(text)
