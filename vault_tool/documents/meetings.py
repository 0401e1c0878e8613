"""Decides whether a document holds minutes, and gives each of its meetings a day and a title."""

import re
from itertools import takewhile

from vault_tool.documents.heading import Heading, without_date
from vault_tool.documents.labels import role
from vault_tool.documents.lines import Line, labelled
from vault_tool.documents.minutes import MinutesReader
from vault_tool.documents.names import is_name, names_in
from vault_tool.documents.subjects import Subject, Value
from vault_tool.model.days import Date, find_date
from vault_tool.model.spelling import fold

_MEETING = re.compile(
    r"(?<![a-z])(?:meetings?|minutes|mtg|sync|stand.?ups?|retro(?:spective)?s?|kick.?off|call|1.on.1|1:1|huddle)(?![a-z])"
    r"|会议|會議|纪要|紀要|[例周晨早月年组班]会|(?:启动|评审|沟通|复盘|讨论|研讨|协调|办公|董事|总结|座谈)会|拜访|会谈|(?:沟通|访谈)记录"
)
_NOT_HELD_YET = re.compile(r"agenda|invit|议程|通知|邀请")
_PLAIN_TITLE = re.compile(
    r"(?:(?:meetings?|minutes|notes|of|the|for|docs?|sigs?|archive|untitled|logistics|info|会议|纪要|记录|文档|时间)|[\W\d_])*+",
    re.IGNORECASE,
)
_HELD = re.compile(r"minutes|纪要")
_ADVICE = re.compile(r"\bhow to (?:write|take|run)\b|(?:如何|怎[么样])[写做开记]|范文|范例")
_BARE_DAY = re.compile(r"(?<![\d.v])(?:(\d\d?)[.-](\d\d?)|([01]\d)([0-3]\d))$", re.IGNORECASE)
_PRESENT = re.compile(r"(?i)attend|present|参会|与会|出席|參會|與會")


def read_meetings(text: str, lines: list[Line], heading: Heading) -> list[Subject]:
    """The meetings that a document records: none, one, or one under each dated heading."""
    if _ADVICE.match(fold(heading.title.text or heading.stem)):
        return []
    parts = _dated_parts(lines)
    if len(parts) > 1:
        found = [_meeting(text, part, heading, part[0]) for part in parts]
        if len(held := [m for m in found if m and m.texts("attendee", "decision", "task")]) > 1:
            return held
    meeting = _meeting(text, lines, heading, None)
    return [meeting] if meeting else []


def _dated_parts(lines: list[Line]) -> list[list[Line]]:
    """Cut running notes at the highest headings with different dates: in them, or labelled below them."""
    dated = {}
    for at, line in enumerate(lines):
        date = find_date(line.text) if 0 < line.level < 7 else None
        if date and date.day and (date.start < 12 or date.end == len(line.text)) and not role(line.text):
            dated[at] = date[:3]
    if len(set(dated.values())) < 2:
        dated = {at: day for at, line in enumerate(lines) if line.level and (day := _day_below(lines, at))}
    top = min((lines[at].level for at in dated if at), default=0)
    starts = [at for at in dated if lines[at].level == top]
    if len({dated[at] for at in starts}) < 2:
        return []
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]


def _day_below(lines: list[Line], at: int) -> tuple[int, int, int] | None:
    """The labelled date that follows a heading such as `第二次会议`."""
    if _MEETING.search(fold(lines[at].text)) and not role(lines[at].text):
        for line in takewhile(lambda line: not line.level, lines[at + 1 : at + 4]):
            pair = labelled(line.text)
            if pair and role(pair[0]) == "date" and (date := find_date(pair[1])) and date.day:
                return date[:3]
    return None


