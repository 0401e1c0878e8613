"""The labels that minutes, plans and profiles use, in English and Chinese."""

import re
from functools import lru_cache

from vault_tool.model.spelling import fold

PEOPLE, ITEMS = ("attendee", "absent", "chair"), ("decision", "task")  # Roles, as `role` gives them.
_WHO = "(?:人员?|者|成员|代表|嘉宾|同学|名单|人员名单|领导|专家|情况)?"
# What a label or a heading of minutes introduces.
_ROLES = {
    "absent": r"(?:\w+ )?(?:absent(?:ees?)?|absences?|regrets|apolog(?:y|ies)(?: for absence| received)?"
    r"|excused|unavailable|away)"
    r"(?: members| with \w+)?|not (?:present|attending|in attendance)|missing(?: attendees| members)?"
    rf"|(?:缺席|请假|缺勤|未到|未出席|未参会|未参加|未到会){_WHO}",
    "attendee": r"(?:\w+ ){0,3}(?:attendees?|in attendance)(?: list)?"
    r"|(?:(?:\w+ ){0,2}(?:members|directors|trustees|officers|guests|staff|others|those|also"
    r"|people) )?present"
    r"|(?:meeting )?(?:participants|attendance)"
    r"|attending|attended(?: by)?|roll ?call|who(?:'s| is| was) here|guests?|observers?|people|sign.?in"
    rf"|(?:主要|实际|其他|会议|本次|[^\W\d]{{1,3}}方)?(?:参会|与会|出席|列席|到会|参加|参与|參會|與會|參加){_WHO}"
    r"|参加会议人员|会议人员|会议成员|人员|(?:我方|我司|对方|客户方)(?:人员|代表)?",
    "chair": r"(?:meeting |co.?)?(?:chairs?|chaired by|chairperson|facilitators?|hosts?|moderators?|scribes?"
    r"|(?:note|minute).?takers?)|(?:会议|本次|轮值)?(?:主持人?|召集人|记录[人员]|纪要人)|记录",
    "decision": r"(?:key |main |final |meeting |summary of )?(?:decisions?|resolutions?|conclusions?"
    r"|outcomes?"
    r"|agreements?)(?: made| taken| reached| log)?|resolved|agreed|decided|consensus|motion (?:passed"
    r"|carried)"
    r"|(?:会议|會議|主要|关键|最终|评审|讨论|本次|形成|达成的?)?(?:决议|决定|决策|结论|共识|议定|決議|決定|結論)"
    r"(?:事项|内容|结果|要点|记录|事項)?|会议结果|讨论结果|达成一致|确定事项",
    "task": r"(?:new |open |key |summary of |follow.?up )?(?:actions?(?: ?(?:items?|points?|list))?|to.?dos?"
    r"|tasks?"
    r"|next (?:steps?|actions?)|follow.?ups?)(?: agreed| arising"
    r"| for (?:the )?(?:next|this) \w+)?|assignments"
    r"|(?:会后|会议|后续|主要|下一?步|下阶段|下周)?(?:待办|待辦|行动|跟进|待跟进|遗留|任务)"
    r"(?:事项|事項|项|问题|计划|任务|清单|列表|安排|分配|分工|跟踪)?"
    r"|(?:会后|后续|下一?步|下阶段|下周)(?:工作)?(?:计划|安排|工作|事项)|下一步|(?:工作|人员|各项)?分工|工作安排"
    r"|(?:本周|下周|今日|明日)?(?:计划|要完成的?)任务",
    "date": r"(?:meeting )?(?:date|when|time|held on|date ?(?:and|&|/) ?time)"
    r"|(?:本次)?(?:会议|會議|开会|召开|例会|拜访|沟通)?(?:时间|日期|時間|日期[和与及]?时间)",
    "topic": r"(?:meeting )?(?:subject|title)|meeting(?: name)?|(?:会议)?(?:主题|名称)",
    "project": r"project(?: name)?|(?:所属|相关|关联)?项目(?:名称)?",
    "other meeting": r"(?:actions?|action items|tasks) from (?:the )?(?:last|previous).*"
    r"|(?:.{0,20} )?(?:next|upcoming|future) (?:meetings?|calls?)\b.*"
    r"|.{0,6}下一?次.{0,12}(?:会|时间).*"
    r"|.{0,20}\b(?:previous|last|prior|past) (?:\S+ )?(?:actions?|decisions).*"
    r"|.{0,6}上次.{0,6}(?:遗留|待办|行动|决议).*",
    "agenda": r"(?:meeting )?agenda(?: items)?|(?:会议)?(?:议程|议题)",
    "notes": r"(?:meeting |discussion )?(?:minutes|notes)|discussions?|(?:会议)?(?:纪要|内容|简记)|会议记录"
    r"|讨论(?:内容|要点)?",
}
# What a column of a table, or a label in a plan or a profile, stands for.
_MEANINGS = {
    "number": r"#|no\.?|id|\w+ id|ref|序号|编号|序|工号|\w{1,4}编号",
    "person": r"(?:full |employee |staff |contact )?name|person|employee|member|(?:员工|成员|联系人)?姓名"
    r"|名字|员工|代表|队员|组员",
    "project": r"project(?: name| title)?|项目(?:名称?)?|(?:课题|工程)名称",
    "organization": r"(?:client|customer|company|vendor|supplier|partner|account|organi[sz]ation)(?: name)?"
    r"|(?:客户|公司|供应商|合作方|合作伙伴|单位|企业|机构)(?:名称|全称)?|甲方",
    "alias": r"alias(?:es)?|nicknames?|aka|(?:also )?known as|goes by|昵称|别名|花名|简称|英文名|外号|绰号"
    r"|称呼|(?:大家|同事们?)都?(?:叫|称|喊)[他她]",
    "lead": r"(?:project )?(?:lead|leader|owner|manager)|pm|dri|assignee|assigned to|responsible|who"
    r"|(?:项目|總|总)?(?:负责人|負責人|责任人)|项目经理|执行人|跟进人",
    "budget": r"(?:project |total |approved )?budget|(?:项目|总)?(?:预算|預算|经费)(?:金额|总额)?",
    "launch": r"(?:planned |target )?(?:launch|go.?live|release|ship|delivery|opening)(?: date)?"
    r"|(?:计划|预计|正式|目标)?(?:上线|发布|交付|开业|投产|验收)(?:日期|时间|日)?",
    "deadline": r"due(?: date| by)?|deadline|(?:end|target|completion|finish) date|by when"
    r"|(?:计划|预计|要求)?(?:截止|完成|结束|完工|竣工)(?:日期|时间|时限|期限)?|期限|时限|时间节点",
    "start": r"start(?: date)?|kick.?off(?: date)?|(?:计划)?(?:开始|启动|立项|开工)(?:日期|时间)",
    "status": r"(?:project |current )?(?:status|stage|phase)|(?:项目|当前|完成)?(?:状态|阶段)|完成情况",
    "sponsor": r"sponsor|stakeholders?|发起人|项目周期|项目目标",
    "job": r"role|(?:job )?title|position|职位|职务|岗位|角色|职称",
    "unit": r"department|dept|team|(?:所在|所属)?(?:部门|团队)",
    "joined": r"joined|hired|hire date|入职(?:日期|时间|年份)?|reports to|汇报对象|(?:直属)?上级",
    "trade": r"industry|sector|(?:所属)?行业|主营(?:业务)?",
    "seat": r"headquarters|hq|founded|employees|总部|成立(?:时间|日期|年份)?|(?:公司|企业)?规模|法人"
    r"|法定代表人",
    "contact": r"(?:main |primary |key )?contact(?: person)?|account (?:manager|owner)"
    r"|(?:主要|客户)?(?:对接人|联系人)",
    "private": r"(?:\w+ )?(?:e.?mail|phone|mobile|tel|telephone|cell|fax|wechat|whatsapp)(?: \w+)?"
    r"|home address"
    r"|.{0,4}(?:手机|电话|邮箱|邮件|微信|传真|住址|身份证|银行|账号).{0,3}|联系方式|qq",
    "milestone": r"(?:key |project )?milestones?|timeline|schedule"
    r"|(?:项目|关键|主要)?(?:里程碑|节点)(?:计划)?|时间表|进度计划",
    "progress": r".*(?:this week|next week|last week|progress|updates?|本周|下周|上周|本月|进展|进度).*",
    "overview": r"(?:\w+ )?(?:overview|summary|details|info|information|basics|profile|key facts)|about"
    r"|at a glance"
    r"|.{0,4}(?:基本信息|基本情况|概况|概述|概览|简介|资料|信息)",
}
_COMPILED = [
    [(name, re.compile(pattern)) for name, pattern in table.items()] for table in (_ROLES, _MEANINGS)
]
_ORDINAL = re.compile(
    r"^(?:议题|topic |item )? ?[\d一二三四五六七八九十]{1,3} ?[、.:)] ?| ?#?[\d一二三四五六七八九十]{1,2}$"
)
# What makes a sentence of a label: `会议形成如下决议：`, `The following members were present:`.
_ANNOUNCING = re.compile(
    r"^.*[，。]|^(?:本次)?(?:会议|经\w{2}(?=[形作做达]))|现将|形成|[作做]出|达成|明确(?=[了以如])|了|[如以]下|几[点项]"
    r"|(?i:\b(?:the|following|as follows|were|was|are)\b)"
)


