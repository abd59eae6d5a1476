"""The `tune` study: a search for a strategy's best settings, tested on a new seed and on held-out auctions."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from scenarios.history.record import AuctionRecord
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models
from scenarios.studies.tournaments.auction import open_tournament_auction
from scenarios.studies.tournaments.competitors import (
    Competitor,
    Given,
    distinct,
    field_of,
    latest_notes,
    provenance_of,
    seats_in,
)
from scenarios.studies.tournaments.gains import EXPECTED
from scenarios.studies.tournaments.schedule import play
from scenarios.studies.tournaments.search import DifferentialEvolution
from scenarios.studies.tournaments.standings import Standings, in_words
from simulator.engine.batches import Effort
from simulator.league.errors import UserError
from simulator.records.auctions import completed_names, open_auction
from strategies.catalogue import DEFAULT_FIELD, as_typed, label, strategy_from, with_settings
from strategies.strategy import Strategy

# A trial plays one case for each seat, so the search sees only this many seats, spread over the auctions.
_SEARCH_SEATS = 10
_TEST_AUCTIONS = 2
# A search approaches a bound without reaching it, so a value within this share of the range counts as at the bound.
_NEAR_AN_END = 0.02
_UNSEEN, _SEEN = "other auctions", "tuned on"


def tune(
    auctions: Given | Sequence[Given],
    strategy: str | Strategy,
    *,
    test: Given | Sequence[Given] = (),
    against: str | Strategy | None = None,
    teams: Sequence[str] = (),
    toughness: float = 1,
    trials: int | None = None,
    effort: Effort = Effort(runs=100),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Searches, for the most expected wins, each setting that has a range and is not typed after the name.

    The result is then played on the next seed, in these auctions and in those of `test`: by default the two shipped
    ones nearest in date. `trials` is the most sets of settings to try. Hindsight is never looked at.
    """
    search = DifferentialEvolution.of(strategy, trials)
    tuned_on, tested_on = _split(distinct(auctions), distinct(test) if test else [])
    contexts = [open_tournament_auction(given, against, models, toughness, look_back=False) for given in tuned_on]
    if against is None and not any(isinstance(context.field, AuctionRecord) for context in contexts):
        against = DEFAULT_FIELD
    held_out = [open_tournament_auction(given, against, models, toughness, look_back=False) for given in tested_on]
    every = contexts + held_out
    seats = seats_in(contexts, teams)
    sample, all_seats = _sample(seats), seats + seats_in(held_out, teams if test else ())
    cases_per_trial, last = sum(map(len, sample)), 2 * sum(map(len, all_seats))
    cases_in_study = search.trials * cases_per_trial + last

    def gains(candidates: Sequence[Strategy], tried: int) -> list[float]:
        competitors = [Competitor("", candidate) for candidate in candidates]
        part = _part(effort, tried * cases_per_trial, len(competitors) * cases_per_trial, cases_in_study)
        standings = Standings(contexts, competitors, play(contexts, sample, competitors, part, cases_in_study))
        return [standings.summary(competitor)["wins_gain"] for competitor in range(len(competitors))]

    best, tried = search.run(gains, effort.seed)
    competitors = [Competitor(label(chosen, strategy), chosen) for chosen in (search.start, best)]
    fresh = replace(_part(effort, cases_in_study - last, last, cases_in_study), seed=effort.seed + 1)
    final = Standings(every, competitors, play(every, all_seats, competitors, fresh, cases_in_study))
    groups = {_UNSEEN: range(len(contexts), len(every)), _SEEN: range(len(contexts))}
    scores = pd.DataFrame(_score(final, kind, indices) for kind, indices in groups.items())
    by_auction = pd.DataFrame(_score(final, kind, [index]) for kind, indices in groups.items() for index in indices)
    settings = search.table(best)
    return Findings(
        title=f"Settings for {competitors[0].name}, against {field_of(contexts)}",
        answer=[*_verdict(scores, competitors), *_at_an_end(settings), _how_to_use(strategy, competitors[1])],
        tables={"settings": settings, "scores": scores, "auctions": by_auction, "trials": tried},
        views={
            "settings": TableView("Settings", exact=True),
            "scores": TableView("What tuning gains in expected wins, on a fresh seed, and what each version gains"),
        },
        charts=[Chart("ranges", "What tuning gains in each auction", "auctions", "auction", *EXPECTED)],
        wins_of="the squad that these settings buy in each seat, against the squads of rivals who bid as "
        f"{field_of(contexts)}",
        notes=[
            *final.no_side_notes,
            f"Trials: {len(tried)}. Seats in each: {cases_per_trial}. Intervals cover only the luck of the runs.",
            "Tuning never looks at hindsight. For that verdict, give both versions to `warroom tournament`.",
            *latest_notes(contexts),
        ],
        provenance={**provenance_of(contexts, teams, effort), "tuned": competitors[1].name, "trials": search.trials},
    )


