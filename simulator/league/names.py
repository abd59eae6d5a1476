"""Normalising names and other text, so that they can be compared."""

import re
import unicodedata
from functools import lru_cache

_DROPPED = re.compile("[\u0300-\u036f'’`]")
_MARKS = re.compile(r"[*†‡^©✈\ufe0f]|\[\w{1,2}\]")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# A country's or team's code, such as IND or RCB.
_CODE = re.compile("[A-Z]{2,5}")
_TAGS = set(
    """c vc capt captain vicecaptain vice w wk wkt keeper wicket wicketkeeper cwk sub ip impact impactplayer impactsub
    r retained rtm traded injured replacement o os overseas capped uncapped u bat batter batsman bowl bowler ar all
    rounder allrounder women asia afr world ind aus eng nz sa rsa wi sl ban afg pak ire zim india australia england
    newzealand southafrica westindies srilanka bangladesh afghanistan pakistan ireland zimbabwe netherlands scotland
    nepal namibia""".split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 16)
def normalised(text: str) -> str:
    """Lower-case words without accents or punctuation, for comparing."""
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split())


def compacted(text: str) -> str:
    """`normalised` without its spaces, so that `all rounder` is `Allrounder`."""
    return normalised(text).replace(" ", "")


def _parts(bracketed: str) -> list[str]:
    return [part.strip() for part in re.split(r"[/,&+-]| and | by | to ", bracketed) if part.strip()]


def tags(name: str) -> list[str]:
    """What stands in a name's brackets, in parts: `(c/wk) (IND)` gives c, wk and IND."""
    return [part for bracketed in _BRACKETS.findall(name) for part in _parts(bracketed)]


def _is_tag(text: str) -> bool:
    parts = _parts(text)
    return all(compacted(part) in _TAGS or (_CODE.fullmatch(part) and part not in ("JR", "SR")) for part in parts)


def without_tags(name: str) -> str:
    """A name without marks such as `(c)`, `(c/wk)`, `(IND)`, `[1]`, `*` and a dagger.

    Other brackets stay, because they may tell namesakes apart: `Harmeet Singh (2)`, `Rahul Sharma (Delhi)`.
    """
    bare = _BRACKETS.sub(lambda found: " " if _is_tag(found[1]) else found[0], _MARKS.sub(" ", name))
    return " ".join(bare.split()) or name