def _meeting(text: str, lines: list[Line], heading: Heading, own: Line | None) -> Subject | None:
    """One meeting. `own` is its heading, where the document holds several."""
    reader = MinutesReader(text)
    for value in heading.fields if own is None else ():
        if (named := role(value.label)) in ("attendee", "absent"):
            reader.values += [Value(named, name, value.span) for name, _ in names_in(value.text)]
        elif named == "project":
            reader.values.append(value._replace(label=named))
    reader.read(lines)
    if "attendee" not in reader.roles:
        reader.values += _opening_list(lines)
    first = own or heading.title
    day, date = _day(reader.values, lines, heading, own)
    values = [*date, *_people(reader.values), *(v for v in reader.values if v.label in ("decision", "task"))]
    meeting = Subject("meeting", "", values, day, (lines[0].start, lines[-1].end) if lines else (0, 0))
    name = fold(f"{heading.stem} {heading.title.text} {first.text} {' '.join(heading.tags)}")
    called = _MEETING.search(name) or any(_MEETING.search(fold(folder)) for folder in heading.folders[-3:])
    came, items = meeting.texts("attendee"), meeting.texts("decision", "task")
    if called:
        held = items or "notes" in reader.roles or (came and _HELD.search(name))
        is_minutes = bool(held or not _NOT_HELD_YET.search(name)) and bool(
            (came and (day or items or len(came) > 2)) or (day and (items or reader.roles - {"", "date"}))
        )
    else:
        present = any(_PRESENT.search(line.text or text[line.start : line.end]) for line in lines)
        is_minutes = bool(came and (day or items) and (present or (day and items)))
    if not is_minutes or not values:
        return None
    meeting.values += [value for value in reader.values if value.label == "project"][:1]
    topics = [value.text for value in reader.values if value.label == "topic" and len(value.text) <= 60]
    # After its date, a heading in running notes may only give the hour, or a link.
    own_title = [own.text] if own and (_MEETING.search(fold(own.text)) or not own.text.isascii()) else []
    stem = (
        heading.stem.replace("_", " ")
        if heading.stem.count("_") > 2 and not heading.named_day
        else heading.stem
    )
    titles = [*own_title, heading.title.text, *topics[:1], stem, *reversed(heading.folders)]
    meeting.name = next(filter(None, map(_title, titles)), "")
    return meeting


def _opening_list(lines: list[Line]) -> list[Value]:
    """The attendees of minutes that open with a paragraph of names, and no label."""
    for line in lines[:4]:
        names = [name for name, _ in names_in(line.text) if is_name(name, strict=True)]
        if len(names) >= max(4, 0.8 * len(re.findall("[,，、]", line.text))) and not labelled(line.text):
            return [Value("attendee", name, line.span) for name in names]
    return []


def _title(text: str) -> str:
    text = re.sub(r"(?i)^(?:agenda|minutes|notes) (?:for|of|from)(?: the)? ", "", without_date(text))
    if _PLAIN_TITLE.fullmatch(text) or role(text.partition("：")[0].partition(":")[0]) not in ("", "topic"):
        return ""
    return re.sub(r"(?<=会)(?:会议)?(?:纪要|记录)$|(?<=会议)(?:纪要|记录)$", "", text)[:80].strip()


def _day(
    values: list[Value], lines: list[Line], heading: Heading, own: Line | None
) -> tuple[str, list[Value]]:
    """The meeting's day, and the value that shows it if the text does."""
    given = [value for value in values if value.label == "date"][:2]
    opening = [Value("date", line.text, line.span) for line in lines[:4] if len(line.text) <= 80]
    title = Value("date", (own or heading.title).text, (own or heading.title).span)
    stated = [value for value in heading.fields if role(value.label) == "date"]
    by_name = Value("date", heading.named_day, (0, 0))
    places = [title, *given] if own else [*given[:1], title, *stated, by_name, *given[1:], *opening]
    days = [(date.iso(heading.year), place, date) for place in places if (date := find_date(place.text))]
    day = next((day for day, _, _ in days if day), "")
    for found, place, date in days:
        if found == day and place.span[1] and date.day:
            return day, [Value("date", day or place.text[date.start : date.end], place.span)]
    return day or ("" if own else _bare_day(heading, lines)), []


def _bare_day(heading: Heading, lines: list[Line]) -> str:
    """The day in a name like `2023/例会 4.20`. Unless the text is Chinese, `4.5` may be either way round."""
    if not (found := _BARE_DAY.search(heading.stem)):
        return ""
    month, day = (int(number) for number in found.groups() if number)
    chinese = any(re.search("[\u4e00-\u9fff]", line.text) for line in lines[:4])
    return Date(0, month, day, 0, 0).iso(heading.year) if chinese or day > 12 else ""


def _people(values: list[Value]) -> list[Value]:
    """Those who came, then those who did not. A chair who is not on the list came too."""
    absent = [value for value in values if value.label == "absent"]
    away = {fold(value.text) for value in absent}
    came = [value for value in values if value.label == "attendee" and fold(value.text) not in away]
    listed = fold(" ".join(value.text for value in came + absent))
    chairs = [v for v in values if v.label == "chair" and fold(v.text.split()[0]) not in listed]
    handles = [
        v for v in chairs if came and v.text.isascii() and " " not in v.text
    ]  # Of someone listed, likely.
    return [*(v._replace(label="attendee") for v in chairs if v not in handles), *came, *absent]
