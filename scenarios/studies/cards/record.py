"""A player's cricket as tables and sentences: his seasons, his splits and his auctions."""

from collections.abc import Iterable, Sequence

import pandas as pd

from scenarios.studies.cards.subject import Subject
from simulator.league.errors import unknown_name_error
from simulator.league.money import in_points
from simulator.league.names import compacted
from simulator.league.players import Player
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.splits import UNKNOWN, Scope, Splits
from simulator.valuation.styles import style_name

_TOTALS = {
    **{"runs": "bat_runs", "balls": "bat_balls", "outs": "bat_outs", "fours": "fours", "sixes": "sixes"},
    **{"wickets": "bowl_wickets", "balls_bowled": "bowl_balls", "conceded": "bowl_runs"},
    **{"catches": "catches", "stumpings": "stumpings"},
}
# What a skill's rate is called, and how many balls it is counted over.
RATES = {"bat": ("strike_rate", 100), "bowl": ("economy", 6)}
_AUCTION_COLUMNS = ["season", "outcome", "team", "price_lakh", "base_price_lakh"]
_COMPETITION_NAMES = {
    **{"sma": "Syed Mushtaq Ali Trophy", "bbl": "Big Bash", "wbb": "Women's Big Bash", "hnd": "The Hundred"},
    **{"ntb": "T20 Blast", "wtb": "Women's T20 Blast", "cec": "Charlotte Edwards Cup", "wsl": "Women's Super League"},
    **{"sat": "SA20", "ctc": "CSA T20 Challenge", "msl": "Mzansi Super League", "ssm": "Super Smash", "ilt": "ILT20"},
    **{"mlc": "Major League Cricket", "lpl": "Lanka Premier League", "mct": "Sri Lanka's Major Clubs T20"},
    **{"bpl": "Bangladesh Premier League", "npl": "Nepal Premier League", "ipt": "Ireland's Inter-Provincial Trophy"},
    **{"wcl": "Women's CPL", "blz": "T20 Blaze", "wtc": "Women's T20 Challenge", "frb": "FairBreak Invitational"},
    "it20": "unofficial internationals",
}
_UNSOLD = ("unsold", None, None)
# A skill is worth a line on the card if he has used it for this share of his balls.
_REGULAR_SHARE = 0.1


def _per(amount: pd.Series, count: pd.Series) -> pd.Series:
    return amount / count.where(count > 0)


