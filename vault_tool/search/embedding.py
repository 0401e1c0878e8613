"""Turning texts into vectors, with the endpoint or the local model that `model.toml` names."""

import functools
import importlib
import json
import math
import os
import re
import threading
from array import array
from typing import Any, NamedTuple

from vault_tool.model.errors import BadInput, WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.user_config import config_dir, read_table

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXT_KEYS = ("model", "base_url", "key_env", "query_prefix", "document_prefix")
_ADDRESS = re.compile(r"https?://(?P<host>\[[\da-fA-F:]+\]|[A-Za-z0-9_.-]+)(?::\d{1,5})?(?:/[!-~]*)?\Z")
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_BATCH = 32  # Texts in a request.
_MODEL_LOCK = threading.Lock()  # Its tokenizer serves one thread at a time.


class EmbeddingFailed(WikiError):
    """No vectors can be had. Search goes on by words."""


class Embedder(NamedTuple):
    """The table `[embeddings]` of `model.toml`. Without `base_url`, the model runs in this process."""

    model: str = DEFAULT_MODEL
    base_url: str = ""
    key_env: str = ""
    timeout: float = 60
    query_prefix: str = ""  # Some models are trained to see `query: ` and the like.
    document_prefix: str = ""

    @property
    def identity(self) -> str:
        """What a document's vector depends on, beside its text."""
        return f"{self.base_url} {self.model} {self.document_prefix}"

    def embed(self, texts: list[str]) -> "list[array[float]]":
        """Return a vector of length 1 for each text, from which secrets must be gone already."""
        ask = _from_endpoint if self.base_url else _from_local_model
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return [vector for batch in batches for vector in ask(self, batch)]


def configured_embedder() -> Embedder:
    """Read the settings from the user's own directory, so that a cloned vault can contact nothing."""
    path = config_dir() / "model.toml"
    try:
        table = read_table(path).get("embeddings", {})
    except (BadInput, OSError) as error:
        raise EmbeddingFailed(str(error)) from None
    if not isinstance(table, dict):
        raise EmbeddingFailed(msg("{path}: `embeddings` must be a table.", path=path))
    for key, value in table.items():
        is_timeout = key == "timeout" and type(value) in (int, float) and 0 < value < 86_400
        if not is_timeout and not (key in _TEXT_KEYS and isinstance(value, str)):
            raise EmbeddingFailed(
                msg("{path}: `embeddings.{key}` is unknown or has a wrong value.", path=path, key=key)
            )
    embedder = Embedder(**table)
    if embedder.base_url and not (_ADDRESS.match(embedder.base_url) and table.get("model")):
        raise EmbeddingFailed(
            msg("{path}: [embeddings] needs an http:// or https:// base_url, and a model.", path=path)
        )
    if embedder.key_env and not re.fullmatch(r"[!-~]+", os.environ.get(embedder.key_env, "").strip()):
        # Not by name: the key itself is sometimes written there by mistake.
        raise EmbeddingFailed(
            msg("The variable that embeddings.key_env names in {path} holds no key.", path=path)
        )
    return embedder


def _unit(numbers: list[float]) -> "array[float]":
    length = math.hypot(*numbers)
    if not 0 < length < math.inf:
        raise ValueError("not a vector")
    return array("f", [number / length for number in numbers])


def _from_endpoint(embedder: Embedder, texts: list[str]) -> "list[array[float]]":
    # The `openai` package takes longer to import than a whole search.
    import http.client
    import urllib.request

    from vault_tool.model.splice import splice
    from vault_tool.privacy.secrets import find_contacts

    sent = [splice(text, ((found.start, found.end, "…") for found in find_contacts(text))) for text in texts]
    headers = {"Content-Type": "application/json", "User-Agent": "wiki"}
    if embedder.key_env:
        headers["Authorization"] = f"Bearer {os.environ[embedder.key_env].strip()}"
    url = f"{embedder.base_url.rstrip('/').removesuffix('/embeddings')}/embeddings"
    body = json.dumps({"model": embedder.model, "input": sent}).encode()
    # With no handler for redirects, the text and the key go to this address alone.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.HTTPSHandler() if url[4] == "s" else urllib.request.HTTPHandler())
    if (address := _ADDRESS.match(url)) and address["host"] not in _LOOPBACK:
        opener.add_handler(urllib.request.ProxyHandler())
    try:
        with opener.open(urllib.request.Request(url, body, headers), timeout=embedder.timeout) as response:
            if response.status != 200:  # Its text may repeat the key.
                raise EmbeddingFailed(
                    msg("The embeddings endpoint answered with HTTP {status}.", status=response.status)
                )
            rows = sorted(json.load(response)["data"], key=lambda row: row.get("index", 0))
        vectors = [_unit(row["embedding"]) for row in rows]
        if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1:
            raise ValueError("not a vector for each text")
    except TimeoutError:
        raise EmbeddingFailed(
            msg("The embeddings endpoint took more than {timeout} seconds.", timeout=embedder.timeout)
        ) from None
    except (OSError, http.client.HTTPException):
        raise EmbeddingFailed(
            msg("The embeddings endpoint cannot be reached at {base_url}.", base_url=embedder.base_url)
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise EmbeddingFailed(msg("The embeddings endpoint sent something other than embeddings.")) from None
    return vectors


@functools.cache
def _local_model(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    importlib.import_module("transformers.utils.logging").disable_progress_bar()
    try:
        return SentenceTransformer(name, local_files_only=True)  # The network is for the first use only.
    except OSError:
        return SentenceTransformer(name)


def _from_local_model(embedder: Embedder, texts: list[str]) -> "list[array[float]]":
    try:
        with _MODEL_LOCK:
            model = _local_model(os.path.expanduser(embedder.model))
            return [_unit(row) for row in model.encode(texts, show_progress_bar=False).tolist()]
    except ImportError:
        raise EmbeddingFailed(
            msg("search.semantic needs an [embeddings] endpoint in model.toml, or wiki's extra `semantic`.")
        ) from None
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise EmbeddingFailed(
            msg("The model {model} cannot be loaded ({cause}).", model=embedder.model, cause=cause)
        ) from None
