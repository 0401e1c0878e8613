"""Words the page, sheet or slide of a quote in the vault's language."""

import re

_CHINESE = (
    (r"page (\d+)", r"第 \1 页"),
    (r"slide (\d+)", r"第 \1 张幻灯片"),
    (r"row (\d+)", r"第 \1 行"),
    (r"sheet (.+), row (\d+)", r"工作表 \1，第 \2 行"),
    (r"sheet (.+)", r"工作表 \1"),
)


def place_in(lang: str, place: str) -> str:
    """A place such as `page 3`, as the readers of office files give it, in `lang`."""
    for english, chinese in _CHINESE if lang == "zh" else ():
        if found := re.fullmatch(english, place):
            return found.expand(chinese)
    return place
