"""The `identity` condition: a fact says what can be observed, never what someone is like."""

import re
import unicodedata
from collections.abc import Iterable

from vault_tool.privacy.values import pattern

# No list of words covers every judgement, so about a person only these attributes pass by themselves.
PERSON_ATTRIBUTES = frozenset(
    """name full-name alias nickname role title job-title position employer company organization
    organisation team department dept division project projects works-on works-at maintains maintainer
    author author-of contributor member member-of leads owns responsible-for responsibilities
    responsibility manager reports-to joined hired hire-date start-date left location office city
    based-in website homepage github language languages technology uses tool editor education degree
    school certification publication timezone time-zone task decision attendee attended meeting
    milestone client clients 姓名 名字 别名 角色 职位 职务 职称 岗位 雇主 公司 单位 组织 团队 部门
    所在部门 所属部门 所属团队 所在公司 项目 参与项目 负责 负责项目 负责客户 职责 分工 上级 直属上级
    汇报对象 汇报给 入职 入职日期 入职时间 入职年份 加入时间 办公地点 工作地点 城市 所在地 常驻 客户
    维护 维护者 作者 贡献者 网站 主页 语言 技术 使用 工具 编辑器 学历 学位 学校 毕业院校 专业 证书 著作
    时区 待办 任务 会议
    """.split()  # noqa: SIM905
)

