"""The fields that most manifests share."""

import re

from vault_tool.model.licenses import licenses_in
from vault_tool.model.technologies import technology_in
from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.license import identify
from vault_tool.sources.structured import Node

_PLACEHOLDER = re.compile(
    r"add your description here|todo|tbd|unknown|none|n/a|your name|name|author|me|you|root|admin|anonymous"
    r"|others|et al\.?|demo project for spring boot|0\.0\.0(?:-.*)?|.*(?:\$\{|\{\{|%\(|<%).*",
    re.IGNORECASE,
)
_ORGANIZATION = re.compile(
    r"\b(?:contributors?|developers?|devs|authors|maintainers|team|community|project|foundation|group|labs?|inc|ltd"
    r"|llc|gmbh|corp|corporation|company|co|limited|software|technolog(?:y|ies)|systems|services|studios?|org|com"
    r"|io|university|institute|authority|committers|platforms?|open source|google|microsoft|facebook|meta|amazon"
    r"|alibaba|tencent|baidu|bytedance|vercel|github)\b|团队|公司|社区|小组|工作室|实验室|大学|贡献者|[组部]$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"<[^<>]*+>|[(（][^()（）]*+[)）]|(?<![^\s,，、])[^\s,，、@]*+@[^\s,，、]++|https?://\S++")


def add_text(document: Document, attribute: str, value: str, span: Span) -> None:
    if not _PLACEHOLDER.fullmatch(value.strip()):
        document.add(attribute, value, span)


def add_node(document: Document, attribute: str, node: Node) -> None:
    add_text(document, attribute, node.text, node.span)


def add_license(document: Document, value: str, span: Span) -> None:
    if len(value) > 100:  # Some manifests hold the whole text.
        if found := identify(document.text[span[0] : span[1]]):
            document.add("license", found[0], (span[0] + found[1][0], span[0] + found[1][1]))
    elif licenses_in(value) or not re.search(r"(?i)\bsee\b|^licen[sc]e|^copying|dual|^file:|copyright", value):
        add_text(document, "license", value, span)


def add_people(document: Document, attribute: str, names: str, span: Span) -> None:
    """Names only. The quote ends with the name, so that no address comes along."""
    names = _ASIDE.sub(",", names[:1000])
    for name in re.split(r"[,，](?! ?(?:Inc|Ltd|LLC|Jr|Sr)\b)|[;；、&/\n]| and ", names):
        name = name.strip(" \t\"'-:：")
        if not re.search(r"[^\W\d_]", name) or len(name.split()) > 6 or _PLACEHOLDER.fullmatch(name):
            continue
        start, end = document.narrowed(span, name)
        lead_in = document.text[span[0] : start]
        start = start if len(lead_in) > 60 or re.search("[@\n]", lead_in) else span[0]
        end += document.text[end : end + 1] in ('"', "'") and start == span[0]
        document.add("organization" if _ORGANIZATION.search(name) else attribute, name, (start, end))


def add_dependency(document: Document, attribute: str, name: str, wanted: str, span: Span) -> None:
    """`wanted` is kept only if it is a version range, and not a path, an address or a variable."""
    if not re.fullmatch(r"[\[(<>=~^! ]*+v?\d[\w.*+<>=~^!|,()\[\] -]*+", wanted):
        wanted = ""
    if not wanted and re.search(r"://|\w@|\n", document.text[span[0] : span[1]]):
        span = document.narrowed(span, name)
    document.add(attribute, f"{name} {wanted}", span)
    spotted = technology_in(attribute, name)
    if spotted and spotted[0].kind == "framework":
        document.add("framework", spotted[0].name, span)
