"""Asking the model that the user configured. Only this and search/embedding.py open a connection."""

import json
import os
import re
import time
from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from vault_tool.intake.replies import list_in, text_of, was_cut
from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.model.messages import msg
from vault_tool.model.splice import splice
from vault_tool.model.terms import Channel
from vault_tool.privacy.secrets import find_contacts, redact
from vault_tool.storage.user_config import config_dir, read_table
from vault_tool.writing.approval import Caller

_KEYS: dict[str, Any] = {"base_url": str, "model": str, "key_env": str, "timeout": int | float}
_SETUP = msg('Write base_url = "…" and model = "…" there, and key_env = "NAME" if a variable holds a key.')
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_HEADERS |= {"x-stainless-raw-response"}  # `openai` reads it back, to hand over the response unparsed.
AGAIN = msg("Nothing was changed; run the command again.")
_LONGER = msg("Give the model a longer context (in Ollama, OLLAMA_CONTEXT_LENGTH), or choose another.")
_CREDIT = (msg("has no credit or quota left"), msg("Top up the account, or choose another model."))
_KEY = msg("Check the key in the variable that key_env names in model.toml.")
_ADDRESS = msg("Check `base_url` and `model` in model.toml.")
# What does not pass with time, by HTTP status: the cause, and what mends it.
_LASTING = {
    401: (msg("refused the key"), _KEY),
    402: _CREDIT,
    403: (msg("is not open to this key or region"), _KEY),
    404: (msg("was not found"), _ADDRESS),
}


class ModelFailed(WikiError):
    """The request to the model failed."""

    def __init__(self, why: str, hint: str = AGAIN) -> None:
        super().__init__(msg("The model {why}.", why=why), hint=hint)


class BadReply(ModelFailed):
    """The model's reply is unusable. The endpoint works, so another request may succeed."""


class PromptTooLong(BadReply):
    """The model refused the prompt's length, or saw only part of it. A shorter one may succeed."""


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
        raise Refused(msg("The channel {read} writes nothing, so no model is asked.", read=Channel.READ))
    path = config_dir() / "model.toml"
    table = read_table(path)
    table.pop("embeddings", None)  # For search by meaning.
    if not table.get("base_url") or not table.get("model"):
        raise BadInput(msg("No model is configured in {path}.", path=path), hint=_SETUP)
    for key, value in table.items():
        if key not in _KEYS or not isinstance(value, _KEYS[key]) or (key == "timeout" and not value > 0):
            raise BadInput(
                msg("{path}: `{key}` is unknown or has a wrong value.", path=path, key=key), hint=_SETUP
            )
    endpoint = Endpoint(**table)
    if not re.match(r"https?://(?:\[[\da-fA-F:]+\]|[\w.-]+)(?::\d{1,5})?(?:/\S*)?\Z", endpoint.base_url):
        raise BadInput(msg("{path}: base_url must be an http:// or https:// address.", path=path))
    if endpoint.key_env and not re.fullmatch(r"[!-~]+", os.environ.get(endpoint.key_env, "").strip()):
        # Not by name: the key itself is sometimes written there by mistake.
        raise BadInput(msg("The variable that key_env names in {path} holds no key.", path=path))
    return endpoint


def ask(endpoint: Endpoint, instructions: str, text: str, key: str, allowed: Collection[str]) -> list[Any]:
    """Send redacted text to the model, and return the reply's list under `key`. Do not hold the lock."""
    reply = _complete(endpoint, instructions, without_contacts(redact(text, allowed)))
    found = list_in(reply, key)
    if found is None:
        raise BadReply(msg("did not reply with a JSON list of {key}", key=key))
    return found


def without_contacts(text: str) -> str:
    return splice(
        text, ((found.start, found.end, f"‹redacted {found.rule}›") for found in find_contacts(text))
    )


