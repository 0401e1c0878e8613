"""Asking the model that the user configured. Only this and search/embedding.py open a connection."""

import json
import os
import re
from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.model.splice import splice
from vault_tool.model.terms import Channel
from vault_tool.privacy.secrets import find_contacts, redact
from vault_tool.storage.user_config import config_dir, read_table
from vault_tool.writing.approval import Caller

_KEYS: dict[str, Any] = {"base_url": str, "model": str, "key_env": str, "timeout": int | float}
_SETUP = 'Write base_url = "…" and model = "…" there, and key_env = "NAME" if a variable holds a key.'
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_WRAPPED = re.compile(r"(?:<think>.*?</think>\s*+)?+(?:```(?:json)?+(?P<fenced>.*)```|(?P<bare>.*))", re.S)


class ModelFailed(WikiError):
    """The request to the model failed."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The model {why}.", hint="Nothing was changed; run the command again.")


class BadReply(ModelFailed):
    """The model's reply is unusable. The endpoint works, so another request may succeed."""


class Endpoint(NamedTuple):
    """The settings in `model.toml`."""

    base_url: str
    model: str
    key_env: str = ""
    timeout: float = 120


def configured(caller: Caller) -> Endpoint:
    """Read and validate the model's settings.

    From the user's own directory, so that a cloned vault cannot have anything contacted.
    """
    if caller.chosen_channel() is Channel.READ:
        raise Refused(f"The channel {Channel.READ} writes nothing, so no model is asked.")
    path = config_dir() / "model.toml"
    table = read_table(path)
    table.pop("embeddings", None)  # For search by meaning.
    if not table.get("base_url") or not table.get("model"):
        raise BadInput(f"No model is configured in {path}.", hint=_SETUP)
    for key, value in table.items():
        if key not in _KEYS or not isinstance(value, _KEYS[key]) or (key == "timeout" and not value > 0):
            raise BadInput(f"{path}: `{key}` is unknown or has a wrong value.", hint=_SETUP)
    endpoint = Endpoint(**table)
    if not re.match(r"https?://(?:\[[\da-fA-F:]+\]|[\w.-]+)(?::\d{1,5})?(?:/\S*)?\Z", endpoint.base_url):
        raise BadInput(f"{path}: base_url must be an http:// or https:// address.")
    if endpoint.key_env and not re.fullmatch(r"[!-~]+", os.environ.get(endpoint.key_env, "").strip()):
        # Not by name: the key itself is sometimes written there by mistake.
        raise BadInput(f"The variable that key_env names in {path} holds no key.")
    return endpoint


def ask(endpoint: Endpoint, instructions: str, text: str, key: str, allowed: Collection[str]) -> list[Any]:
    """Send redacted text to the model, and return the reply's list under `key`. Do not hold the lock."""
    reply = _complete(endpoint, instructions, _without_contacts(redact(text, allowed)))
    wrapped = _WRAPPED.fullmatch(reply.strip())
    try:
        found = json.loads(wrapped["fenced"] or wrapped["bare"] or "", parse_float=str) if wrapped else None
    except (ValueError, RecursionError):
        found = None
    found = found.get(key) if isinstance(found, dict) else found
    if not isinstance(found, list):
        raise BadReply(f"did not reply with a JSON list of {key}")
    return found


def _without_contacts(text: str) -> str:
    return splice(
        text, ((found.start, found.end, f"‹redacted {found.rule}›") for found in find_contacts(text))
    )


def _complete(endpoint: Endpoint, instructions: str, text: str) -> str:
    try:
        import openai
    except ImportError:
        raise BadInput("--model needs the extra `model`.", hint="Install wiki again as '.[model]'.") from None
    local = urlsplit(endpoint.base_url).hostname in _LOOPBACK
    key = os.environ[endpoint.key_env].strip() if endpoint.key_env else "none"

    def keep_own_headers(request: Any) -> None:
        """Drop the headers taken from OPENAI_* variables, which are meant for another service."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key}"

    hooks = {"request": [keep_own_headers]}
    try:
        with openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=key,
            timeout=endpoint.timeout,
            max_retries=1,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not local, event_hooks=hooks
            ),
        ) as client:
            choice = client.chat.completions.create(
                model=endpoint.model,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
            ).choices[0]
            if choice.finish_reason in ("length", "content_filter"):
                raise BadReply("cut its reply short")
            return str(choice.message.content or "")
    except openai.APITimeoutError:
        raise ModelFailed(f"did not answer within {endpoint.timeout} seconds") from None
    except openai.APIConnectionError:
        raise ModelFailed(f"could not be reached at {endpoint.base_url}") from None
    except openai.RateLimitError:
        raise ModelFailed("is over its rate limit (HTTP 429)") from None
    except openai.APIStatusError as error:  # Its text may repeat the key.
        raise ModelFailed(f"answered with HTTP {error.status_code}") from None
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        raise ModelFailed("sent something that is not a chat completion") from None
