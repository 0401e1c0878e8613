"""Picks people's names out of a list of attendees, and a task's owners out of its text."""

import re
from collections.abc import Iterator

from vault_tool.documents.labels import meaning, role
from vault_tool.sources.mentions import is_ordinary

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾"
    "夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷"
    "詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司"
    "卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻"
    "苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝候强巴诸上慕陳張劉楊黃趙吳孫馬鄭謝許韓馮鄧蕭葉蘇呂盧鍾羅老小阿"
)
_HAN = "[\u4e00-\u9fff]"
_NOT_A_NAME = re.compile(
    r".*(?:[部组处科室局院队办]|公司|集团|中心|大学|团队|人员|成员|代表|全体|全员|同学|同事|相关|会议|参会|各位|所有|其他|负责|线上|线下).*(?<![陈李王张刘]科)"
    r"|.*(?:经理|总监|主管|工程师|设计师|主任|老师|产品|开发|测试|运营|客户|甲方|乙方|主持|记录|请假|缺席|待定|以上|共计|暂无)(?<!^.经理)(?<!^.老师)(?<!^.主任)"
)
_ORDINARY = frozenset(
    """all everyone everybody none nobody others other name names team teams members member staff guest
    guests observer observers present absent yes no n/a tbd tba etc the a an of for to in on at is are
    was were with by we you your please add sign list see here meeting meetings group committee council
    board attendees company inc ltd llc corp university foundation affiliation github chair scribe
    quorum agenda notes minutes voting non-voting unknown anonymous and or not remote online regrets
    action items client lead manager engineer developer tutor sig wg pm email pronouns he him she her
    they them
    """.split()  # noqa: SIM905
)
_PARTICLES = frozenset("van von de der den di da del la le bin al el du dos ter zu y".split())  # noqa: SIM905
_AWAY = re.compile(r"请假|缺席|未到|未出席|\b(?:absent|regrets|apologies|excused)\b", re.IGNORECASE)
_ASIDE = re.compile(r"[(（<【\[][^()（）<>【】\[\]]*+[)）>】\]]")
_HONORIFIC = re.compile(
    r"^(?:(?:mr|mrs|ms|dr|prof|cllr|councillor)\.? |以及|还有)|(?:等\d*人?|先生|女士|同志)$", re.I
)
_HOSTED = re.compile(r"由(?:轮值)?(?:主席)? ?([\w -]{2,24}?) ?主持")


def is_name(text: str, *, strict: bool = False) -> bool:
    """Whether text is shaped like a name or a handle. With `strict`, it must be like a full name."""
    if re.fullmatch(rf"{_HAN}{{2,4}}|{_HAN}{{1,6}}·{_HAN}{{1,8}}", text):
        known = text[0] in _SURNAMES or "·" in text
        plausible = known or not (strict or len(text) == 4)
        return plausible and not (_NOT_A_NAME.fullmatch(text) or meaning(text) or role(text))
    words = text.split()
    if not 1 + strict <= len(words) <= 5 or len(text) > 40 or re.search(_HAN, text):
        return False
    if not all(re.fullmatch(r"[^\W\d_][\w.'’-]*+", word) for word in words):
        return False
    if any(word.lower().strip(".") in _ORDINARY and word not in ("A", "A.", "He", "An") for word in words):
        return False
    lower = [word for word in words if word[0].islower() and word not in _PARTICLES]
    handle = len(words) <= 2 and not strict and not any(len(word) > 3 and is_ordinary(word) for word in lower)
    return len(text) > 1 and (not lower or handle)


def unpadded(text: str) -> str:
    """Close the gaps that line a two-character name up with longer ones: `王　芳`."""
    return re.sub(rf"(?<![^\s、，,])({_HAN})\s+({_HAN})(?![^\s\0、，,(（])", r"\1\2", text)


def _without_asides(text: str) -> str:
    """Drop what stands in brackets, but keep a sign where it says that someone was away."""
    if whole := re.fullmatch(r"\[([^\[\]]++)\]", text):
        text = whole[1]
    for _ in range(2):
        text = _ASIDE.sub(lambda aside: "\0 " if _AWAY.search(aside[0]) else " ", text)
    return re.sub(r"\s+\0", "\0", re.sub(r"https?://\S++|[\w.+-]++@[\w-]++\.[\w.]++", " ", text))


