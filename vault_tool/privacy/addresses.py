"""Secrets inside addresses: passwords in URLs and connection strings, webhooks, bots and signed links."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_long_token, is_placeholder, is_random, is_stock, pattern

_PART = r"([\w%=+-]{16,}+)"
# Whoever knows one of these addresses can post. Each has one group: the part that is secret.
_WEBHOOKS = (
    rf"/api/(?:v\d+/)?webhooks/\d+/{_PART}",  # Discord.
    r"/IncomingWebhook/(\w{32}[\w/-]*+)",  # Teams.
    rf"hooks\.slack\.com/(?:workflows|triggers)/(?:\w+/){{1,3}}{_PART}",
    r"/bot(\d{6,12}:[\w-]{30,}+)",  # Telegram.
    r"hooks\.zapier\.com/hooks/catch/\d+/(\w{6,}+)",
    r"api\.vercel\.com/v1/integrations/deploy/\w+/(\w{10,}+)",
    rf"maker\.ifttt\.com/\S{{1,100}}?/key/{_PART}",
    rf"(?:sctapi\.ftqq\.com|sc\.ftqq\.com|push\.ft07\.com/send|api\.day\.app|pushplus\.plus/send)/{_PART}",
    rf"(?:qmsg\.zendee\.cn/\w+|hc-ping\.com|hook\.[\w.]*make\.com|events\.pagerduty\.com/integration)/{_PART}",
    # Feishu, Lark, Mattermost, Rocket.Chat, n8n, Home Assistant and most others.
    r"/(?:web|build_|trigger-web)?hooks?/(?:[a-z_]{1,12}/){0,2}([\w-]{20,}+(?:/[\w-]{20,}+)?)",
)
# WeCom, DingTalk, Google Chat, and the signed links of Azure, AWS and Alibaba Cloud.
_PARAMETER = r"[?&;](?:key|sendkey|pushkey|sign?|(?:x-\w+-)?signature|ak|sk)=([\w%=+/.-]{16,}+)"
_LOGINS = {
    "@tcp(": r"(?<![\w.-])([\w.-]{1,40}+):(?!//)([^\s\"'`]{1,100}?)@tcp\(",  # Go's MySQL driver.
    "jdbc:oracle": r"jdbc:oracle:\w+:(\w+)/([^\s@]{1,100})@",
}
LOGIN_CLUES = ["://", *_LOGINS]
# Each match of a webhook or a parameter holds one of these, in lower case. Few addresses do.
SECRET_CLUES = [
    "hook", "/bot", "api.vercel.com", "maker.ifttt.com", ".ftqq.com", "push.ft07.com", "api.day.app",
    "pushplus.plus", "qmsg.zendee.cn", "hc-ping.com", "events.pagerduty.com",
    "key=", "sig=", "sign=", "signature=", "ak=", "sk=",
]  # fmt: skip
CLUES = [*LOGIN_CLUES, *SECRET_CLUES]


def url_secrets(text: str) -> Iterator[Span]:
    """Yield the secret part of each webhook, bot address and signed link."""
    for url in pattern(r"""://[^\s"'<>`)]{24,}+""").finditer(text):
        if not pattern(r"[\w%-]{16}|zapier|vercel", re.A).search(url[0]):
            continue
        for found in pattern("|".join(_WEBHOOKS), re.A).finditer(text, *url.span()):
            value = found[found.lastindex or 0]
            if (is_random(value) or "zapier" in found[0]) and not is_placeholder(value):
                yield "webhook", *found.span(found.lastindex or 0)
        if "?" in url[0]:
            for found in pattern(_PARAMETER, re.A | re.I).finditer(text, *url.span()):
                if is_long_token(found[1]):
                    yield "webhook" if "hook" in url[0] else "token", *found.span(1)


def url_passwords(text: str, clues: set[str]) -> Iterator[Span]:
    """Yield the password in each URL and connection string."""
    for found in pattern(r"://([^\s/:@]{0,100}+)(?::([^\s/]{1,200}))?@(?=[\w\[])").finditer(text):
        user, value = found.groups()
        if value is None:  # Sentry and git hosts take a key in place of the user's name.
            if is_long_token(user):
                yield "token", *found.span(1)
        elif _is_login(user, value) and not pattern(r"\d+[?#,;\"')]").match(value):  # That is a port.
            yield "url-password", *found.span(2)
    for clue, source in _LOGINS.items():
        for found in pattern(source).finditer(text) if clue in clues else ():
            if _is_login(found[1], found[2]):
                yield "url-password", *found.span(2)


def _is_login(user: str, password: str) -> bool:
    return len(password) > 2 and password != user and not is_stock(password.rstrip("]"))
