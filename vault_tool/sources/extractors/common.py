"""Helpers that add the fields most manifests share: text, licence, people and dependencies."""

import re
from collections.abc import Sequence

from vault_tool.model.facts import Quote
from vault_tool.model.licenses import licenses_in
from vault_tool.model.spelling import fold
from vault_tool.model.technologies import technology_in
from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.license import identify, is_restricted
from vault_tool.sources.extractors.operating import INFERRED
from vault_tool.sources.outline import Block, first_sentence
from vault_tool.sources.positions import Node

_PLACEHOLDER = re.compile(
    r"add your description here|todo|tbd|unknown|none|n/a|your name|name|author|me|you|root|admin|anonymous"
    r"|待(?:补充|定|填写|完善)|暂?无|未知|佚名|匿名|你的名字|x{3,}"
    r"|a new (?:flutter|dart) (?:project|application|package(?: project)?)\.?|(?:todo|fixme): .*|description"
    r"|a (?:vue\.js|sample command-line) (?:project|application)\.?|my (?:awesome |new )?(?:app|project"
    r"|package)"
    r"|a (?:short|brief) description.*|my electron application description|default template for pdm package"
    r"|the (?:skeleton application for the )?(?:laravel|lumen|new thinkphp) framework\.?|a tauri app"
    r"|a minimal symfony project.*|yii 2 \w+ project template|cakephp skeleton app|codeigniter4 starter app"
    r"|nest typescript starter repository"
    r"|an electron application with (?:vue|react|svelte|solid|typescript).*"
    r"|others|(?:the |other |all )?(?:contributors|authors|developers)"
    r"|et al\.?|demo project for .*|0\.0\.0(?:-.*)?|.*(?:\$\{|\{\{|%\(|<%).*",
    re.IGNORECASE,
)
_ORGANIZATION = re.compile(
    r"\b(?:contributors?|developers?|devs|authors|maintainers|team|community|project|foundation|group"
    r"|labs?|inc|ltd"
    r"|llc|gmbh|corp|corporation|company|co|limited|software|technolog(?:y|ies)|systems|services"
    r"|studios?|org|com"
    r"|io|university|institute|authority|committers|platforms?|open source|google"
    r"|microsoft|facebook|meta|amazon"
    r"|alibaba|tencent|baidu|bytedance|vercel|github|apple|netflix|shopify|stripe|openai|anthropic|mozilla"
    r"|jetbrains|nvidia|intel|ibm|oracle|huawei|adobe|airbnb|uber|cloudflare|hashicorp|red hat|basecamp"
    r"|37signals"
    r"|crew|collective|engineering|research|solutions|digital|networks|consortium|association|society|agency"
    r"|council|organi[sz]ation|committee|dev|net|plc|pty|sarl|b\.v|s\.a)\b|^the |(?-i:[a-z ]AI|\w (?:AB"
    r"|AG|BV|SAS|Oy))$"
    r"|科技|集团|研究[院所]|学院|中心|基金会|协会|委员会|开源|团队|公司|社区|小组|工作室|实验室|大学"
    r"|贡献者|[组部]$",
    re.IGNORECASE,
)
# Frameworks that an application lists among its development tools.
_COMPILED_AWAY = ("svelte", "electron", "ember-source", "@sveltejs/kit", "nuxt", "astro")
_BETWEEN_NAMES = re.compile(r"[,，](?! ?(?:Inc|Ltd|LLC|Jr|Sr)\b)|[;；、&/\n]| and ")
_ASIDE = re.compile(
    r"<[^<>]*+>|[(（][^()（）]*+[)）]|(?<![^\s,，、])[^\s,，、@]*+@[^\s,，、]++|https?://\S++"
)


def add_text(document: Document, attribute: str, value: str, span: Span) -> None:
    """Add a value unless it is a placeholder. A long description is cut to its first sentence."""
    if attribute == "description" and len(value) > 200:
        value = first_sentence(Block(0, value), at_least=20).text
        ending = document.text.find(value[-12:].rpartition("\n")[2], span[0] + len(value) - 12, span[1])
        span = span if ending < 0 else (span[0], ending + len(value[-12:].rpartition("\n")[2]))
    if attribute == "description" and _is_only_the_name(document, value):
        return
    # A sentence may speak of template syntax without being a blank to fill in.
    sentence = attribute == "description" and len(value.split()) > 4
    if not _PLACEHOLDER.fullmatch(re.sub(r"(?<=.)[$%{]", "", value.strip()) if sentence else value.strip()):
        document.add(attribute, value, span)