# Attributes that only a person can have.
_PRIVATE_ATTRIBUTE = (
    r"\b(?:personality|temperament|mbti|enneagram|iq|(?:character|personal) (?:traits?|flaws?)|religio\w+"
    r"|mental (?:health|state|illness)|medical (?:condition|history)|sexual\w*|ethnicity"
    r"|political (?:views?|leaning|affiliation))\b"
    r"|性格|人格|脾气|人品|智商|情商|心理(?:状态|健康)|病史|宗教|信仰|政治(?:倾向|立场|面貌)|性取向"
)
_TRAIT = (
    r"\b(?:perfectionis\w+|introvert\w*|extr[ao]vert\w*|narcissis\w+|neurotic|workaholic|procrastinat\w+"
    r"|lazy|stubborn|arrogant|anxious|insecure|impatient|impulsive|selfish|shy|rude|careless|dishonest"
    r"|incompetent|unreliable|moody|paranoid|pessimist\w*|optimist\w*|risk.averse|hard.?working"
    r"|diligent|ambitious|stupid|(?:short|hot|bad).tempered|detail.oriented|control freak|genius"
    r"|[ie][ns][tf][jp]|depress(?:ed|ion)|anxiety"
    r"|adhd|ocd|ptsd|autis\w+|asperger\w*|bipolar|schizophreni\w+|dyslexi\w+|diabet\w+|cancer|hiv|insomnia\w*"
    r"|alcoholic|addict\w*|burn(?:ed|t)?.?out|pregnant|(?:mentally|chronically) ill|disorder|atheist|muslim"
    r"|(?:a|devout|is) christian|catholic|buddhist|jewish|hindu|devout|religious|gay|lesbian|bisexual"
    r"|conservative|liberal|(?:left|right).wing)\b"
    r"|完美主义|内向|外向|自恋|固执|傲慢|懒惰|[很太较]懒|拖延|急躁|暴躁|自私|冲动|粗心|悲观|乐观|勤奋|工作狂|控制欲|社恐|玻璃心"
    r"|情绪化|不靠谱|抑郁|焦虑|强迫症|多动症|自闭|双相|精神分裂|失眠|糖尿病|癌|艾滋|酗酒|怀孕|佛教徒|基督徒|穆斯林|无神论|同性恋"
)
# Words that say it outright, whatever follows them.
_DISCLOSURE = (
    r"\b(?:suffers? from|suffering from|diagnosed with|believes? (?:in|that)|votes? for|personality is)\b"
    r"|患有|确诊|信奉|信仰|笃信|信[佛教]|性格|脾气|为人(?!民|工|类|们)"
)
_PERSON = (
    r"\b(?:i|he|she|(?:the|its|our|this|my) (?:\w+ )?(?:author|owner|maintainer|developer|founder"
    r"|creator|lead|manager|boss|colleague)|^(?:author|owner|maintainer))"
)
_IS = r"(?:'s|'m| (?:is|am|was|has|had|have|seems|appears|tends to|gets|feels|struggles with))\b"
_DEGREE = (
    r"(?: (?:an?|to|be|been|very|quite|rather|so"
    r"|too|such|bit|of|really|clearly|probably|\w+ly|severe|mild|total)){0,4} "
)
_PERSON_ZH = r"(?:作者|维护者|开发者|负责人|创始人|老板|同事|本人|(?<![其吉])[他她]|(?<!自)我)(?!们)"
_IS_ZH = (
    r"(?:是|有点|有些|有|很|太|非常|比较|十分|特别"
    r"|得了|一个|一位|个|的|严重|重度|轻度|可能|似乎|总是|经常|一直|也|都){0,5}"
)
# Said of a person, whatever their name.
_VERDICT = (
    r"\b(?:is|was) an? (?:\w+ )?(?:perfectionist|introvert|extr[ao]vert|narcissist|workaholic|procrastinator"
    r"|alcoholic|atheist|\w+ person)(?! ?\w)|\b(?:is|was|been) diagnosed with|\b(?:has|suffers from)"
    r" (?:adhd|ocd|ptsd|autism|depression|anxiety|cancer|diabetes|insomnia)(?! ?\w)"
    r"|是.{0,6}(?:完美主义者|工作狂|佛教徒|基督徒)|(?:患有|性格(?:很|比较|非常)?[内外]向)(?!.{0,8}[的者])"
)
_PEOPLE = ("author", "maintainer", "owner", "lead", "contact", "作者", "维护者", "负责人", "对接人", "联系人")
# A condition that names a field of work is no diagnosis.
_FIELD = (
    r"[ -]?(?:research\w*|screening|detection|app|tracker|study|studies|institute|cent(?:er|re)"
    r"|foundation|society|university|hospital|clinic|association"
    r"|load\w*|eval\w*|init\w*|lock\w*|updates?|ui|arts|gc)\b"
    r"|症?(?:研究|筛查|检测|中心|医院|协会|应用|项目|锁|型经济)"
)
# A judgement is told by its grammar, whatever the adjective: someone is "very" or "rather" something.
_GRADED_ZH = (
    r"(?:很|(?<!较)比较(?![了过一]|$)|(?<![亚以犹])太(?![原阳平仓湖古])"
    r"|非常|特别|十分|相当|有点|有些|挺|蛮|极其|超级|不够|不太|过于|不好)"
)
_GRADED = r"(?:very|rather|quite|too|so|really|extremely|pretty|a bit|a little|somewhat|kind of|overly)\b"
_SOMEONE_ZH = r"(?:[\u4e00-\u9fff](?:总|经理|主任|老师|姐|哥)|此人|这个?人|(?<![其吉])[他她](?!们))"
_ASPECT_ZH = r"(?:这个?人|为人|做事|说话|态度|情商|能力|人|也|都|一直|还是|确实){0,2}"
# Or by its topic: a faculty, a habit or a lack, right after the person.
_APPRAISAL_ZH = (
    r"(?:的|这个?人|近期|最近|平时|个人|工作|业务|专业|技术|管理|沟通){0,3}"
    r"(?:(?:能力|水平|表现|效率)(?:[不太很较差弱低强高]|欠|有[限待问]|一般|堪忧|突出)"
    r"|态度|责任心|执行力|人品|作风|做事|办事不|总是|老是|一向|一贯|从来?不|动不动|[又就只]爱|爱(?![尔沙立奇好心])"
    r"|缺乏|欠缺|不[能太够]?(?:胜任|称职|靠谱|配合|上心|用心|主动|专业|负责任|适合|行(?!使))|难以?(?:胜任|相处))"
)
_APPRAISAL = (
    r"(?:'s (?:poor |bad )?(?:attitude|behaviou?r|incompetence|work ethic)| (?:lacks|tends to|always|never)"
    r"| (?:is|was|has been) (?:not (?:up to|good|capable|fit|competent)|(?:bad|poor|weak|terrible) at"
    r"|(?:hard|difficult) to|underperform\w+|useless|sloppy|out of (?:his|her|their) depth)"
    r"| can(?:not|'t) be (?:trusted|relied))\b"
)
_REMARK = r"impressions?|opinions?|assessment|印象|评价|风格|为人|喜好|偏好"
_BY_POSITION = (
    r"\b(?:he|she|his|her|c[efot]o|boss|manager|director|founder|contact)\b|老板|总监|领导|[对联][接系]人"
)
_FREE_TEXT = ("task", "decision", "milestone", "待办", "任务")