def _spellings(label: str) -> list[str]:
    """A label without its decoration, and the halves of one like `参会人员 Attendees` or `决议与待办`."""
    text = re.sub(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])", "", fold(label))
    text = re.sub(r"^[^\w#]+|[^\w)#]+$", "", re.sub(r"^:\w+:|\[!(\w+)\]", r"\1", text))
    whole = _ORDINAL.sub("", re.sub(r" ?\([^()]*+\)", "", text)).strip()
    halves = re.split(
        r" ?(?:[/&及和、]|(?<!参)与(?!会)) ?| and "
        r"|(?<=[\u4e00-\u9fff]) ?(?=[a-z][ -~]*$)|(?<=[a-z]) ?(?=[\u4e00-\u9fff]+$)",
        whole,
    )
    bilingual = len(halves) == 2 and halves[0].isascii() != halves[1].isascii()
    paired = len(halves) == 2 and all(_look_up(0, [half]) or _look_up(1, [half]) for half in halves)
    return [whole, *halves] if bilingual or paired or (len(halves) == 2 and not whole.isascii()) else [whole]


def _look_up(table: int, spellings: list[str]) -> str:
    return next((name for text in spellings for name, form in _COMPILED[table] if form.fullmatch(text)), "")


@lru_cache(maxsize=8192)
def role(label: str) -> str:
    """What a label or a heading introduces in minutes, or ""."""
    return _look_up(0, _spellings(label)) if len(label) <= 60 else ""


