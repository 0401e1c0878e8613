"""Page commands, `up` and hand edits in any order."""

import os
import re
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import Site, files_of

from vault_tool.model.terms import Route
from vault_tool.pages.save import save
from vault_tool.writing.approval import Caller, NeedsApproval

picks = st.integers(0, 99)
titles = st.sampled_from(["Tea", "tea", "绿茶", "a/b", "Milk: two", "orders", "Identity"])


class Vault(RuleBasedStateMachine):
    def __init__(self, folder, landed):
        super().__init__()
        self.site, self.landed, self.count = Site.make(folder), landed, 0
        self.lines = set()  # Every line written by hand.
        self.buried = set()  # Those of them that a delete or a revert was asked to take out.
        self.deleted = set()  # Those that were deleted and restored at once.
        self.site.source("orders/README.md", "# Orders\n\nDatabase: PostgreSQL 1\n")
        self.site.up("--yes")
        self.site.write("notes/Tea.md", f"{self.line()} [[orders]]\n")
        self.site.write("Milk.md", f"{self.line()} [x](notes/Tea.md)\n")
        self.site.write("self/thoughts/mine.md", "I like [[Tea]].\n")
        self.site.git("add", "-A")
        self.site.git("commit", "-m", "Write by hand")
        self.self_layer = files_of(self.site.root / "self")

    def line(self):
        self.count += 1
        self.lines.add(line := f"hand-{self.count}.")
        return line

    def pick(self, number, *, protected=True):
        paths = [p for p in sorted(files_of(self.site.root)) if p.endswith(".md") and "INDEX" not in p]
        others = (".", "_system/", "evolution/", "self/", "facts/sources/", "AGENTS", "CLAUDE", "GEMINI")
        paths = [p for p in paths if not p.startswith(others)]
        paths += ["self/thoughts/mine.md"] * protected
        return paths[number % len(paths)]

    def run(self, *args):
        before, result = self.site.state(), self.site.run(*args, "--yes")
        assert result.code == 0 or (self.site.state() == before and "error:" in result.err), result.err
        self.landed[args[args[0] == "page"]] += self.site.state()[1] != before[1]

    def standing(self):
        text = b"".join(text for path, text in files_of(self.site.root).items() if "_system/" not in path)
        return set(re.findall(r"hand-\d+\.", text.decode()))

    @rule(title=titles, other=picks)
    def new(self, title, other):
        self.run("page", "new", title, "--body", f"See [[{self.pick(other)}]].")

    @rule(page=picks, other=picks, command=st.sampled_from(["link", "unlink", "move", "append"]))
    def relate(self, page, other, command):
        self.run("page", command, self.pick(page), self.pick(other))

    @rule(page=picks, other=picks)
    def merge(self, page, other):
        self.run("page", "merge", self.pick(page), self.pick(page + other + 1))

    @rule(page=picks, title=titles)
    def rename(self, page, title):
        self.run("page", "rename", self.pick(page), title)

    @rule(page=picks, command=st.sampled_from(["archive", "restore", "pin"]))
    def flag(self, page, command):
        self.run("page", command, self.pick(page))

    @rule(page=picks, command=st.sampled_from([("delete",), ("revert", 1)]), restore=st.booleans())
    def take_out(self, page, command, restore):
        path, standing = self.pick(page), self.standing()
        own = set(re.findall(r"hand-\d+\.", self.site.read(path)))
        self.run("page", command[0], path, *command[1:])
        if restore and command[0] == "delete":
            self.deleted |= own
            self.run("page", "restore", path)
        else:
            self.bury((standing - self.standing()) & own)

    def bury(self, lines):
        assert all(self.site.git("log", "--oneline", f"-S{line}") for line in lines)
        self.buried |= lines

    @rule(version=st.integers(1, 3))
    def up(self, version):
        self.site.source("orders/README.md", f"# Orders\n\nDatabase: PostgreSQL {version}\n")
        self.run("up")

    @rule(command=st.sampled_from(["undo", "undo", "save"]))
    def undo_or_save(self, command):
        self.run(command)
        if self.site.git("log", "-1", "--format=%s").startswith("Undo “Restore"):  # It is deleted again.
            self.bury(self.deleted - self.standing())

    @rule(page=picks, other=picks)
    def edit_by_hand(self, page, other):
        path = self.pick(page, protected=False)
        self.site.write(path, f"{self.site.read(path)}{self.line()} [[{self.pick(other)}]]\n")

    @rule(approve=st.booleans())
    def edit_the_self_layer(self, approve):
        self.site.write("self/thoughts/mine.md", self.site.read("self/thoughts/mine.md") + "More.\n")
        self.self_layer = files_of(self.site.root / "self")
        try:
            save(self.site.vault_dir, Caller(route=Route.YES), self_layer=True)
        except NeedsApproval as need:
            if approve:
                save(self.site.vault_dir, Caller().approving(Route.TERMINAL, need.preview), self_layer=True)

    @invariant()
    def no_hand_written_line_is_lost(self):
        assert self.lines - self.buried <= self.standing()

    @invariant()
    def no_link_is_broken(self):
        report = self.site.ok("links")
        assert (report["broken"], report["ambiguous"]) == ([], [])

    @invariant()
    def the_self_layer_changes_only_with_approval(self):
        assert files_of(self.site.root / "self") == self.self_layer
        routes = self.site.git("log", "--format=%(trailers:key=Wiki-Approval,valueonly)-", "--", "self")
        assert set(routes.split("-")[:-3]) <= {"terminal\n", "\nterminal\n"}


def test_any_sequence_keeps_hand_edits_links_and_the_self_layer(tmp_path_factory):
    landed, examples = Counter(), int(os.environ.get("SEQUENCES", 4))
    run_state_machine_as_test(
        lambda: Vault(tmp_path_factory.mktemp("sequence"), landed),
        settings=settings(
            max_examples=examples,
            stateful_step_count=25,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        ),
    )
    assert len(+landed) >= 6, landed  # Refusing everything would keep the invariants too.