def season_lines(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The scorecard's totals and rates of these appearances, for each combination of the columns `by`."""
    groups = rows.groupby(list(by), sort=False)
    lines = groups[list(_TOTALS.values())].sum().set_axis(list(_TOTALS), axis=1)
    lines.insert(0, "matches", groups.size())
    return lines.assign(
        average=_per(lines["runs"], lines["outs"]),
        strike_rate=100 * _per(lines["runs"], lines["balls"]),
        economy=6 * _per(lines["conceded"], lines["balls_bowled"]),
        bowling_average=_per(lines["conceded"], lines["wickets"]),
    ).reset_index()


def seasons(subject: Subject) -> pd.DataFrame:
    """A row for each season of each T20 competition, latest first."""
    latest_first, by = subject.matches.iloc[::-1], ["season", "competition"]
    lines = season_lines(latest_first, by)
    teams = latest_first.groupby(by, sort=False)["team"].unique()
    lines.insert(len(by), "team", [", ".join(names) for names in teams])
    return lines.sort_values("season", ascending=False, kind="stable", ignore_index=True)


def competitions(subject: Subject) -> pd.DataFrame:
    """A row for each competition: the league's own, the other T20s by matches played, then Tests and ODIs."""
    t20s = season_lines(subject.matches, ["competition"]).sort_values("matches", ascending=False, kind="stable")
    t20s = t20s.sort_values("competition", key=lambda names: names != subject.past.league.competition, kind="stable")
    return pd.concat([t20s, season_lines(subject.long_form, ["competition"])], ignore_index=True)


def competition_key(codes: Iterable[str]) -> list[str]:
    """A note that spells out those of these competitions' codes that a reader may not know."""
    spelt = [f"{code} {_COMPETITION_NAMES[code]}" for code in codes if code in _COMPETITION_NAMES]
    return [f"Competitions: {'; '.join(spelt)}."] if spelt else []


def read_scope(past: Past, competition: str | None, since: int | None) -> Scope:
    if competition is None:
        return Scope(None, since)
    known = {compacted(name): name for name in past.appearances["competition"].unique()}
    if compacted(competition) not in known:
        raise unknown_name_error("T20 competition", competition, known.values())
    return Scope(known[compacted(competition)], since)


def scope_words(scope: Scope) -> str:
    competition = scope.competition.upper() if scope.competition else "all T20"
    return f"{competition} since {scope.since}" if scope.since else competition


def split_table(splits: Splits, player: Player, skill: str, *, grounds: bool = False) -> pd.DataFrame:
    """One skill's splits: those by ground, or else all the others."""
    rows = splits.table[splits.table["player"] == (player.cricsheet_id or "")]
    rows = rows[(rows["skill"] == skill) & ((rows["family"] == "ground") == grounds)]
    rows = rows.astype({"split": str, "family": str}).reset_index(drop=True)
    rate, per_balls = RATES[skill]
    table = rows[["split", "family", "balls", "runs", "outs"]].assign(
        average=_per(rows["runs"], rows["outs"]),
        **{rate: per_balls * _per(rows["runs"], rows["balls"]), f"{rate}_estimate": per_balls * rows["estimate"]},
        percentile=rows["percentile"],
    )
    if skill == "bowl":
        table = table.rename(columns={"runs": "conceded", "outs": "wickets", "average": "bowling_average"})
    if not grounds:
        return table
    table = table.drop(columns=["family", "percentile"]).rename(columns={"split": "ground"})
    return table.sort_values("balls", ascending=False, kind="stable", ignore_index=True)


def regular_skills(subject: Subject) -> list[str]:
    """`bat`, `bowl`, both or neither, with the one that he has used for more balls first."""
    balls = {skill: int(subject.matches[f"{skill}_balls"].sum()) for skill in RATES}
    regular = [skill for skill in RATES if balls[skill] > _REGULAR_SHARE * sum(balls.values())]
    return sorted(regular, key=lambda skill: -balls[skill])


def hands_and_styles(splits: Splits, players: Sequence[Player]) -> pd.DataFrame:
    """A row for each player: how he `bats` and `bowls`, in words, and whether the latter is inferred."""
    found = splits.people.reindex([player.cricsheet_id or "" for player in players]).reset_index(drop=True)
    hands = pd.Series([player.left_handed for player in players], dtype=float).fillna(
        found["left_handed"].astype(float)
    )
    styles = pd.Series([style_name(player) for player in players], dtype=object)
    return pd.DataFrame(
        {
            "bats": hands.map({1: "left", 0: "right"}),
            "bowls": styles.fillna(found["spin"].map({1: "spin", 0: "pace"})),
            "bowls_inferred": found["spin_inferred"].eq(True),
        }
    )


def bowling_words(style: pd.Series) -> str:
    """How a row of `hands_and_styles` bowls, which says so if it is inferred. It is empty if that is unknown."""
    return "" if pd.isna(style["bowls"]) else f"{style['bowls']}{' (inferred)' * bool(style['bowls_inferred'])}"


def career_line(subject: Subject) -> str:
    """His record in the league and in all T20 cricket, in a sentence each."""
    rows, league, skills = subject.matches, subject.past.league, regular_skills(subject)
    if rows.empty:
        return "He has no T20 match on record."
    sentences = []
    for title, part in ((league.name, rows[rows["competition"] == league.competition]), ("All T20 on record", rows)):
        for line in season_lines(part, ["player"]).to_dict("records"):
            average = f", average {line['average']:.1f}" if line["outs"] else ""
            figures = {
                "bat": line["balls"]
                and f"{line['runs']:,} runs at a strike rate of {line['strike_rate']:.0f}{average}",
                "bowl": line["balls_bowled"] and f"{line['wickets']:,} wickets at {line['economy']:.2f} an over",
            }
            matches = f"{line['matches']:,} match{'es' * (line['matches'] > 1)}"
            sentences.append(f"{title}: {'; '.join([matches, *(figures[s] for s in skills if figures[s])])}.")
    return " ".join(sentences)


def split_words(skill: str, split: str) -> str:
    """Such as `batting against spin`."""
    phrases = {
        "all": "overall",
        "powerplay": "in the powerplay",
        "middle": "in the middle overs",
        "death": "at the death",
    }
    phrase = phrases.get(split, f"{'against' if skill == 'bat' else 'to'} {split}")
    return f"{'strike rate' if skill == 'bat' else 'economy'} {phrase}"


def percentiles(splits: Splits, subject: Subject) -> pd.DataFrame:
    """His percentile in each phase and against each kind of opponent, and `among` whom."""
    rows = [
        (split_words(skill, row["split"]).capitalize(), row["percentile"], row["balls"], splits.people[f"{skill}_kind"])
        for skill in regular_skills(subject)
        for row in split_table(splits, subject.player, skill).dropna(subset="percentile").to_dict("records")
        if row["family"] != "position"
    ]
    ranked = [(*row, kinds[subject.player.cricsheet_id or ""]) for *row, kinds in rows]
    return pd.DataFrame(ranked, columns=["measure", "percentile", "balls", "among"])


def standing_line(ranked: pd.DataFrame, league: str) -> str:
    """Where he stands highest and lowest in his main skill, from `percentiles`."""
    main = ranked[ranked["among"] == ranked["among"].iloc[0]].sort_values("percentile", kind="stable")
    among, (lowest, highest) = f"Among the {league}'s {main['among'].iloc[0]}", main.iloc[[0, -1]].to_dict("records")
    if lowest["percentile"] == highest["percentile"]:
        return f"{among}, his percentile is {highest['percentile']:.0f} in every split that is ranked."
    worst, best = (f"{row['percentile']:.0f}, for {row['measure'].lower()}" for row in (lowest, highest))
    return f"{among}, his best percentile is {best}, and his lowest {worst}."


def unknown_note(tables: dict[str, pd.DataFrame]) -> list[str]:
    """How many of his balls were against an opponent of unknown type. `tables` has each skill's `split_table`."""
    words = {"bat": "that he faced were from bowlers of unknown type", "bowl": "that he bowled were to an unknown hand"}
    notes = []
    for skill, table in tables.items():
        balls = dict(zip(table["split"], table["balls"], strict=True))
        if balls.get(UNKNOWN):
            notes.append(f"{balls[UNKNOWN]:,} of the {balls['all']:,} balls {words[skill]}.")
    return notes


def _all_auctions(past: Past) -> pd.DataFrame:
    """A row for each entry on an earlier list or squad, with the `person`'s Cricsheet id or else his key."""
    rows: list[tuple[object, ...]] = []
    for sale in past.early_sales.to_dict("records"):
        in_lakh = sale["currency"] == "lakh"
        outcome = "sold" if in_lakh else f"sold for US${sale['price']:,}"
        prices = (sale["price"], sale["base_price"]) if in_lakh else (None, None)
        rows.append((sale["cricsheet_id"], sale["season"], outcome, sale["team"], *prices))
    for auction, results in past.auctions:
        sales = {sale.player: sale for sale in results.sales}
        for lot in auction.lots:
            sold = sales.get(lot.player.key)
            result = ("right to match" if sold.rtm else "sold", sold.team, sold.price_lakh) if sold else _UNSOLD
            rows.append((lot.player.cricsheet_id or lot.player.key, auction.season, *result, lot.base_price_lakh))
        for held in auction.held:
            person = held.player.cricsheet_id or held.player.key
            rows.append((person, auction.season, held.how, held.team, held.fee_lakh or None, None))
    table = pd.DataFrame(rows, columns=["person", *_AUCTION_COLUMNS])
    return table.astype({"price_lakh": "Int64", "base_price_lakh": "Int64"})


def auction_history(subject: Subject) -> pd.DataFrame:
    """What happened to him at each earlier auction, latest first. A game in points is shown no prices in rupees."""
    past, player = subject.past, subject.player
    table = cached(("auction history", past.gender, past.date, past.season), lambda: _all_auctions(past))
    own = table.loc[table["person"].isin([player.cricsheet_id or player.key, player.key]), _AUCTION_COLUMNS]
    own = own.sort_values("season", ascending=False, ignore_index=True)
    return own.drop(columns=["price_lakh", "base_price_lakh"]) if in_points() else own
