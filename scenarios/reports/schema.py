"""The unit of every numeric column that a study returns, from which all renderings take their formats.

A name has the same meaning in every table, so each is declared once: with the shared columns, or under the one study
that has it. A test fails if a command returns a numeric column that is not here. Columns that a user adds, such as
those of his own rating or the settings of his strategy, are shown as plain numbers.
"""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import Enum, auto

from scenarios.reports.wording import heading


class Unit(Enum):
    """What a column holds."""

    MONEY = auto()  # whole lakh for programs, and crore for people
    CHANCE = auto()  # a probability or a share: a fraction for programs, and a percentage for people
    WINS = auto()
    RUNS = auto()  # cricket runs
    NUMBER = auto()  # a count, a score or a ratio
    LABEL = auto()  # a whole number that names something, so it has no thousands separator
    TEXT = auto()


MONEY, CHANCE, WINS, RUNS, NUMBER, LABEL, TEXT = Unit


@dataclass(frozen=True)
class ColumnSpec:
    """The declaration of one column.

    A `signed` column holds differences, which are shown with a plus. `interval` names the columns that hold the ends
    of this estimate's interval. `percentile` is 10, 50 or 90 if the column is one. `meaning` is printed under a table.
    """

    name: str
    unit: Unit
    heading: str
    signed: bool = False
    interval: tuple[str, str] | None = None
    percentile: int | None = None
    meaning: str = ""


def _column(unit: Unit, name: str, title: str = "", *, signed: bool = False, meaning: str = "") -> ColumnSpec:
    """Its heading is `title`, or else its name without the part that gives the unit."""
    words = name.removesuffix("_lakh") if unit is MONEY else name.removeprefix("p_") if unit is CHANCE else name
    return ColumnSpec(name, unit, title or heading(words), signed, meaning=meaning)


def _columns(unit: Unit, names: str, *, signed: bool = False) -> list[ColumnSpec]:
    return [_column(unit, name, signed=signed) for name in names.split()]


def _with_intervals(*estimates: ColumnSpec) -> list[ColumnSpec]:
    """Each estimate `x` with its `x_low` and `x_high`. Those of `x_lakh` are `x_low_lakh` and `x_high_lakh`."""
    specs = []
    for estimate in estimates:
        suffix = "_lakh" if estimate.unit is MONEY else ""
        low, high = (f"{estimate.name.removesuffix(suffix)}_{end}{suffix}" for end in ("low", "high"))
        specs += [
            replace(estimate, interval=(low, high)),
            *_columns(estimate.unit, f"{low} {high}", signed=estimate.signed),
        ]
    return specs


def _percentiles(stem: str) -> list[ColumnSpec]:
    """The money columns `STEM_p10_lakh`, `STEM_p50_lakh` and `STEM_p90_lakh`. The median is the forecast price."""
    titles = {10: f"Low {stem}", 50: "Forecast", 90: f"High {stem}"}
    return [ColumnSpec(f"{stem}_p{n}_lakh", MONEY, title, percentile=n) for n, title in titles.items()]


def _splits(rate: str, sample: str, own: str) -> list[ColumnSpec]:
    """The estimate and the balls of the splits that both skills have, and of a skill's `own`."""
    words = {"all": "overall", "ground": "there", "pace": "v pace", "spin": "v spin", "right": "v RHB", "left": "v LHB"}
    return [
        _column(NUMBER, f"{stem}_{split}", f"{heading(stem)} {words.get(split, split.replace('_', ' '))}")
        for split in f"all powerplay middle death ground {own}".split()
        for stem in (rate, sample)
    ]


_SHRUNK = "the {} to expect in the league today, shrunk where the balls are few"
# Without this, a reader would take these runs for runs scored.
_RUNS_ADDED = "runs made or saved in a season, over a replacement"

