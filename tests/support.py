"""A real vault beside a real source folder, driven through the command line."""

import io
import json
import re
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from vault_tool.cli.main import main
from vault_tool.storage.vault_dir import open_vault


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def wiki(*args):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([str(arg) for arg in args])
    return Result(code, out.getvalue(), err.getvalue())


def git(folder, *args):
    """git as the owner runs it."""
    owner = ["-c", "user.name=Owner", "-c", "user.email=owner@example.com", "-c", "core.quotepath=false"]
    done = subprocess.run(["git", "-C", str(folder), *owner, *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def files_of(folder):
    """Every file's bytes, apart from git's and the cache's."""
    found = ((path.relative_to(folder), path) for path in folder.rglob("*") if path.is_file())
    return {name.as_posix(): p.read_bytes() for name, p in found if name.parts[0] not in (".git", ".wiki")}


def fake_token():
    return "ghp_" + "a1B2c3D4e5F6" * 3


class Site:
    def __init__(self, root: Path, code: Path):
        self.root, self.code = root, code

    @classmethod
    def make(cls, folder, *options):
        site = cls(folder / "vault", folder / "code")
        site.code.mkdir(parents=True, exist_ok=True)
        made = wiki("init", site.root, "--owner", "Test Owner", "--source", site.code, *options)
        assert made.code == 0, made.err
        return site

    @property
    def vault_dir(self):
        return open_vault(self.root)

    def run(self, *args):
        return wiki("--vault", self.root, *args)

    def ok(self, *args):
        """The JSON of a command that must succeed."""
        result = self.run("--json", *args)
        assert result.code == 0, result.err + result.out
        return result.json

    def up(self, *options):
        return self.ok("up", *options)

    def claim(self, *claims, options=()):
        path = put(self.root.parent / "claims.jsonl", "".join(json.dumps(claim) + "\n" for claim in claims))
        return self.up("--claims", path, *options)

    def source(self, path, content):
        return put(self.code / path, content)

    def write(self, path, content):
        return put(self.root / path, content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def items(self):
        return self.ok("inbox")["items"]

    def tick(self, item, choice="approve"):
        box = re.compile(rf"(### {item['id']} .*?- \[) (\] {choice})", re.DOTALL)
        text, count = box.subn(r"\1x\2", self.read("_system/inbox.md"), count=1)
        assert count
        self.write("_system/inbox.md", text)

    def facts(self, entity, attribute):
        """Each value's status. One that came back from History counts as it stands now."""
        found = reversed(self.ok("facts", entity)["facts"])
        return {f["value"]: f["status"] for f in found if f["attribute"] == attribute}

    def git(self, *args):
        return git(self.root, *args)

    def state(self):
        """All that a rollback must restore."""
        return files_of(self.root), self.git("rev-parse", "HEAD"), self.git("ls-files", "--stage")
