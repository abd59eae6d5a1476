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
from scenarios.live.wording import name_of, off_ladder, outcome, sentence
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
UNSOLD = ("u", "unsold", "pass", "passed", "not sold", "no bid", "no bids", "no sale")
# Other words that people use for a command.
_SYNONYMS = {
    **dict.fromkeys(("unlock", "unexclude", "include", "unmark"), "free"),
    **dict.fromkeys(("correct", "edit", "change", "amend"), "fix"),
    **dict.fromkeys(("delete", "remove"), "strike"),
    "underbidder": "under",
    "grade": "rate",
    "?": "help",
}
# Words of a result as it is spoken, "sold to GT for 15.75 over LSG", which add nothing to it.
_FILLERS = ("sold", "sell", "goes", "went", "bought", "to", "by", "for", "at", "over")
_MATCHED = ("rtm", "match", "matched")
_NOT_MATCHED = re.compile(r"(?<!\S)(?:no|not|without) ?(?:rtm|matched|card)(?!\S)", re.I)
_AMOUNT = re.compile(
    r"(?<!\S)₹?(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*(cr|crores?|l|lakhs?|lacs?|pts?|points?)?(?!\S)", re.I
)


@dataclass(frozen=True)
class Interpretation:
    """One meaning of a line: its description, and the function that carries it out.

    A `note` helps to choose among meanings. A `remark` is something to check, and is said again once it is done.
    `done` takes the place of a label that would read as an offer after it has been carried out.
    """

    label: str
    act: Callable[[], None]
    note: str = ""
    remark: str = ""
    done: str = ""


def enter(day: Day, text: str, pick: int = 0) -> str:
    """Carry out interpretation number `pick` of the line, and say what was done and what came of it."""
    found = interpretations(day, text)
    if not 0 <= pick < len(found):
        raise UserError(f"{text!r} has no meaning number {pick + 1}.")
    chosen, before = found[pick], day.now.journal.effective.last_move
    chosen.act()
    moved_on = (day.now.journal.effective.last_move or 0) > (before or 0)
    news = day.news if isinstance(day, Practice) and moved_on else ""
    return ". ".join(filter(None, (chosen.done or chosen.label, chosen.remark, news)))


def interpretations(day: Day, text: str) -> list[Interpretation]:
    """What the line could mean, likeliest first. A line that means nothing raises `UserError`."""
    if len(text) > MAX_LENGTH:
        raise UserError(f"A line can have at most {MAX_LENGTH} characters.")
    text = " ".join(text.split())
    verb, _, rest = text.partition(" ")
    if text.lower() == "undo":
        return [_undoing(day)]
    mark = _SYNONYMS.get(verb.lower(), verb.lower())
    if mark in ("help", "plan"):
        raise UserError("The page shows the keys for help or ?, and opens the plan for plan or Ctrl-P.")
    if mark in ("lock", "exclude", "free"):
        return [_recording(day, Marked(key, mark), note) for key, note in _players(day, rest)]  # type: ignore[arg-type]
    if mark == "rate":
        return _ratings(day, rest)
    if isinstance(day, Practice):
        return _practice_moves(day, mark, rest, text)
    if mark in ("fix", "strike"):
        return _corrections(day, mark, rest)
    if mark == "under":
        return [_underbid(day, rest)]
    if day.now.block is None and (keyed := re.fullmatch(r"(\d) ?([^\W\d].*)?", text)):
        return _underbid_by_key(day, keyed[1], keyed[2])
    if mark == "call" and rest:
        return _calls(day, rest)
    if text.lower() == "next" and up_next(day):
        return _calls(day, _next_player(day))
    if text.lower() == "clear":
        return [Interpretation("Clear the block", partial(day.record, Called(None)), done="The block is clear")]
    if text in ("+", "-"):
        return [_asking(day, _next_ask(day, up=text == "+"))]
    if not text and (day.now.block or not up_next(day)):
        raise UserError("Type the result, or a player's name.")
    return _results(day, text) or _calls(day, text or _next_player(day))


def _next_player(day: Day) -> str:
    return f"@{day.auction.players[up_next(day)[0]].key}"


def _recording(day: Day, fact: Fact, note: str = "") -> Interpretation:
    return Interpretation(sentence(day.auction, fact), partial(day.record, fact), note, _remark(day, fact))


def _remark(day: Day, fact: Fact) -> str:
    return off_ladder(day.auction, fact.player, fact.price_lakh) if isinstance(fact, Sold) else ""


def _asking(day: Day, lakh: int) -> Interpretation:
    remark = off_ladder(day.auction, day.block.player, lakh)
    return Interpretation(f"The ask is {crore(lakh)}", partial(day.ask, lakh), remark=remark)


def _next_ask(day: Day, up: bool) -> int:
    ask, base, ladder = day.block.ask_lakh, day.base_price_lakh, day.auction.rules.ladder
    if ask is None:
        return base
    return ladder.above(ask) if up else max(ladder.legal_bid(ask - 1, base), base)


