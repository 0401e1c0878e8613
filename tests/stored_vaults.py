"""Opens a vault that a release stored, beside its sources."""

import json
import subprocess

from support import Site, git


def open_stored(fixture, folder):
    site = Site(folder / "vault", folder / "code")
    git(folder, "init", "-q", "-b", "master", "vault")
    stream = (fixture / "vault.fast-export").read_bytes()
    subprocess.run(["git", "-C", site.root, "fast-import", "--quiet"], input=stream, check=True)
    site.git("reset", "-q", "--hard")
    for path, text in json.loads((fixture / "sources.json").read_text("utf-8")).items():
        site.source(path, text)
    site.ok("source", "add", site.code, "--name", "code")
    return site
