"""`wiki` on a real terminal."""

import os
import pty
import select
import subprocess
import sys
from contextlib import suppress

_PATIENCE = 60  # Seconds.


def on_terminal(site, *args, answers=()):
    """The exit code and the screen. Each answer is (prompt, reply); a reply may be a function."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "vault_tool", "--vault", str(site.root), *args]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen, seen, waiting = b"", 0, list(answers)
    try:
        with suppress(OSError):  # Linux reports the terminal's end as an error.
            while select.select([ours], [], [], _PATIENCE)[0] and (chunk := os.read(ours, 65536)):
                screen += chunk
                if waiting and waiting[0][0].encode() in screen[seen:]:
                    reply, seen = waiting.pop(0)[1], len(screen)
                    os.write(ours, f"{reply() if callable(reply) else reply}\n".encode())
        code = process.wait(_PATIENCE)
    finally:
        process.kill()
        os.close(ours)
    assert not waiting, screen.decode()
    return code, screen.decode()
