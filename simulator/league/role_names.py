"""What people call each role and position, in a list, a brief or an option."""

from collections.abc import Mapping
from typing import TypeVar

from simulator.league.errors import unknown_name_error
from simulator.league.names import compacted
from simulator.league.players import Position, Role

RoleOrPosition = TypeVar("RoleOrPosition", Role, Position)

# The usual spelling comes first. Spaces and punctuation do not count.
ROLE_WORDS = {
    Role.BATTER: "batter,batters,batsman,batsmen,batswoman,bat,ba,batting",
    Role.KEEPER: "keeper,keepers,wicketkeeper,wicketkeepers,wk,wkt,wkt keeper",
    Role.ALLROUNDER: "allrounder,allrounders,allround,all,al,ar",
    Role.BOWLER: "bowler,bowlers,bowl,bowling",
}
_POSITION_WORDS = {
    Position.OPENER: "opener,openers,opening",
    Position.MIDDLE: "middle order,middle",
    Position.KEEPER: ROLE_WORDS[Role.KEEPER],
    Position.ALLROUNDER: ROLE_WORDS[Role.ALLROUNDER],
    Position.NEW_BALL: "new-ball pace,new ball",
    Position.DEATH: "death pace,death",
    Position.SPIN: "spinner,spinners,spin",
}


def find_role(text: str) -> Role:
    return _find("role", text, ROLE_WORDS)


def find_position(text: str) -> Position:
    return _find("position", text, _POSITION_WORDS)


def _find(kind: str, text: str, words: Mapping[RoleOrPosition, str]) -> RoleOrPosition:
    for meaning, spellings in words.items():
        if compacted(text) in map(compacted, spellings.split(",")):
            return meaning
    raise unknown_name_error(kind, text, map(str, words))
