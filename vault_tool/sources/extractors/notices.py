"""Recognises the notices, news and instructions that stand where a README's summary might."""

import re

# Notices, instructions, advertisements and the text that project generators leave.
NOT_A_SUMMARY = re.compile(
    r"^\W*+(?:(?:note|warning|important|tip|caution|notice|news|update|deprecated|docs?|documentation) ?[:!]"
    r"|(?:see|please|check (?:out|the|our)"
    r"|visit|read (?:the|more|this)|click here|join (?:us|our)|follow|thanks?|welcome"
    r"|copyright|licensed|install (?:it|with|the)|run the|to|if|for|you|looking for|table of contents|english"
    r"|learn (?:how|more)|want to|need (?:a|help)|try (?:it|our|the)|star (?:us|this)|supports|we(?:'re"
    r"| are) (?:hiring|looking)"
    r"|(?:logo|icon|photo|image|artwork|banner|made|created|built|designed) (?:by|from)"
    r"|hello|hi|dear|i (?:personally|use|run|deploy)"
    r"|disclaimer|special thanks|(?:proudly )?(?:supported|backed|brought to you) by|get \d|sign up"
    r"|v\d++\.\d++|20\d\d\W\d++"
    r"|(?:the |full |api )++(?:docs|documentation))\b"
    r"|注意|提示|警告|欢迎|请[^求]|如[果需]|若要|点击|详见|感谢|目录$|本文档|中文文档|简体中文"
    r"|支持(?: |[^，。]{1,10}，))"
    r"|\b(?:sponsor|donate|our discord|bootstrapped with|this (?:template (?:should|provides a minimal)"
    r"|readme|document)\b|scroll down"
    r"|can be found (?:in|at|on|here)|make sure|please|feel free|(?:a|its|our) new (?:home|name)"
    r"|progressive node\.js framework for building"
    r"|(?:is|are) (?:\w+ly )?(?:supported|backed|funded|made possible) by"
    r"|stand with|this is an? (?:continuation|fork) of"
    r"|is a project with|was generated (?:with|using|by)|not (?:affiliated|an official)"
    r"|no longer (?:being |actively )?(?:maintained|supported)|(?:has|have) (?:been )?(?:moved|released"
    r"|archived|renamed)"
    r"|is (?:now (?:available|out|live)|out now|(?:now )?(?:deprecated|archived|unmaintained))|(?:educational"
    r"|research) purposes"
    r"|own risk|will be (?:archived|removed)|everyone should"
    r"|volunteer project|(?:promo|coupon|discount) code|\d% off|free trial|maintenance mode"
    r"|looking for maintainers)"
    r"|免责|声明[：:]|仅(?:供|用于)\w{0,4}(?:学习|研究|交流)|法律法规|不再维护|停止维护|已迁移|优惠|折扣|注册即|限时|招聘|不承担"
    r"|(?:给|点)[^，。]{0,6}star|的 ?star|，(?:感谢|欢迎)大家"
    r"|[：:]请|^目前|，但是|谢谢|请(?:参[考阅见]|查看)|赞助|交流群|扫码|请自行|通过广告"
    r"|详情[可请见]|请访问|已发布|推荐[：:]|https?://|^\[!|^:\w+:|[?？]$|---|\b(?:src|href|alt)=",
    re.IGNORECASE,
)
NOTICE_TITLE = re.compile(
    r"(?i)\W*+(?:(?:(?:security|important|deprecation) )?(?:warning|notice|announcement|advisory)"
    r"|.*\b(?:no longer|not) (?:\w++ )?maintained|.*(?:交流群|不再维护)|(?:重要)?(?:公告|通知|警告|声明))\W*+"
)
# A main clause with an auxiliary verb. A summary has none, or says with it what the project is.
_STATEMENT = re.compile(
    r"(?i)((?:(?!(?:that|which|who|where|when|what|so|and|if|because|(?<=, )it|you)\b)[\w'’.,-]++ ){1,12}?)"
    r"(am|is|are|has|have|was|were|had|will|would|should|must) (\w++)"
)


def is_news(text: str, name: str) -> bool:
    """Whether a sentence tells of an event or of something else, and so cannot say what the project is."""
    if not (found := _STATEMENT.match(text)):
        return False
    subject, verb, following = found[1], found[2].lower(), found[3].lower()
    if verb in ("is", "are") and following in ("a", "an", "the", "my", "our", "your"):
        return False
    if following in ("now", "no", "not", "been", "available"):
        return True
    is_the_project = re.match(rf"(?i){name} |this |it ", subject) or subject.istitle()
    return not is_the_project or subject in ("I ", "We ")
