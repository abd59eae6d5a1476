"""Whether a statistics table's Runs, Balls, Average and Strike rate are batting or bowling figures.

Every way of dividing them between the two is tried against the table's own arithmetic, such as runs = overs x economy.
Where that leaves it open, the other headings decide, and the table is refused if they point both ways.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.league.errors import UserError
from simulator.records.files.cells import Context, number
from simulator.records.files.header import Column, Header, clean, column_indexes, columns_file, label_of, toml_line
from simulator.valuation.scouting.figures import BALLS_AN_OVER, BATTING, BOWLING, SHARED, lacking

# A column's value in each sampled row, NaN where blank.
Values = NDArray[np.float64]

_PREFIX = "domestic_"
_SAMPLED_ROWS = 500
_DASHES = ("-", "--", "–", "—")
# Headings that are not used, but show what a table is about.
BATTING_HEADINGS = ("hs", "highest", "highest score", "high score", "not outs", "100", "100s", "50", "50s", "4s", "6s")
BOWLING_HEADINGS = ("bbi", "bbm", "best bowling", "mdns", "maidens", "4w", "5w", "4wi", "5wi", "4 fers", "5 fers")
_BATTING_LABELS = {*map(label_of, BATTING_HEADINGS), "batter", "batsman"}
_BOWLING_LABELS = {*map(label_of, BOWLING_HEADINGS), "bowler"}
# Parts of a heading that is not understood, or of the table's title, that suggest one skill.
_BOWLING_WORDS = re.compile(r"w(ic)?ke?t(?!keep)|econ|bowl|maiden|conceded|^overs|purplecap")
_BATTING_WORDS = re.compile(r"bat|mostruns|scorer|orangecap")
_SHARED_LABELS = {label_of(word): pair for pair, words in SHARED.items() for word in words}
# What a program adds to a repeated heading: Runs.1, Runs_y.
_REPEAT = re.compile(r"[._ ]?\(?\d\)?$|_[xy]$")
# In twenty-over cricket, by a wide margin: the economy and strike rate of most bowlers, and of most batters.
_ECONOMY, _BALLS_A_WICKET, _BATTING_RATE = (3, 16), (3, 70), (45, 600)
# From this many rows on, likely economies throughout are not a batter's runs by chance.
_ENOUGH_ROWS = 5


def _mostly(holds: NDArray[np.bool_], tested: NDArray[np.bool_]) -> bool | None:
    """Whether a condition holds in most of the tested rows; None if no row is tested."""
    return bool(holds[tested].mean() >= 0.7) if tested.any() else None


def _equal(a: Values, b: Values) -> bool | None:
    """Whether two columns mostly agree, to within the rounding of a published table."""
    return _mostly(np.abs(a - b) <= 0.03 * np.abs(b) + 0.1, np.isfinite(a + b) & (a > 0) & (b > 0))


def _typical(values: Values, limits: tuple[float, float]) -> bool | None:
    known = values[np.isfinite(values) & (values > 0)]
    return bool(limits[0] <= np.median(known) <= limits[1]) if known.size else None


def _evidence(figures: Mapping[str, Values], rows: int) -> tuple[int, int, int]:
    """For one reading: a weighted count of failed checks, and the bowling and batting identities that hold."""
    blank = np.full(rows, np.nan)
    overs, balls_bowled, economy, conceded, wickets, average, rate = (figures.get(name, blank) for name in BOWLING)
    runs, faced, batting_rate = (figures.get(name, blank) for name in ("runs", "balls", "strike_rate"))
    balls = np.where(np.isnan(overs), balls_bowled, overs * BALLS_AN_OVER)
    with np.errstate(divide="ignore", invalid="ignore"):
        identities = [
            _equal(balls_bowled, overs * BALLS_AN_OVER),
            _equal(conceded, economy * balls / BALLS_AN_OVER),
            _equal(average, conceded / wickets),
            _equal(rate, balls / wickets),
            _equal(average, economy * rate / BALLS_AN_OVER),
            _equal(average, conceded * rate / balls),
            _equal(average, economy * balls / BALLS_AN_OVER / wickets),
            _equal(conceded, economy * rate * wickets / BALLS_AN_OVER),
        ]
        likely = [
            "economy" in figures or _typical(BALLS_AN_OVER * conceded / balls, _ECONOMY),
            _typical(BALLS_AN_OVER * conceded / (rate * wickets), _ECONOMY),
            _typical(rate, _BALLS_A_WICKET),
            _typical(BALLS_AN_OVER * average / rate, _ECONOMY),
            _typical(balls_bowled / wickets, _BALLS_A_WICKET),
            _typical(BALLS_AN_OVER * conceded / economy / wickets, _BALLS_A_WICKET),
            _typical(batting_rate, _BATTING_RATE),
        ]
        batting = _equal(batting_rate, 100 * runs / faced)
    # Only one who has taken a wicket has a bowling average or strike rate.
    # Beside overs or an economy and no wickets, a strike rate with no average to check it by is taken as a batter's.
    if "wickets" in figures or ({"overs", "economy"} & figures.keys() and "bowling_average" not in figures):
        likely += [_mostly(wickets > 0, average > 0), _mostly(wickets > 0, rate > 0)]
    # Whoever has conceded runs has bowled, and whoever has taken wickets has conceded runs.
    bowled = [figures[name] for name in ("overs", "economy") if name in figures]
    for name in {"runs_conceded", "balls_bowled"} & figures.keys():
        has_bowled = np.nansum(bowled, axis=0) > 0 if bowled else ~np.isnan(wickets)
        if bowled or "wickets" in figures:
            likely.append(_mostly(has_bowled, figures[name] > 0))
        likely.append(_mostly(figures[name] > 0, wickets > 0))
    if "balls_bowled" in figures and "wickets" in figures and not bowled:
        # Twenty overs rarely pass without a wicket, though a batter's 120 balls do.
        likely.append(_mostly(wickets > 0, balls > 20 * BALLS_AN_OVER))
    return 2 * [*identities, batting].count(False) + likely.count(False), identities.count(True), int(batting is True)


@dataclass(frozen=True)
class _Table:
    """`known` is the figure at each index whose heading is clear, and `shared` the two that it could be otherwise.

    `hints` are the indexes of the other columns of numbers whose headings suggest bowling.
    """

    labels: list[str]
    known: dict[int, str]
    shared: dict[int, tuple[str, str]]
    values: dict[int, Values]
    rows: int
    hints: list[int]

    def indexes(self, figures: Mapping[str, object], labels: set[str]) -> list[int]:
        """The indexes of the headings that belong to batting alone, or to bowling alone."""
        own = [at for at, label in enumerate(self.labels) if label in labels or self.known.get(at) in figures]
        return sorted({*own, *self.hints}) if figures is BOWLING else own

    def readings(self) -> Iterator[dict[int, str]]:
        """Every way to assign the shared headings in which no figure appears twice."""
        for names in product(*self.shared.values()):
            if len({*names, *self.known.values()}) == len(names) + len(self.known):
                yield dict(zip(self.shared, names, strict=True))

    def as_one_skill(self, skill: int) -> dict[int, str]:
        """The reading in which every shared heading is batting's (0) or bowling's (1)."""
        return {at: pair[skill] for at, pair in self.shared.items()}

    def has_whole_overs(self) -> bool:
        """Whether the balls are mostly whole overs, as one batter's in six are. Round numbers may be estimates."""
        balls = np.array([b for at, pair in self.shared.items() if "balls" in pair for b in self.values[at]])
        balls = balls[balls % 10 > 0]
        return len(balls) >= _ENOUGH_ROWS and bool((balls % BALLS_AN_OVER == 0).mean() > 0.6)

    def evidence(self, reading: Mapping[int, str]) -> tuple[int, int, int]:
        return _evidence({name: self.values[at] for at, name in {**self.known, **reading}.items()}, self.rows)

    def score(self, reading: Mapping[int, str]) -> tuple[int, ...]:
        """Higher is better: nothing against it, enough figures to use, and identities that hold."""
        against, bowling, batting = self.evidence(reading)
        names = {*self.known.values(), *reading.values()}
        short = set(lacking(names))
        if self.indexes(BATTING, _BATTING_LABELS) and not names & BATTING.keys() and not bowling:
            short.add("batting")
        # Failing those, each skill's columns stand together, and bowling's begin with a heading of its own.
        own = self.indexes(BOWLING, _BOWLING_LABELS) or [0]
        bowls = dict.fromkeys(self.indexes(BATTING, _BATTING_LABELS), False) | dict.fromkeys(own, True)
        bowls |= {at: name in BOWLING for at, name in reading.items()}
        changes = sum(bowls[left] != bowls[right] for left, right in pairwise(sorted(bowls)))
        return -against, -len(short), bowling + batting, -changes, -sum(bowls[at] for at in reading if at < own[0])

    def is_doubtful(self, reading: Mapping[int, str]) -> bool:
        """Whether Runs are taken as conceded only for want of another use, though they stand where a batter's would."""
        runs = next((at for at, name in reading.items() if name == "runs_conceded"), None)
        names = {*self.known.values(), *reading.values()}
        if runs is None or "runs" in names or "bowling" in lacking(names):
            return False
        without = {at: name for at, name in reading.items() if at != runs}
        if self.evidence(reading)[1] > self.evidence(without)[1]:
            return False
        if self.indexes(BATTING, _BATTING_LABELS):
            return True
        bowling = [*self.indexes(BOWLING, _BOWLING_LABELS), *(at for at in without if without[at] == "balls_bowled")]
        return not (
            min(bowling, default=-1) < runs or self.follows_overs(runs) or _BOWLING_LABELS.intersection(self.labels)
        )

    def follows_overs(self, runs: int) -> bool:
        """Whether the runs at this index make a likely economy for nearly all who have bowled a spell or more."""
        overs = next((self.values[at] for at, name in self.known.items() if name == "overs"), np.zeros(self.rows))
        economies = self.values[runs][overs >= 4] / overs[overs >= 4]
        likely = (economies >= _ECONOMY[0]) & (economies <= _ECONOMY[1])
        return len(likely) >= _ENOUGH_ROWS and bool(likely.mean() >= 0.95)


