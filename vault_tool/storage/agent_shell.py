"""Telling an agent's shell from the owner's terminal."""

import os
import sys
from typing import TextIO

# Set only for commands that the agent itself runs, which may be on a pseudo-terminal.
_CERTAIN = ("CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT")
# Editors and desktop apps set these in people's terminals too.
_LIKELY = ("CLAUDECODE", "OPENCODE", "AGENT")
AGENT_SHELLS = (*_CERTAIN, *_LIKELY)


def is_owners_terminal(stream: TextIO | None) -> bool:
    """Whether a person, and not an agent or a pipe, is at the other end of a stream."""
    if stream is None or not stream.isatty() or any(map(os.environ.get, _CERTAIN)):
        return False
    if sys.platform == "win32":  # There `isatty` is true for NUL too, which has no console mode.
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def in_agent_shell() -> bool:
    """Whether the environment shows that an agent started this command."""
    return any(map(os.environ.get, AGENT_SHELLS)) and not is_owners_terminal(sys.stdin)
