"""Finding and reading the column in which a franchise gives its own marks, ranks or tiers."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from simulator.league.names import compacted
from simulator.records.files import cells
from simulator.records.files.header import Column, Header, clean, column_indexes, columns_file, toml_line
from simulator.records.files.problems import ReadingNote, rows_text, some_of, warn
from simulator.records.files.tables import Row, Table
from simulator.valuation.grades.scale import GRADES, TYPICAL_IMPACT
from simulator.valuation.scouting.matching import ENOUGH_KNOWN, OwnRating

MARK, RANK, TIER = "mark", "rank", "tier"
# The words that head each kind of column. Of several such columns, the earliest kind here is used.
_HEADINGS = {
    MARK: {"mark", "marks", "rating", "ratings", "score", "stars", "points"},
    RANK: {"rank", "ranking", "priority", "preference"},
    TIER: {"tier", "band", "category", "class", "bucket"},
}
# Words that a heading may have besides. The first set shows that the column is the franchise's own.
_OURS = {"our", "my", "own", "scout", "scouts", "scouting", "coach", "coaches", "analyst", "internal", "franchise"}
_FILLERS = {"overall", "final", "player", "team", "star", "out", "of", "to", "is", "best", "target", "auction"}
# Headings that a published table of statistics or an auction list uses for something else.
_PUBLISHED = {"rank", "ranking", "score", "points"}
_LISTED = {"category", "class", "band"}
# Named tiers, the best first.
_LADDERS = (
    "marquee icon diamond platinum gold silver bronze",
    "elite outstanding excellent verygood good aboveaverage average belowaverage poor verypoor",
    "veryhigh top high medium low verylow",
    "musthave target backup avoid",
)
_NUMBER = re.compile(
    r"(?:#|no\.?|rank|tier|band|priority|[tp])?[ -]*(\d+(?:[.,]\d+)?) *"
    r"(?:st|nd|rd|th|stars?|\*|(%)|(?:/|out of) *(\d+))?"
)
_LETTER = re.compile(r"(?:tier|grade|band)? *([sa-f]) *(\+*|-?)")
_HIGHEST_BEST = re.compile(r"\b([2-9]|\d\d+)\W+(is\W+)?best")
_OUT_OF = re.compile(r"(?:/|of|[01] *(?:-|–|to)) *(\d{1,3})\b|\((5|10|100)\)")
# Judged: the impact of a mark, by its share of full marks. Nine in ten is a typical A, seven a B and five a C.
_SHARES, _IMPACTS = (0.3, 0.5, 0.7, 0.9, 1.0), (0, 30, 55, 90, 110)
# Judged: the impact of the letters outside the board's grades, and what a plus or a minus adds.
_LETTER_IMPACT, _SIGN_IMPACT = {"S": 120, **TYPICAL_IMPACT, "E": -10, "F": -20}, 10
_FULL_MARKS = (5, 10, 100)


@dataclass(frozen=True)
class _Scale:
    """How a column reads: each understood cell's score and fixed impact in 14 matches, and the scale in words."""

    values: dict[str, tuple[float, float | None]]
    description: str


def _numbers(kind: str, heading: str, texts: set[str]) -> _Scale:
    found = {text: match for text in texts if (match := _NUMBER.fullmatch(text.lower()))}
    numbers = {text: float(match[1].replace(",", ".")) for text, match in found.items()}
    stars = {text: float(count) for text in texts if (count := len(re.findall("[★⭐*]", text))) and text not in found}
    # A cell that is written as a place, such as `Tier 1` or `2nd`, is one whatever the heading.
    is_place = any(re.search(r"^\D|\d(st|nd|rd|th)$", text.lower()) for text in found) or "best" in heading.lower()
    is_mark = any(match[2] or match[3] for match in found.values()) or _HIGHEST_BEST.search(heading.lower())
    if (kind != MARK or is_place) and not (stars or is_mark):
        places = "tiers" if kind == TIER else "ranks"
        return _Scale({text: (-n, None) for text, n in numbers.items()}, f"{places}, of which 1 is the best")
    numbers |= stars
    own = {text: 100 if match[2] else int(match[3] or 0) for text, match in found.items()}
    stated = [int(a or b) for a, b in _OUT_OF.findall(heading)] or [full for full in own.values() if full]
    top = max(numbers.values(), default=0)
    # The scale is judged by nearly all the marks, so that one 85 typed for 8.5 does not make the rest out of 100.
    usual = np.quantile(list(numbers.values()), 0.75, method="lower") if numbers else 0
    guessed = (full for full in _FULL_MARKS if top <= full or (usual <= full == 10 and top > 2 * full))
    if not (full := max(stated, default=0) or next(guessed, 0)):
        return _Scale({text: (n, None) for text, n in numbers.items()}, "scores, of which the highest is the best")
    shares = {text: n / (own.get(text) or full) for text, n in numbers.items()}
    values = {text: (s, float(np.interp(s, _SHARES, _IMPACTS))) for text, s in shares.items() if s <= 1}
    return _Scale({**values}, f"marks out of {full}, of which the highest is the best")


