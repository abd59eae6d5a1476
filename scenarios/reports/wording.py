"""How names and values are written for people, in every rendering."""

import re
from collections.abc import Iterable, Mapping

# Control codes, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CAPITALS = {"mvp", "pbt", "pbw", "pex", "rtm", "xi", "ipl", "roc", "auc", "crps", "mae", "rmse", "cpu", "t20", "pp"}
_FEMININE = {"he": "she", "his": "her", "him": "her", "himself": "herself"}
# Starts a line that holds the user's own words.
SCOUTS_NOTES = "Your scouts' notes:"
# Quoted text, or else a pronoun that stands alone. Next to a capitalised word, He or Him may be part of a name.
_PRONOUN = re.compile(
    r"""`[^`]*`|"[^"]*"|(?<![^\s(])(?:he|his|him|himself)\b(?![-_/]|\.\w)"""
    r"|(?:^|(?<=[.:?] ))(?:He|His)(?= [a-z]| T20| Test)"
)


def version() -> str:
    """The installed version of Warroom."""
    from importlib import metadata

    return metadata.version("ipl-warroom")


def printable(line: str) -> str:
    """The line with a space in place of each control character, so that a terminal shows it as it is."""
    return _UNPRINTABLE.sub(" ", line)


def text(value: object) -> str:
    """A cell that is not a number: a list is joined by commas."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(map(str, value))
    return str(value)


def of_a_woman(sentence: str) -> str:
    """One of our own sentences about a player, with feminine pronouns."""

    def feminine(found: re.Match[str]) -> str:
        word = _FEMININE.get(found[0].lower(), found[0])
        return word.capitalize() if found[0][0].isupper() else word

    return sentence if sentence.startswith(SCOUTS_NOTES) else _PRONOUN.sub(feminine, sentence)


def heading(name: str) -> str:
    """A name in code as words: `roc_area` reads `ROC area`."""
    line = " ".join(word.upper() if word in _CAPITALS else word for word in name.split("_"))
    return printable(line[:1].upper() + line[1:])


def provenance(facts: Mapping[str, str | int]) -> dict[str, str]:
    """What reproduces a result, with the version that gave it."""
    return {heading(name): printable(str(value)) for name, value in {**facts, "version": version()}.items()}
