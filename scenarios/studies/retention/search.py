"""Finding the keep-lists worth playing out. There are far too many to play them all.

A first, short round measures what each player adds and what money adds. Their sum proposes lists, which are then
played in full, on fresh luck, each beside the lists that differ from the advised one by one player.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nlargest

import numpy as np

from scenarios.compare.paired import Difference, paired
from scenarios.studies.retention.problem import KeepList, Result, RetentionChoice, RetentionProblem
from simulator.engine.batches import Effort, gather, run_tasks
from simulator.engine.workers import Pickled
from simulator.league.arrays import Floats
from simulator.squad.season import fields_a_side

# Wins a season. A smaller edge is no reason to change a squad: it is three runs, far inside the ratings' own error.
SLIGHT = 0.02
_FIRST_ROUND_SHARE, _PURSES, _BEAM, _PROPOSED, _CLIMBS = 1 / 3, 5, 200, 8, 3

Score = Callable[[KeepList], float]


@dataclass
class Trials:
    """Choices played on the same luck, each once in each of the ways to bid. `tick` is told of each."""

    keeper: RetentionProblem
    effort: Effort
    tick: Callable[[], None]
    processes: bool = False
    results: dict[RetentionChoice, list[Result]] = field(default_factory=dict)

    def play(self, choices: Iterable[RetentionChoice]) -> None:
        new = [choice for choice in dict.fromkeys(choices) if choice not in self.results]
        alone = Effort(self.effort.runs, self.effort.seed, jobs=1)
        tasks = [(partial(_play, self.keeper.parcel, choice, alone), alone.runs) for choice in new]
        for results, choice in zip(run_tasks(tasks, self.effort, self.processes), new, strict=True):
            self.results[choice] = results
            self.tick()

    def wins(self, choice: RetentionChoice) -> float:
        return float(self._wins(choice).mean())

    def fields_a_side(self, *choices: RetentionChoice) -> bool:
        """Whether the team ends with eleven players after each of these choices, so that its wins may be shown."""
        return all(fields_a_side(result.size)[0] for choice in choices for result in self.results[choice])

    def gain(self, choice: RetentionChoice, over: RetentionChoice) -> Difference:
        return paired(self._wins(over), self._wins(choice))

    def gains_by_way(self, kept: KeepList, over: KeepList) -> list[Difference]:
        pairs = zip(self.results[RetentionChoice(over)], self.results[RetentionChoice(kept)], strict=True)
        return [paired(before.wins, after.wins) for before, after in pairs]

    def _wins(self, choice: RetentionChoice) -> Floats:
        """(runs,) the mean of the ways. A chase adds to its list what it adds for the bidder who plays it."""
        ways = self.results[replace(choice, chase=None, card=False)]
        chased = self.results[choice][0].wins - ways[0].wins
        return np.asarray(np.mean([way.wins for way in ways], axis=0) + chased)

    def clearly_beats(self, choice: RetentionChoice, other: RetentionChoice) -> bool:
        gain = self.gain(choice, other)
        return bool(gain.low > 0 and gain.change >= SLIGHT)

    def risky(self, kept: KeepList, over: KeepList) -> bool:
        """Whether it clearly loses for either kind of bidder. A franchise cannot be sure which it is."""
        return any(gain.high < 0 for gain in self.gains_by_way(kept, over))


def _play(keeper: Pickled[RetentionProblem], choice: RetentionChoice, effort: Effort) -> list[Result]:
    return [Result.join(batches) for batches in gather(keeper.open().jobs(choice), effort)]


@dataclass(frozen=True)
class RetentionSearch:
    """`centre` is the list advised. `turned` changes it for each player in turn, or is None if the rules forbid."""

    lists: list[KeepList]
    centre: KeepList
    turned: dict[str, KeepList | None]


def search(
    trials: Trials, standing: KeepList, musts: KeepList, free: Sequence[str], own: Sequence[KeepList]
) -> RetentionSearch:
    """Every list has the `musts` and any of the `free`. The `standing` list and the user's `own` are played too."""
    keeper = trials.keeper
    score = _rough_score(trials, standing, musts, free)
    proposed = _best_lists(keeper, score, musts, free)
    lists = [standing, *own, *proposed]
    trials.play(map(RetentionChoice, lists))
    centre = _advised(trials, lists, standing, musts)
    for climb in range(_CLIMBS):
        turned = {key: _turned(keeper, score, centre, key, musts) for key in free}
        near = [kept for kept in turned.values() if kept is not None]
        trials.play(map(RetentionChoice, near))
        lists += near
        if climb == _CLIMBS - 1:
            break
        better = [kept for kept in near if trials.clearly_beats(RetentionChoice(kept), RetentionChoice(centre))]
        together = centre
        for kept in sorted(better, key=lambda kept: -trials.wins(RetentionChoice(kept))):
            if not keeper.breaks(trial := (together | kept - centre) - (centre - kept)):
                together = trial
        trials.play([RetentionChoice(together)])
        lists.append(together)
        if (advised := _advised(trials, lists, standing, musts)) == centre:
            break
        centre = advised
    return RetentionSearch(list(dict.fromkeys(lists)), centre, turned)