def tuned(strategy: str | Strategy, findings: Findings) -> Strategy:
    """The strategy that was given to `tune`, with the settings that it found."""
    chosen = strategy_from(strategy)
    found = findings["settings"].set_index("setting")["tuned"]
    return with_settings(chosen, {str(key): as_typed(value) for key, value in found.items()})


def _split(given: list[Given], test: list[Given]) -> tuple[list[Given], list[Given]]:
    """The auctions to tune on, and those to test on."""
    opened = [open_auction(auction) for auction in given]
    if both := [auction.name for auction in map(open_auction, test) if auction in opened]:
        raise UserError(f"{both[0]} cannot be both tuned on and tested on.")
    if test:
        return given, test
    # A folder made from a shipped auction is no fresh test for it, so seasons are compared.
    shipped = completed_names(opened[0].league)
    others = [name for name in shipped if all(open_auction(name).season != a.season for a in opened)]
    if not others:
        latest = max(range(len(given)), key=lambda index: opened[index].date)
        return given[:latest] + given[latest + 1 :], [given[latest]]
    last = max(auction.date for auction in opened)
    return given, [*sorted(sorted(others, key=lambda name: abs(open_auction(name).date - last))[:_TEST_AUCTIONS])]


def _sample(seats: list[list[int]]) -> list[list[int]]:
    """Each auction's share of the seats, starting where the last left off, so that different teams are seen."""
    share = -(-_SEARCH_SEATS // len(seats))
    return [sorted(np.roll(all_, -index * share)[:share].tolist()) for index, all_ in enumerate(seats)]


def _part(effort: Effort, before: int, size: int, cases_in_study: int) -> Effort:
    """The effort for `size` cases that follow `before` others, so that one progress bar shows all the cases."""

    def report(done: int, total: int) -> None:
        if effort.report:
            effort.report(before + size * done // total, cases_in_study)

    return replace(effort, report=report)


def _score(final: Standings, kind: str, indices: Sequence[int]) -> dict[str, object]:
    default, tuned = (final.summary(competitor, indices)["wins_gain"] for competitor in (0, 1))
    change = final.difference(1, 0, indices)
    return {
        "auction": ", ".join(final.contexts[index].auction.name for index in indices),
        "kind": kind,
        **{column: change[column] for column in EXPECTED},
        "default_gain": default,
        "tuned_gain": tuned,
    }


def _verdict(scores: pd.DataFrame, competitors: Sequence[Competitor]) -> list[str]:
    if scores["wins_gain"].isna().any():
        return ["The tuning cannot be judged, since a squad that would be compared cannot field a side."]
    if competitors[0].name == competitors[1].name:
        return ["No settings that were tried beat the present ones."]
    unseen, seen = scores.to_dict("records")
    if unseen["wins_gain_low"] > 0:
        outcome = "The tuning holds up."
    elif unseen["wins_gain_high"] < 0:
        outcome = "The tuning does not carry over to other auctions."
    else:
        outcome = "There, tuned and default cannot be told apart."
    return [
        f"On a fresh seed, the tuned settings gain {in_words(seen, 'wins_gain')} wins a season in {seen['auction']}.",
        f"In {unseen['auction']}, not tuned on, they gain {in_words(unseen, 'wins_gain')}. {outcome}",
    ]


def _at_an_end(settings: pd.DataFrame) -> list[str]:
    room = np.minimum(settings["tuned"] - settings["least"], settings["most"] - settings["tuned"])
    ends = settings["setting"][room <= _NEAR_AN_END * (settings["most"] - settings["least"])]
    return [f"At an end of its range, so a better value may lie beyond: {', '.join(ends)}."] if len(ends) else []


def _how_to_use(given: str | Strategy, best: Competitor) -> str:
    if isinstance(given, str):
        return f"--strategy {shlex.quote(best.name)}"
    return "`tuned(strategy, findings)` gives the strategy with these settings."
