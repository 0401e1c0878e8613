"""Many writers and readers at once."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mcp

from vault_tool.writing import commit as landing

PAGE = "facts/projects/orders.md"


def command(site, *args):
    done = subprocess.run(
        [sys.executable, "-m", "vault_tool", "--vault", site.root, "--json", *args],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


async def append_over_mcp(site, lines):
    async def approve(context, request):
        fields = request.requested_schema["properties"]
        return mcp.types.ElicitResult(action="accept", content=dict.fromkeys(fields, True))

    arguments = ["-m", "vault_tool", "--vault", str(site.root), "mcp"]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with mcp.Client(server, elicitation_callback=approve) as client:
        calls = [client.call_tool("wiki_update", {"page": "orders", "text": line}) for line in lines]
        return [result.content[0].text for result in await asyncio.gather(*calls)]


def test_eight_processes_and_a_server_lose_no_acknowledged_write(orders):
    def writer(number):
        return [
            command(orders, "page", "append", "orders", f"Line {number}-{n}.", "--yes")["commit"]
            for n in range(2)
        ]

    def reader(*args):
        while not all(job.done() for job in jobs):
            command(orders, *args)

    served = [f"Served {n}." for n in range(3)]
    with ThreadPoolExecutor(12) as pool:
        server = pool.submit(asyncio.run, append_over_mcp(orders, served))
        jobs = [pool.submit(writer, number) for number in range(8)]
        readers = [pool.submit(reader, *args) for args in (["search", "orders"], ["facts", "orders"])]
        commits = {commit for job in jobs for commit in job.result()}
        assert [job.result() for job in readers] == [None, None]
    assert all("commit" in reply for reply in server.result()), server.result()
    text = orders.read(PAGE)
    assert [text.count(line) for line in served] == [1] * 3
    assert [text.count(f"Line {number}-{n}.") for number in range(8) for n in range(2)] == [1] * 16
    assert len(commits) == 16 and commits <= set(orders.git("rev-list", "HEAD").split())
    assert orders.git("status", "--porcelain") == "" and orders.ok("verify", "--strict")["ok"]


def test_an_editor_that_saves_just_before_the_commit_loses_nothing(orders, monkeypatch):
    real = landing._Committer.commit

    def commit(*args):
        orders.write(PAGE, orders.read(PAGE) + "\nTyped meanwhile.\n")
        return real(*args)

    monkeypatch.setattr(landing._Committer, "commit", commit)
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    orders.up()
    assert "Typed meanwhile." in orders.read(PAGE) and "Typed meanwhile." not in orders.git(
        "show", f"HEAD:{PAGE}"
    )
    assert orders.facts("orders", "version")["2.0.0"] == "active"


def test_a_corrupt_cache_does_not_stop_a_write(orders):
    for path in (orders.root / ".wiki").iterdir():
        path.write_bytes(b"\xff" * 5000)
    orders.write(".wiki/journal.json", '{"run": "half')
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    assert orders.up()["commit"] and orders.ok("search", "2.0.0")["hits"][0]["path"] == PAGE
