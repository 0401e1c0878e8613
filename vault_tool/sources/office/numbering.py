"""List numbers, which Word and PowerPoint compute and do not store."""

import re
from xml.etree.ElementTree import Element

from vault_tool.sources.office.package import value

_ROMAN = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
]  # fmt: skip
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}


def numeral(number: int, style: str) -> str:
    """A number in one of Word's list styles. An unknown style gives digits."""
    if style == "none":
        return ""
    if 0 < number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if style.endswith(("Letter", "Roman")) and 0 < number < 4000:
        letters = _roman(number) if "Roman" in style else chr(97 + (number - 1) % 26) * ((number + 25) // 26)
        return letters.upper() if style.startswith("upper") else letters
    if re.match("chinese|japanese|taiwanese|ideograph", style) and 0 < number < 1000:
        return _chinese(number, legal="Legal" in style)
    return f"{number:02}" if style == "decimalZero" else str(number)


def _roman(number: int) -> str:
    letters = ""
    for worth, letter in _ROMAN:
        count, number = divmod(number, worth)
        letters += letter * count
    return letters


def _chinese(number: int, *, legal: bool) -> str:
    digits = "零壹贰叁肆伍陆柒捌玖拾佰" if legal else "零一二三四五六七八九十百"
    hundreds, tens, ones = number // 100, number // 10 % 10, number % 10
    text = digits[hundreds] + digits[11] if hundreds else ""
    if tens:
        text += (digits[tens] if tens > 1 or hundreds or legal else "") + digits[10]
    elif hundreds and ones:
        text += digits[0]
    return text + (digits[ones] if ones else "")


class Numbering:
    """Counts a Word document's list items in reading order."""

    def __init__(self, root: Element) -> None:
        self._definitions = {entry.get("abstractNumId"): entry for entry in root.findall("abstractNum")}
        self._lists = {entry.get("numId"): entry for entry in root.findall("num")}
        self._counts: dict[Element, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def next(self, list_id: str, depth: int) -> str:
        """The marker of the next item, such as "2.1", "（三）" or "-". Empty if the list shows none."""
        listing = self._lists.get(list_id)
        definition = self._definitions.get(value(listing, "abstractNumId"))
        if listing is None or definition is None:
            return ""
        if style := value(definition, "numStyleLink"):
            linked = (entry for entry in self._definitions.values() if value(entry, "styleLink") == style)
            definition = next(linked, definition)
        levels = {
            int(level.get("ilvl", 0)): level
            for level in (*definition.findall("lvl"), *listing.findall("lvlOverride/lvl"))
        }

        def start(n: int) -> int:
            return int(value(levels.get(n), "start") or 1)

        def style_of(n: int) -> str:
            return value(levels.get(n), ".//numFmt") or "decimal"

        # Lists that share a definition count on from each other, unless one restarts.
        counts = self._counts.setdefault(definition, {})
        restart = value(listing, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self._started:
            counts[depth] = int(restart) - 1
        self._started.add((list_id, depth))
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for deeper in [n for n in counts if n > depth and value(levels.get(n), "lvlRestart") != "0"]:
            del counts[deeper]
        if depth not in levels or style_of(depth) == "bullet":
            return "-"
        in_digits = levels[depth].find("isLgl") is not None

        def shown(found: re.Match[str]) -> str:
            n = int(found[1]) - 1
            return numeral(counts.setdefault(n, start(n)), "decimal" if in_digits else style_of(n))

        return re.sub(r"%([1-9])", shown, value(levels[depth], "lvlText") or "").strip()
