"""Secrets known by the word before them: `password: …`, `"api_key": "…"`, `密码（生产）：…`, `Bearer …`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from vault_tool.privacy import values
from vault_tool.privacy.values import Span, pattern


class Label(NamedTuple):
    """A word that announces a secret."""

    rule: str
    clue: str  # The fixed letters that make it quick to find.
    rest: str = ""  # A pattern for what follows the clue. It may look behind.
    doubtful: bool = False  # It has other meanings, so the value must look like a secret by itself.


# A lookbehind has one width, so these are the ends of api, app, secret, access, private and account.
_KEY_KINDS = "(?:api|app|ret|ess|ate|unt)"
_KNOWN_KEY = f"(?:(?<={_KEY_KINDS}key)|(?<={_KEY_KINDS}.key))"
# These words are common in code, so the search itself skips those with no value or table in sight.
_BEFORE_A_LONG_VALUE = r"""(?![a-z])(?=[^\n]{0,30}?[:=?> ]["'`* ]{0,3}+[^\s"'(.]{16}|[ *]*\|)"""
LABELS = (
    Label("password", "pass", r"(?:wor[dt]|wd|phrase|code|(?<=_pass)|(?<=requirepass))"),
    Label("password", "pass", r"(?:(?<![a-z]pass)e?|(?<=[^ym]pass)(?<!surpass))(?![a-z])", doubtful=True),
    Label("password", "pw", "d"),
    Label("password", "pw", r"(?<![a-z]pw)(?![a-z])", doubtful=True),
    Label("password", "psk", r"(?<![a-z]psk)(?![a-z])", doubtful=True),
    Label("password", "密", "[码碼]"),
    Label("password", "口令"),
    Label("password", "ña", "(?<=ontraseña)", doubtful=True),
    *(Label("password", word, doubtful=True) for word in ("授权码", "パスワード", "비밀번호", "ароль")),
    Label("token", "secret"),
    Label("token", "token", "(?<!publickeytoken)(?!iz)"),
    Label("token", "key", _KNOWN_KEY),
    Label("token", "key", _BEFORE_A_LONG_VALUE, doubtful=True),
    Label("token", "密", "[钥鑰]"),
    Label("token", "秘钥"),
    Label("token", "sk", r"(?<![a-z]sk)(?=[\"']? ?[:=?])", doubtful=True),
    Label("token", "私钥"),
    Label("token", "令牌"),
    Label("token", "bearer"),
    Label("token", "auth", r"""orization["']?[:=, ]{1,3}["']?(?:basic|token|bot|apikey|api-key|key|ssws)"""),
    Label("password", "auth", "(?<=masterauth)"),
    Label("token", "auth", f"(?:orization)?{_BEFORE_A_LONG_VALUE}", doubtful=True),
    Label("token", "credential", "s?", doubtful=True),
    Label("token", "salt", _BEFORE_A_LONG_VALUE, doubtful=True),
)
CLUES = [label.clue for label in LABELS]

_LONGEST = 200
_BARE = "[!#-&(-_a-{}~À-ɏͰ-ӿ£§€]"
_VALUE = (
    r"""(?:\*\*|\*(?= ))?+[ \t\xa0\u3000]{0,40}+(?:\*\*)?+"""
    rf"""(?:(?P<open>["'`“「])(?P<quoted>(?:(?!(?P=open))[^”」\n]){{1,{_LONGEST}}}+)(?:(?P=open)|[”」])"""
    rf"""|["'`“]?(?P<bare>{_BARE}{{1,{_LONGEST}}}+))"""
)
_CLOSING = r"""[*_`"'”\]]{0,4}+[ \t\xa0]{0,40}+"""
_SIGN = r"(?:::?|：|:=|=>|=|＝)(?![=:]|//)"
_ASSIGNMENT = rf"{_CLOSING}(?:(?P<sign>{_SIGN})|(?P<mark>\||>|is:?(?= )|[是为][:：]?)|(?<=[ \t码碼令钥鑰牌]))"
# What else may stand between a label and its value. With these the label is in doubt.
_LINKS = (
    # A qualifier: `(prod):`, `for the NAS is`, `_PROD=`, `生产环境：`, `2 =`.
    r"(?P<qualifier>[*_`]{0,2} ?[(（\[【][^\n()（）]{1,40}[)）\]】]"
    r"| (?:for|of|on|to|at|[-–—/]) [^\n:：=|,]{1,40}?"
    r"|(?:[_.-][A-Za-z0-9]{1,12}){1,3}|[A-Z][a-z]{1,11}|\d{1,2}| [A-Za-z]{2,12}| ?[一-鿿]{1,8}?)"
    rf"{_CLOSING}(?:{_SIGN}|(?<= )is:?(?= )|[是为成][:：]?|\|(?= ))"
    # A value in an attribute or a field of its own: XML properties, property lists, Kubernetes.
    r"""|["']?(?:[ \t]+[\w:-]+="[^"\n]{0,40}"){0,2}?,?\s{1,60}["']?[Vv]alue["']? ?[:=]"""
    r"""|(?:</(?:key|name|t[hd])>|["'](?: \w+="\w*")?>)\s{0,60}<(?:string|value|td)>|><!\[CDATA\["""
    # An argument, or the value of a typed variable.
    r"""|(?:["'], ?|\(|: ?&?[A-Za-z]{3,9} ?= ?| string = )(?=["'])"""
    r"| (?:[-–—→]|->) (?=\S+[ \t\r]*(?:\n|\Z))"
    r"|['’]s | (?:was|(?:is|was|has been) (?:now|still|set to|changed to|reset to)|(?:set |changed )?to) "
    # The next line, if the value is all that it holds.
    r"|[*_]{0,2}(?:[:：]|(?=\r?\n>))[*_]{0,2}(?: [|>]-?)?[ \t\r]*\n(?:\r?\n)?(?:```\w*\r?\n|> )?"
    r"(?=[ \t]*[^\s:=]+=*[ \t\r]*(?:\n|\Z))"
)
_DIRECT_VALUE, _LINKED_VALUE = _ASSIGNMENT + _VALUE, f"(?:{_LINKS}){_VALUE}"
# With one of these beside the label, the value is about a secret, or is a key that is none.
_ABOUT = (
    r"(?<![a-z])(?:file|path|dir|url|uri|endpoint|address|name|ids?|arn|ref|type|version|hash|digest|sha\d*|md5"
    r"|checksum|fingerprint|algorithm|encoder|policy|regexp?|pattern|format|length|len|size|count|limit|min|max"
    r"|expir\w+|ttl|timeout|age|date|time|at|field|label|error|hint|prefix|chars|rules?|user(?:name)?|public|pub"
    r"|publishable|primary|foreign|partition|sort|cache|idempotency|object|row|gpg|pgp|site|host|commit)"
    r"(?![a-z])|长度|规则|策略|格式|算法|加密|地址|文件|时间|错误|公钥"
)
_ENDS = r"""[*`"'”]{0,2}[ \t\r]{0,40}(?:\n|\Z|\[\^|#|&#1[03];|[，。；）])"""
# What stands before the label in code (`self.password`, `let password`) and in captions (`Reset password`).
_NO_SETTING = (
    r"(?:(?:self|this)\.\w*|\$\w*|\b(?:const|let|var|val|string) \w*"
    r"|\b(?:reset|change|forgot|confirm|show|hide|enter|repeat)[ _]?)\Z"
)


def labels_in(text: str, lowered: str, clues: set[str]) -> Iterator[tuple[Label, int, int]]:
    """Yield each label with its span. `lowered` is the text in lower case, with `?` for what is not ASCII."""
    for clue, ascii_clue, labels, source in _searches():
        if clue in clues:
            for found in pattern(source).finditer(lowered if ascii_clue else text):
                yield labels[(found.lastindex or 1) - 1], found.start(), found.end()


@cache
def _searches() -> list[tuple[str, bool, list[Label], str]]:
    """For each clue: whether it is ASCII, its labels, and one pattern with a group for each of them."""
    searches = []
    for clue in dict.fromkeys(label.clue for label in LABELS):
        labels = [label for label in LABELS if label.clue == clue]
        groups = "|".join(f"({label.rest})" for label in labels)
        searches.append((clue, clue.isascii(), labels, f"{clue}(?:{groups})"))
    return searches


def secret_after(text: str, label: Label, start: int, end: int) -> Span | None:
    """The span of the secret that follows a label, if one does."""
    direct = pattern(_DIRECT_VALUE).match(text, end)
    if direct and (span := _checked(text, label, start, direct)):
        return span
    linked = pattern(_LINKED_VALUE).match(text, end)
    return _checked(text, label, start, linked) if linked else None


def is_about_a_secret(words: str) -> bool:
    """Whether a name such as `passwordFile` or `public key` is that of something other than a secret."""
    return bool(pattern(_ABOUT).search(pattern("(?<=[a-z])(?=[A-Z])").sub(" ", words).lower()))


def _checked(text: str, label: Label, label_start: int, found: re.Match[str]) -> Span | None:
    quoted = bool(found["quoted"])
    start, end = found.span("quoted" if quoted else "bare")
    if end - start < (6 if label.doubtful else 4):
        return None
    value = text[start:end] if quoted else _trimmed(text[start:end])
    if label.rule == "token" and not quoted:  # In code, the next expression may follow with no space.
        value = pattern("[,;{}]").split(value)[0]
    end = start + len(value)
    before = text[max(label_start - 24, 0) : label_start]
    if len(value) < 4 or _is_no_label(before, text[label_start:start]) or _is_file_note(found, value, label):
        return None
    if "qualifier" in found.re.groupindex:
        secret = _is_evident(value, label, before, found["qualifier"] or "", quoted)
        # A list of tests names `"test_pass", "test_1"`.
        secret = secret and not (before.endswith("test_") and found[0].startswith(('",', "',")))
        # Two doubts are too many, unless the qualifier is part of a name, as in `OPENAI_KEY_2`.
        plain_name = (found["qualifier"] or "").startswith(("_", "(", " (", "（", "1", "2", " for "))
        secret = secret and (plain_name or not label.doubtful or not label.clue.isascii())
    elif not found["sign"] and not _is_secret_in_prose(text, value, found, label, label_start):
        return None
    elif label.doubtful:
        secret = _is_evident(value, label, before, "", quoted)
    elif label.rule == "token":
        secret = values.is_token(value)
    else:
        secret = values.is_password(value, quoted=quoted, alone=bool(pattern(_ENDS).match(text, end)))
        secret = secret and not (value.isalpha() and _is_name_or_caption(value, before, found))
    if len(value) == _LONGEST and secret and (rest := pattern(f"{_BARE}+").match(text, end)):
        end = rest.end()
    return (label.rule, start, end) if secret else None


def _trimmed(value: str) -> str:
    ends = pattern(r"&#1[03];|[&;,](?=[A-Za-z_ ]{1,30}\d?=)|</|<br|\\n|\]\]>")
    # The footnotes of a sentence such as "A password is required.[^1]" would pass for digits and symbols.
    value = pattern(r"(?:\\?\[\^[\w-]{1,64}\\?\])+[.,;:)*]*\Z").sub("", ends.split(value)[0])
    return value.rstrip(".,;:)]}>*\\")


def _is_no_label(before: str, label_and_sign: str) -> bool:
    """Whether the word is part of a badge's public address, of an ARN, or of a file pattern."""
    in_arn = before.endswith(":") and label_and_sign == "secret:"
    return in_arn or before.endswith((".svg?", ":*", "/etc/"))


def _is_file_note(found: re.Match[str], value: str, label: Label) -> bool:
    """Whether the label is part of a file's name, which a line number, a digest or a title follows."""
    qualifier = found.groupdict().get("qualifier") or ""
    in_name = qualifier.startswith(("_", ".", "-"))
    return bool(
        pattern(r"\d{1,5}(?:-\d+)?(?:\]|:\d+\b)").match(value)
        or (in_name and pattern(r"\.(?!prod|dev|test|new|old)[a-z]{1,6}\Z").search(qualifier.lower()))
        or ((in_name or label.doubtful) and pattern("[0-9a-f]{12}|[0-9a-f]{16}").fullmatch(value))
    )


def _is_name_or_caption(word: str, before: str, found: re.Match[str]) -> bool:
    """Whether a plain word after a label is a variable in code, or the text of a form or a translation."""
    if not found["quoted"]:
        return bool(pattern(_NO_SETTING, re.I).search(before))
    return word.istitle() and found[0].startswith(('"', "'"))


def _is_evident(value: str, label: Label, before: str, qualifier: str, quoted: bool) -> bool:
    """Whether a value is a secret although its label is in doubt."""
    if label.rule == "password":
        secret = values.is_evident_password(value, quoted=quoted) and not (label.doubtful and value.isdigit())
    else:
        secret = values.is_long_token(value)
    if not secret:
        return False
    # A longer remark, such as `for the admin user` or `(expires in May)`, may hold any word.
    about = "" if " " in qualifier.strip() else qualifier
    if label.doubtful and label.rule == "token":
        name = pattern(r"\w*[ _.-]?\Z").search(before)
        about = f"{name[0] if name else ''} {about}"
        # A bare `key` with an id is how lists and caches name their entries.
        if not about.strip() and pattern("[0-9a-f-]{36}|[0-9a-f]{40}").fullmatch(value):
            return False
    return not is_about_a_secret(about) and not value.startswith(("pk_", "age1", "AAAAB3", "AAAAC3", "sha"))


def _is_secret_in_prose(text: str, value: str, found: re.Match[str], label: Label, label_start: int) -> bool:
    """Whether a value is a secret although no `:` or `=` follows its label.

    With no `:` or `=` the label is mostly a word in a sentence, so the value has to prove more.
    """
    if len(value) < 6 or not pattern("[0-9]").search(value) or values.is_word(value):
        return False
    before, word = text[max(label_start - 12, 0) : label_start], text[label_start : found.start()].lower()
    if found["mark"] == "|":
        cell = pattern(r"[`*\"']{0,2} {0,80}\|")
        return not before.endswith("-") and bool(cell.match(text, found.end()))
    if found["mark"] or not word.isascii():
        return True
    if label.rule == "token":
        scheme = word.startswith(("bearer", "authorization"))
        announced = scheme or before.endswith(("-", "_"))
        return len(value) >= 16 if announced else not label.doubtful and values.is_long_token(value)
    if label.doubtful:
        return before.endswith(("-", "-store", "-key"))
    announced = before.endswith(("--", "_", "require", "master")) or bool(
        found["quoted"] and " " not in value
    )
    return announced or bool(pattern("[A-Za-z][!#@]?[0-9]|[0-9][A-Za-z]").search(value))