def _is_only_the_name(document: Document, description: str) -> bool:
    """Whether a description repeats the name of its project or folder, or is a label or stray markup."""
    said = re.sub(
        r"\b(?:the|project|app|application|package|module|parent)\b|项目|[\W_]", "", fold(description)
    )
    # At the top, "Pot frontend" names a part and not the project.
    said = said if document.folder else re.sub(r"(?:frontend|backend|assets|monorepo|root)$", "", said)
    names = (document.project_name, *document.id.split("/")[-2:-1])
    is_markup = re.match(r"\s*+(?:<(?:p|div|h\d|img|a)\b|\[?!\[|#+ )", description)
    is_label = re.fullmatch(r"[a-z\d]++(?:-[a-z\d]++)++|https?://\S++(?: \S++){0,2}", description.strip())
    return bool(is_markup or is_label) or said in ("", *(re.sub(r"[\W_]", "", fold(name)) for name in names))


def add_node(document: Document, attribute: str, node: Node) -> None:
    """Add the text of a parsed JSON or TOML node."""
    add_text(document, attribute, node.text, node.span)


def add_license(document: Document, value: str, span: Span) -> None:
    """Add a licence, by its standard name where it has one."""
    if len(value) > 100:  # Some manifests hold the whole text.
        if found := identify(document.text[span[0] : span[1]]):
            document.add("license", found[0], (span[0] + found[1][0], span[0] + found[1][1]))
    elif is_restricted(value):
        document.add("license-text", value, span)
    elif len(named := licenses_in(fold(value))) == 1 and not re.search(
        r"(?i)\b(?:or|and|with|only)\b|-0\b", value
    ):
        document.add("license", str(named[0]), span)
    elif named or not re.search(r"(?i)\bsee\b|^licen[sc]e|^copying|dual|^file:|copyright", value):
        add_text(document, "license", value, span)


def add_people(document: Document, attribute: str, names: str, span: Span, *, single: bool = True) -> None:
    """Add each name in a list of people or organizations.

    The quote ends with the name, so that no address comes along.
    """
    one_name = single and re.fullmatch(r"[A-Z][a-z]++, [A-Z][a-z]++", names)  # Surname, given name.
    for name in [names] if one_name else _BETWEEN_NAMES.split(_ASIDE.sub(",", names[:1000])):
        name = name.strip(" \t\"'-:：")
        if not re.search(r"[^\W\d_]", name) or len(name.split()) > 6 or _PLACEHOLDER.fullmatch(name):
            continue
        start, end = document.narrowed(span, name)
        lead_in = document.text[span[0] : start]
        start = start if len(lead_in) > 60 or re.search("[@\n]", lead_in) else span[0]
        end += document.text[end : end + 1] in ('"', "'") and start == span[0]
        is_group = _ORGANIZATION.search(name) or _is_the_product(document, name)
        document.add("organization" if is_group else attribute, name, (start, end))


def _is_the_product(document: Document, name: str) -> bool:
    """Whether a name is the project's, as "Tea 2" is that of `tea2_desktop`."""
    project = fold(document.project_name)
    product = re.sub(r"[-_.](?:desktop|mobile|android|ios|app|web|server|client|cli|ui|api)$", "", project)
    return re.sub(r"[\W_]", "", fold(name)) in (re.sub(r"[\W_]", "", own) for own in (project, product))


def add_dependency(
    document: Document, attribute: str, name: str, wanted: str, span: Span, also: Sequence[Quote] = ()
) -> None:
    """Add a dependency, and the framework that it is or the database or service that it is a client of.

    `wanted` is kept only if it is a version range, and not a path, an address or a variable.
    `also` are the lines through which the name or the version was resolved.
    """
    if not re.fullmatch(r"[\[(<>=~^! ]*+v?\d[\w.*+<>=~^!|,()\[\] -]*+", wanted):
        wanted = ""
    if not wanted and re.search(r"://|\w@|\n", document.text[span[0] : span[1]]) and not also:
        span = document.narrowed(span, name)
    document.add(attribute, f"{name} {wanted}", span, also=also)
    spotted = technology_in("dependency" if name in _COMPILED_AWAY else attribute, name)
    if spotted and spotted[0].kind == "framework":
        rank = 0 if wanted else INFERRED  # A line that gives the version says it better.
        document.add("framework", f"{spotted[0].name} {wanted}", span, also=also, rank=rank)
    elif spotted and spotted[0].kind in ("database", "service"):
        document.add(spotted[0].kind, spotted[0].name, span, also=also, rank=INFERRED)