def _undoing(day: Day) -> Interpretation:
    entries = day.now.journal.effective
    last = next((row.entry for row in entries.kept if row.move == entries.last_move), None)
    kind = "correction" if isinstance(last, Corrected) else "underbidder" if isinstance(last, Underbid) else "last move"
    what = sentence(day.auction, last) if isinstance(last, Fact) else f"the {kind}"
    return Interpretation(f"Undo {what}", day.undo, done=f"Undone: {what}")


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
        Interpretation(
            f"Call {name_of(day.auction, key)}", partial(day.call, f"@{key}"), note, done=_on_block(day, key)
        )
        for key, note in _players(day, text)
    ]


def _on_block(day: Day, key: str) -> str:
    return f"{name_of(day.auction, key)} is on the block"


def _results(day: Day, text: str) -> list[Interpretation]:
    """The line as a sale, a pass or an ask. A team with no price buys at the ask, which opens at the base price."""
    auction, block, words = day.auction, day.now.block, text.lower().split()
    before, lakh, after = split_at_amount(text, day.base_price_lakh if block else 0)
    if lakh is not None and not before and not after:
        return [_asking(day, lakh)]
    if not words:
        return []
    is_spoken = words[0] in ("sold", "sell") or (len(words) > 1 and words[0] in _FILLERS and not named(day, text))
    is_result = lakh is not None or is_spoken or text.lower() in UNSOLD or bool({*_MATCHED} & {*words})
    names = [] if is_result else named(day, text)
    is_team = words[0].upper() in map(str.upper, auction.codes) or (not names and _is_team(auction, text))
    if not (is_result or is_team) or (names and not block):
        return [] if names else _named_results(day, text)
    try:
        result = read_result(auction, day.block.player, text, day.block.ask_lakh or day.base_price_lakh)
    except UserError:
        if others := _calls(day, text) if names else _named_results(day, text):
            return others
        raise
    return [_recording(day, result), *(_calls(day, text)[: MAX_CHOICES - 1] if names else [])]


def _named_results(day: Day, text: str) -> list[Interpretation]:
    """A result with the player's name before it, as in `buttler sold to gt 15.75`. Only the man on the block fits."""
    words, block = text.split(), day.now.block
    for length in _name_lengths(day, words) if block else ():
        if words[length:] and day.auction.index_of[day.block.player] in named(day, " ".join(words[:length])):
            with suppress(UserError):
                ask = day.block.ask_lakh or day.base_price_lakh
                return [_recording(day, read_result(day.auction, day.block.player, " ".join(words[length:]), ask))]
    return []


def _last_sale(day: Day) -> tuple[int, Sold]:
    number, sale = next(reversed(day.now.journal.effective.facts.items()), (0, None))
    if not isinstance(sale, Sold):
        raise UserError("The last entry is not a sale, so it has no underbidder.")
    return number, sale


def _underbid(day: Day, text: str) -> Interpretation:
    """Parse `under`: a team, or `none` to take the underbidder away."""
    number, sale = _last_sale(day)
    if not text:
        raise UserError("Name the underbidder, as in: under lsg")
    team = None if text.lower() in ("none", "nobody") else team_of(day.auction, text)
    right = structs.replace(sale, underbidder=team)
    entry = Underbid(number, team) if team else Corrected(number, right)
    return Interpretation(sentence(day.auction, right), partial(day.record, entry))


def _underbid_by_key(day: Day, key: str, name: str | None) -> list[Interpretation]:
    """A team's key names the underbidder. The next player's name may follow, so that one Enter does both."""
    number, _ = _last_sale(day)
    if (team := dict(zip(TEAM_KEYS, day.auction.codes, strict=False)).get(key)) is None:
        raise UserError(f"No team has the key {key}.")
    named_alone = _underbid(day, team)
    if not name:
        return [named_alone]
    return [
        Interpretation(
            f"{named_alone.label}. Call {name_of(day.auction, player)}",
            partial(day.record, Underbid(number, team), Called(player)),
            note,
            done=f"{named_alone.label}. {_on_block(day, player)}",
        )
        for player, note in _players(day, name)
    ]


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
                Interpretation(f"Strike out {said}", partial(day.record, Corrected(n)), done=f"Struck out: {said}")
                for n, said in ((n, sentence(auction, fact)) for n, fact in matching)
            ]
        if results := [(number, fact) for number, fact in matching if isinstance(fact, Sold | Passed)]:
            return [c for n, fact in results for c in _amended(day, n, fact, " ".join(words[length:]))][:MAX_CHOICES]
    raise UserError(f"Name a player who has an entry, as in: {verb} buttler{' gt 15.5' if verb == 'fix' else ''}")