def announced(sentence: str) -> str:
    """The role of the list that a sentence announces, given the words before its colon."""
    found = role(" ".join(_ANNOUNCING.sub("", sentence).split())) if len(sentence) <= 200 else ""
    return found if found in (*ITEMS, "attendee", "absent") else ""


@lru_cache(maxsize=8192)
def meaning(label: str) -> str:
    """What a column or a label stands for, or ""."""
    return _look_up(1, _spellings(label.replace("-", " "))[:1]) if len(label) <= 40 else ""


def stem(label: str) -> str:
    """A label without the words that add nothing: `项目负责人` is `负责人`, and `Launch date` is `launch`."""
    text = re.sub(r"go.?live", "launch", fold(label).replace("-", " "))
    return (
        re.sub(
            r"^(?:project |current |planned |target |项目|当前|计划|预计|正式|所在|所属)"
            r"|(?: date|日期|时间)$",
            "",
            text,
        )
        or text
    )


def is_finished(status: str) -> bool:
    """Whether a task's status says that nothing is left to do."""
    words = r"done|completed?|closed|finished|cancell?ed|dropped|已?完成|已关闭|已闭环|已取消"
    return bool(re.fullmatch(rf"[✅✔✓]\W*|\W*(?:{words})", fold(status)))


def is_blank(value: str) -> bool:
    """Whether a value only says that there is none, or is a template's placeholder."""
    text = fold(value).strip(" .。;!-—–_/\\?…*")
    return not any(map(str.isalnum, text)) or bool(
        re.fullmatch(
            r"none(?: \w+){0,2}|n/?a|nil|nothing|tb[dac]|to be \w+"
            r"|#(?:div/0|n/a|name|null|num|ref|value|spill)"
            r"|no (?:\w+ )?(?:actions?|action items|decisions?)(?: \w+){0,2}"
            r"|暂?[无無](?:遗留问题|遗留|异议)?|没有|待定|待补充|未提供|略|x{2,}|.*(?:\{\{|<%).*|\{[^{}]*\}|\[[^\[\]]*\]",
            text,
        )
    )
