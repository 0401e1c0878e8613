import pytest

from vault_tool.privacy.identity import observable


@pytest.mark.parametrize(
    ("about", "attribute", "value"),
    [
        ("owner", "role", "backend engineer"),
        ("owner", "Employer", "Example Cancer Research Institute"),
        ("owner", "职位", "后端工程师"),
        ("owner", "works_on", "lazy-loader"),
        ("person", "maintains", "a lazy loader"),
        ("person", "name", "Christian Example"),
        ("person", "project", "the talk on optimistic locking"),
        ("owner", "task", "write up the very long call"),
        ("person", "办公地点", "太原"),
        ("thing", "decision", "请王总比较一下两家的报价"),
        ("person", "项目", "抑郁症筛查应用"),
        ("thing", "description", "a lazy loader"),
        ("thing", "description", "depression screening app"),
        ("thing", "description", "Tests your personality; we believe in small tools"),
        ("thing", "description", "其他乐观锁的实现，帮助开发者缓解焦虑"),
        ("thing", "description", "I have lazy loading on my list"),
        ("thing", "health", "/healthz"),
        ("thing", "trait", "Serialize"),
        ("thing", "dependency", "eslint-plugin-perfectionist"),
    ],
)
def test_observable(about, attribute, value):
    assert observable(attribute, value, about=about)


@pytest.mark.parametrize(
    ("about", "attribute", "value"),
    [
        ("owner", "favourite colour", "green"),
        ("owner", "note", "ships on Fridays"),
        ("owner", "role", "an anxious perfectionist"),
        ("owner", "角色", "完美主义者"),
        ("person", "personality", "calm"),
        ("person", "note", "never pays for lunch"),
        ("person", "特点", "爱抢功"),
        ("person", "职位", "经理，比较强势"),
        ("thing", "备注", "周总很小气"),
        ("thing", "对接人", "周建国（情商很低）"),
        ("person", "性格", "沉稳"),
        ("person", "diagnosis", "flu"),
        ("person", "political_views", "green"),
        ("person", "is_introvert", "yes"),
        ("person", "role", "maintainer with ADHD"),
        ("person", "note", "suffers from migraines"),
        ("person", "note", "believes in astrology"),
        ("person", "备注", "患有偏头痛"),
        ("person", "备注", "是INTJ"),
        ("thing", "personality", "perfectionist"),
        ("thing", "note", "the author is a perfectionist"),
        ("thing", "note", "The lead maintainer was diagnosed with a rare illness"),
        ("thing", "note", "I’m rather lazy"),
        ("thing", "note", "Example is an introvert"),
        ("thing", "author", "a stubborn perfectionist"),
        ("thing", "备注", "作者是一个完美主义者"),
        ("thing", "备注", "他有抑郁症"),
    ],
)
def test_not_observable(about, attribute, value):
    assert not observable(attribute, value, about=about)


def test_a_softened_trait_is_still_a_trait():
    assert not any(observable("note", f"本人{degree}固执", about="thing") for degree in ("有点", "有些"))
