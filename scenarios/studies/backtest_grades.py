"""The walk-forward backtest of graders: each auction's grades against those earned in the season that followed."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.history.hindsight import after_season
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import auctions_provenance, by_name, several
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.auctions import completed_names, open_auction
from simulator.records.cache import cached
from simulator.records.past import Past, known_before
from simulator.valuation.grades.scale import CHANCES, GRADES
from simulator.valuation.grades.season import ENOUGH_BALLS, LITTLE_PLAY, season_grades
from simulator.valuation.grades.training_set import grade_training_set
from simulator.valuation.interfaces import Grader
from simulator.valuation.registry import DEFAULT_MODELS, GRADERS

BASELINE = "last-season"
_SCORES = ["precision", "f_measure", "roc_area", "little_play_roc_area", "seconds"]


def backtest_grades(
    auctions: str | Sequence[str | Path | Auction] = (),
    *,
    graders: Sequence[str | Grader] = (),
    rules: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Findings:
    """Scores graders, by default all of them on every shipped auction. `rules` prints the default grader's tree."""
    chosen = [*(graders or ([DEFAULT_MODELS.grader] if rules else GRADERS.entries)), BASELINE]
    models = by_name(chosen, GRADERS)
    opened = sorted(map(open_auction, several(auctions) or completed_names()), key=lambda auction: auction.date)
    printed = _rules(models, opened[-1]) if rules else None

    rows, notes = [], []
    for number, auction in enumerate(opened):
        past, earned = known_before(auction), _earned(auction)
        if earned[earned != LITTLE_PLAY].nunique() < 2:
            notes.append(f"{auction.name} is left out: the {auction.season} season of its players is not on record.")
            continue
        grade_training_set(past)  # all the classifiers share these, so none is timed for them
        for step, (name, model) in enumerate(models.items()):
            graded, seconds = _timed(name if name in GRADERS.entries else None, model, auction, past)
            rows.append({"model": name, "auction": auction.name, **scores(graded, earned), "seconds": seconds})
            progress(number * len(models) + step + 1, len(opened) * len(models))
    if not rows and printed is None:
        raise UserError(f"Nothing to score. {' '.join(notes)} Add its matches with `warroom import`.")

    table = pd.DataFrame(rows, columns=["model", "auction", "graded", *_SCORES])
    summary = table.groupby("model", as_index=False)[_SCORES].mean()
    summary = summary.sort_values("roc_area", ascending=False, ignore_index=True)
    tables, views = {"summary": summary, "scores": table}, {"summary": TableView("Mean over the auctions")}
    answer = _verdict(summary)
    if printed is not None:
        tables["rules"] = printed
        for label, tree in printed.groupby("model", sort=False)["rule"]:
            answer.append("\n  ".join([f"\nThe rules of {label}, as of {opened[-1].date}:", *tree]))
    return Findings(
        title="How well the graders foresaw the next season",
        answer=answer,
        tables=tables,
        views=views,
        charts=[Chart("bars", "ROC area", "summary", "model", "roc_area")],
        notes=[
            f"Grades are scored on the listed and held players who went on to face or bowl {ENOUGH_BALLS} balls, "
            "as the mean over A to D. Guessing gives a precision and F-measure of 0.25 and a ROC area of 0.5. "
            "Seconds are CPU time to fit and grade, when first run.",
            *notes,
        ],
        provenance=auctions_provenance(opened),
    )


def scores(graded: pd.DataFrame, earned: pd.Series) -> dict[str, float]:
    """Macro averages over the grades that were earned, and apart from them the ROC area for too little play."""
    from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

    played = (earned != LITTLE_PLAY).to_numpy()
    truth, given = earned[played].to_numpy(dtype=str), graded[played]
    seen = {grade: chance for grade, chance in zip(GRADES, CHANCES, strict=True) if grade in truth}
    precision, _, f_measure, _ = precision_recall_fscore_support(
        truth, given["grade"].to_numpy(dtype=str), labels=list(seen), average="macro", zero_division=0
    )
    return {
        "graded": len(truth),
        "precision": precision,
        "f_measure": f_measure,
        "roc_area": float(np.mean([roc_auc_score(truth == grade, given[chance]) for grade, chance in seen.items()])),
        "little_play_roc_area": np.nan if played.all() else roc_auc_score(~played, graded["p_little_play"]),
    }


def _earned(auction: Auction) -> pd.Series:
    """(players,) the grades earned in the season after the auction, which no grader sees."""
    grades = season_grades(after_season(auction))["grade"]
    entries = pd.MultiIndex.from_tuples([(auction.season, player.cricsheet_id or "") for player in auction.players])
    return grades.reindex(entries).fillna(LITTLE_PLAY).reset_index(drop=True)


def _timed(name: str | None, model: Grader, auction: Auction, past: Past) -> tuple[pd.DataFrame, float]:
    from simulator.valuation.grades.learned import ClassifierGrader  # loads scikit-learn

    fresh = replace(model, keep_fit=False) if isinstance(model, ClassifierGrader) else model

    def run() -> tuple[pd.DataFrame, float]:
        start = time.process_time()
        graded = fresh.grade(auction, past)
        return graded, time.process_time() - start

    return cached(("timed grades", name, auction, past.key), run) if name else run()


def _rules(models: dict[str, Grader], auction: Auction) -> pd.DataFrame:
    from simulator.valuation.grades.learned import ClassifierGrader

    past = known_before(auction)
    trees = {name: model.rules(past) for name, model in models.items() if isinstance(model, ClassifierGrader)}
    rows = [(name, rule) for name, tree in trees.items() for rule in tree]
    if not rows:
        raise UserError("--rules needs a tree with earlier seasons to learn from, as in --grader c5.0, c4.5 or cart.")
    return pd.DataFrame(rows, columns=["model", "rule"])


def _verdict(summary: pd.DataFrame) -> list[str]:
    if summary.empty:
        return []
    areas = summary.set_index("model")["roc_area"]
    parts = {areas.index[0]: f"{areas.index[0]} has the largest ROC area, {areas.iloc[0]:.3f}"}
    for name, called in ((DEFAULT_MODELS.names["grader"], "the default"), (BASELINE, "the same grade as last year")):
        if name in areas:
            parts.setdefault(name, f"{called} ({name}) has {areas[name]:.3f}")
    return ["; ".join(parts.values()) + "."]
