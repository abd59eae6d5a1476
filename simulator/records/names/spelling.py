"""How a name is split into words and initials, and when two names fit: `Jos Buttler` and `JC Buttler`.

`fits` is the strict test, for looking up a name that a user types. `compare` measures partial agreement, for linking
records, where spellings may differ.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import permutations

from simulator.league.names import normalised, without_tags

# A name split into lower-case words and single initials: ("j", "c", "buttler").
Name = tuple[str, ...]

# A team or a note after a name. Digits are left, because Cricsheet numbers namesakes: Harmeet Singh (2).
_REMARK = re.compile(r"\([^()\d]*\)")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")
_MOHAMMAD = re.compile(r"m[ou]hamm?[ae]d|mohd|md")
# Letters on which transliterations of one name differ.
_PHONETIC = str.maketrans("wzqc", "vjkk", "aeiouyh")
_MAX_PARTS = 8


def written_out(text: str) -> str:
    """A name as typed, with the given name first and without tags or remarks in brackets."""
    return " ".join(reversed(_REMARK.sub(" ", without_tags(text)).split(",", 1))).strip()


def words(name: str) -> list[str]:
    """The normalised words of a name, with run-together initials left as one word."""
    return normalised(name).split()


@lru_cache(maxsize=1 << 16)
def parts(name: str) -> Name:
    """Split a name into words and single initials. A short word in capitals is initials, as in `MS Dhoni`."""
    found: list[str] = []
    for typed in name.replace(".", " ").split():
        for word in words(typed):
            if _MOHAMMAD.fullmatch(word) and typed != "MD":
                found.append("mohammad")
            elif typed.isupper() and len(word) <= (2 if name.isupper() else 6):
                found.extend(word)
            else:
                found.append(word)
    return tuple(found[-_MAX_PARTS:])


def typed_parts(name: str) -> Name:
    """Like `parts`, for text whose case cannot be trusted: a word without vowels is initials, as in `ms dhoni`."""
    found = parts(name.upper() if name.islower() else name)
    return tuple(part for word in found for part in (word if _CONSONANTS.fullmatch(word) else [word]))


def fits(typed: Name, name: Name, *, spelt_out: bool) -> bool:
    """Whether the surnames are equal, and each other word or initial typed fits its own part of `name`, from the first.

    If `spelt_out`, a word may stand for an initial, provided that no word of the name is then left out: `Mahendra
    Dhoni` fits `MS Dhoni`, but `Kuldeep Singh` does not fit `K Ajay Singh`.
    """
    if min(len(typed), len(name)) < 2 or typed[-1] != name[-1]:
        return False

    def in_order(fit: Callable[[str, str], bool]) -> bool:
        rest = iter(name[1:-1])
        return fit(typed[0], name[0]) and all(any(fit(ours, theirs) for theirs in rest) for ours in typed[1:-1])

    if in_order(lambda ours, theirs: ours in (theirs, theirs[0])):
        return True
    has_every_word = all(part in typed for part in name if len(part) > 1)
    return spelt_out and has_every_word and in_order(lambda ours, theirs: theirs in (ours, ours[0]))


def similarity(one: str, other: str) -> float:
    """A score from 0 to 200 for ranking suggestions: RapidFuzz's ratio of the whole names plus its weighted ratio.

    By the weighted ratio alone, every long name with a Singh in it would be near to every other.
    """
    from rapidfuzz import fuzz  # only a mistake pays for the import

    return fuzz.ratio(normalised(one), normalised(other)) + fuzz.WRatio(normalised(one), normalised(other))


@lru_cache(maxsize=1 << 16)
def phonetic_code(word: str) -> str:
    """A phonetic code, like Soundex: without vowels after the first letter or doubled letters, and with w as v."""
    return re.sub(r"(.)\1+", r"\1", (word[:1].translate(_PHONETIC) or word[:1]) + word[1:].translate(_PHONETIC))


def blocking_keys(name: Name) -> set[tuple[str, str]]:
    """Blocking keys for record linkage: two names are compared only if they share a key.

    A key is the phonetic code of one word with the initial of another part, or the code of the whole name.
    """
    pairs = {(phonetic_code(word), other[0]) for word, other in permutations(name, 2) if len(word) > 1}
    return pairs | {(phonetic_code("".join(name)), "")}


def _pair_off(ours: list[str], theirs: list[str], alike: Callable[[str, str], bool]) -> list[tuple[str, str]]:
    """Greedily pair the parts that are `alike`, removing them from both lists."""
    pairs = []
    for part in list(ours):
        if (other := next((other for other in theirs if alike(part, other)), None)) is not None:
            ours.remove(part)
            theirs.remove(other)
            pairs.append((part, other))
    return pairs


@lru_cache(maxsize=1 << 16)
def _is_variant(a: str, b: str) -> bool:
    """Whether two words could be spellings of one, or one a short form of the other."""
    from rapidfuzz import fuzz

    if min(len(a), len(b)) < 3:
        return False
    return (
        a.startswith(b) or b.startswith(a) or fuzz.ratio(a, b) >= (70 if phonetic_code(a) == phonetic_code(b) else 85)
    )


def compare(listed: Name, recorded: Name, rarity: Mapping[str, float]) -> dict[str, float]:
    """Features of how far two names agree, for the linking model, whose weights are stored under these keys.

    Equal words are paired first, then variant spellings, then initials. `rarity` is from 0 to 1 for each phonetic code.
    """
    if "".join(listed) == "".join(recorded):
        listed = recorded
    ours, theirs = list(listed), list(recorded)
    same = _pair_off(ours, theirs, lambda a, b: a == b and len(a) > 1)
    respelt = _pair_off(ours, theirs, _is_variant)
    initials = _pair_off(ours, theirs, lambda a, b: a[0] == b[0] and 1 in (len(a), len(b)))
    rarities = [rarity.get(phonetic_code(word), 1.0) for _, word in same + respelt]
    return {
        "rarest word": max(rarities, default=0.0),
        "two words": len(rarities) > 1,
        "second word": sorted(rarities)[-2] if len(rarities) > 1 else 0.0,
        "same name": sorted(listed) == sorted(recorded),
        "usual form": len(listed) > 1
        and len(recorded[0]) == 1
        and (listed[0][0], listed[-1]) == (recorded[0], recorded[-1]),
        "sounds other": sum(phonetic_code(a) != phonetic_code(b) for a, b in respelt),
        "respelt": len(respelt),
        "initials": min(len(initials), 2),
        "same start": listed[0][0] == recorded[0][0],
        "same end": _is_variant(listed[-1], recorded[-1]) or listed[-1] == recorded[-1],
        "listed word left": any(len(part) > 1 for part in ours),
        "recorded word left": any(len(part) > 1 for part in theirs),
        "clash": bool(ours and theirs),
        "initials left": any(len(part) == 1 for part in ours + theirs),
    }
