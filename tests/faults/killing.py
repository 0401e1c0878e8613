"""Kills a command, and checks what the next one finds.

    python tests/faults/killing.py 200

runs that many kills at random moments.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import Site, files_of

PAGE = "facts/projects/orders.md"


class Scene:
    """A vault with a run ahead of it that saves a hand edit, changes, creates and removes files."""

    def __init__(self, folder):
        self.site = site = Site.make(folder)
        site.source(
            "orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 14\n"
        )
        site.up("--yes")
        site.source("billing/README.md", "# Billing\n\nSends invoices.\n")
        site.up()
        site.source(
            "orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n"
        )
        site.edit(PAGE, "type: project\n", "type: project\ntags: [mine]\n")
        site.write("staged.md", "Staged.\n")
        site.git("add", "staged.md")
        self._copy = shutil.copytree(site.root, folder / "copy")
        self.before = self.seen()
        site.up("--yes")
        self.after = self.seen()

    def reset(self):
        shutil.rmtree(self.site.root)
        shutil.copytree(self._copy, self.site.root)

    def seen(self):
        """Files, commits and git's status, without the run's own name."""
        site, run = self.site, re.compile(rb"\d{8}-\d{6}-[0-9a-f]{4}")
        files = sorted(
            (run.sub(b"", path.encode()), run.sub(b"", text)) for path, text in files_of(site.root).items()
        )
        return files, site.git("log", "--format=%s"), site.git("status", "--porcelain")

    def outcome(self):
        found = [hit["path"] for hit in self.site.ok("search", "invoices")["hits"]]
        seen = self.seen()
        assert seen in (self.before, self.after), (seen[1:], set(seen[0]) - {*self.before[0], *self.after[0]})
        assert ("facts/projects/billing.md" in found) == (seen == self.after)
        self.site.up("--yes")
        assert self.seen() == self.after
        return "after" if seen == self.after else "before"

    def start(self):
        self.reset()
        command = [sys.executable, "-m", "vault_tool", "--vault", str(self.site.root), "up", "--yes"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, start_new_session=True, **quiet)


def kill_at_random(scene, count, seed=7):
    """Alternates between killing the command alone and killing it with its children."""
    process, began = scene.start(), time.monotonic()
    assert process.wait() == 0
    length, moments = time.monotonic() - began, random.Random(seed)
    outcomes = []
    for number in range(count):
        process = scene.start()
        time.sleep(length * moments.uniform(0.4, 1.05))  # Nothing is written while Python starts.
        (os.killpg if number % 2 else os.kill)(process.pid, signal.SIGKILL)
        process.wait()
        midway = (scene.site.root / ".wiki/journal.json").exists()
        outcomes.append(scene.outcome() + (", from the journal" if midway else ""))
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        results = kill_at_random(Scene(Path(scratch)), int(sys.argv[1]))
    for result in sorted(set(results)):
        print(results.count(result), result)