def _letters(texts: set[str]) -> _Scale:
    impacts = {
        text: _LETTER_IMPACT[match[1].upper()] + _SIGN_IMPACT * (match[2].count("+") - match[2].count("-"))
        for text in texts
        if (match := _LETTER.fullmatch(text.lower().replace("−", "-").replace("–", "-")))
    }
    order = ", ".join(dict.fromkeys(text.upper() for text in sorted(impacts, key=lambda text: -impacts[text])))
    return _Scale({text: (impact, impact) for text, impact in impacts.items()}, f"tiers in the order {order}")


def _words(ladder: Sequence[str], texts: set[str]) -> _Scale:
    steps = {text: ladder.index(compacted(text)) for text in texts if compacted(text) in ladder}
    order = ", ".join(dict.fromkeys(text.lower() for text in sorted(steps, key=steps.__getitem__)))
    return _Scale({text: (-step, None) for text, step in steps.items()}, f"tiers in the order {order}")


def _scale(kind: str, heading: str, column: Sequence[str]) -> _Scale:
    """The reading that understands the most cells."""
    texts = set(column)
    scales = [_numbers(kind, heading, texts), _letters(texts), *(_words(each.split(), texts) for each in _LADDERS)]
    return max(scales, key=lambda scale: sum(text in scale.values for text in column))


OWN_COLUMNS = [Column(f"own_{kind}", cells.any_text) for kind in _HEADINGS]
NOTES = Column("notes", cells.any_text)
_NOTE_WORDS = {"note", "notes", "comment", "comments", "remark", "remarks", "observations", "report", "verdict"}
_NOTE_WORDS |= {"strengths", "weaknesses", "assessment"}


def _filled(header: Header, at: int) -> list[str]:
    """A column's cells that are not blank."""
    column = [clean(row[at]) for row in islice(header.grid.rows(), header.number, None) if at < len(row)]
    values, _ = NOTES.read(cells.Context("", column))
    return [cell for cell in column if cell in values]


def _kind_of(title: str, has_statistics: bool) -> str | None:
    words = {word for word in cells.header_words(title) if not word.isdecimal()}
    if not words & _OURS and words & (_LISTED | _PUBLISHED if has_statistics else _LISTED):
        return None
    named = words - _OURS - _FILLERS
    if not named and _OUT_OF.search(title) and not title[:1].isdecimal():
        return MARK
    return next((kind for kind, headings in _HEADINGS.items() if named and named <= headings), None)


def _are_tiers(grades: Sequence[str]) -> bool:
    """Whether a Grade column is on a scale of its own: it has signs, as in A+, or none of the board's letters."""
    signed = any((match := _LETTER.fullmatch(grade.lower())) and match[2] for grade in grades)
    return signed or not any(grade.upper() in (*GRADES, "E", "F") for grade in grades)


