"""The words with which a page explains its columns and strategies to a reader who has not used Warroom."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from scenarios.reports.columns import DisplayColumn
from scenarios.reports.content import Content
from scenarios.reports.schema import spec_of


@dataclass(frozen=True)
class Term:
    """What a column means. `heading` replaces an abbreviation. A `specialist` column is shown only on request."""

    meaning: str
    heading: str = ""
    specialist: bool = False


def _specialist(heading: str, meaning: str) -> Term:
    return Term(meaning, heading, specialist=True)


# A column whose `ColumnSpec` has a meaning needs no entry, and nor does one whose heading says it all.
TERMS = {
    "list_no": Term("his number on the auction list"),
    "set": Term(
        "the group in which he is called. M is marquee, BA batters, WK keepers, AL all-rounders, FA fast bowlers and "
        "SP spinners; a U in front is uncapped, and a higher number comes later"
    ),
    "pbt": _specialist("Batting points (PBT)", "points for his batting record, one part of MVP"),
    "pbw": _specialist("Bowling points (PBW)", "points for his bowling record, one part of MVP"),
    "pex": _specialist("Experience points (PEX)", "points for the matches that he has played, one part of MVP"),
    "mvp": _specialist(
        "Most valuable player score (MVP)", "his batting, bowling and experience points, weighted by need"
    ),
    "lift": _specialist("", "how much more often than chance his side has won with these players together"),
    "team_lift": _specialist("", "how much more often than chance his side has won with him in it"),
    "squad_lift": _specialist("", "how much more often than chance his side has won with him and our players in it"),
    "quality": _specialist("", "the runs that he adds a ball, faced or bowled, over the league's average"),
    "expected_runs": _specialist("", "his impact, allowing for the chance that he is not picked"),
    "grade": Term("from A, the best, to D"),
    "rtm": Term("whether his old team took him back by matching the winning bid", "Right to match"),
    "p_rtm": Term("the chance that his old team takes him back by matching the winning bid", "Matched"),
    "rtm_cards": Term(
        "how many former players a team may take back by matching the winning bid", "Right-to-match cards"
    ),
    "underbidder": Term("the last team to drop out of the bidding"),
    "strategy": Term("the way in which a simulated team bids"),
    "wins": Term("league matches won in a season: by a squad, or for a player the part that he adds"),
    "wins_added": Term("the wins a season that the squad has with him and not without him"),
    "wins_lost": Term("the wins a season given up by taking him instead"),
    "hindsight_wins": Term("the same squad's wins, by how its players really did that season"),
    "surplus_wins": Term("wins beyond what that money bought on average"),
    "walk_away_lakh": Term("the most that we should pay; above it the money does more elsewhere"),
    "price_p50_lakh": Term("if he sells, he is as likely to cost more as less"),
    "forecast_p50_lakh": Term("the price forecast before the auction, as likely to be passed as not"),
    "expected_lakh": Term("his forecast price, if he sells"),
    "to_win_lakh": Term("the bid that beats the keenest rival half the time"),
    "overs_middle": Term("", "Overs 7-16"),
    "overs_death": Term("", "Overs 17-20"),
    "p_sold": Term("the chance that any team buys him", "Chance sold"),
    "p_win": Term("the chance that we get him, bidding up to our price"),
    "p_playoffs": Term("the chance of reaching the play-offs"),
    "p_title": Term("the chance of winning the final"),
    "p_starts": Term("the chance that he is in the first-choice side"),
    "holes": Term("places in the side that nobody in the squad fills"),
    "rivals": Term("the teams likeliest to bid against us"),
    "similarity": Term("how like the other player he is, where 1 is the same"),
}

STRATEGIES = {
    "market": "bids as real franchises have",
    "optimizer": "bids up to Warroom's walk-away price",
    "mixed": "bids as real franchises have, with a leaning that differs from run to run",
    "balanced": "spreads its money, and pays no star's price",
    "stars-first": "pays extra for the dearest names, and saves little for the rest",
    "bargain-hunter": "bids only where a player comes cheap for his impact",
    "bid-up": "also bids for players whom it does not want, to cost its rivals money",
    "buy-back": "pays extra for its own former players",
    "late-sets": "holds back until its rivals have spent",
    "mvp": "bids by a points score for batting, bowling and experience",
    "proportional": "shares its money among its open places by a points score for each player",
    "recorded": "bids as that team really did",
    "history": "the rivals bid as they really did",
}
# The columns, and the facts of a provenance, that hold names of strategies.
_NAMES_A_STRATEGY = re.compile("strateg|field|against|baseline")
_COMMAND = re.compile(r"\bwarroom [a-z]|(?<![\w-])--[a-z]")


def page_heading(column: DisplayColumn) -> str:
    """The column's heading, with any abbreviation written out."""
    term = TERMS.get(column.spec.name)
    return column.heading.replace(column.spec.heading, term.heading) if term and term.heading else column.heading


def meaning_of(column: DisplayColumn) -> str:
    """What the column means, or nothing if its heading says it all."""
    spec = column.spec
    if column.highs is not None:
        return "how low and how high the figure before it could well be"
    if spec.percentile in (10, 90):
        return f"one time in ten it is {'lower' if spec.percentile == 10 else 'higher'} than this"
    return spec.meaning or (TERMS[spec.name].meaning if spec.name in TERMS else "")


def is_specialist(name: str, title: str) -> bool:
    """Whether a table with this title holds the column back. One that the title names is what was asked for."""
    if name not in TERMS or not TERMS[name].specialist:
        return False
    return not re.search(rf"\b{spec_of(name).heading.split()[-1]}\b", title, re.IGNORECASE)


def strategies_named(findings: Content) -> dict[str, str]:
    """Each built-in strategy that the answer or a table on view names, with what it does."""
    opening = " ".join([findings.title, *findings.answer, findings.wins_of])
    # A name such as "market" is also a plain word, so it counts only if the study ran that strategy.
    run = " ".join(str(value) for fact, value in findings.provenance.items() if _NAMES_A_STRATEGY.search(fact))
    texts = [name for name in STRATEGIES if name in run and name in opening]
    for name in findings.views:
        texts += [
            str(cell)
            for column, cells in findings[name].items()
            if _NAMES_A_STRATEGY.search(str(column))
            for cell in cells
        ]
    texts += re.findall("`(.+?)`", " ".join(findings.answer))
    named = set(re.findall(r"[\w.-]+", " ".join(texts)))
    return {name: does for name, does in STRATEGIES.items() if name in named}


def split_commands(paragraphs: Iterable[str]) -> tuple[list[str], list[str]]:
    """The paragraphs without the sentences that give a command or an option, and those sentences.

    A paragraph that ends in a colon goes with the command that follows it.
    """
    plain: list[str] = []
    commands: list[str] = []
    for paragraph in paragraphs:
        if not _COMMAND.search(paragraph):
            plain.append(paragraph)
            continue
        is_command = paragraph.lstrip().startswith("warroom ")
        sentences = [paragraph] if is_command else re.split(r"(?<=[.?]) (?=[A-Z`])", paragraph)
        if is_command and plain and plain[-1].endswith(":"):
            commands.append(plain.pop())
        commands.append(" ".join(sentence for sentence in sentences if _COMMAND.search(sentence)))
        if rest := " ".join(sentence for sentence in sentences if not _COMMAND.search(sentence)):
            plain.append(rest)
    return plain, commands
