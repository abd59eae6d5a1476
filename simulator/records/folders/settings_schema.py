"""The Pydantic schemas of a user's `auction.toml`, and of the `[rules]` table that a what-if shares with it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import AfterValidator, BeforeValidator, Field
from typing_extensions import TypedDict

from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE, MONEYS, counted_in, crore, in_points, parse_money
from simulator.league.rules import KEEP_GROUPS, Rules
from simulator.records.files import cells
from simulator.records.files.cells import MAX_LAKH
from simulator.records.files.problems import Problems, warn
from simulator.records.files.validation import (
    AS_TEXT,
    Switch,
    Word,
    cell,
    collected,
    expecting,
    known_keys,
    one_of,
    read_by,
    validate,
)

# A bare number under these is more likely crore. They lie above the IPL's figures in crore (125, 18, 18 and 4), and
# below the WPL's in lakh.
_LIKELY_CRORE_UNDER = {
    "purse_limit_lakh": 200,
    "overseas_fee_cap_lakh": 50,
    "capped_slabs_lakh": 30,
    "uncapped_slab_lakh": 10,
}
# A game of points takes no amount from rules in rupees. Unless it says otherwise, bids rise by one point.
_POINTS_RULES: dict[str, Any] = {
    "increments_lakh": ((0, 1),),
    "purse_limit_lakh": None,
    "overseas_fee_cap_lakh": None,
    "capped_slabs_lakh": (),
    "uncapped_slab_lakh": 0,
}


def _date(value: object) -> date:
    if value == "":
        raise UserError("needs a line such as date = 2026-12-15.")
    held_on: date = cell(cells.day)(value)
    if not 2000 <= held_on.year <= 2200:
        raise UserError(f"{value} is not between the years 2000 and 2200.")
    return held_on


def _in_lakh(value: object, _: object) -> object:
    """Text needs its unit, and a bare number is lakh."""
    lakh = parse_money(str(value)) if isinstance(value, str) or in_points() else value
    if isinstance(lakh, float) and lakh % 1 > 0:
        raise UserError(f'{value} is not a whole number of lakh. If it is in crore, write "{value} cr".')
    if isinstance(lakh, int | float) and not 0 <= lakh <= MAX_LAKH:
        rupees = f" If it is in rupees, write {lakh / 100_000:g}." if lakh == value and lakh > 0 else ""
        raise UserError(f"{value} is not between 0 and {MAX_LAKH:,} lakh.{rupees}")
    return lakh


def _up_to(most: int) -> AfterValidator:
    def check(count: int) -> int:
        if not 0 <= count <= most:
            raise ValueError(f"{count} is not between 0 and the limit of {most:,}.")
        return count

    return AfterValidator(check)


_NO_LIMIT = BeforeValidator(lambda value: None if str(value).strip().lower() in ("none", "all", "null") else value)
_HYPHENS = AfterValidator(lambda word: word.replace("_", "-").replace(" ", "-"))
_PAIRS = BeforeValidator(lambda value: list(value.items()) if isinstance(value, Mapping) else value)
_CHOICES = {name: get_args(hint) for name, hint in get_type_hints(Rules).items()}
Integer = Annotated[
    float,
    Field(multiple_of=1, allow_inf_nan=False),
    AS_TEXT,
    AfterValidator(int),
    expecting("{} should be a whole number."),
]
Count = Annotated[Integer, _up_to(MAX_LAKH)]
Lakh = Annotated[
    int, AS_TEXT, BeforeValidator(collected(_in_lakh)), expecting('{} should be money, as in 1800 or "18 cr".')
]


class RulesTable(TypedDict, total=False):
    """How each field of `Rules` may be written."""

    squad_min: Count
    squad_max: Annotated[Integer, _up_to(100)]
    overseas_max: Annotated[Integer, _up_to(100)]
    increments_lakh: Annotated[
        tuple[tuple[Lakh, Lakh], ...], expecting("{} should be [price, step] pairs, as in [[0, 5], [100, 10]].")
    ]
    right_to_match: Annotated[Word, _HYPHENS, one_of("form", _CHOICES["right_to_match"])]
    purse_limit_lakh: Annotated[Lakh | None, _NO_LIMIT]
    min_spend_share: Annotated[float, AS_TEXT, expecting("{} should be a number from 0 to 1.")]
    overseas_fee_cap_lakh: Annotated[Lakh | None, _NO_LIMIT]
    called_in_full: Annotated[Count | None, _NO_LIMIT]
    recall_rounds: Annotated[Integer, _up_to(20)]
    mega: Switch
    keep_max: Annotated[
        tuple[tuple[Annotated[str, one_of("group", KEEP_GROUPS)], Integer], ...],
        _PAIRS,
        expecting("{} should be limits by group, as in { total = 6, capped = 5 }."),
    ]
    retain_max: Annotated[Count | None, _NO_LIMIT]
    cards_max: Annotated[Count | None, _NO_LIMIT]
    capped_slabs_lakh: Annotated[
        tuple[tuple[Lakh, ...], ...], expecting("{} should be lists of slabs, as in [[1800], [1800, 1400]].")
    ]
    uncapped_slab_lakh: Lakh
    slabs_in_total: Switch
    money: Annotated[Word, one_of("money", MONEYS)]
    gender: Annotated[Word, one_of("gender", _CHOICES["gender"])]
    side_overseas_max: Count
    impact_player: Switch
    season_matches: Annotated[Integer, _up_to(200)]
    playoff_places: Count


class AuctionFile(TypedDict, total=False):
    """The keys of `auction.toml`. `read_settings` checks those that need more context."""

    format: Any
    date: Annotated[date, read_by(_date)]
    season: Any
    league: Any
    like: Any
    home_country: Any
    rules: dict[str, Any]


def check_auction_file(table: Mapping[str, Any], where: object, problems: Problems) -> date | None:
    """The auction's date, or None if the file's top-level values have problems, which are added to `problems`."""
    misplaced = {rule: f"{rule} belongs under [rules]." for rule in RulesTable.__annotations__}
    known = known_keys(table, AuctionFile.__annotations__, where, problems, misplaced)
    checked: AuctionFile | None = validate(AuctionFile, {"date": "", **known}, where, problems)
    return checked["date"] if checked else None


def change_rules(rules: Rules, changes: Mapping[str, object], where: object = "[rules]") -> Rules:
    """`rules` with the values of a `[rules]` table in place of its own. One `UserError` lists every problem."""
    problems = Problems()
    known = known_keys(changes, RulesTable.__annotations__, where, problems, noun="rule")
    money = str(known.get("money", rules.money)).strip().lower()
    with counted_in(MONEYS.get(money)):
        checked = validate(RulesTable, known, where, problems)
    if money == "points" != rules.money:
        rules = replace(rules, **_POINTS_RULES)
    if not problems.found:
        with problems.at(where):
            rules = replace(rules, **checked)
    if problems.found:
        raise UserError("\n".join(problems.found))
    if rules.money == "rupees":
        _warn_of_units(rules, changes, where)
    return rules


def _amounts(value: object) -> list[Any]:
    """The value, or the values in its nested lists."""
    return [amount for part in value for amount in _amounts(part)] if isinstance(value, list | tuple) else [value]


def _warn_of_units(rules: Rules, changes: Mapping[str, object], where: object) -> None:
    """Warns of amounts that make more sense in the other unit. A small one written with its unit is accepted."""
    limit = rules.purse_limit_lakh or MAX_LAKH
    for name in (name for name in changes if name in _LIKELY_CRORE_UNDER):
        bare = [amount for amount in _amounts(changes[name]) if isinstance(amount, int | float)]
        largest = max(filter(None, _amounts(getattr(rules, name))), default=0)
        if small := next((amount for amount in bare if 0 < amount < _LIKELY_CRORE_UNDER[name]), None):
            warn(
                f"{where}, {name}: {small:g} is read as {small:g} lakh, and is probably in crore. "
                f'Write "{small:g} cr", or "{small:g} lakh" if that is meant.'
            )
        elif largest > limit >= _LIKELY_CRORE_UNDER["purse_limit_lakh"]:
            meant = largest / LAKH_PER_CRORE
            warn(f"{where}, {name}: {crore(largest)} is over the purse limit. Was {meant:g} lakh meant?")
    for (start, step), (end, _) in pairwise(rules.increments_lakh if "increments_lakh" in changes else ()):
        if step > end - start:
            warn(
                f"{where}, increments_lakh: the step of {step} lakh is wider than its band, {start} to {end} lakh. "
                'Both are in lakh unless they have a unit, as in ["1 cr", "10 lakh"].'
            )
            break