def with_own_columns(header: Header, columns: Sequence[Column]) -> list[Column]:
    """`columns`, with the headings of this table's notes and of its own rating, if it has any."""
    indexes = column_indexes(header.titles, columns, header.stated)
    used = {*header.stated, *(at for found in indexes.values() for at in found)}
    free = {at: title for at, title in enumerate(header.titles) if at not in used}
    noted = [title for title in free.values() if _NOTE_WORDS.intersection(cells.header_words(title))]
    columns = [*columns, *(Column(f"{NOTES.name}_{n}", cells.any_text, (title,)) for n, title in enumerate(noted, 2))]
    if any(column.name in indexes for column in OWN_COLUMNS):
        return columns
    has_statistics = any(name.startswith("domestic_") for name in indexes)
    kinds = {at: kind for at, title in free.items() if (kind := _kind_of(title, has_statistics))}
    grade = next((at for at in indexes.get("grade", []) if at not in header.stated), None)
    if grade is not None and (given := _filled(header, grade)) and _are_tiers(given):
        is_marks = any(re.match(r"\d[.,/\d]|[5-9]", cell) for cell in given)
        kinds = {grade: MARK if is_marks else TIER}
    for at, kind in sorted(kinds.items(), key=lambda entry: list(_HEADINGS).index(entry[1])):
        column = _filled(header, at)
        understood = _scale(kind, header.titles[at], column).values
        if 2 * sum(cell in understood for cell in column) > len(column):
            if at == grade:
                columns = [column for column in columns if column.name != "grade"]
            return [replace(c, aliases=(header.titles[at],)) if c.name == f"own_{kind}" else c for c in columns]
    return columns


def notes_of(row: Row, table: Table) -> str:
    """A row's free text. Where the table has several such columns, each note follows its heading."""
    headings = {name: heading for name, heading in table.headings.items() if name.startswith(NOTES.name)}
    notes = [
        f"{heading}: {row[name]}" if len(headings) > 1 else row[name] for name, heading in headings.items() if row[name]
    ]
    return "; ".join(notes)


def read_own_ratings(
    path: Path, table: Table, rows: Sequence[Row], weight: float, season: float
) -> dict[int, OwnRating]:
    """The rating in each of these rows, by row number, with a note of how it was read. `season` is a `season_scale`."""
    kind = next((kind for kind in _HEADINGS if f"own_{kind}" in table.headings), None)
    if kind is None:
        return {}
    name = f"own_{kind}"
    heading, texts = table.headings[name], {row.number: row[name] for row in rows if row[name]}
    scale = _scale(kind, heading, [row[name] for row in table if row[name]])
    if unread := {number: text for number, text in texts.items() if text not in scale.values}:
        shown = some_of([repr(text[:40]) for text in dict.fromkeys(unread.values())], 5)
        warn(f"{path}, {rows_text(unread)}: not used: {shown} under {heading!r}, which holds {scale.description}.")
    ratings = {
        number: OwnRating(text, score, fixed and fixed * season, weight)
        for number, text in texts.items()
        if number not in unread
        for score, fixed in [scale.values[text]]
    }
    if ratings:
        warnings.warn(_how_read(path, heading, scale, list(ratings.values())), ReadingNote, stacklevel=2)
    return ratings


def _how_read(path: Path, heading: str, scale: _Scale, ratings: Sequence[OwnRating]) -> str:
    how = "Our impacts for these players are dealt out again in your order (quantile matching)"
    if ratings[0].fixed_impact is not None:
        worst, best = (pick(ratings, key=lambda rating: rating.score) for pick in (min, max))
        ends = " and ".join(dict.fromkeys(f"{end.text} is {end.fixed_impact:.0f} runs" for end in (best, worst)))
        if len(ratings) < ENOUGH_KNOWN:
            how = f"That is too few to match to our impacts, so a fixed scale is used, on which {ends}"
        else:
            how += f", unless fewer than {ENOUGH_KNOWN} of them have a record; then {ends}"
    other = toml_line(heading, f"own_{MARK if '1 is' in scale.description else RANK}")
    reverse = (
        f" If it runs the other way, put {other} in {columns_file(path).name}." if "best" in scale.description else ""
    )
    return (
        f"{path}: {heading!r} is read as {scale.description}, for {len(ratings):,} player{'s' * (len(ratings) > 1)}. "
        f"{how}. Each moves {ratings[0].weight:.0%} of the way from our figure to yours (--scouting-weight).{reverse}"
    )
