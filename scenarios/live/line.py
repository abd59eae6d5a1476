"""Parses the line that the analyst types, such as `gt 15.75`, `rtm 18 srh`, `u` or `lock conway`.

A line may have several interpretations. The page lists them, and Enter carries out the chosen one.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from scenarios.history.entries import Called, Corrected, Fact, Marked, Passed, Rated, Sold, Underbid
from scenarios.live.day import Day
from scenarios.live.finder import find, named, up_next
from scenarios.live.practice import Practice
from scenarios.live.wording import name_of, outcome, sentence
from simulator.engine.state import PASSED, TO_COME
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore, in_points, parse_money
from simulator.league.names import normalised
from simulator.league.teams import find_team
from simulator.valuation.grades.scale import GRADES

MAX_CHOICES = 7
MAX_LENGTH = 200
# The keys that name the first ten teams as underbidder.
TEAM_KEYS = "1234567890"
UNSOLD = ("u", "unsold", "pass")
_AMOUNT = re.compile(
    r"(?<!\S)₹?(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*(cr|crores?|l|lakhs?|lacs?|pts?|points?)?(?!\S)", re.I
)


@dataclass(frozen=True)
class Interpretation:
    """One meaning of a line: its description, and the function that carries it out."""

    label: str
    act: Callable[[], None]
    note: str = ""


def enter(day: Day, text: str, pick: int = 0) -> str:
    """Carry out interpretation number `pick` of the line, and return its description."""
    found = interpretations(day, text)
    if not 0 <= pick < len(found):
        raise UserError(f"{text!r} has no meaning number {pick + 1}.")
    found[pick].act()
    return found[pick].label


def interpretations(day: Day, text: str) -> list[Interpretation]:
    """What the line could mean, likeliest first. A line that means nothing raises `UserError`."""
    if len(text) > MAX_LENGTH:
        raise UserError(f"A line can have at most {MAX_LENGTH} characters.")
    text = " ".join(text.split())
    verb, _, rest = text.partition(" ")
    if text.lower() == "undo":
        return [_undoing(day)]
    if (mark := verb.lower()) in ("lock", "exclude", "free"):
        return [_recording(day, Marked(key, mark), note) for key, note in _players(day, rest)]  # type: ignore[arg-type]
    if mark == "rate":
        return _ratings(day, rest)
    if isinstance(day, Practice):
        return _practice_moves(day, mark, rest, text)
    if mark in ("fix", "strike"):
        return _corrections(day, mark, rest)
    if mark == "under" or (day.now.block is None and len(text) == 1 and text in TEAM_KEYS):
        return [_underbid(day, rest or text)]
    if text.lower() == "clear":
        return [Interpretation("Clear the block", partial(day.record, Called(None)))]
    if text in ("+", "-"):
        return [_asking(day, _next_ask(day, up=text == "+"))]
    if not text and (day.now.block or not up_next(day)):
        raise UserError("Type the result, or a player's name.")
    return _results(day, text) or _calls(day, text or f"@{day.auction.players[up_next(day)[0]].key}")


def _recording(day: Day, fact: Fact, note: str = "") -> Interpretation:
    return Interpretation(sentence(day.auction, fact), partial(day.record, fact), note)


def _asking(day: Day, lakh: int) -> Interpretation:
    return Interpretation(f"The ask is {crore(lakh)}", partial(day.ask, lakh))


def _next_ask(day: Day, up: bool) -> int:
    ask, base, ladder = day.block.ask_lakh, day.base_price_lakh, day.auction.rules.ladder
    if ask is None:
        return base
    return ladder.above(ask) if up else max(ladder.legal_bid(ask - 1, base), base)


def _undoing(day: Day) -> Interpretation:
    entries = day.now.journal.effective
    last = next((row.entry for row in entries.kept if row.move == entries.last_move), None)
    if isinstance(last, Fact):
        return Interpretation(f"Undo {sentence(day.auction, last)}", day.undo)
    return Interpretation("Undo the correction" if isinstance(last, Corrected) else "Undo the last move", day.undo)


def _players(day: Day, text: str) -> list[tuple[str, str]]:
    """The key of each player that the text could name, and his status. With no text, the player on the block."""
    indices = find(day, text)[:MAX_CHOICES] if text else [day.auction.index_of[day.block.player]]
    if not indices:
        raise UserError(f"No player's name is like {text!r}.")
    return [(day.auction.players[index].key, _note(day, index)) for index in indices]


def _note(day: Day, index: int) -> str:
    if held := day.auction.held_at(index):
        return f"held by {held.team}"
    lot, owner = day.auction.lots[index], day.now.seat.state.owner[0, index]
    if owner == TO_COME:
        fate = f"base {crore(lot.base_price_lakh)}"
    else:
        fate = "unsold" if owner == PASSED else f"sold to {day.auction.codes[owner]}"
    return " · ".join(filter(None, (f"#{lot.list_no}", lot.set_code, lot.player.role, lot.player.country, fate)))


def _calls(day: Day, text: str) -> list[Interpretation]:
    return [
        Interpretation(f"Call {name_of(day.auction, k)}", partial(day.call, f"@{k}"), n) for k, n in _players(day, text)
    ]


def _results(day: Day, text: str) -> list[Interpretation]:
    """The line as a sale, a pass or an ask. A bare team code is a sale only once bidding is open."""
    block = day.now.block
    before, lakh, after = split_at_amount(text, day.base_price_lakh if block else 0)
    if lakh is not None and not before and not after:
        return [_asking(day, lakh)]
    if lakh is not None or text.lower() in UNSOLD or "rtm" in text.lower().split():
        return [_recording(day, read_result(day.auction, day.block.player, text, day.block.ask_lakh))]
    if block and block.ask_lakh and text.partition(" ")[0].upper() in map(str.upper, day.auction.codes):
        with suppress(UserError):
            sale = _recording(day, read_result(day.auction, block.player, text, block.ask_lakh))
            return [sale, *(_calls(day, text)[: MAX_CHOICES - 1] if named(day, text) else [])]
    return []


def _underbid(day: Day, text: str) -> Interpretation:
    auction = day.auction
    number, sale = next(reversed(day.now.journal.effective.facts.items()), (0, None))
    if not isinstance(sale, Sold):
        raise UserError("The last entry is not a sale, so it has no underbidder.")
    team = dict(zip(TEAM_KEYS, auction.codes, strict=False)).get(text) or team_of(auction, text)
    label = sentence(auction, structs.replace(sale, underbidder=team))
    return Interpretation(label, partial(day.record, Underbid(number, team)))


def _ratings(day: Day, text: str) -> list[Interpretation]:
    name, _, given = text.rpartition(" ")
    try:
        impact = None if given.upper() in (*GRADES, "RESET") else float(given)
    except ValueError:
        raise UserError("End with a grade from A to D, his runs a season, or reset, as in: rate conway 80") from None
    grade = given.upper() if given.upper() in GRADES else None
    return [_recording(day, Rated(key, impact, grade), note) for key, note in _players(day, name)]


def _corrections(day: Day, verb: str, text: str) -> list[Interpretation]:
    """Parse `fix` or `strike`: the most words that name a player with an entry, then what it should say."""
    auction, words, facts = day.auction, text.split(), day.now.journal.effective.facts
    for length in range(len(words), 0, -1) if verb == "strike" else _name_lengths(day, words):
        keys = {auction.players[index].key for index in named(day, " ".join(words[:length]))}
        matching = [(number, fact) for number, fact in reversed(facts.items()) if fact.player in keys][:MAX_CHOICES]
        if verb == "strike" and matching:
            return [
                Interpretation(f"Strike out {sentence(auction, f)}", partial(day.record, Corrected(n)))
                for n, f in matching
            ]
        if results := [(number, fact) for number, fact in matching if isinstance(fact, Sold | Passed)]:
            return [c for n, fact in results for c in _amended(day, n, fact, " ".join(words[length:]))][:MAX_CHOICES]
    raise UserError(f"Name a player who has an entry, as in: {verb} buttler{' gt 15.5' if verb == 'fix' else ''}")


def _name_lengths(day: Day, words: list[str]) -> range:
    """How many words the name could have, most first. It ends before a team code, `unsold` or `is`."""
    stops = {*map(str.lower, day.auction.codes), *UNSOLD, "is"}
    return range(
        next((length for length, word in enumerate(words) if length and word.lower() in stops), len(words)), 0, -1
    )


def _amended(day: Day, number: int, old: Sold | Passed, text: str) -> list[Interpretation]:
    auction = day.auction
    if not text:
        raise UserError(f"{sentence(auction, old)}. Add the right buyer and price, or unsold, or: is ANOTHER PLAYER")
    if text.lower().startswith("is "):
        right = [structs.replace(old, player=key) for key, _ in _players(day, text[3:])]
    else:
        right = [read_result(auction, old.player, text, old.price_lakh if isinstance(old, Sold) else None)]
        if isinstance(new := right[0], Sold) and isinstance(old, Sold) and old.underbidder != new.team:
            right = [structs.replace(new, underbidder=new.underbidder or old.underbidder)]
    was = f"was {name_of(auction, old.player)} {outcome(old)}"
    return [
        Interpretation(f"Correct to {sentence(auction, f)}", partial(day.record, Corrected(number, f)), was)
        for f in right
    ]


def _practice_moves(day: Practice, verb: str, rest: str, text: str) -> list[Interpretation]:
    if verb == "skip" and rest:
        found = _players(day, rest)
        return [
            Interpretation(f"Skip to {name_of(day.auction, k)}", partial(day.skip, f"@{k}"), note) for k, note in found
        ]
    moves = [
        (("+", "bid", "match"), Interpretation("Bid", day.bid)),
        (("-", "pass"), Interpretation("Pass", day.drop_out)),
        (("skip",), Interpretation("Skip to the next player of interest", day.skip)),
        (("finish",), Interpretation("Let the plan finish the auction", day.finish)),
    ]
    if found_moves := [move for words, move in moves if text and any(w.startswith(text.lower()) for w in words)]:
        return found_moves
    before, lakh, after = split_at_amount(text, day.base_price_lakh if day.now.block else 0)
    if lakh is None or after or before.lower() not in ("", "bid"):
        raise UserError("Type bid, an amount to bid up to, pass, skip, skip and a name, or finish.")
    return [Interpretation(f"Go as far as {crore(lakh)}", partial(day.bid, lakh))]


def split_at_amount(text: str, base_price: int) -> tuple[str, int | None, str]:
    """What comes before the amount, its lakh, and what comes after.

    With no unit, a whole number is lakh if that reaches the base price, and any other is crore; or it is points.
    """
    found = _AMOUNT.search(text)
    if not found:
        return text, None, ""
    is_lakh = found[1].isdecimal() and int(found[1]) >= base_price
    unit = found[2] or ("pts" if in_points() else "L" if is_lakh else "cr")
    return text[: found.start()].strip(), parse_money(found[1].rstrip(".") + unit), text[found.end() :].strip()


def team_of(auction: Auction, text: str) -> str:
    """The code of the team named by its code, a unique prefix of it, or its name."""
    typed = normalised(text)
    matching = [code for code in auction.codes if normalised(code) == typed]
    matching = matching or [code for code in auction.codes if typed and normalised(code).startswith(typed)]
    if len(matching) > 1:
        raise UserError(f"{text!r} could be {' or '.join(matching)}. Type another letter.")
    return matching[0] if matching else find_team(auction, text)


def read_result(auction: Auction, player: str, text: str, price_lakh: int | None = None) -> Sold | Passed:
    """Parse a buyer, price and underbidder, with `rtm` anywhere. `price_lakh` is used if none is typed."""
    if text.lower() in UNSOLD:
        return Passed(player)
    lot, words = auction.lot(player), text.split()
    rest = [word for word in words if word.lower() != "rtm"]
    rtm = len(rest) < len(words)
    buyer, lakh, under = split_at_amount(" ".join(rest), lot.base_price_lakh)
    if lakh is None:
        buyer, _, under = buyer.partition(" ")
        if (lakh := price_lakh) is None:
            raise UserError("Give the price after the buyer, as in: gt 15.75")
    if not buyer and not rtm:
        buyer, _, under = under.partition(" ")
    if not buyer and not (rtm and lot.rtm_team):
        raise UserError(f"No team has a right to match for {lot.player.name}." if rtm else "Give the buyer too.")
    team = team_of(auction, buyer) if buyer else str(lot.rtm_team)
    return Sold(player, team, lakh, rtm, team_of(auction, under) if under else None)