def _table(header: Header, columns: Sequence[Column]) -> _Table:
    labels = [label_of(title) for title in header.titles]
    bare = {at: label_of(_REPEAT.sub("", title)) for at, title in enumerate(header.titles) if at not in header.stated}
    shared = {at: _SHARED_LABELS[label] for at, label in bare.items() if label in _SHARED_LABELS}
    others = ["" if at in shared else title for at, title in enumerate(header.titles)]
    indexes = column_indexes(others, columns, header.stated)
    known = {at[0]: name.removeprefix(_PREFIX) for name, at in indexes.items() if name.startswith(_PREFIX)}
    rows = list(islice(header.grid.rows(), header.number, header.number + _SAMPLED_ROWS))
    values = {}
    for at in (*known, *shared):
        name = known.get(at) or shared[at][0]
        cells = [clean(row[at]) if at < len(row) else "" for row in rows]
        read, _ = Column(name, (BATTING | BOWLING)[name][0]).read(Context(header.titles[at], cells, header.grid.marks))
        values[at] = np.array([read.get(cell) for cell in cells], dtype=float)
    used = {*shared, *header.stated, *(at for found in indexes.values() for at in found)}
    hints = [
        at
        for at, label in enumerate(labels)
        if at not in used
        and _BOWLING_WORDS.search(label)
        and Column(label, number).fits(Context(label, [clean(row[at]) for row in rows if at < len(row)]))
    ]
    return _Table(labels, known, shared, values, len(rows), hints)


