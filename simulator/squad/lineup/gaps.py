"""What a line-up lacks, in a coach's words. The thresholds are judgement."""

from collections.abc import Iterator, Sequence

from simulator.league.players import Position
from simulator.league.rules import ELEVEN, Rules
from simulator.squad.lineup.records import PlayerRecord
from simulator.squad.lineup.sheet import PHASE_OVERS, Lineup, Selection
from simulator.squad.shapes import usual_quicks
from simulator.valuation.usage import ALLROUNDER_OVERS

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
# A bowler is proven in a phase with this many recent matches, and this many overs a match in it.
_PROVEN_MATCHES = 5
_PROVEN_OVERS = {"the new ball": (0, 1.0), "overs 17 to 20": (2, 0.7)}
# One who usually bats this low cannot bat, and one who has opened less often than this is no opener.
_CANNOT_BAT_SLOT, _OPENER_SHARE = 8.5, 0.2

Side = Sequence[tuple[Selection, PlayerRecord]]


def find_gaps(lineup: Lineup, records: Sequence[PlayerRecord], rules: Rules) -> tuple[str, ...]:
    by_player = {record.player: record for record in records}
    side = [(selection, by_player[selection.player]) for selection in lineup.selections]
    gaps = []
    if len(side) < ELEVEN:
        why = " within the overseas limit" if len(side) < len(records) else ""
        gaps.append(f"{_NUMBERS[ELEVEN - len(side)]} short of an eleven{why}")
    if lineup.keeper is None:
        gaps.append("no wicketkeeper")
    elif not by_player[lineup.keeper].keeps:
        gaps.append(f"no wicketkeeper, so {by_player[lineup.keeper].name} would stand in")
    gaps += [*_bowling_gaps(side, rules), *_batting_gaps(side)]
    if unseen := [record.name for _, record in side if not record.matches]:
        gaps.append(f"no record of {_listed(unseen)}")
    return tuple(gaps)


def _bowling_gaps(side: Side, rules: Rules) -> Iterator[str]:
    options = [record for _, record in side if record.overs >= ALLROUNDER_OVERS]
    part_time = {record.name: sum(own.overs) for own, record in side if any(own.overs) and record not in options}
    if left := sum(PHASE_OVERS) - sum(sum(selection.overs) for selection, _ in side):
        yield f"nobody to bowl {left} of the 20 overs"
    elif len(options) < 5 and part_time:
        yield f"part-timers bowl {sum(part_time.values())} of the 20 overs ({_listed(list(part_time))})"
    elif len(options) == 5 and len(side) >= ELEVEN:
        yield "no regular sixth bowler"
    for words, (phase, usual) in _PROVEN_OVERS.items():
        proven = [r.name for r in options if r.phase_overs[phase] >= usual and r.matches >= _PROVEN_MATCHES]
        if len(proven) < 2:
            yield f"{f'only {proven[0]}' if proven else 'nobody'} proven for {words}"
    quicks = sum(record.position in (Position.NEW_BALL, Position.DEATH) for _, record in side)
    if quicks < usual_quicks(rules):
        yield ("no specialist quick", "only one specialist quick", "only two specialist quicks")[quicks]
    if not any(record.position is Position.SPIN for _, record in side):
        yield "no front-line spinner"


def _batting_gaps(side: Side) -> Iterator[str]:
    openers = [record for selection, record in side if selection.bats_at <= 2]
    if len(openers) < 2:
        yield "only one opener" if openers else "no opener"
    if makeshift := [record.name for record in openers if record.opens < _OPENER_SHARE and record.matches]:
        yield f"{_listed(makeshift)} would open, having seldom done so"
    top_six = [record for selection, record in side if selection.bats_at <= 6]
    if top_six and all(record.left_handed is False for record in top_six):
        yield "no left-hander in the top six"
    tail = [own.bats_at for own, record in side if own.bats_at <= 10 and record.bat_slot >= _CANNOT_BAT_SLOT]
    if tail and tail[0] <= 8:
        yield f"{_listed([_NUMBERS[slot] for slot in tail])} cannot bat"


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
