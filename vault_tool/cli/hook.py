"""`wiki agent hook`: a project's brief, in the form that a starting agent takes from a hook."""

import json
import os
import shlex
import sys
import threading
from concurrent.futures import Future
from contextlib import chdir
from pathlib import Path
from typing import Any

import click

from vault_tool.agents.project import is_in_a_source
from vault_tool.cli.session import Session, printable
from vault_tool.index.cache import Cache
from vault_tool.model.errors import NotFound, WikiError
from vault_tool.model.messages import msg

PATIENCE = 5.0  # Seconds.
_BUDGET = 800  # Tokens. Agents move context of more than 2,500 to a file.


def run_hook(session: Session) -> None:
    """Print the brief if it is ready in time. A failure is only a warning, so that the agent starts."""
    reply: Future[dict[str, Any]] = Future()

    def work() -> None:
        try:
            reply.set_result(_reply(session, _event()))
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        if found := reply.result(PATIENCE):
            click.echo(json.dumps(found))
    except TimeoutError:
        session.warn(msg("The brief was not ready in time. `wiki brief` shows it."))
        os._exit(0)  # The thread may hold standard input, which a normal exit would wait for.
    except NotFound:
        pass
    except Exception as error:
        from vault_tool.privacy.secrets import redact

        session.warn(redact(error.message if isinstance(error, WikiError) else repr(error)))


def _event() -> dict[str, Any]:
    """What the agent sent. Without it, the working directory serves."""
    try:
        event = {} if sys.stdin is None or sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
    except ValueError:
        return {}
    return event if isinstance(event, dict) else {}


def _reply(session: Session, event: dict[str, Any]) -> dict[str, Any]:
    folder = event.get("cwd") or next(iter(event.get("workspace_roots") or ()), ".")
    if session.vault:  # A relative one starts where the hook was started.
        session.vault = os.path.abspath(os.path.expanduser(session.vault))
    if not os.path.isdir(folder):
        return {}
    with chdir(folder):
        if not is_in_a_source(session.vault_dir, Path.cwd()):
            return {}
        from vault_tool.pages.brief import brief

        with Cache(session.vault_dir) as cache:  # `session.cache` would also clear up an interrupted write.
            cache.refresh()
            text = brief(cache, budget=_BUDGET).text
    context = f"The owner's knowledge vault says this about the project.\n\n{printable(text)}"
    if session.vault:
        context += f"\nRun its commands as `{shlex.join(['wiki', '--vault', session.vault])} …`."
    if event.get("hook_event_name") == "sessionStart":  # Cursor.
        return {"additional_context": context}
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}