BY_STUDY = {
    "shared": [
        _column(LABEL, "list_no", "No."),
        *_columns(LABEL, "season run"),
        *_columns(MONEY, "price_lakh base_price_lakh real_price_lakh purse_lakh spent_lakh left_lakh cost_lakh"),
        *_columns(MONEY, "fee_lakh charge_lakh"),
        *_percentiles("price"),
        *_columns(CHANCE, "p_sold p_playoffs p_title p_starts"),
        *_with_intervals(_column(WINS, "wins"), _column(WINS, "wins_gain", signed=True)),
        *_columns(WINS, "wins_added hindsight_wins"),
        *_with_intervals(_column(RUNS, "impact", meaning=_RUNS_ADDED), _column(RUNS, "runs")),
        _column(RUNS, "hindsight_runs", meaning=_RUNS_ADDED),
        *_columns(NUMBER, "players overseas lots sold cards mvp lift similarity"),
        _column(LABEL, "bats_at", "Bats"),
        _column(NUMBER, "overs_powerplay", "Overs 1-6"),
        _column(NUMBER, "overs_middle", "7-16"),
        _column(NUMBER, "overs_death", "17-20"),
    ],
    "auctions, new, import": [
        _column(MONEY, "purses_lakh"),
        *_columns(NUMBER, "teams listed held called_in_full places rtm_cards chance"),
        *_columns(NUMBER, "added corrected unchanged outdated"),
    ],
    "players, player": [
        *(_column(CHANCE, f"p_{grade}", f"Classifier's {grade.upper()}") for grade in "abcd"),
        _column(RUNS, "scout_impact", "Your impact"),
        _column(RUNS, "impact_unscouted", "Our impact"),
        _column(RUNS, "impact_gap", "Gap", signed=True),
        _column(TEXT, "scout_rating", "Your rating"),
        *_columns(CHANCE, "p_little_play p_picked pp_share death_share"),
        *_with_intervals(*_columns(RUNS, "quality expected_runs")),
        _column(RUNS, "impact_record", "By the record", meaning="the impact from matches alone, without the price"),
        _column(RUNS, "impact_error", "Rating error"),
        _column(RUNS, "curse_runs", "Runs lost if nobody else bids"),
        _column(MONEY, "curse_under_lakh", "Doubtful under"),
        *_columns(RUNS, "impact_batting impact_bowling impact_fielding impact_next impact_after_next"),
        *_columns(NUMBER, "age overs balls_faced bat_slot opens balls_a_match evidence_balls availability certainty"),
        *_columns(NUMBER, "matches recent_matches t20_matches ipl_matches shared_matches team_lift squad_lift"),
        *_columns(NUMBER, "pbt pbw pex points batting_need bowling_need experience_need score bat_score bowl_score"),
    ],
    "cricket in players, player and compare": [
        *_columns(NUMBER, "balls outs fours sixes average strike_rate catches stumpings percentile"),
        *_columns(NUMBER, "wickets balls_bowled conceded economy bowling_average"),
        _column(NUMBER, "strike_rate_estimate", "Estimate", meaning=_SHRUNK.format("strike rate")),
        _column(NUMBER, "economy_estimate", "Estimate", meaning=_SHRUNK.format("economy")),
        *_splits("strike_rate", "faced", "pace spin opening at_3 at_4_or_5 at_6_or_7 at_8_to_11"),
        *_splits("economy", "bowled", "right left"),
    ],
    "simulate": [
        *_columns(MONEY, "shortfall_lakh mean_spend_lakh"),
        *_columns(CHANCE, "p_rtm p_under_min_spend p_under_min_squad"),
        _column(CHANCE, "p_likely_team", "Their chance"),
    ],
    "replay": [
        *_percentiles("forecast"),
        _column(CHANCE, "p_bought"),
        *_with_intervals(_column(WINS, "wins_per_crore")),
        *_columns(WINS, "surplus_wins real_squad_wins real_squad_hindsight_wins"),
        *_columns(RUNS, "realised_runs real_impact real_hindsight_runs"),
        _column(NUMBER, "sale"),
        _column(TEXT, "real_name", "Real squad"),
    ],
    "whatif": [
        *_columns(MONEY, "spent_before_lakh spent_after_lakh price_before_lakh price_after_lakh value_lakh"),
        *_columns(CHANCE, "p_playoffs_before p_playoffs_after p_title_before p_title_after"),
        *_columns(CHANCE, "p_sold_before p_sold_after p_buys_before p_buys_after"),
        *_columns(WINS, "wins_before wins_after"),
        *_columns(NUMBER, "sold_before sold_after value"),
        *_with_intervals(
            *_columns(MONEY, "spent_change_lakh price_change_lakh", signed=True),
            *_columns(CHANCE, "p_playoffs_change p_title_change p_sold_change p_buys_change", signed=True),
            _column(WINS, "wins_change", signed=True),
            _column(NUMBER, "sold_change", "Change in number sold", signed=True),
        ),
        _column(CHANCE, "spent_change_share", "As a share", signed=True),
    ],
    "plan": [
        *_with_intervals(_column(MONEY, "walk_away_lakh", "Walk-away"), _column(MONEY, "budget_lakh")),
        *_with_intervals(_column(MONEY, "expected_lakh", "Forecast")),
        *_columns(MONEY, "to_win_lakh at_our_limits_lakh saved_lakh can_pay_lakh"),
        *_columns(MONEY, "max_bid_lakh then_max_bid_lakh usual_spent_lakh win_price_lakh"),
        _column(MONEY, "expected_price_lakh", "Forecast"),
        _column(CHANCE, "p_win", "Win chance"),
        *_columns(CHANCE, "p_ours p_keenest"),
        _column(WINS, "wins_lost"),
        *_columns(NUMBER, "holes starters_to_buy all_to_buy choice likely_to_win take"),
    ],
    "retain": [
        *_columns(MONEY, "fees_lakh charged_lakh auction_price_lakh keep_lakh card_lakh buy_back_lakh"),
        _column(CHANCE, "p_ours_anyway"),
        *_with_intervals(_column(WINS, "keep_gain", signed=True)),
        *_columns(WINS, "on_field_gain best_bidder_gain usual_bidder_gain card_gain buy_back_gain", signed=True),
    ],
    "rivals": [
        *_columns(MONEY, "goes_to_lakh"),
        _column(MONEY, "quick_walk_away_lakh", "Our quick walk-away"),
        *_columns(CHANCE, "p_chases p_buys"),
        _column(CHANCE, "p_outbids", "Outbids us"),
        *_columns(NUMBER, "overseas_places"),
    ],
    "trades": [
        _column(LABEL, "deal_no", "Deal"),
        *_with_intervals(*_columns(WINS, "our_gain their_gain", signed=True)),
        *_columns(WINS, "our_wins_change their_wins_change", signed=True),
        *_columns(MONEY, "our_purse_change_lakh their_purse_change_lakh cash_lakh", signed=True),
        *_columns(MONEY, "old_fee_lakh asks_lakh"),
        _column(MONEY, "our_break_even_lakh", "Our break-even"),
        _column(MONEY, "their_break_even_lakh", "Their break-even"),
    ],
    "tournament, tune": [
        _column(CHANCE, "p_playoffs_gain", signed=True),
        *_with_intervals(_column(WINS, "hindsight_gain", signed=True)),
        *_columns(WINS, "worst_tenth_gain default_gain tuned_gain", signed=True),
        *_columns(NUMBER, "ahead_in_hindsight copycats default tuned least most"),
    ],
    "backtest market": [
        *_columns(MONEY, "mae_lakh star_mae_lakh star_bias_lakh real_spent_lakh top_ten_lakh real_top_ten_lakh"),
        *_columns(MONEY, "price_geometric_lakh coefficient_lakh error_lakh"),
        *_columns(CHANCE, "p_forecast p_real inside_share star_inside_share buyer_share"),
        *_columns(CHANCE, "sold_error_share spent_error_share at_base_share real_at_base_share"),
        *_columns(NUMBER, "roc_area r2_log_price r2_geometric stars real_sold bidders real_bidders"),
    ],
    "backtest ratings, backtest grades": [
        *_columns(CHANCE, "quality_inside_share impact_inside_share expected_runs_inside_share"),
        *_columns(WINS, "forecast_wins real_wins"),
        *_columns(RUNS, "base_price_runs forecast_runs"),
        *_with_intervals(_column(NUMBER, "ratio")),
        *_columns(NUMBER, "value_correlation quality_correlation hindsight_correlation forecast_correlation"),
        *_columns(NUMBER, "played_enough impact_slope expected_runs_slope weight appearances bat bowl"),
        *_columns(NUMBER, "graded precision f_measure little_play_roc_area seconds"),
    ],
}
COLUMNS = {spec.name: spec for specs in BY_STUDY.values() for spec in specs}


def spec_of(name: str, beside: Container[str] = ()) -> ColumnSpec:
    """The column's declaration. One that has none is text or a plain number. `beside` are its table's columns.

    A table of simulated sales has the forecast price as `expected_lakh`, and `price_p50_lakh` is the runs' median.
    """
    if name == "price_p50_lakh" and "expected_lakh" in beside:
        return replace(COLUMNS[name], heading="Median price")
    return COLUMNS.get(name) or _column(NUMBER, name)
