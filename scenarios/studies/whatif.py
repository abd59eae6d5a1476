"""The `whatif` study: what a change is worth, from a baseline and its variants on common random numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from scenarios.compare.digest import GroupedSales, Scoring, Squads, season_wins
from scenarios.compare.harness import Case, compare
from scenarios.compare.paired import CONFIDENCE, paired
from scenarios.compare.scenario import Scenario
from scenarios.reports.findings import Findings
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance
from scenarios.studies.whatifs import summary
from scenarios.studies.whatifs.changes import changed
from scenarios.studies.whatifs.comparison import DETAILS, Arm, team_changes
from scenarios.studies.whatifs.examples import examples
from scenarios.studies.whatifs.reading import Source, Variant, WhatIf, read_whatif
from scenarios.studies.whatifs.releases import named_players, with_releases_left_to_chance
from scenarios.studies.whatifs.start import starting_scenario
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.records.files.problems import writing_to
from simulator.records.folders.layout import is_settings
from simulator.records.folders.settings import every_shipped_name
from simulator.records.folders.writing import write_auction
from simulator.squad.strength import SideStrength
from simulator.valuation.scouting import apply_scouting
from strategies.catalogue import label
from strategies.strategy import Briefing

# A scenario's digest keeps about 20 bytes for each run and team.
_MOST_RUNS_IN_ALL = 2_000_000
# A line-up is that of the most typical of this many runs.
_LINEUP_RUNS = 200


def whatif(
    what: str | Path | Auction | Mapping[str, Any],
    also: Mapping[str, Any] | None = None,
    *,
    start: Briefing | None = None,
    folder: str | Path | None = None,
    effort: Effort | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Compare a baseline with each of its variants.

    `what` is a file, the name of an example, an auction, or a file's keys as a dict. `also` overrides its keys.

    `start` takes the place of the file's auction. Runs and seed are the file's, if it has them, and else `effort`'s.
    The changed auction, as on its eve, is written to `folder`.
    """
    question = read_whatif([_source(what), *([Source(also, "Options")] if also else [])])
    effort = replace(effort or Effort(), **{k: v for k, v in question.settings.items() if k in ("runs", "seed")})
    if (total := effort.runs * (1 + len(question.variants))) > _MOST_RUNS_IN_ALL:
        raise UserError(f"The baseline and its variants come to {total:,} runs. The limit is {_MOST_RUNS_IN_ALL:,}.")
    if folder is not None:
        folder = Path(folder).expanduser()
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UserError(f"{folder}: is already there, and is not overwritten. Give a new name.")
        if len(question.variants) > 1:
            raise UserError(f"A folder holds one auction, and {question.where} has {len(question.variants)} variants.")
    opening, team = starting_scenario(question, models, start)
    base = changed(opening, question.baseline, f"{question.where}, baseline")
    several = len(question.variants) > 1
    scenarios = [
        changed(base, variant.changes, f"{question.where}, {variant.name}" if several else question.where)
        for variant in question.variants
    ]

    written = scenarios[0].auction.with_settled(named_players(opening, scenarios[0]))
    base, *scenarios = with_releases_left_to_chance(opening, [base, *scenarios])

    rerated = [scenario for scenario in scenarios if scenario.reports]
    cases = [_case(base, *(_rerated(base, scenario) for scenario in rerated)), *map(_case, scenarios)]
    before, *arms = map(Arm, [base, *scenarios], list(compare(cases, effort)))
    parts = defaultdict(list)
    for variant, arm in zip(question.variants, arms, strict=True):
        found = {"teams": team_changes(before, arm, 1 + rerated.index(arm.scenario) if arm.scenario.reports else None)}
        for name, table in (found | {name: make(before, arm) for name, make in DETAILS.items()}).items():
            parts[name].append(table.assign(variant=variant.name)[["variant", *table.columns]])
    tables = {name: pd.concat(some, ignore_index=True) for name, some in parts.items()}
    findings = _findings(question, before, arms, tables, team, effort)
    if folder is None:
        return findings
    with writing_to(folder):
        write_auction(folder, written)
    saved = (
        f"{folder} now holds the changed list, squads, purses and rules, and any command takes it in place of a year. "
        "It holds no sales, ratings or strategies, and its prices are forecast afresh."
    )
    return replace(findings, answer=[*findings.answer, saved])


def _case(scenario: Scenario, *other_measures: SideStrength) -> Case:
    strengths = [measure.runs_at_prices for measure in (scenario.briefing.strength, *other_measures)]
    scoring = Scoring(
        partial(season_wins, scenario.auction, strengths), parts=[GroupedSales.of, partial(Squads.of, _LINEUP_RUNS)]
    )
    return Case(scenario.auction_setup(), scoring)


def _source(what: str | Path | Auction | Mapping[str, Any]) -> Source:
    if isinstance(what, Mapping):
        return Source(what, "The what-if")
    if isinstance(what, Auction):
        return Source({"auction": what}, "The what-if")
    path, name = Path(what).expanduser(), str(what).lower().removesuffix(".toml")
    try:
        if path.is_file() and not is_settings(path):
            return Source.of(path)
        if name in examples():
            return Source.of(examples()[name])
        if name in every_shipped_name() or path.exists():
            return Source({"auction": str(what)}, "Options")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    if path.suffix:
        raise UserError(f"{path}: there is no such file.")
    raise unknown_name_error("file, example or auction", str(what), [*examples(), *every_shipped_name()])


