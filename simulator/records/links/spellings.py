"""How alike a name on a list and a name in a scorecard are: `Jos Buttler` and `JC Buttler`."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import permutations

from rapidfuzz import fuzz

from simulator.league.names import normalised

Name = tuple[str, ...]

_MOHAMMAD = re.compile(r"m[ou]hamm?[ae]d|mohd|md")
# Letters on which transliterations of one name differ.
_LOOSE = str.maketrans("wzqc", "vjkk", "aeiouyh")
_LONGEST_NAME = 8


@lru_cache(maxsize=1 << 16)
def parts(name: str) -> Name:
    """Words, and initials one by one."""
    found: list[str] = []
    for typed in name.replace(".", " ").split():
        for word in normalised(typed).split():
            if _MOHAMMAD.fullmatch(word) and typed != "MD":
                found.append("mohammad")
            elif typed.isupper() and len(word) <= (2 if name.isupper() else 6):
                found.extend(word)
            else:
                found.append(word)
    return tuple(found[-_LONGEST_NAME:])


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", (word[:1].translate(_LOOSE) or word[:1]) + word[1:].translate(_LOOSE))


def handles(name: Name) -> set[tuple[str, str]]:
    """Two names are worth comparing only if they share one: a word's sound with another part's initial, or it all."""
    pairs = {(sound(word), other[0]) for word, other in permutations(name, 2) if len(word) > 1}
    return pairs | {(sound("".join(name)), "")}


def _pair_off(ours: list[str], theirs: list[str], alike: Callable[[str, str], bool]) -> list[tuple[str, str]]:
    pairs = []
    for part in list(ours):
        if (other := next((other for other in theirs if alike(part, other)), None)) is not None:
            ours.remove(part)
            theirs.remove(other)
            pairs.append((part, other))
    return pairs


def _respelt(a: str, b: str) -> bool:
    if min(len(a), len(b)) < 3:
        return False
    return a.startswith(b) or b.startswith(a) or fuzz.ratio(a, b) >= (70 if sound(a) == sound(b) else 85)


def compare(listed: Name, recorded: Name, rarity: dict[str, float]) -> dict[str, float]:
    """What agrees and what is left over. `rarity` is of each sound among recorded names, from 0 to 1."""
    if "".join(listed) == "".join(recorded):
        listed = recorded
    ours, theirs = list(listed), list(recorded)
    same = _pair_off(ours, theirs, lambda a, b: a == b and len(a) > 1)
    respelt = _pair_off(ours, theirs, _respelt)
    initials = _pair_off(ours, theirs, lambda a, b: a[0] == b[0] and 1 in (len(a), len(b)))
    words = [rarity.get(sound(word), 1.0) for _, word in same + respelt]
    return {
        "rarest word": max(words, default=0.0),
        "two words": len(words) > 1,
        "second word": sorted(words)[-2] if len(words) > 1 else 0.0,
        "same name": sorted(listed) == sorted(recorded),
        "usual form": len(listed) > 1
        and len(recorded[0]) == 1
        and (listed[0][0], listed[-1]) == (recorded[0], recorded[-1]),
        "sounds other": sum(sound(a) != sound(b) for a, b in respelt),
        "respelt": len(respelt),
        "initials": min(len(initials), 2),
        "same start": listed[0][0] == recorded[0][0],
        "same end": _respelt(listed[-1], recorded[-1]) or listed[-1] == recorded[-1],
        "listed word left": any(len(part) > 1 for part in ours),
        "recorded word left": any(len(part) > 1 for part in theirs),
        "clash": bool(ours and theirs),
        "initials left": any(len(part) == 1 for part in ours + theirs),
    }
