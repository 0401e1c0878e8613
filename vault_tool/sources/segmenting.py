"""Word boundaries in Chinese."""

import contextlib
import warnings
from functools import cache
from typing import Any


@cache
def _tokenizer() -> Any:
    import platformdirs

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(60)
    tokenizer = jieba.Tokenizer()
    # jieba loads its cache with marshal, so it must not lie where other users can write.
    folder = platformdirs.user_cache_path("wiki", appauthor=False)
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    tokenizer.tmp_dir = str(folder)
    return tokenizer


def words(han_text: str) -> list[str]:
    """The words of a run of Chinese characters. Latin text does not belong here: jieba splits `café`."""
    return list(_tokenizer().cut(han_text)) if han_text else []
