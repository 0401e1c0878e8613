"""Splitting Chinese text into words, with jieba."""

import warnings
from functools import cache
from typing import Any


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    # Its own start-up logs, and loads a marshalled file from the shared temporary folder, yet is no quicker.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def words(han_text: str) -> list[str]:
    """The words of a run of Chinese characters. Latin text does not belong here: jieba splits `café`."""
    return list(_tokenizer().cut(han_text)) if han_text else []
