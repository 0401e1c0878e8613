"""The tests of `--where`: reading one, and trying it on a value."""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from vault_tool.model.attributes import canonical
from vault_tool.model.days import amount_of, same_quantity
from vault_tool.model.errors import BadInput
from vault_tool.model.licenses import licenses_in
from vault_tool.model.messages import msg
from vault_tool.model.periods import Period, find_period
from vault_tool.model.purposes import split_purpose, without_caveat
from vault_tool.model.spelling import fold
from vault_tool.model.technologies import NAMING, is_image, technology_in, technology_named
from vault_tool.model.values import subject, value_key
from vault_tool.model.versions import ranges_in, tag_version

PACKAGES = ("dependency", "optional-dependency", "dev-dependency")
VERSIONED = (*NAMING, *PACKAGES, "base-image")  # Their values are a name with a version.
HAS, LACKS = "", "!"

_TEST = re.compile(r"(?P<not>!)?(?P<key>[^=~<>!]+)(?:(?P<sign>[<>!=]=|[=~<>])(?P<value>.+))?", re.DOTALL)
_SIGNS = str.maketrans({"＝": "=", "～": "~", "＜": "<", "＞": ">", "！": "!", "≥": ">=", "≤": "<="})
_ORDERS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_NUMBERS = r"\d{1,9}(?:\.\d{1,9})*"
_KEYS = {"tag": "tags", "标签": "tags", "类型": "type", "路径": "path", "领域": "area"}


class Test(NamedTuple):
    """One test. Its sign is `=`, `!=`, `~`, a comparison, HAS or LACKS."""

    key: str
    sign: str
    value: str = ""

    @property
    def negative(self) -> bool:
        return self.sign in (LACKS, "!=")

    @property
    def compares(self) -> bool:
        return self.sign in _ORDERS

    def matches(self, value: str) -> bool:
        """Whether a value of its key passes it, or for a negative test, fails it."""
        if self.sign == "~":
            return fold(self.value) in fold(without_caveat(self.key, value))
        if self.compares:
            return _order(self.key, value, self.value) in _ORDERS[self.sign]
        return self.sign in (HAS, LACKS) or equals(self.key, value, self.value)


def key_of(name: str) -> str:
    """The one spelling of an attribute's or a header field's name."""
    return _KEYS.get(key := canonical(name), key)


def parse_test(text: str) -> Test:
    found = _TEST.fullmatch(text.translate(_SIGNS).strip())
    if not found or (found["not"] and found["sign"]) or not key_of(found["key"]) or found["value"] == "=":
        raise BadInput(
            msg("“{text}” is not a test.", text=text),
            hint=msg("Write KEY=VALUE, KEY~TEXT, KEY<VALUE, KEY>VALUE, KEY or !KEY."),
        )
    sign, value = (found["sign"] or found["not"] or HAS).replace("==", "="), (found["value"] or "").strip()
    if value[:1] in "\"'“" and value[-1:] in "\"'”" and len(value) > 2:
        value = value[1:-1]
    test = Test(key_of(found["key"]), sign, value)
    if test.compares and not re.search(r"\d", value) and not _period(value):
        raise BadInput(
            msg("“{value}” is not a date, a version or a number, so nothing compares with it.", value=value)
        )
    return test


def name_and_version(text: str) -> tuple[str, str]:
    """Split `Vue 3`, `vue3` or `axios@1.6`. Digits that touch an unknown name are part of it."""
    text = fold(text)
    found = re.fullmatch(rf"(.*?)([ @:=]+v?|)({_NUMBERS})(?:\.[x*])?", text)
    if found and (found[2] or not found[1] or technology_named(found[1])) and not technology_named(text):
        return found[1], found[3]
    return text, ""