def _advised(trials: Trials, lists: Sequence[KeepList], standing: KeepList, musts: KeepList) -> KeepList:
    """A lead that may be luck is no reason for upheaval: of the lists as good as the best, the least change."""
    legal = sorted((kept for kept in lists if musts <= kept), key=lambda kept: -trials.wins(RetentionChoice(kept)))
    legal = [kept for kept in legal if trials.fields_a_side(RetentionChoice(kept))] or legal
    safe = [kept for kept in legal if not trials.risky(kept, standing)] or legal
    good = [kept for kept in safe if not trials.clearly_beats(RetentionChoice(safe[0]), RetentionChoice(kept))]
    worthwhile = [
        kept
        for kept in good
        if kept == standing or trials.clearly_beats(RetentionChoice(kept), RetentionChoice(standing))
    ]
    return min(worthwhile or good, key=lambda kept: len(kept ^ standing))


def _rough_score(full: Trials, standing: KeepList, musts: KeepList, free: Sequence[str]) -> Score:
    keeper, effort = full.keeper, full.effort
    runs = max(1, round(effort.runs * _FIRST_ROUND_SHARE))
    trials = replace(full, effort=replace(effort, runs=runs, seed=effort.seed + 1), results={})
    start, side = _with_room(keeper, standing), keeper.side(standing)
    least = max(keeper.board.auction.rules.squad_min - len(start), 0) * keeper.lowest_base
    richest = keeper.side(frozenset()).purse_lakh
    purses = np.unique(np.linspace(min(least, richest), richest, _PURSES).astype(int))
    money = [RetentionChoice(start, as_if=replace(side, purse_lakh=int(purse))) for purse in purses]
    pairs = {
        key: (RetentionChoice(start | {key}, as_if=side), RetentionChoice(start - {key}, as_if=side)) for key in free
    }
    trials.play([*money, *(choice for pair in pairs.values() for choice in pair)])

    worth = {key: trials.wins(kept) - trials.wins(gone) for key, (kept, gone) in pairs.items()}
    bought = np.maximum.accumulate([trials.wins(choice) for choice in money])

    def score(kept: KeepList) -> float:
        players = sum(worth[key] + SLIGHT / 2 * (1 if key in standing else -1) for key in sorted(kept - musts))
        return players + float(np.interp(keeper.side(kept).purse_lakh, purses, bought))

    return score


def _with_room(keeper: RetentionProblem, kept: KeepList) -> KeepList:
    """Less its weakest, until there is room for one more from home or overseas."""
    auction, impact = keeper.pool.auction, keeper.values.mean(axis=0)
    order = sorted(kept, key=lambda key: (-impact[auction.index_of[key]], key))
    abroad = [key for key in order if keeper.contracts[key].player.overseas][max(auction.rules.overseas_max - 1, 0) :]
    return frozenset([key for key in order if key not in abroad][: auction.rules.squad_max - 1])


def _best_lists(keeper: RetentionProblem, score: Score, musts: KeepList, free: Sequence[str]) -> list[KeepList]:
    """A beam search, which adds the players in turn, the most valuable first."""
    scores = {musts: score(musts)}
    for key in sorted(free, key=lambda key: -score(musts | {key})):
        scores |= {kept: score(kept) for kept in [kept | {key} for kept in scores] if not keeper.breaks(kept)}
        scores = {kept: scores[kept] for kept in nlargest(_BEAM, scores, key=scores.__getitem__)}
    return list(scores)[:_PROPOSED]


def _turned(keeper: RetentionProblem, score: Score, centre: KeepList, key: str, musts: KeepList) -> KeepList | None:
    """The list with the other decision on one player. Others make way for him if they must, the least missed first."""
    kept = centre ^ {key}
    while key in kept and keeper.breaks(kept):
        fewer = [kept - {other} for other in sorted(kept - musts - {key})]
        if not fewer:
            return None
        kept = max(fewer, key=lambda kept: (-len(keeper.breaks(kept)), score(kept)))
    return None if keeper.breaks(kept) else kept
