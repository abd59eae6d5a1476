"""What a team's brief and scouting table say of each player, in the few words that stand beside his name."""

from collections import defaultdict
from dataclasses import dataclass, field

from scenarios.web.workspace import TeamFiles
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.squad.brief import Brief, read_brief
from simulator.valuation.scouting import Report, read_scouting

_LIST_WORDS = {"lock": "Locked", "exclude": "Excluded", "captain": "Captain", "plays": "Always plays"}
_REVISIONS_KEPT = 16


@dataclass(frozen=True)
class Mark:
    """One opinion of one player. `what` is the key or column that holds it."""

    what: str
    words: str


@dataclass(frozen=True)
class Opinions:
    """Both files as read. `reports` are by player's key, and `marks` by his index. `mistake` says why one was not."""

    brief: Brief = field(default_factory=Brief)
    reports: dict[str, Report] = field(default_factory=dict)
    marks: dict[int, list[Mark]] = field(default_factory=dict)
    mistake: str = ""


_read: dict[tuple[str, str], Opinions] = {}


def read_opinions(files: TeamFiles) -> Opinions:
    """The team's opinions, read once for each revision of its files."""
    key = (str(files.brief.absolute()) + files.address, files.revision)
    if (known := _read.get(key)) is None:
        known = _opinions(files)
        if len(_read) > _REVISIONS_KEPT:
            _read.clear()
        if files.revision == key[1]:
            _read[key] = known
    return known


def _opinions(files: TeamFiles) -> Opinions:
    auction, scouting = files.auction, files.models.scouting
    try:
        brief = read_brief(files.brief_if_any, auction)
        reports = read_scouting(scouting, auction, files.scouting_weight) if scouting else ()
    except UserError as mistake:
        return Opinions(mistake=str(mistake))
    marks = defaultdict(list)
    for what, words in _LIST_WORDS.items():
        for player in dict.fromkeys(getattr(brief, what)):
            marks[player].append(Mark(what, words))
    for player, lakh in brief.price_caps.items():
        marks[player].append(Mark("price_caps", f"Cap {crore(lakh)}"))
    for report in reports:
        marks[auction.index_of[report.player]] += _scouting_marks(report, auction)
    return Opinions(brief, {report.player: report for report in reports}, dict(marks))


def _scouting_marks(report: Report, auction: Auction) -> list[Mark]:
    words = {
        "impact": report.impact is not None and f"Impact {report.impact:g}",
        "projection": report.projection and "Projected",
        "plays_like": report.plays_like and f"Like {auction.player(report.plays_like).name}",
        "grade": report.grade and f"Grade {report.grade}",
        "own_rating": report.own_rating and "Rated",
        "matches_missed": report.matches_missed and f"Misses {report.matches_missed}",
        "price_lakh": report.price_lakh is not None and f"Expect {crore(report.price_lakh)}",
        "notes": report.notes and "Note",
    }
    return [Mark(what, str(text)) for what, text in words.items() if text]


def in_words(opinions: Opinions, auction: Auction) -> list[str]:
    """Every opinion that can change a plan, as a line each."""
    brief, names = opinions.brief, [player.name for player in auction.players]
    lines = [
        f"{names[player]}: {mark.words}"
        for player, marks in opinions.marks.items()
        for mark in marks
        if mark.what != "notes"
    ]
    lines += [f"At most one of {', '.join(names[player] for player in group)}" for group in brief.at_most_one]
    settings = {
        "Price for a win": brief.win_price and crore(brief.win_price),
        "Most for one player": brief.max_price and crore(brief.max_price),
        "Left-handers": brief.left_handers or None,
        "Most overseas players": brief.overseas_max,
    }
    return lines + [f"{name}: {value}" for name, value in settings.items() if value is not None]
