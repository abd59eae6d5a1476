"""Errors for bad input, which the user can correct."""

from collections.abc import Callable, Iterable


class UserError(Exception):
    """Bad input. The command line prints the message alone and exits with status 2."""


def unknown_name_error(
    kind: str, given: str, choices: Iterable[str], likeness: Callable[[str], float] | None = None
) -> UserError:
    """The one-line error for a name that is not among `choices`, with the nearest by spelling or by `likeness`."""
    from rapidfuzz import fuzz, utils  # only a mistake pays for the import

    def by_spelling(choice: str) -> float:
        return fuzz.WRatio(given, choice, processor=utils.default_process)

    near = sorted(dict.fromkeys(choices), key=likeness or by_spelling, reverse=True)
    if len(near) <= 12:
        return UserError(f"Unknown {kind} {given!r}. Nearest first: {', '.join(near)}.")
    return UserError(f"Unknown {kind} {given!r}. Nearest: {', '.join(near[:3])}.")


def check_format(where: object, given: object, known: int) -> None:
    """Refuses what a user has stored in a format that this release does not read."""
    if str(given) != str(known):
        raise UserError(f"{where}: is in format {given!r}, and this Warroom reads format {known}. Upgrade Warroom.")
