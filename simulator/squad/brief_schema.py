"""The Pydantic schema of a team brief's file. Names are looked up in the auction as the file is validated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, ValidationInfo
from typing_extensions import TypedDict

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import parse_money
from simulator.league.players import Position
from simulator.league.role_names import find_position
from simulator.records.files.problems import Problems
from simulator.records.files.validation import collected, known_keys, read_by, validate
from simulator.records.roster import Roster
from simulator.squad.shapes import layers, shape_table


@dataclass(frozen=True)
class _Context:
    """`seen` has the (table, player or position) of each row read so far."""

    roster: Roster
    seen: set[tuple[str | None, object]] = field(default_factory=set)


def _player(name: object, info: Any) -> int:
    return int(info.context.roster.find(str(name)))


def _count(value: object, info: Any) -> int:
    typed, most = str(value).strip(), info.context.roster.auction.rules.squad_max
    if typed not in map(str, range(most + 1)):
        raise UserError(f"{value!r} should be a whole number from 0 to {most}.")
    return int(typed)


def _row_key(find: Callable[[str, ValidationInfo], object]) -> PlainValidator:
    """Marks the key of a table's row, which names a player or a position in any of its spellings."""

    def read(name: str, info: Any) -> object:
        if name in BriefFile.__annotations__:
            raise UserError("belongs at the top of the file, before the first line in square brackets.")
        subject = find(name, info)
        if (info.field_name, subject) in info.context.seen:
            raise UserError("is given twice, under two names.")
        info.context.seen.add((info.field_name, subject))
        return subject

    return PlainValidator(collected(read))


def _fits_a_side(minimums: dict[Position, int], info: Any) -> dict[Position, int]:
    shape_table(layers(info.context.roster.auction.rules, tuple(minimums.items()))[0])
    return minimums


def _above_zero(lakh: int, _: Any) -> int:
    if lakh <= 0:
        raise UserError("should be above 0. Give a large sum if money is no object.")
    return lakh


def _several(players: tuple[int, ...], _: Any) -> tuple[int, ...]:
    if len(set(players)) < 2:
        raise UserError('needs two or more different players in each list, as in [["Buttler", "Pant"]].')
    return tuple(dict.fromkeys(players))


def _lists(given: object) -> object:
    """One list of names may be written without the outer brackets."""
    return given if isinstance(given, list) and all(isinstance(item, list) for item in given) else [given]


Players = Annotated[
    tuple[Annotated[int, PlainValidator(collected(_player))], ...],
    BeforeValidator(lambda names: names if isinstance(names, list) else [names]),
]
Count = Annotated[int, PlainValidator(collected(_count))]
Price = Annotated[int, read_by(lambda typed: parse_money(str(typed)))]
ByPosition = dict[Annotated[Position, _row_key(lambda name, _: find_position(name))], Count]


class BriefFile(TypedDict, total=False):
    """How each field of `Brief` may be written."""

    format: Any
    captain: Players
    plays: Players
    lock: Players
    exclude: Players
    left_handers: Count
    overseas_max: Count
    squad_min: Count
    squad_max: Count
    max_price: Price
    win_price: Annotated[Price, AfterValidator(collected(_above_zero))]
    at_most_one: Annotated[tuple[Annotated[Players, AfterValidator(collected(_several))], ...], BeforeValidator(_lists)]
    side: Annotated[ByPosition, AfterValidator(collected(_fits_a_side))]
    squad: ByPosition
    home_cover: ByPosition
    price_caps: dict[Annotated[int, _row_key(_player)], Price]


def brief_fields(table: Mapping[str, Any], auction: Auction, where: object) -> dict[str, Any]:
    """The fields of `Brief` that a table gives. One `UserError` lists everything wrong with it."""
    problems = Problems()
    known = known_keys(table, BriefFile.__annotations__, where, problems)
    fields: dict[str, Any] = validate(BriefFile, known, where, problems, _Context(Roster(auction)))
    problems.stop_if_any()
    return fields