def _is_titled_bowling(path: Path, header: Header) -> bool:
    """Whether the names of the file and sheet, and the rows above the header, speak of bowling and not of batting."""
    above = (cell for row in islice(header.grid.rows(), header.number - 1) for cell in row)
    title = " ".join(map(label_of, (path.stem, header.grid.sheet or "", *above)))
    return bool(_BOWLING_WORDS.search(title)) and not _BATTING_WORDS.search(title)


def _is_batting(path: Path, header: Header, table: _Table) -> bool:
    """Whether a table with no bowling heading is one of batting. It is, unless its values or title say otherwise."""
    if table.indexes(BATTING, _BATTING_LABELS) and len(set(table.shared.values())) == len(table.shared):
        return True
    against, _, identities = table.evidence(table.as_one_skill(0))
    bowling_against, bowling_identities, _ = table.evidence(table.as_one_skill(1))
    if len(set(table.shared.values())) < len(table.shared) or (against and bowling_identities and not bowling_against):
        return False
    if identities or bowling_against > against:
        return True
    if against > bowling_against and "bowling" not in lacking(table.as_one_skill(1).values()):
        return False
    if against > bowling_against or table.has_whole_overs() or _is_titled_bowling(path, header):
        raise _ambiguous(path, header, list(table.shared), table)
    return True


