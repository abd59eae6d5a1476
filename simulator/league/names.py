"""Names and words, made fit for comparing."""

import re
import unicodedata
from functools import lru_cache

_DROPPED = re.compile("[\u0300-\u036f'’`]")


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, for comparing."""
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split())


def squeezed(text: str) -> str:
    """`plain` without its spaces, so that `all rounder` is `Allrounder`."""
    return plain(text).replace(" ", "")