def observable(attribute: str, value: str, *, about: str, people: Iterable[str] = ()) -> bool:
    """Whether a fact about the "owner", another "person" or a "thing" may be recorded without asking.

    `people` are names that the value may speak of.
    """
    name, said = re.sub("[_-]", " ", _normal(attribute)), _normal(value)
    if pattern(_PRIVATE_ATTRIBUTE).search(name) or judges_someone(value, people):
        return False
    if about == "thing":
        if pattern(f"(?:.* |.{{0,2}})(?:{_REMARK})").fullmatch(name) and (people or _is_graded(said)):
            return False
        return name not in _PEOPLE or not (_has_trait(said) or _is_graded(said)) or _is_name(value)
    if name.replace(" ", "-") not in PERSON_ATTRIBUTES or pattern(_DISCLOSURE).search(said):
        return False
    if name in _FREE_TEXT:
        return True
    named = name in ("name", "alias", "project", "projects", "maintains", "姓名", "别名", "项目")
    return not _is_graded(said) and (not _has_trait(said) or (named and _is_name(value)))


def observable_prose(text: str, *, about: str) -> bool:
    """Whether a line of prose about a "person" or a "thing" passes. It has no attribute to go by."""
    said = _normal(text)
    if judges_someone(text):
        return False
    return about == "thing" or not (pattern(_DISCLOSURE).search(said) or _has_trait(said))


def judges_someone(text: str, people: Iterable[str] = ()) -> bool:
    """Whether a text says what someone is like. `people` are names that it may speak of."""
    said = _normal(text)
    if _describes_someone(said):
        return True
    names = {part for person in people for part in (_normal(person), *_normal(person).split()[:1])}
    for name in sorted(names, key=len, reverse=True):
        said = said.replace(name, "他" if not name.isascii() else "he") if len(name) > 1 else said
    return bool(
        pattern(rf"{_SOMEONE_ZH}[ (,]?{_ASPECT_ZH}{_GRADED_ZH}").search(said)
        or pattern(rf"\b(?:he|she)(?:'s| is| was| seems| can be| gets| \() ?{_GRADED}", re.A).search(said)
        or pattern(rf"{_SOMEONE_ZH}{_APPRAISAL_ZH}|\b(?:he|she){_APPRAISAL}", re.A).search(said)
        or _describes_someone(said)
    )


def is_remark_on_someone(attribute: str, value: str, people: Iterable[str]) -> bool:
    """Whether a document's free remark speaks of a person at all, so that only its owner can vet it."""
    said = _normal(value)
    someone = pattern(f"{_SOMEONE_ZH}|{_BY_POSITION}", re.A).search(said) or any(
        n in value for n in people if n
    )
    return bool(
        someone and pattern(f"notes?|comments?|remarks?|说明|特点|其他|注意.*|{_REMARK}").fullmatch(attribute)
    )


def _is_graded(text: str) -> bool:
    return bool(pattern(rf"{_GRADED_ZH}|\b{_GRADED}", re.A).search(text))


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _is_name(value: str) -> bool:
    """Whether a value looks like a person's or package's name, which may be spelled like a trait."""
    return bool(re.fullmatch(r"[a-z0-9@]+(?:[-_./][a-z0-9]+)+|[A-Z][a-z]+(?: [A-Z][a-z.]+){1,3}", value))


def _has_trait(text: str) -> bool:
    return any(not pattern(_FIELD).match(text, found.end()) for found in pattern(_TRAIT, re.A).finditer(text))


def _describes_someone(text: str) -> bool:
    for subject in (f"{_PERSON}(?:{_IS})?{_DEGREE}", f"{_PERSON_ZH}{_IS_ZH} ?"):
        for person in pattern(subject, re.A).finditer(text):
            said = pattern(f"{_TRAIT}|{_DISCLOSURE}", re.A).match(text, person.end())
            if said and not pattern(_FIELD).match(text, said.end()):
                return True
    return bool(pattern(_VERDICT, re.A).search(text))
