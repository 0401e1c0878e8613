import random

from pathspec import GitIgnoreSpec

from vault_tool.sources.gitignore import verdict_of

GLOB_PARTS = [
    "a",
    "b",
    "ab",
    ".",
    "/",
    "/",
    "*",
    "**",
    "?",
    "[ab]",
    "[!a]",
    "\\a",
    " ",
    "\\ ",
    "!",
    "#",
    "中",
]
NAMES = ["a", "b", "ab", "a.b", "ba", "a b", "a ", " a", "#a", "!a", "中", "a中", ".a"]


def readable(line):
    try:
        return bool(GitIgnoreSpec.from_lines([line]))
    except Exception:
        return False


def test_trying_only_the_likely_rules_gives_the_verdict_of_all_of_them():
    chance, verdicts = random.Random(1), set()
    for _ in range(500):
        lines = ["".join(chance.choices(GLOB_PARTS, k=chance.randint(1, 4))) for _ in range(3)]
        whole = GitIgnoreSpec.from_lines(filter(readable, lines))
        for _ in range(12):
            path = "/".join(chance.choices(NAMES, k=chance.randint(1, 3))) + chance.choice(["", "/"])
            verdict = verdict_of("\n".join(lines), path)
            assert verdict == whole.check_file(path).include, (lines, path)
            verdicts.add(verdict)
    assert verdicts == {True, False, None}
