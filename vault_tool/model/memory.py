"""A memory's score, tier and label. All are computed when asked, so time alone changes no file."""

import math
from collections.abc import Collection, Mapping
from datetime import date

Fields = Mapping[str, object]

AREAS = (
    "management", "transport", "finance", "production", "computing", "repair", "engineering", "construction",
    "science", "agriculture", "social", "administration", "legal", "sales", "education", "personal", "media",
    "healthcare", "care", "maintenance", "food", "security",
)  # fmt: skip
CHINESE_AREAS = (  # The same, in the same order.
    "管理", "交通", "金融", "生产", "计算机", "维修", "工程", "建筑", "科学", "农业", "社会", "行政", "法律",
    "销售", "教育", "个人", "媒体", "医疗", "护理", "保洁", "餐饮", "安保",
)  # fmt: skip
STATUSES = ("provisional", "active", "stale", "superseded", "archived")
RETIRED = ("superseded", "archived", "deleted")
_CLIPPING = ("clipping", "webclip", "剪藏", "转载", "摘录")
_CLIPPED_FROM = (
    "source", "clipped", "clipped_from", "source_url", "original_url", "来源", "出处", "原文",
    "原文链接", "转载自",
)  # fmt: skip
_OWN_WORK = ("me", "myself", "self", "own", "original", "false", "我", "本人", "自己", "原创")
DECAY = {"strategy": 0.014, "anti-pattern": 0.010}  # Per day. No other type decays.
TIERS = (("hot", 0.7), ("warm", 0.4), ("cold", 0.15))
DEFAULT_IMPORTANCE = 0.5
DEFAULT_CONFIDENCE = 0.5

STALE, VERIFIED, USER_STATED, INFERRED = "[stale]", "[verified]", "[user-stated]", "[inferred]"
DISPUTED = "[disputed]"
STALE_SOURCES = "stale_sources"  # The header field that lists the files, cited whole, that have changed.


def _word(fields: Fields, key: str) -> str:
    value = fields.get(key)
    return value.strip().lower() if isinstance(value, str) else ""


def _number(fields: Fields, key: str, default: float, least: float, most: float) -> float:
    """Read a number within its limits. Headers are edited by hand, so other text gives the default."""
    try:
        value = float(_word(fields, key))
    except ValueError:
        return default
    return default if math.isnan(value) else min(max(value, least), most)


def day_of(fields: Fields, key: str) -> date | None:
    try:
        return date.fromisoformat(_word(fields, key)[:10])
    except ValueError:
        return None


def plain_status(status: str) -> str:
    status = status.strip().lower()
    return "archived" if status == "dropped" else status


def status_of(fields: Fields) -> str:
    return plain_status(_word(fields, "status"))


def is_retired(fields: Fields) -> bool:
    return status_of(fields) in RETIRED or _word(fields, "type") == "redirect"


def plain_area(area: str) -> str:
    """A built-in area by its English name, and any other as it is."""
    return AREAS[CHINESE_AREAS.index(area)] if area in CHINESE_AREAS else area


def is_clipped(fields: Fields) -> bool:
    """Whether a note's header says that its text came from elsewhere."""
    said = {key.lower(): str(value).lower() for key, value in fields.items() if value}
    if any(word in said.get(key, "") for key in ("tags", "categories", "type") for word in _CLIPPING):
        return True
    origins = [said[key] for key in _CLIPPED_FROM if key in said]
    published = "://" in said.get("url", "") and ("author" in said or "published" in said)
    return published or any(origin not in _OWN_WORK for origin in origins)


def is_pinned(fields: Fields) -> bool:
    return _word(fields, "pinned") in ("true", "yes", "on")


def is_reviewed(fields: Fields) -> bool:
    return day_of(fields, "reviewed") is not None


def importance_of(fields: Fields) -> float:
    return _number(fields, "importance", DEFAULT_IMPORTANCE, 0.1, 1.0)


def confidence_of(fields: Fields) -> float:
    return _number(fields, "confidence", DEFAULT_CONFIDENCE, 0.0, 1.0)


def uses_of(fields: Fields) -> int:
    return int(_number(fields, "uses", 0, 0, 1e9))


def idle_days(fields: Fields, today: date) -> int:
    """Days since the page was last used, updated or created."""
    days = [day for key in ("last_used", "updated", "created") if (day := day_of(fields, key))]
    return max((today - max(days)).days, 0) if days else 0


def score(fields: Fields, today: date) -> float:
    """Score a memory from its importance, age, uses, pin and status."""
    decay = math.exp(-DECAY.get(_word(fields, "type"), 0.0) * idle_days(fields, today))
    total = importance_of(fields) * decay + 0.5 * math.log1p(uses_of(fields)) + 0.5 * is_pinned(fields)
    return total * 1.2 if status_of(fields) == "active" else total


def tier(value: float) -> str:
    return next((name for name, least in TIERS if value >= least), "evictable")


def label(
    fields: Fields, *, owners: bool = False, evidenced: bool = False, marks: Collection[str] = ()
) -> str:
    """How far to trust a page. Use never changes it.

    `owners` is true for the owner's notes and the self layer, `evidenced` when the page has footnoted
    facts, and `marks` holds the marks on its facts.
    """
    if status_of(fields) == "stale" or fields.get(STALE_SOURCES):
        return STALE
    writer = _word(fields, "by")
    # An extractor's page, such as a technology's, follows from checked facts on other pages.
    checked = writer == "extractor" or (evidenced and writer != "agent")
    if is_reviewed(fields) or (checked and "inferred" not in marks):
        return VERIFIED
    return USER_STATED if writer == "owner" or (owners and writer != "agent") else INFERRED