def _rerated(base: Scenario, scenario: Scenario) -> SideStrength:
    """The baseline's players as a variant rates them, which shows what the bidding adds to a change of rating."""
    known = base.auction.index_of
    board = base.board
    for report in scenario.reports:
        if report.player in known and (report.plays_like is None or report.plays_like in known):
            board = apply_scouting(board, [report])
    return SideStrength.of(board)


def _findings(
    question: WhatIf, before: Arm, arms: list[Arm], tables: summary.Tables, team: str | None, effort: Effort
) -> Findings:
    base, variants, several = before.scenario, question.variants, len(arms) > 1
    focus = _focus(base, [arm.scenario for arm in arms], tables["teams"], team)
    point = variants[0].point
    axis = point.axis if point else None
    if several:
        tables = {"variants": _summary(variants, arms, tables["teams"], focus, axis), **tables}
        answer = (
            summary.sweep_answer(tables["variants"], focus[0], axis)
            if axis
            else summary.variants_answer(tables["variants"], focus[0])
        )
    else:
        tables["teams"] = tables["teams"].sort_values(
            "team", key=lambda codes: codes != team, kind="stable", ignore_index=True
        )
        answer = summary.one_answer(tables, focus)
    named = [("baseline", before), *((variant.name, arm) for variant, arm in zip(variants, arms, strict=True))]
    rows = [(name, line) for name, arm in named for line in arm.scenario.descriptions]
    tables["changes"] = pd.DataFrame(rows, columns=["variant", "change"])
    heading = f"{focus[0]}'s typical line-up"
    was, *lineups = (lineup_report(arm.scenario.board, arm.lineup(focus[0]), heading) for _, arm in named)
    tables["lineup_before"] = was.table.assign(team=focus[0])
    tables["lineup"] = pd.concat(
        [shown.table.assign(team=focus[0], variant=v.name) for v, shown in zip(variants, lineups, strict=True)],
        ignore_index=True,
    )
    views = summary.views(tables, several)
    if not several:
        answer += lineups[0].sentences
        views["lineup"] = lineups[0].view

    progress, notes = base.briefing.progress, []
    if progress.sales or progress.on_block:
        block = progress.on_block and base.auction.player(progress.on_block).name
        notes.append(f"Starts after {len(progress.sales)} sales{f', with {block} on the block' if block else ''}.")
    if "bidding_change" in tables["teams"]:
        notes.append(
            "Bidding change is the part of the change in wins that is left when both arms use the new ratings."
        )
    notes.append(
        f"Ranges are {CONFIDENCE:.0%} intervals for the simulation's luck, and leave out error in the ratings."
    )
    title = f"What if: the {base.auction.name} auction"
    if not several and len(variants[0].changes) == 1 and arms[0].scenario.descriptions:
        change = arms[0].scenario.descriptions[0].partition(": ")[0].rstrip(".")
        title = f"What if, in the {base.auction.name} auction: {change}"
    return Findings(
        title=question.settings.get("title", title),
        answer=answer,
        tables=tables,
        views=views,
        charts=summary.charts(several, axis),
        wins_of="the squad that each team ends with, before and after the change, against the other squads of the "
        "same simulated auction, averaged over the runs",
        notes=[*notes, *board_notes(base.board)],
        provenance=board_provenance(
            base.board, effort, baseline_strategies=", ".join(dict.fromkeys(map(label, base.strategies.values())))
        ),
    )


def _focus(base: Scenario, scenarios: Sequence[Scenario], teams: pd.DataFrame, team: str | None) -> list[str]:
    """The user's team, then those that the changes single out; failing those, the two whose wins move most."""

    def terms(scenario: Scenario, seat: int, code: str) -> object:
        impact = scenario.board.players["impact"]
        held = [(scenario.auction.held_at(index), impact.iloc[index]) for index in scenario.auction.squad(code)]
        bought = [sale for sale in scenario.briefing.progress.sales if sale.team == code]
        return scenario.auction.teams[seat], scenario.strategies[code], scenario.fixations.get(code), held, bought

    codes = base.auction.codes
    named = [c for seat, c in enumerate(codes) if any(terms(s, seat, c) != terms(base, seat, c) for s in scenarios)]
    by_size = teams.sort_values("wins_change", key=abs, ascending=False, kind="stable")["team"].unique().tolist()
    others = [code for code in by_size if code in named] if 2 * len(named) <= len(codes) else []
    return list(dict.fromkeys([*filter(None, [team]), *others])) or by_size[:2]


def _summary(
    variants: Sequence[Variant], arms: Sequence[Arm], teams: pd.DataFrame, focus: list[str], axis: str | None
) -> pd.DataFrame:
    """A row for each variant and team in focus. `behind_best` is whether that team clearly does better in another."""
    rows = []
    for code in focus:
        seat = arms[0].scenario.auction.codes.index(code)
        won = [arm.digest.wins[:, [seat]] for arm in arms]
        best = max(won, key=lambda wins: wins.mean())
        own = teams[teams["team"] == code].assign(behind_best=[paired(best, wins).high[0] < 0 for wins in won])
        if axis:
            own[axis] = [float(variant.point.value) for variant in variants if variant.point]
            own["curve"] = [", ".join(filter(None, [code, variant.series])) for variant in variants]
        rows.append(own)
    return pd.concat(rows, ignore_index=True)
