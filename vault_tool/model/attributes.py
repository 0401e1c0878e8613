"""The built-in attributes with their English and Chinese names, and look-ups that add the owner's."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from vault_tool.model.declared import current


class _Attribute(NamedTuple):
    zh: str
    many: bool  # Sources that give different values add to each other, and do not disagree.
    synonyms: str = ""


# In reading order.
_ATTRIBUTES = {
    "description": _Attribute("简介", True, "summary, 描述, 项目简介, 项目描述, 介绍, 摘要, 簡介"),
    "title": _Attribute("标题", False, "標題"),
    "status": _Attribute("状态", False, "project status, 项目状态, 狀態"),
    "date": _Attribute("日期", False, "decision date, 决策日期"),
    "attendee": _Attribute("参会人", True, "attendees, 参会人员, 与会人, 出席"),
    "absent": _Attribute("缺席", True, "absentees, 缺席人员"),
    "decision": _Attribute("决定", True, "decision outcome, 决策, 决议, 决策结果, 结论, 決定, 決策"),
    "task": _Attribute("待办", True, "tasks, action item, action items, 待办事项, 行动项"),
    "context": _Attribute("背景", True),
    "consequence": _Attribute("影响", True),
    "run": _Attribute("运行", True, "how to run, 运行方式, 启动命令, 執行"),
    "test": _Attribute("测试", True, "how to test, 测试命令, 測試"),
    "build": _Attribute("构建", True, "how to build, 构建命令, 建置"),
    "deploy": _Attribute("部署", True, "how to deploy, 部署命令, 部署方式"),
    "command": _Attribute("命令", True, "commands"),
    "port": _Attribute("端口", True, "ports, 端口号, 連接埠"),
    "env": _Attribute("环境变量", True, "environment variable, environment variables, env vars, 環境變數"),
    "database": _Attribute("数据库", False, "databases, db, primary database, 主数据库, 資料庫, 數據庫"),
    "cache": _Attribute("缓存", True, "快取, 緩存"),
    "service": _Attribute("服务", True, "services, 服務"),
    "ci": _Attribute("持续集成", True, "continuous integration, ci/cd, 持續整合"),
    "language": _Attribute(
        "语言", True, "languages, programming language, 编程语言, 开发语言, 語言, 程式語言, 開發語言"
    ),
    "runtime": _Attribute("运行时", False, "runtimes, 运行环境, 运行时环境, 執行環境"),
    "framework": _Attribute(
        "框架", True, "frameworks, web framework, 开发框架, web 框架, web框架, 后端框架, 前端框架"
    ),
    "stack": _Attribute("技术栈", True, "tech stack, technology stack, built with, 技術棧"),
    "base-image": _Attribute("基础镜像", True, "base images"),
    "version": _Attribute(
        "版本", False, "current version, latest version, 版本号, 当前版本, 最新版本, 版本號"
    ),
    "license": _Attribute(
        "许可证",
        False,
        "licence, licenses, 许可, 许可协议, 开源协议, 开源许可, 开源许可证, 授权协议, 許可證, 授權",
    ),
    "license-text": _Attribute("许可证文本", True),
    "author": _Attribute("作者", True, "authors"),
    "maintainer": _Attribute("维护者", True, "maintainers, maintained by, 维护人, 維護者"),
    "member": _Attribute("成员", True, "members, team members, 团队成员, 项目成员"),
    "alias": _Attribute("别名", True, "aliases, nickname, nicknames, 昵称, 花名, 简称"),
    "organization": _Attribute("组织", True, "organisation, 組織"),
    "role": _Attribute("角色", True, "roles, job title, 职位, 职务"),
    "employer": _Attribute("雇主", False, "company, 公司, 工作单位"),
    "project": _Attribute("项目", True, "projects, 專案"),
    "homepage": _Attribute("主页", True, "home page, website, 官网, 官方网站, 项目主页, 主頁"),
    "repository": _Attribute("代码仓库", True, "repo"),
    "remote": _Attribute("远程仓库", True, "git remote"),
    "first-activity": _Attribute("最早活动", False),
    "last-activity": _Attribute("最近活动", False),
    "dependency": _Attribute("依赖", True, "dependencies, depends on, 依赖项, 依賴"),
    "optional-dependency": _Attribute("可选依赖", True, "optional dependencies"),
    "dev-dependency": _Attribute("开发依赖", True, "dev dependencies, devdependencies, 開發依賴"),
    "milestone": _Attribute("里程碑", True, "milestones"),
    "release": _Attribute("发布", True, "releases, 发布版本, 發布"),
    "mentions": _Attribute("提及", True, "mention"),
    "note": _Attribute("备注", True, "notes, 笔记, 備註"),
}
_RANKS = {name: place for place, name in enumerate(_ATTRIBUTES)}


@lru_cache(maxsize=4096)
def normalised(name: str) -> str:
    """Fold case, width, markup and separators: `**Base Image**` becomes `base-image`."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "-".join(re.findall(r"[^\s_-]+", re.sub(r"[*`]", "", plain))).strip(":-")


_CANONICAL = {
    normalised(spelling): name
    for name, attribute in _ATTRIBUTES.items()
    for spelling in (name, attribute.zh, *attribute.synonyms.split(", "))
    if spelling
}


def built_in_name(name: str) -> str:
    """Return the built-in attribute that a name stands for without any declaration, or ""."""
    return _CANONICAL.get(normalised(name), "")


def canonical(name: str) -> str:
    """Return the attribute that a name or synonym stands for. An unknown name is only normalised."""
    plain = normalised(name)
    return _CANONICAL.get(plain) or current.get().names.get(plain, plain)


def known(name: str) -> bool:
    """Tell whether a name stands for a built-in attribute."""
    return canonical(name) in _ATTRIBUTES


def is_custom(name: str) -> bool:
    """Tell whether a name stands for an attribute that the owner added."""
    return normalised(name) in current.get().names and not known(name)


def label(attribute: str, lang: str) -> str:
    """Return the name that a page shows. `canonical` reads it back."""
    name = canonical(attribute)
    if lang != "zh":
        return name
    return _ATTRIBUTES[name].zh if name in _ATTRIBUTES else current.get().zh.get(name, name)


def holds_many(attribute: str) -> bool:
    """Tell whether different values add to each other, rather than disagree."""
    name = canonical(attribute)
    return current.get().many.get(name, name in _ATTRIBUTES and _ATTRIBUTES[name].many)


def rank(attribute: str) -> int:
    """The place on a page. Unknown attributes come just before the long lists."""
    name = canonical(attribute)
    return 2 * _RANKS[name] if name in _RANKS else 2 * _RANKS["dependency"] - 1