def _in_part(part: str) -> Iterator[str]:
    """The names between two commas: usually one, with a handle or an employer beside it."""
    if re.search(_HAN, part):
        part = unpadded(re.sub(r"(?<=\s)@[\w-]++(?a:\b)", "", part))
        words = [w for w in re.split(rf"[\s/@]+|[-—–]+(?={_HAN})|(?<={_HAN})[-—–]+", part) if w.strip("\0")]
        if len(words) == 2 and re.search("[-—–]", part):  # 王芳-华为, or 华为-王芳
            words = [
                max(
                    words,
                    key=lambda word: (is_name(word.strip("\0"), strict=True), len(word.strip("\0")) == 3),
                )
            ]
        for word in words:
            name = _HONORIFIC.sub("", word.strip("\0。."))
            if not is_name(name):  # 市场部王芳
                name = re.sub(r"^.{1,8}(?:部|组|公司|经理|总监|主任)(?=.{2,3}$)", "", name)
            if is_name(name, strict=len(words) > 1) and (len(words) == 1 or not name.isascii()):
                yield name + "\0" * ("\0" in word or ("\0" in part and "-" in part))
        return
    first = re.split(r"\s[-–—|/]+\s|\s?[–—|]\s?|(?<=\S)\s+/?@|\s(?:from|of|for|via)\s", part.strip())[0]
    name = _HONORIFIC.sub("", " ".join(re.sub(r"[^\w\s.'’@/-]", " ", first).split())).strip(" .-/")
    handles = re.findall(r"@([\w-]++)", part) if name.startswith("@") else []
    for found in handles or [name]:
        if is_name(found):
            yield found + "\0" * bool("\0" in part or _AWAY.search(part))


def names_in(text: str, *, one: bool = False) -> list[tuple[str, bool]]:
    """The names in a line, each with whether it is marked as away.

    `one` says that the line is an item in a list of people, so that `Ann Lee, Acme` is one person.
    """
    if hosted := _HOSTED.search(text):
        return [(hosted[1], False)] if is_name(hosted[1]) else []
    text = _without_asides(text[:3000])
    groups = [re.split("[:：]", group, maxsplit=1) for group in re.split("[;；]", text)]
    found = []
    for group in groups:
        first = re.split(r"\s[-–—]+\s", group[0])[0].strip()
        listed = (
            first
            if one and first.isascii() and is_name(first, strict=" " in group[-1].strip())
            else group[-1]
        )
        parts = [part.strip() for part in re.split(r"[,，、]| and | & |\s\+\s", listed) if part.strip()]
        if one and 1 < len(parts) <= 3 and not re.search(_HAN, listed) and " and " not in listed:
            parts = parts if len(parts) == 3 and all(is_name(p, strict=True) for p in parts) else parts[:1]
        names = [name for part in parts for name in _in_part(part)]
        found += names if 2 * len(names) >= len(parts) else []  # Else it is a sentence.
    return [(name.rstrip("\0"), name.endswith("\0")) for name in found]


_OWNER_PLACES = (
    r"(?:负责人|责任人|执行人|跟进人|\b(?i:owner|assignee|assigned to))[:： ]+([^,，;；。()（）—]{2,40})",
    r"^\[?([^:：,，\[\]]{2,40}?)(?:\]|[:：]| [-–—]+ | (?:to|will|should) )",
    r"@([\w-]{2,30})",
    r"[(（\[【]([^,，()（）\[\]【】]{2,40})[,，)）\]】]",
    r"(?:—|--+| - )\s*([^—,，()（）]{2,40}?)(?=\s*(?:$|[—,，(（✓]))",
    r"(?:[由请，]|^)([\u4e00-\u9fff、]{2,12}?)(?:负责|牵头|跟进)",
    *(rf"^(?:会议(?:要求|责成)，?)?[请由]?({_HAN}{{{length}}})" for length in (4, 3, 2)),
)


def possible_owners(task: str) -> list[str]:
    """The names that stand where a task's owner is written. Only a known person's counts as one."""
    places = (found[1] for place in _OWNER_PLACES for found in re.finditer(place, unpadded(task)))
    parts = (part.strip(" @.") for place in places for part in re.split(r"[、/&和]| and ", place))
    return [name for name in dict.fromkeys(parts) if is_name(name)]