def version_of(attribute: str, value: str, name: str) -> str | None:
    """What a value says of its version, perhaps "", if it names this technology or package. Else None."""
    value = split_purpose(value)[0]
    spotted = technology_in("dependency" if attribute in PACKAGES else attribute, value)
    if attribute in PACKAGES:
        package = subject(attribute, value)
        rest = re.sub(r"^[^\s\[<>=~!^]*(?:\[[^\]]*\])?", "", value).partition(";")[0].strip()
        short = re.split(r"[:/]", re.sub(r"/v\d+$", "", package))[-1] if package[:1] != "@" else package
        if subject(attribute, name.replace(" ", "-")) in (package, short) or not name:
            return rest
        if spotted and spotted[0] == technology_named(name):
            return rest if spotted[0].kind in ("framework", "language") else ""  # Not a driver's version.
        return None
    if spotted and (not name or spotted[0] == technology_named(name)):
        rest = value[spotted[2] :].strip(" :")
    elif named := re.match(rf"{re.escape(name)}(?:$|[ :]+(?=[v\d<>=~^]))", fold(value)):
        rest = fold(value)[named.end() :]
    else:
        return None
    return tag_version(value) if is_image(attribute, value) and ":" in value else rest


def version_order(version: str, wanted: str) -> int | None:
    """Compare the lowest version that a text allows with `wanted`, as far as that goes: 3.4 is within 3."""
    numbers = tuple(map(int, wanted.split(".")))
    lowest = min(start for start, _ in ranges_in(version))
    if not lowest and not re.match(r"\W*v?0", version):
        return None
    return _sign((*lowest, *[0] * len(numbers))[: len(numbers)], numbers)


def equals(key: str, value: str, wanted: str) -> bool:
    """Whether a value is the wanted one, however it is spelled, and with or without its version."""
    if key == "path":
        return f"{fold(value)}/".startswith(f"{fold(wanted).strip('/')}/")
    if key == "tags":
        return f"{fold(value)}/".startswith(f"{fold(wanted).lstrip('#')}/")
    if value_key(key, wanted) in (value_key(key, value), value_key(key, split_purpose(value)[0])):
        return True
    if key == "license" and (named := licenses_in(fold(wanted))):  # `MIT OR Apache-2.0` is each of the two.
        own = licenses_in(fold(value))
        return all(any(o.family == n.family and n.version in ("", o.version) for o in own) for n in named)
    if key in VERSIONED and not name_and_version(wanted)[1]:
        return version_of(key, value, fold(wanted)) is not None
    if fold(wanted) == re.sub(r" ?\([^()]*\)$", "", fold(value)):  # As in `Ann (sales)`.
        return True
    return _order(key, value, wanted) == 0 and same_quantity(value, wanted) is not False


def _sign(first: Any, second: Any) -> int:
    return int(first > second) - int(first < second)


def _period(text: str) -> Period | None:
    if ago := re.fullmatch(r"(\d{1,4})d", text):
        text = (date.today() - timedelta(int(ago[1]))).isoformat()
    found = find_period(text, date.today())
    return found if found and not found.start else None


def _order(key: str, value: str, wanted: str) -> int | None:
    """Whether a value is less than (-1), within (0) or more than (1) `wanted`. None if they are unlike."""
    if period := _period(wanted):
        own = find_period(value)
        return period.order(own) if own else None
    value, wanted = fold(value), fold(wanted)
    if key in VERSIONED:
        name, numbers = name_and_version(wanted)
        version = version_of(key, value, name)
        return version_order(version, numbers) if version and numbers else None
    if re.fullmatch(r"(?:19|20)\d\d年?", wanted) and (own := find_period(value)) and own.first[0]:
        return _sign(own.first[0], int(wanted[:4]))
    dotted = any(re.match(r"v\d|\d+\.\d+\.\d", text) for text in (value, wanted))
    if dotted or key == "release" or re.search("version|版本", key):
        if not re.fullmatch(f"v?{_NUMBERS}", wanted):
            return None
        return version_order(value.partition(" ")[0], wanted.removeprefix("v"))
    amounts: list[Decimal | None] = [amount_of(value), amount_of(wanted, whole=True)]
    return None if None in amounts else _sign(*amounts)