def _complete(endpoint: Endpoint, instructions: str, text: str) -> str:
    try:
        import openai
    except ImportError:
        raise BadInput(
            msg("--model needs the extra `model`."), hint=msg("Install wiki again as '.[model]'.")
        ) from None
    local = urlsplit(endpoint.base_url).hostname in _LOOPBACK
    key = os.environ[endpoint.key_env].strip() if endpoint.key_env else "none"

    def keep_own_headers(request: Any) -> None:
        """Drop the headers taken from OPENAI_* variables, which are meant for another service."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key}"

    hooks = {"request": [keep_own_headers]}
    try:
        with (
            openai.OpenAI(
                base_url=endpoint.base_url,
                api_key=key,
                timeout=endpoint.timeout,
                max_retries=1,
                http_client=openai.DefaultHttpxClient(
                    follow_redirects=False, trust_env=not local, event_hooks=hooks
                ),
            ) as client,
            client.chat.completions.with_streaming_response.create(
                model=endpoint.model,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
            ) as response,
        ):
            completion = json.loads(_body(response, endpoint.timeout))
        return _reply(completion, f"{instructions}\n{text}")
    except (openai.APITimeoutError, TimeoutError):
        raise ModelFailed(msg("did not answer within {timeout} seconds", timeout=endpoint.timeout)) from None
    except openai.APIConnectionError:
        raise ModelFailed(msg("could not be reached at {base_url}", base_url=endpoint.base_url)) from None
    except openai.APIStatusError as error:
        raise _refusal(error.status_code, str(error.body)) from None
    except (openai.OpenAIError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise ModelFailed(msg("sent something that is not a chat completion"), _ADDRESS) from None


def _body(response: Any, timeout: float) -> bytes:
    """Read a response within the timeout. A busy server sends blank lines, which reset a read timeout."""
    deadline, parts = time.monotonic() + timeout, []
    try:
        for part in response.iter_bytes():
            parts.append(part)
            if time.monotonic() > deadline:
                break
    except Exception:  # The errors of whichever HTTP library `openai` uses.
        if time.monotonic() < deadline:
            raise ModelFailed(msg("broke off its reply")) from None
    if time.monotonic() >= deadline:
        raise TimeoutError
    return b"".join(parts)


def _reply(completion: Any, prompt: str) -> str:
    """The text of a completion, if the model saw the whole prompt and finished."""
    if completion.get("error") and not completion.get("choices"):  # Gateways pass errors on under HTTP 200.
        code = completion["error"].get("code")
        raise _refusal(code if isinstance(code, int) else 502, str(completion["error"]))
    choice, seen = completion["choices"][0], (completion.get("usage") or {}).get("prompt_tokens")
    if isinstance(seen, int) and was_cut(prompt, seen):
        raise PromptTooLong(msg("saw only {seen} tokens of a longer text", seen=seen), _LONGER)
    match choice.get("finish_reason"):
        case "length":
            raise BadReply(msg("cut its reply short at its length limit"), _LONGER)
        case "content_filter":
            raise BadReply(msg("filtered its reply"), msg("Choose another model for this text."))
        case "insufficient_system_resource" | "error":
            raise BadReply(msg("broke off its reply"))
    return text_of(choice["message"].get("content"))


def _refusal(status: int, body: str) -> ModelFailed:
    """Name the cause of an HTTP error. Its own text is never shown, since it may repeat the key."""
    if status == 413 or (
        status == 400 and re.search(r"context.?(?:length|size|window)|too long", body, re.I)
    ):
        return PromptTooLong(msg("takes no text of this length (HTTP {status})", status=status), _LONGER)
    unpaid = re.search(r"insufficient.(?:quota|balance)|credit balance|arrearage|余额不足", body, re.I)
    if lasting := _CREDIT if unpaid else _LASTING.get(status):
        return ModelFailed(msg("{lasting} (HTTP {status})", lasting=lasting[0], status=status), lasting[1])
    if status == 429:
        return ModelFailed(msg("is over its rate limit (HTTP 429)"))
    passing = status >= 500 or status in (408, 409)
    return ModelFailed(msg("answered with HTTP {status}", status=status), AGAIN if passing else _ADDRESS)
