"""The tutorials and the READMEs' first question, run as a reader types them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
END_OF_STEP = "--- end of step ---"


def steps(page):
    """Each `sh` block of a page, with the `text` block that follows it, if any."""
    text = (ROOT / page).read_text("utf-8")
    found = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", text, re.DOTALL | re.MULTILINE)
    assert sum(bool(shown) for _, shown in found) == text.count("```text")
    return found


def run(blocks):
    """What each block prints, run in one shell that starts in the checkout and stops at a failure."""
    script = "".join(f"{block}echo '{END_OF_STEP}'\n" for block in blocks)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", f"exec 2>&1\n{script}"],
        cwd=ROOT,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    return done.stdout.split(f"{END_OF_STEP}\n")[:-1]


def matches(shown, printed):
    """Whether this is the output shown. `…` stands for any text in a line, and alone for any lines."""
    lines = [
        r"(?:.*\n)*?" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + r"\n"
        for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), printed) is not None


def test_only_an_ellipsis_may_differ():
    assert matches("a …\n…\nd\n", "a 1\nb\nc\nd\n")
    assert not matches("a …\nd\n", "a 1\nb\nd\n")
    assert not matches("…\nd\n", "d [stale]\n")


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/tutorial.zh.md"])
def test_the_tutorial_prints_what_it_shows(page):
    blocks, outputs = zip(*steps(page), strict=True)
    for block, shown, printed in zip(blocks, outputs, run(blocks), strict=True):
        assert not shown or matches(shown, printed), f"{block}\n{printed}"


@pytest.mark.parametrize(("page", "lang"), [("README.md", "en"), ("README.zh.md", "zh")])
def test_the_readme_opens_with_a_real_answer(page, lang):
    text = (ROOT / page).read_text("utf-8")
    question, shown = re.search(r"```console\n\$ (.*?\n)(.*?)```", text, re.DOTALL).groups()
    build = f"wiki init ~/vault --lang {lang} --source examples\ncd ~/vault\nwiki up --yes\n"
    printed = run([build, question])[1]
    assert matches(shown, printed), printed
