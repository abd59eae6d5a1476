"""Mistakes that the user can mend."""

from collections.abc import Iterable


class UserError(Exception):
    """Bad input. The command line prints the message alone and exits with status 2."""


def unknown(kind: str, given: str, choices: Iterable[str]) -> UserError:
    """The one-line error for a name that is not among `choices`, with the nearest of them."""
    from rapidfuzz import fuzz, process, utils  # only a mistake pays for the import

    names = list(dict.fromkeys(choices))
    near = process.extract(given, names, scorer=fuzz.WRatio, processor=utils.default_process, limit=len(names))
    if len(names) <= 12:
        return UserError(f"Unknown {kind} {given!r}. Nearest first: {', '.join(name for name, _, _ in near)}.")
    return UserError(f"Unknown {kind} {given!r}. Nearest: {', '.join(name for name, _, _ in near[:3])}.")


def check_format(where: object, given: object, known: int) -> None:
    """Refuses what a user has stored in a format that this release does not read."""
    if str(given) != str(known):
        raise UserError(f"{where}: is in format {given!r}, and this Warroom reads format {known}. Upgrade Warroom.")
