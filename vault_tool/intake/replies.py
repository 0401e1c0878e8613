"""Reading a model's reply: the JSON in it, and whether the model saw the whole prompt."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

_DECODER = json.JSONDecoder(parse_float=str, strict=False)  # 1.10 is a version, not 1.1.
_FENCED = re.compile(r"```\w*+(.*?)```", re.S)
_MOST_TRIES = 200
_SMALLEST_CONTEXT = 500  # A count below it is of the uncached part, or a placeholder.


def text_of(content: Any) -> str:
    """A message's text, which may come as a list of parts."""
    if isinstance(content, list):
        return "".join(
            part["text"] for part in content if part.get("type", "text") in ("text", "output_text")
        )
    return str(content or "")


def list_in(reply: str, key: str) -> list[Any] | None:
    """The list under `key`, or a bare list, whatever reasoning, fence or sentences stand around it."""
    answer = re.split(r"</think(?:ing)?>", reply, maxsplit=1)[-1]
    if answer.lstrip().startswith("<think"):
        return None  # It never got past its reasoning.
    for text in (reply, answer, *reversed(_FENCED.findall(answer))):
        with suppress(ValueError, RecursionError):
            value = _DECODER.decode(text.strip())
            if isinstance(found := value.get(key) if isinstance(value, dict) else value, list):
                return found
    found, end = None, 0
    for opening in islice(re.finditer(r'\{\s*+"|\[\s*+\{', answer), _MOST_TRIES):
        with suppress(ValueError, RecursionError):
            if opening.start() >= end:
                value, end = _DECODER.raw_decode(answer, opening.start())
                listed = value.get(key) if isinstance(value, dict) else value
                found = listed if isinstance(listed, list) else found
    return found


def was_cut(prompt: str, counted: int) -> bool:
    """Whether a server that counted so many tokens of a prompt must have dropped part of it.

    It has if no tokenizer could be so brief, or if the count stops at a context's usual size.
    """
    if counted < _SMALLEST_CONTEXT:
        return False
    wide = len(re.findall(r"[\u3040-\u9fff\uac00-\ud7af]", prompt))
    words = len(re.findall(r"[A-Za-z\u00c0-\u052f]++|[0-9]{1,3}", prompt))
    fewest, most = 0.4 * wide + 0.95 * words, 1.5 * wide + (len(prompt) - wide) / 2.5
    at_a_limit = any(-6 <= counted - 2**power <= 2 for power in range(10, 21))
    return counted < fewest or (at_a_limit and counted < most)
