"""What stands near a fact in its file is taken as its description or purpose only if it says that."""

import pytest

from vault_tool.sources.extractors import extract

OWN, ZH = "Sells loose tea to people nearby.", "一个卖散装茶叶的网店。"
NOTICE = "Please note that the work on this shop goes on in another place, under another name."


def values(attribute, text, kind="readme", name="README.md"):
    findings = extract(kind, text, f"code/shop/{name}").findings
    return [finding.value for finding in findings if finding.attribute == attribute]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (f"# shop is no longer maintained\n\nForks are fine by everyone.\n\n## About\n\n{OWN}", OWN),
        ("# shop\n\nI am moving on to other things.\n\nA shop for loose tea.", "A shop for loose tea."),
        (f'<img\n  src="a.png"\n  alt="The shop at night"\n>\n\n{OWN}', OWN),
        (f"# shop\n\nCheck the manual for all the details.\n\n{OWN}", OWN),
        (f"# shop\n\nOur [Quickstart and Full Guide](a.md) here\n\n{OWN}", OWN),
        ("# shop\n\nBrew a fine pot. shop sells you loose tea.", "shop sells you loose tea."),
        ("<h1>Kettle</h1>\n\n[Kettle](https://a.test) is a shop for tea.", "Kettle is a shop for tea."),
        (
            "# shop\n\nThis program sells loose tea to people nearby, such as:\n\n- Oolong",
            "This program sells loose tea to people nearby",
        ),
        (f"**中文简体** | [English](en.md)\n\n# shop\n\n{ZH}", ZH),
        (f"# shop\n\n2025-12-09：项目正在重构，接口还会变化\n\n## 网店介绍\n\n{ZH}", ZH),
        (f"# shop\n\n> 基于老王的开源项目进行的二次开发\n\n{ZH}", ZH),
        (f"# shop\n\n{NOTICE}\n\n{OWN}", OWN),
        (f"# shop\n\n{NOTICE}\n\n{NOTICE}\n\nOther shops seem much too heavy.", None),
        ("# shop\n\n网上的网店很多，但是大多过于笨重。", None),
        ("# shop\n\n目前处于测试阶段，功能尚未完善。", None),
    ],
)
def test_a_notice_or_a_slogan_gives_way_to_the_description(text, description):
    assert values("description", f"{text}\n") == ([description] if description else [])


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Status: waiting for tea", ["waiting for tea"]),
        ("## Project status\n\nStatus: waiting for tea", ["waiting for tea"]),
        ("## Notes\n\nStatus: archived", ["archived"]),
        ("## Author\n\n- Status: Looking for work", []),
        ("## 部署\n\n| 命令 | 作用 |\n|---|---|\n| status | 查看服务状态 |", []),
    ],
)
def test_a_status_in_a_section_must_be_the_projects(text, status):
    assert values("status", f"# shop\n\n{text}\n") == status


@pytest.mark.parametrize(
    ("text", "attribute", "found"),
    [
        ("## b. Backend\n\n```\ngo run .\n```", "run", ["go run . — Backend"]),
        ("## Start the server\n\n```\ncargo build\n```", "build", ["cargo build"]),
        ("Scripts are started with `bun run`.", "run", []),
        ("```\nphp benchmark/run.php\n```", "run", []),
        ("- i.e: `http://localhost:8080/callback`", "port", []),
        ("- Cache: Redis + Lua", "cache", ["Redis"]),
    ],
)
def test_a_guides_words_are_not_stretched(text, attribute, found):
    assert values(attribute, f"# shop\n\n{text}\n") == found


@pytest.mark.parametrize(
    ("comment", "value"),
    [
        ("# Other things\n# ========\n# Where the orders are", "DB_URL — Where the orders are"),
        (
            "# When this is left blank or set to a name that nobody knows of,\n"
            "# the shop makes up one of its own at each start",
            "DB_URL",
        ),
    ],
)
def test_a_variable_has_only_its_own_comment(comment, value):
    assert values("env", f"{comment}\nDB_URL=\n", "env_template", ".env.example") == [value]


def test_a_makefiles_group_is_no_purpose():
    assert values("run", "##@ Tools\nrun:\n\t$(A)\n", "makefile", "Makefile") == ["make run"]


def test_a_job_for_the_manual_or_with_no_work_is_not_what_a_workflow_does():
    jobs = {"check": "pytest", "deploy-docs": "mkdocs gh-deploy", "release": "echo later"}
    steps = "".join(f"  {job}:\n    steps:\n      - run: {run}\n" for job, run in jobs.items())
    found = values("ci", f"name: CI\non: push\njobs:\n{steps}", "ci", ".github/workflows/ci.yml")
    assert found == ["GitHub Actions — CI (test), ci.yml"]
