"""Searching an auction's players by their cricket: the columns of splits, and the filters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scenarios.studies.cards.record import RATES
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.names import compacted, normalised
from simulator.league.players import Bowling, Player, Role
from simulator.records.names.countries import country_name, is_country
from simulator.valuation.splits import OPPONENTS, PHASE_NAMES, POSITIONS, Splits
from simulator.valuation.styles import STYLE_NAMES

# The end of each split's column names, and how a skill's sample is called: `strike_rate_spin` rests on `faced_spin`.
SUFFIXES = {
    "bat": {
        **{name: name for name in ("all", *PHASE_NAMES, *OPPONENTS["bat"])},
        **{name: name.replace(" ", "_") for name in POSITIONS},
    },
    "bowl": {name: name.removesuffix("-handers") for name in ("all", *PHASE_NAMES, *OPPONENTS["bowl"])},
}
SAMPLES = {"bat": "faced", "bowl": "bowled"}
PRICE = "price_p50_lakh"

# Judged: a bowler is used in a phase if he averages this many overs a match in it, and a batter if this share of his
# balls come in it. Either needs this many balls in it on record.
_PHASE_OVERS = {"powerplay": 0.6, "middle": 1.2, "death": 0.6}
_PHASE_SHARE = {"powerplay": 0.25, "middle": 0.4, "death": 0.2}
_PHASE_BALLS = 24
# Under these a match, he is not found as a bowler or as a batter, unless his listed role says that he is one.
_FEWEST_OVERS, _FEWEST_FACED = 0.5, 5

_PHASE_WORDS = {
    "powerplay": "powerplay",
    "pp": "powerplay",
    "new-ball": "powerplay",
    "middle": "middle",
    "death": "death",
}
_HAND_WORDS = {
    **dict.fromkeys(("left", "left-hand", "left-handed", "left-hander", "lhb"), "left"),
    **dict.fromkeys(("right", "right-hand", "right-handed", "right-hander", "rhb"), "right"),
}
# The names by which grounds are better known, and the towns of the leagues' usual grounds.
GROUND_NAMES = {
    "MA Chidambaram Stadium": ("Chepauk", "Chennai"),
    "Wankhede Stadium": ("Mumbai",),
    "M Chinnaswamy Stadium": ("Bengaluru", "Bangalore"),
    "Eden Gardens": ("Kolkata",),
    "Arun Jaitley Stadium": ("Delhi", "Kotla", "Feroz Shah Kotla"),
    "Narendra Modi Stadium": ("Ahmedabad", "Motera"),
    "Rajiv Gandhi International Stadium": ("Hyderabad", "Uppal"),
    "Sawai Mansingh Stadium": ("Jaipur",),
    "Bharat Ratna Shri Atal Bihari Vajpayee Ekana Cricket Stadium": ("Lucknow",),
    "Maharaja Yadavindra Singh International Cricket Stadium": ("Mullanpur", "New Chandigarh"),
    "Punjab Cricket Association IS Bindra Stadium": ("Mohali",),
    "Himachal Pradesh Cricket Association Stadium": ("Dharamsala", "Dharamshala"),
    "Barsapara Cricket Stadium": ("Guwahati",),
    "Dr Y S Rajasekhara Reddy ACA VDCA Cricket Stadium": ("Visakhapatnam", "Vizag"),
    "Maharashtra Cricket Association Stadium": ("Pune",),
    "Dr DY Patil Sports Academy": ("Navi Mumbai",),
    "Shaheed Veer Narayan Singh International Stadium": ("Raipur",),
    "Holkar Cricket Stadium": ("Indore",),
}


def _bowling_words() -> dict[str, set[str]]:
    """What each value of `--bowls` finds in the column `bowls`."""
    spins = {Bowling.FINGER_SPIN, Bowling.WRIST_SPIN}
    kinds = {"pace": {Bowling.PACE}, "spin": spins, **{kind.value: {kind} for kind in sorted(spins)}, "": set(Bowling)}
    found = {name: {name} for name in STYLE_NAMES.values()}
    for word, among in kinds.items():
        for arm, sides in (("", (False, True)), ("right-arm ", (False,)), ("left-arm ", (True,))):
            without_arm = set() if arm else {word, *(kind.value for kind in among)}
            found[f"{arm}{word}".strip()] = {STYLE_NAMES[kind, left] for kind in among for left in sides} | without_arm
    found |= {word.replace("pace", same): found[word] for word in found if "pace" in word for same in ("fast", "seam")}
    return {word.replace(" ", "-"): styles for word, styles in found.items() if word}


def _known_word(kind: str, given: str, words: Sequence[str]) -> str:
    if found := [word for word in words if compacted(word) == compacted(given)]:
        return found[0]
    raise unknown_name_error(kind, given, words)


def find_ground(splits: Splits, given: str) -> str:
    """The one ground that a name, part of one, or a well-known town means."""
    grounds = list(splits.table["split"][splits.table["family"] == "ground"].unique())
    known = {name: ground for ground, names in GROUND_NAMES.items() for name in names} | {g: g for g in grounds}
    typed = set(normalised(given).split())
    found = [ground for name, ground in known.items() if compacted(name) == compacted(given)]
    found = found or [ground for ground in grounds if typed and typed <= set(normalised(ground).split())]
    if not found:
        raise unknown_name_error("ground", given, known)
    if len(found) > 1:
        raise UserError(f"{given!r} could be {len(found)} grounds, such as: {'; '.join(sorted(found)[:8])}.")
    return found[0]


def split_columns(splits: Splits, players: Sequence[Player], ground: str | None = None) -> pd.DataFrame:
    """A row for each player, with the estimate and the balls of each split, and of `ground` if one is given."""
    ids, columns = [player.cricsheet_id or "" for player in players], {}
    table = splits.table[splits.table["player"].isin(ids)].astype({"player": str})
    for skill, (rate, per_balls) in RATES.items():
        own = table[table["skill"] == skill].set_index("player")
        for split, suffix in (SUFFIXES[skill] | ({ground: "ground"} if ground else {})).items():
            rows = own.loc[own["split"] == split, ["estimate", "balls"]].reindex(ids).to_numpy(float)
            columns[f"{rate}_{suffix}"] = per_balls * rows[:, 0]
            columns[f"{SAMPLES[skill]}_{suffix}"] = np.nan_to_num(rows[:, 1]).astype(int)
    return pd.DataFrame(columns)


def bowls_in(table: pd.DataFrame, phase: str) -> pd.Series:
    """Who has lately been given overs in a phase. A bowler may be found under several."""
    shares = {"powerplay": table["pp_share"], "death": table["death_share"]}
    share = shares.get(phase, 1 - table["pp_share"] - table["death_share"])
    return (table["overs"] * share >= _PHASE_OVERS[phase]) & (table[f"bowled_{phase}"] >= _PHASE_BALLS)


def _bats_in(table: pd.DataFrame, phase: str) -> pd.Series:
    faced = table[f"faced_{phase}"]
    often = (faced >= _PHASE_SHARE[phase] * table["faced_all"]) & (faced >= _PHASE_BALLS)
    return often & (table["balls_faced"] >= _FEWEST_FACED)


@dataclass(frozen=True)
class Search:
    """The filters of `players`, as the user typed them. Prices are lakh, and ages are whole years, both inclusive."""

    bats: str | None = None
    bowls: str | None = None
    phase: str | None = None
    country: str | None = None
    ages: tuple[int | None, int | None] = (None, None)
    prices: tuple[int | None, int | None] = (None, None)

    @property
    def phase_name(self) -> str | None:
        return None if self.phase is None else _PHASE_WORDS[_known_word("phase", self.phase, list(_PHASE_WORDS))]

    def passes(self, table: pd.DataFrame, skill: str) -> pd.Series:
        """Which rows of the table of `players` pass. `skill` says if the phase is batted or bowled."""
        wanted = pd.Series(True, table.index)
        if self.bats is not None:
            wanted &= table["bats"] == _HAND_WORDS[_known_word("batting hand", self.bats, list(_HAND_WORDS))]
        if self.bowls is not None:
            words = _bowling_words()
            wanted &= table["bowls"].isin(words[_known_word("bowling type", self.bowls, list(words))])
            wanted &= (table["overs"] >= _FEWEST_OVERS) | table["role"].isin([Role.BOWLER, Role.ALLROUNDER])
        if phase := self.phase_name:
            wanted &= bowls_in(table, phase) if skill == "bowl" else _bats_in(table, phase)
        if self.country is not None:
            country = country_name(self.country)
            if not is_country(country):
                country = _known_word("country", country, list(table["country"].dropna().unique()))
            wanted &= table["country"] == country
        for what, values, (low, high) in (("age", table["age"] // 1, self.ages), ("price", table[PRICE], self.prices)):
            if low is not None and high is not None and low > high:
                raise UserError(f"The lowest {what} is above the highest.")
            if (low, high) != (None, None):
                wanted &= values.astype(float).between(low or 0, np.inf if high is None else high)
        return wanted