def _name_lengths(day: Day, words: list[str]) -> range:
    """How many words the name could have, most first. It ends before a team code or any other word of a result."""
    stops = {*map(str.lower, day.auction.codes), *UNSOLD, *_FILLERS, *_MATCHED, "is", "no", "not"}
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
        right = [_amended_sale(auction, old, text) if isinstance(old, Sold) else read_result(auction, old.player, text)]
    was = f"was {name_of(auction, old.player)} {outcome(old)}"
    returned = f"{old.team} get their card back" if isinstance(old, Sold) and old.rtm else ""
    return [
        Interpretation(
            f"Correct to {sentence(auction, new)}",
            partial(day.record, Corrected(number, new)),
            was,
            ". ".join(filter(None, ("" if isinstance(new, Sold) and new.rtm else returned, _remark(day, new)))),
            f"Corrected to {sentence(auction, new)}",
        )
        for new in right
    ]


def _amended_sale(auction: Auction, old: Sold, text: str) -> Sold | Passed:
    """What is not typed stays as it was: the buyer, the price, the underbidder, and the same buyer's card."""
    text, card_denied = _NOT_MATCHED.subn("", text)
    before, _, after = split_at_amount(text := text.strip(), auction.lot(old.player).base_price_lakh)
    new = read_result(auction, old.player, text if before or after else f"{old.team} {text}", old.price_lakh)
    if isinstance(new, Passed):
        return new
    underbidder = new.underbidder or (None if old.underbidder == new.team else old.underbidder)
    rtm = not card_denied and (new.rtm or (old.rtm and new.team == old.team))
    return structs.replace(new, rtm=rtm, underbidder=underbidder)


def _practice_moves(day: Practice, verb: str, rest: str, text: str) -> list[Interpretation]:
    if verb == "skip" and rest:
        found = _players(day, rest)
        return [
            Interpretation(f"Skip to {name_of(day.auction, k)}", partial(day.skip, f"@{k}"), note, done="Skipped")
            for k, note in found
        ]
    raising = day.open_question.kind == "raise"
    moves = [
        (("+", "bid", "match", "raise"), _bidding(day, day.advised_raise() if raising else None)),
        (("-", "pass"), Interpretation("Stay" if raising else "Pass", day.drop_out)),
        (("skip",), Interpretation("Skip to the next player of interest", day.skip, done="Skipped")),
        (
            ("finish",),
            Interpretation("Let the plan finish the auction", day.finish, done="The plan finished the auction"),
        ),
    ]
    if found_moves := [move for words, move in moves if text and any(w.startswith(text.lower()) for w in words)]:
        return found_moves
    before, lakh, after = split_at_amount(text, day.base_price_lakh if day.now.block else 0)
    if lakh is None or after or before.lower().removesuffix(" to") not in ("", "bid", "bid up", "match", "raise"):
        raise UserError("Type bid, an amount to bid up to, pass, skip, skip and a name, or finish.")
    return [_bidding(day, lakh)]


def _bidding(day: Practice, lakh: int | None) -> Interpretation:
    """A bid or match at the ask, one as far as `lakh`, or a final raise to it."""
    question = day.open_question
    if lakh is None:
        label = f"{question.kind.capitalize()} at {crore(question.ask_lakh)}"
    elif question.kind != "raise":
        label = f"Go as far as {crore(lakh)}"
    elif lakh == question.ask_lakh:
        label = f"Stay at {crore(lakh)}"
    else:
        label = f"Raise to {crore(lakh)}, all of which we pay if {question.rival} let him go"
    return Interpretation(label, partial(day.bid, lakh))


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


def _is_team(auction: Auction, text: str) -> bool:
    """Whether the text is one team's code or name, and not a buyer's code followed by an underbidder."""
    try:
        find_team(auction, text)
    except UserError:
        return False
    return " " not in text or not {*text.upper().split()} & {*auction.codes}


def read_result(auction: Auction, player: str, text: str, price_lakh: int | None = None) -> Sold | Passed:
    """Parse a buyer, price and underbidder, with `rtm` anywhere. `price_lakh` is used if none is typed."""
    if text.lower().removeprefix("went ") in UNSOLD:
        return Passed(player)
    lot, words = auction.lot(player), [word for word in text.split() if word.lower() not in _FILLERS]
    rest = [word for word in words if word.lower() not in _MATCHED]
    rtm = len(rest) < len(words)
    buyer, lakh, under = split_at_amount(" ".join(rest), lot.base_price_lakh)
    if lakh is None:
        if not _is_team(auction, buyer):
            buyer, _, under = buyer.partition(" ")
        if (lakh := price_lakh) is None:
            raise UserError("Give the price after the buyer, as in: gt 15.75")
    if not buyer and not rtm:
        buyer, _, under = under.partition(" ")
    if not buyer and not (rtm and lot.rtm_team):
        raise UserError(f"No team has a right to match for {lot.player.name}." if rtm else "Give the buyer too.")
    team = team_of(auction, buyer) if buyer else str(lot.rtm_team)
    return Sold(player, team, lakh, rtm, team_of(auction, under) if under else None)