def _ambiguous(path: Path, header: Header, indexes: Sequence[int], table: _Table) -> UserError:
    titles = header.titles

    def lines(skill: int) -> str:
        headings = {at: titles[at] if titles.count(titles[at]) == 1 else f"column {at + 1}" for at in indexes}
        # Of two columns with one heading, the second is the other skill's.
        skills = {
            at: (skill + [table.shared[p] for p in indexes if p < at].count(table.shared[at])) % 2 for at in indexes
        }
        return "".join(f"\n  {toml_line(headings[at], _PREFIX + table.shared[at][skills[at]])}" for at in indexes)

    named = ", ".join(dict.fromkeys(repr(titles[at]) for at in indexes))
    return UserError(
        f"{path}, row {header.number}: {named} could be batting or bowling figures, and the other columns do not show "
        f"which. Say so in a file {columns_file(path)}, either like this:{lines(0)}\nor like this:{lines(1)}"
    )


def wicketless_rows(header: Header, columns: Sequence[Column]) -> set[int]:
    """The numbers of the rows with a dash for wickets or, failing that column, for a rate per wicket."""
    found = column_indexes(header.titles, columns, header.stated)
    names = (_PREFIX + name for name in ("wickets", "bowling_average", "bowling_strike_rate"))
    indexes = next((found[name] for name in names if name in found), [])
    rows = enumerate(header.grid.rows(), 1)
    return {row_number for at in indexes for row_number, row in rows if at < len(row) and row[at].strip() in _DASHES}


def with_shared_headings(path: Path, header: Header, columns: Sequence[Column]) -> list[Column]:
    """`columns`, with each shared heading of this table given to the figure that it stands for."""
    table = _table(header, columns)
    if not 0 < len(table.shared) <= 2 * len(SHARED):
        return list(columns)
    if not table.indexes(BOWLING, _BOWLING_LABELS) and _is_batting(path, header, table):
        return list(columns)
    scored = [(table.score(reading), reading) for reading in table.readings()]
    if not scored:
        return list(columns)
    best, *equal = (reading for score, reading in scored if score == max(score for score, _ in scored))
    filled = [at for at in table.shared if np.nan_to_num(table.values[at]).any()]
    if indexes := [at for at in filled if any(other[at] != best[at] for other in equal)]:
        raise _ambiguous(path, header, indexes, table)
    if table.is_doubtful(best):
        raise _ambiguous(path, header, [at for at in filled if best[at] in BOWLING], table)
    # Of two columns with one heading, the alias that comes earlier in its list is given the first.
    aliases = {
        _PREFIX + name: (_PREFIX + name,) * table.labels[:at].count(table.labels[at]) + (header.titles[at],)
        for at, name in best.items()
    }
    return [replace(c, aliases=(*aliases.get(c.name, ()), *c.aliases)) for c in columns]
