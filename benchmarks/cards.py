"""How far the player cards can be trusted, and how quickly they answer: `python benchmarks/cards.py SOURCE_DATA_DIR`.

SOURCE_DATA_DIR holds cricsheet/ipl_json.zip and cricsheet/player_attributes.csv, which is used only as a check.
"""

import json
import resource
import shlex
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.studies.cards.record import season_lines
from simulator.records.past import before
from simulator.valuation.splits import UNKNOWN, Scope, splits_of

SEASONS, FEWEST_BALLS = range(2018, 2026), 60
COMMANDS = (
    "player Klaasen",
    "player 'Brian Lara'",
    "player Klaasen --auction 2025",
    "players 2026 --bowls left-arm-pace --phase death --sort death",
    "compare Klaasen Pooran --auction 2025 --team CSK",
)


def known_types(source: Path) -> None:
    past = before(date.max)
    table = splits_of(past, scope=Scope("ipl", 2018)).table
    for name, rows in (("IPL balls since 2018", table), ("all men's T20 balls", splits_of(past).table)):
        for skill, what in (("bat", "Pace or spin"), ("bowl", "Batting hand")):
            met = rows[(rows["skill"] == skill) & (rows["family"] == "opponent")]
            print(f"{what} known, {name}: {met['balls'][met['split'] != UNKNOWN].sum() / met['balls'].sum():.1%}")
    check = pd.read_csv(source / "cricsheet" / "player_attributes.csv").drop_duplicates("cricsheet_id")
    check = check.set_index("cricsheet_id")
    style = check["bowling_style"].str.split(",").str[0].str.lower()
    spin, pace = style.str.contains("break|orthodox|spin|googly"), style.str.contains("fast|medium")
    truth = {"spin": spin[spin | pace], "left_handed": check["batting_style"].dropna().str.startswith("Left")}
    for gender in ("male", "female"):
        people = splits_of(before(date.max, gender)).people
        inferred = people["spin_inferred"]
        checked = [
            ("spin", "inferred", inferred),
            ("spin", "listed", ~inferred),
            ("left_handed", "listed", slice(None)),
        ]
        for column, how, chosen in checked:
            ours = people[column][chosen]
            both = pd.concat([ours, truth[column].astype(float)], axis=1).dropna().to_numpy()
            agree = f"{(both[:, 0] == both[:, 1]).mean():.1%}" if len(both) else "none"
            print(f"{gender} {column}, {how}: {ours.count()} players, {agree} of {len(both)} agree with the check")


def scorecards(source: Path) -> dict[tuple[str, int], Counter[str]]:
    """Each player's IPL seasons, added up from the deliveries with none of Warroom's code."""
    lines: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    with zipfile.ZipFile(source / "cricsheet" / "ipl_json.zip") as archive:
        for match in (json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")):
            info = match["info"]
            names = [name for side in info["players"].values() for name in side]
            line = {name: lines[info["registry"]["people"][name], int(info["dates"][0][:4])] for name in names}
            for name in names:
                line[name]["matches"] += 1
            overs = (over for innings in match["innings"] if not innings.get("super_over") for over in innings["overs"])
            for ball in (ball for over in overs for ball in over["deliveries"]):
                extras, runs = ball.get("extras", {}), ball["runs"]["batter"]
                penalty = extras.get("wides", 0) + extras.get("noballs", 0)
                line[ball["batter"]].update(runs=runs, balls=int("wides" not in extras))
                line[ball["bowler"]].update(conceded=runs + penalty, balls_bowled=int(not penalty))
                for wicket in ball.get("wickets", []):
                    line[wicket["player_out"]]["outs"] += wicket["kind"] not in ("retired hurt", "retired not out")
                    line[ball["bowler"]]["wickets"] += wicket["kind"].startswith(
                        ("caught", "bowled", "lbw", "st", "hit")
                    )
    return lines


def totals(source: Path) -> None:
    past, expected = before(date.max), scorecards(source)
    rows = past.appearances
    ours = season_lines(rows[rows["competition"] == "ipl"], ["player", "season"]).set_index(["player", "season"])
    columns = ["matches", "runs", "balls", "outs", "wickets", "conceded", "balls_bowled"]
    lines = ours[columns].to_dict("index")
    equal = sum(lines.get(key) == {name: line[name] for name in columns} for key, line in expected.items())
    print(f"IPL season lines equal to the scorecards: {equal:,} of {len(expected):,} (the cards have {len(ours):,})")
    sums = splits_of(past).table.groupby(["skill", "player", "family"], observed=True)[["balls", "runs", "outs"]].sum()
    careers = rows.groupby("player")
    for skill, outs in (("bat", "outs"), ("bowl", "wickets")):
        own = sums.loc[skill]
        career = careers[[f"{skill}_{name}" for name in ("balls", "runs", outs)]].sum()
        right = (own.to_numpy() == career.loc[own.index.get_level_values("player").astype(str)].to_numpy()).all(axis=1)
        print(f"{skill}: {right.sum():,} of {len(right):,} families of splits add up to the career")


def persistence() -> None:
    """Correlations over IPL players with enough balls in a split in two seasons running, each season about its mean."""
    keys, years = ["skill", "family", "split", "player"], {}
    for year in (*SEASONS, SEASONS.stop):
        past = before(date(year, 12, 1))
        table = splits_of(past, scope=Scope("ipl", year)).table.astype(dict.fromkeys(keys, str))
        table = table[table["balls"] > 0].assign(rate=lambda rows: rows["runs"] / rows["balls"])
        table["rate"] -= table.groupby(keys[:3])["runs"].transform("sum") / table.groupby(keys[:3])["balls"].transform(
            "sum"
        )
        family = [table[key] for key in ("skill", "family", "player")]
        usual = (table["rate"] * table["balls"]).groupby(family).transform("sum")
        table["gap"] = table["rate"] - usual / table["balls"].groupby(family).transform("sum")
        estimate = splits_of(past).table.astype(dict.fromkeys(keys, str)).set_index(keys)["estimate"]
        table = table[table["balls"] >= FEWEST_BALLS].set_index(keys).assign(estimate=estimate)
        table["estimate"] -= table.groupby(keys[:3])["estimate"].transform("mean")
        years[year] = table[["rate", "gap", "estimate"]]
    pairs = pd.concat(
        years[year].join(years[year + 1].add_suffix("_next"), how="inner") for year in SEASONS
    ).reset_index()
    pairs["split"] = pairs["split"].where(pairs["family"] != "ground", "a ground")
    print("skill, split, pairs; correlation with next season of: the rate, its gap from his usual, the card's estimate")
    for (skill, split), rows in pairs[pairs["split"] != UNKNOWN].groupby(["skill", "split"], sort=False):
        with np.errstate(invalid="ignore", divide="ignore"):
            found = [rows[a].corr(rows[f"{b}_next"]) for a, b in (("rate",) * 2, ("gap",) * 2, ("estimate", "rate"))]
        if split == "all":
            found[1] = np.nan
        print(f"{skill:5}{split:15}{len(rows):5}", *(f"{value:6.2f}" for value in found))


def seconds() -> None:
    for command in COMMANDS:
        taken = []
        for _ in range(4):
            start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(["warroom", *shlex.split(command)], check=True, capture_output=True)
            taken.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start)
        print(f"{command}: {taken[0]:.2f} CPU s at first, then {np.median(taken[1:]):.2f}")


if __name__ == "__main__":
    known_types(Path(sys.argv[1]))
    totals(Path(sys.argv[1]))
    persistence()
    seconds()
