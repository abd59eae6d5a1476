"""The `player` study: one player's record and splits, then his ratings, price, value to each team and lookalikes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.reports.wording import SCOUTS_NOTES
from scenarios.studies.cards import record
from scenarios.studies.cards.subject import Subject, find_subject
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.players import player_table
from scenarios.studies.replace import Vacancy, known_sales
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.league.results import Sale
from simulator.records.absences import ruled_out
from simulator.records.cache import cached
from simulator.records.past import before
from simulator.squad.season import runs_per_win
from simulator.valuation.board import Board
from simulator.valuation.form import auction_form
from simulator.valuation.grades.scale import CHANCES, GRADES
from simulator.valuation.impact.runs import SKILLS
from simulator.valuation.lift import lift_by_team, lift_with, partners
from simulator.valuation.long_form import long_form_as_of
from simulator.valuation.needs import NEEDS, mvp, requirement_points
from simulator.valuation.similarity import fallbacks, similarity
from simulator.valuation.splits import PEER_BALLS, PEER_YEARS, Scope, splits_of
from simulator.valuation.value import value_params_for

_SIMILAR = 10
_STYLE_COLUMNS = ["bats", "bowls", "bowls_inferred"]
_SEASONS_SHOWN, _GROUNDS_SHOWN = 10, 5
_OF_SKILL = {"bat": ("runs", "average", "strike_rate", "sixes"), "bowl": ("wickets", "economy", "bowling_average")}
_OTHER_PLAYER_COLUMNS = [
    "impact",
    "price_p50_lakh",
    "grade",
    "list_no",
    "held_by",
    "position",
    "overseas",
    "cricsheet_id",
]


def player(
    auction: str | Path | Auction | None,
    name: str,
    *,
    competition: str | None = None,
    since: int | None = None,
    measure: str = "jaccard",
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """The card of anyone on record: his cricket and, if he is in the auction, what he is worth and will cost.

    With an auction, the card knows only what was known on its eve, but that a held player's fallbacks are those of
    `replace` once there are results. With None it has every match, and values him at the latest shipped auction.
    `competition` and `since`, a season, limit the matches that the splits count.
    """
    subject = find_subject(name, auction)
    cricket = _cricket(subject, record.read_scope(subject.past, competition, since))
    if subject.index is None:
        absent = f"He is not in the {subject.auction.name} auction, so he has no rating or price."
        data = f"Match data to {subject.past.matches_to}, from Cricsheet (ODC-By 1.0)."
        answer = [f"{_origin_line(subject)} {cricket.answer[0]}".strip(), *cricket.answer[1:], absent]
        return replace(cricket, answer=answer, notes=[*cricket.notes, data])
    sales = known_sales(subject.auction.name if auction is None else auction)
    value = _value(open_board(subject.auction, models), subject.index, measure, sales)
    return replace(
        value,
        answer=[f"{value.answer[0]} {cricket.answer[0]}".strip(), *cricket.answer[1:], *value.answer[1:]],
        tables=cricket.tables | value.tables | {"player": value["player"].join(cricket["player"][_STYLE_COLUMNS])},
        views=cricket.views | value.views,
        charts=[*cricket.charts, *value.charts],
        notes=[*cricket.notes, *value.notes],
    )


def _cricket(subject: Subject, scope: Scope) -> Findings:
    """The part of a card that needs no auction. Its first line says how he bats and bowls."""
    person, past, skills = subject.player, subject.past, record.regular_skills(subject)
    splits = splits_of(past, subject.auction.players, scope)
    style, ranked = record.hands_and_styles(splits, [person]), record.percentiles(splits, subject)
    by_skill = {skill: record.split_table(splits, person, skill) for skill in SKILLS}
    tables = {
        "player": pd.DataFrame({"name": [subject.name], "cricsheet_id": [person.cricsheet_id]}).join(style),
        "competitions": record.competitions(subject),
        "seasons": record.seasons(subject),
        "long_form": record.season_lines(subject.long_form.iloc[::-1], ["season", "competition"]),
        "splits": by_skill["bat"],
        "bowling_splits": by_skill["bowl"],
        "grounds": record.split_table(splits, person, "bat", grounds=True),
        "bowling_grounds": record.split_table(splits, person, "bowl", grounds=True),
        "percentiles": ranked,
        "auctions": record.auction_history(subject),
    }
    figures = ["matches", *(name for skill in skills or SKILLS for name in _OF_SKILL[skill])]
    views = {
        "competitions": TableView("By competition", ("competition", *figures)),
        "seasons": TableView("T20 seasons", ("season", "competition", "team", *figures), _SEASONS_SHOWN),
    }
    for skill in skills:
        prefix, title = "bowling_" * (skill == "bowl"), f"{SKILLS[skill].capitalize()} in {record.scope_words(scope)}"
        rate = record.RATES[skill][0]
        views[f"{prefix}splits"] = TableView(title, tuple(by_skill[skill].columns.drop("family")))
        at_ground = ("ground", "balls", rate, f"{rate}_estimate")
        views[f"{prefix}grounds"] = TableView(f"{title}, by ground", at_ground, _GROUNDS_SHOWN, skill != skills[0])
    views["auctions"] = TableView("At earlier auctions")
    answer = [_style_line(style.iloc[0], "bowl" in skills or subject.matches.empty), record.career_line(subject)]
    notes = record.unknown_note({skill: by_skill[skill] for skill in skills})
    notes += record.competition_key(tables["competitions"]["competition"])
    if len(subject.long_form):
        notes.append("Cricsheet's Tests and ODIs start after 2000 and have gaps, such as all of Afghanistan's matches.")
    if len(ranked):
        answer.append(record.standing_line(ranked, past.league.name))
        notes.append(
            f"Percentiles rank the estimate among the {' and '.join(ranked['among'].unique())} who have played in the "
            f"{past.league.name} in the last {PEER_YEARS} years, and need {PEER_BALLS} balls. Higher is better."
        )
    return Findings(
        title=subject.name,
        answer=answer,
        tables=tables,
        views={table: view for table, view in views.items() if len(tables[table])},
        charts=[Chart("bars", "Percentile among players of his kind", "percentiles", "measure", "percentile")],
        notes=notes,
        provenance={"league": past.league.name, "matches_to": str(past.matches_to or "none")},
    )


def _style_line(style: pd.Series, is_bowler: bool) -> str:
    bowls = record.bowling_words(style)
    line = "Batting hand unknown" if pd.isna(style["bats"]) else f"Bats {style['bats']}-handed"
    return f"{line}; {f'bowls {bowls}' if bowls else 'bowling type unknown'}." if is_bowler else f"{line}."


def _value(board: Board, index: int, measure: str, sales: Sequence[Sale] | None) -> Findings:
    """The part of a card that is about the auction. Its first line gives his position, country and age."""
    opened, everyone = board.auction, player_table(board, np.ones(len(NEEDS)))
    form = auction_form(opened, before(opened.date, opened.rules.gender))

    def others(indices: Ints, **columns: Floats | Ints) -> pd.DataFrame:
        return (
            everyone.iloc[indices].assign(**columns)[["name", *columns, *_OTHER_PLAYER_COLUMNS]].reset_index(drop=True)
        )

    bits = board.players["traits"].to_numpy()
    similarities = similarity(bits[index], bits, measure)
    order = np.lexsort((abs(everyone["impact"] - everyone["impact"][index]), -similarities))
    nearest = order[order != index][:_SIMILAR]
    # A held player needs a fallback only once the auction is over, and then the sold cannot be had.
    replacing = sales is not None and opened.held_at(index) is not None
    instead = Vacancy(board, sales, index).ranked if replacing else fallbacks(board, index, measure=measure)[0]
    mates, matches, lift = partners(board.pairs, index)
    tables = {
        "player": everyone.iloc[[index]].reset_index(drop=True),
        "teams": _teams(board, index),
        "similar": others(nearest, similarity=similarities[nearest]),
        "fallbacks": others(instead, similarity=similarities[instead]).head(_SIMILAR),
        "team_mates": others(mates, lift=lift, shared_matches=matches).sort_values(
            ["lift", "shared_matches"], ascending=False, ignore_index=True
        ),
        "team_lift": lift_by_team(form, index),
    }
    of_others = ("impact", "price_p50_lakh", "grade", "held_by")
    views = {
        "teams": TableView(
            "To each team, as its squad stands", ("team", "wins_gain", "mvp", "squad_lift", "shared_matches")
        ),
        "similar": TableView("Most like him", ("name", "similarity", *of_others), 5),
        "fallbacks": TableView(
            "Unsold replacements" if replacing else "Fallbacks on the list", ("name", "similarity", *of_others), 5
        ),
        "team_mates": TableView("Lift with team-mates", ("name", "lift", "shared_matches", "held_by"), 5),
        "team_lift": TableView("Lift with his teams' wins", rows=4),
    }
    card = everyone.iloc[index]
    return Findings(
        title=f"{card['name']} at the {opened.name} auction",
        answer=[
            _profile_line(board, index, card),
            _impact_line(card),
            *_reasons(board, index, card),
            _price_line(board, index, card),
            *([f"{SCOUTS_NOTES} {card['scout_notes']}"] if card["scout_notes"] else []),
        ],
        tables=tables,
        views={table: view for table, view in views.items() if len(tables[table])},
        charts=[Chart("bars", "Wins added to each team", "teams", "team", "wins_gain")],
        notes=[
            _classifier_line(card),
            _points_line(card),
            f"Traits, by which players are matched: {card['traits']}.",
            "Lift above 1 means that good matches came together. Between players it is mostly luck, so it is shrunk "
            "toward 1, the more so the fewer the shared matches.",
            *board_notes(board),
        ],
        provenance=board_provenance(board),
    )


def wins_to_teams(board: Board) -> pd.DataFrame:
    """(players, teams) the wins that each adds to each squad as it stands, or that his own would lose without him.

    It is cached, since loading the compiled strength model takes a third of a card's time.
    """

    def compute() -> pd.DataFrame:
        from simulator.squad.strength import SideStrength

        auction, strength, gains = board.auction, SideStrength.of(board), {}
        everyone = np.arange(len(auction.players))[:, None]
        for team in auction.codes:
            squad = np.array(auction.squad(team), dtype=np.int64)
            others = np.where(squad == everyone, -1, squad)
            without, with_him = (np.hstack([others, last]) for last in (np.full_like(everyone, -1), everyone))
            gains[team] = (strength.runs(with_him) - strength.runs(without)) / runs_per_win(auction)
        return pd.DataFrame(gains)

    ratings = pd.util.hash_pandas_object(board.players).to_numpy().tobytes()
    return cached(("wins to teams", board.auction, ratings), compute, ("simulator",))


def _teams(board: Board, index: int) -> pd.DataFrame:
    auction, wins = board.auction, wins_to_teams(board).iloc[index]
    mates, matches, _ = partners(board.pairs, index)
    rows = []
    for team in auction.codes:
        squad = [held for held in auction.squad(team) if held != index]
        points = requirement_points(board, squad)
        rows.append(
            {
                "team": team,
                "wins_gain": wins[team],
                "mvp": mvp(board, points)[index],
                "squad_lift": np.exp(lift_with(board.pairs, squad, len(auction.players))[index]),
                "shared_matches": int(matches[np.isin(mates, squad)].sum()),
                **{f"{need}_need": point for need, point in zip(NEEDS, points, strict=True)},
            }
        )
    return pd.DataFrame(rows).sort_values(["wins_gain", "mvp"], ascending=False, ignore_index=True)


def _origin_line(subject: Subject) -> str:
    """For one outside the auction: his country, by a list or else his latest international side, and year of birth."""
    sides = [*subject.long_form["team"], *subject.matches["team"][subject.matches["international"]]]
    country, born = subject.player.country or (sides[-1] if sides else None), subject.player.born
    line = ", ".join(filter(None, [country, f"born in {born.year}" if born else None]))
    return line and f"{line[0].upper()}{line[1:]}."


def _runs(runs: float) -> str:
    return f"{runs:z.0f} run{'s' * (abs(round(runs)) != 1)}"


def _profile_line(board: Board, index: int, card: pd.Series) -> str:
    age = None if pd.isna(card["age"]) else f"aged {int(card['age'])}"
    facts = [card["position"].capitalize(), board.auction.players[index].country, age]
    kind = f" By k-means he is {card['player_type']}." if "player_type" in card else ""
    if isinstance(card.get("allrounder_class"), str) and card["allrounder_class"]:
        kind += f" By TOPSIS his class is {card['allrounder_class']} ({card['allrounder_rule']})."
    return f"{', '.join(fact for fact in facts if fact)}.{kind}"


def _impact_line(card: pd.Series) -> str:
    interval = f" ({card['impact_low']:z.0f} to {card['impact_high']:z.0f})" if "impact_low" in card else ""
    line = f"Impact: {_runs(card['impact'])}{interval} over a replacement in a season, or {card['wins']:z.1f} wins"
    if "expected_runs" in card:
        line += f"; {_runs(card['expected_runs'])} allowing for the chance that he is picked"
    line += f". Grade {card['grade']}"
    return line + (". Needs scouting: the record says little of him." if card.get("needs_scouting") else ".")


def _reasons(board: Board, index: int, card: pd.Series) -> list[str]:
    """Why the default rating gives him this impact. Another rating gives no reasons."""
    if "impact_record" not in card:
        return []
    auction, on_record, ours = board.auction, card["impact_record"], card["impact"]
    if card["scouted"] and pd.notna(card.get("impact_unscouted")):
        ours = card["impact_unscouted"]
    if card["t20_matches"]:
        skill = "batting" if card["impact_batting"] >= card["impact_bowling"] else "bowling"
        line = f"Why: his T20 record alone is worth {_runs(on_record)}, most of all for his {skill}."
    else:
        line = f"Why: with no T20 on record, he starts from the {_runs(on_record)} of a newcomer of his kind."
    held = auction.held_at(index)
    evidence = ["his fee" if held else "what the room is forecast to pay"]
    params, ids = value_params_for(auction), [auction.players[index].cricsheet_id]
    if (params.held if held else params.listed).get("test_form"):
        tests = long_form_as_of(before(auction.date, auction.rules.gender).long_form, ids, auction.date).iloc[0]
        if tests["test_form"]:
            evidence.append(
                f"his past year's Tests ({tests['test_runs']:.0f} runs, {tests['test_wickets']:.0f} wickets)"
            )
    if ruled_out(auction)[index]:
        evidence.append("his being ruled out of the season")
    line += f" Allowing for {' and '.join(evidence)}, we expect {ours:z.0f}."
    return [line + (f" Your scouting makes it {card['impact']:z.0f}." if card["scouted"] else "")]


def _price_line(board: Board, index: int, card: pd.Series) -> str:
    if held := board.auction.held_at(index):
        return f"Held by {held.team}" + (f" at {crore(held.fee_lakh)}." if held.fee_lakh else ".")
    low, middle, high = (crore(card[f"price_p{n}_lakh"]) for n in (10, 50, 90))
    return (
        f"Forecast price: {middle} if sold ({low} to {high}), from a base of {crore(card['base_price_lakh'])}. "
        f"Lot {card['list_no']}, with a {min(max(card['p_sold'], 0.01), 0.99):.0%} chance of a sale."
    )


def _classifier_line(card: pd.Series) -> str:
    line = f"Classifier's grade: {card['classifier_grade']} among {card['grade_kind']}s"
    if card[list(CHANCES)].max() < 1:
        chances = ", ".join(f"{grade} {card[chance]:.0%}" for grade, chance in zip(GRADES, CHANCES, strict=True))
        line += f" ({chances}, if he plays enough; too little play {card['p_little_play']:.0%})"
    return f"{line}. Rule: {card['classifier_rule']}."


def _points_line(card: pd.Series) -> str:
    return (
        f"The published points: PBT {card['pbt']:.2f} ({card['pbt_basis']}) scores his batting by average, strike rate "
        f"and big innings; PBW {card['pbw']:.2f} ({card['pbw_basis']}) his bowling by average, strike rate, economy "
        f"and hauls; and PEX {card['pex']:.3f} ({card['ipl_matches']} matches) his experience. MVP joins them."
    )
