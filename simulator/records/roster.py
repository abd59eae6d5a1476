"""Players by whatever a user calls them. Namesakes are listed, never guessed between."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.names import compacted, normalised, without_tags

if TYPE_CHECKING:
    from simulator.records.links.aliases import Aliases

_NUMBERED = re.compile(r"(.*?)\s*\(?#\s*(\d{1,9})\)?")
# A side or a note after a name. Digits are left, because Cricsheet numbers namesakes: Harmeet Singh (2).
_REMARK = re.compile(r"\([^()\d]*\)")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")
_SHOWN = 8


def written_out(text: str) -> str:
    """A name as typed, with the given name first and without tags or remarks in brackets."""
    return " ".join(reversed(_REMARK.sub(" ", without_tags(text)).split(",", 1))).strip()


def _parts(name: str) -> Sequence[str]:
    """Words, and initials one by one, whatever their case."""
    from simulator.records.links.spellings import parts  # a name as listed does not pay for the import

    words = parts(name.upper() if name.islower() else name)
    return [part for word in words for part in (word if _CONSONANTS.fullmatch(word) else [word])]


def _fits(typed: Sequence[str], name: Sequence[str], *, spelt_out: bool) -> bool:
    """Whether the surnames are one, and each other word or initial typed fits its own part of `name`, from the first.

    If `spelt_out`, a word may stand for an initial, provided that no word of the name is then left out: `Mahendra
    Dhoni` fits `MS Dhoni`, but `Kuldeep Singh` does not fit `K Ajay Singh`.
    """
    if min(len(typed), len(name)) < 2 or typed[-1] != name[-1]:
        return False

    def in_turn(fit: Callable[[str, str], bool]) -> bool:
        rest = iter(name[1:-1])
        return fit(typed[0], name[0]) and all(any(fit(ours, theirs) for theirs in rest) for ours in typed[1:-1])

    if in_turn(lambda ours, theirs: ours in (theirs, theirs[0])):
        return True
    has_every_word = all(part in typed for part in name if len(part) > 1)
    return spelt_out and has_every_word and in_turn(lambda ours, theirs: theirs in (ours, ours[0]))


def _likeness(typed: str, name: str) -> float:
    """As a whole and in part. By parts alone, every long name with a Singh in it is near to every other."""
    from rapidfuzz import fuzz

    return fuzz.ratio(typed, normalised(name)) + fuzz.WRatio(typed, normalised(name))


class Roster:
    """An auction's names, indexed once for those who look up many."""

    def __init__(self, auction: Auction) -> None:
        self.auction = auction
        self._words = [normalised(without_tags(player.name)).split() for player in auction.players]
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._numbered = {lot.list_no: index for index, lot in enumerate(auction.lots)}
        for index, (player, words) in enumerate(zip(auction.players, self._words, strict=True)):
            for spelling in {compacted(player.name), "".join(words), player.cricsheet_id or ""} - {""}:
                self._exact[spelling].append(index)
            for word in set(words):
                self._with_word[word].append(index)

    @cached_property
    def aliases(self) -> "Aliases":
        # Imported here because a folder is itself read with the help of a roster.
        from simulator.records.links.aliases import aliases

        return aliases(self.auction.rules.gender)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {self.aliases.person(player): index for index, player in enumerate(self.auction.players)}

    @cached_property
    def _by_surname(self) -> dict[str, list[tuple[int, Sequence[str], bool]]]:
        """Each player's place, one of his names in parts, and whether it is the one on this list."""
        found = defaultdict(list)
        for index, player in enumerate(self.auction.players):
            listed = without_tags(player.name)
            for name in {listed, *self.aliases.names.get(self.aliases.person(player), ())}:
                if (parts := _parts(name)) and parts[-1] in _parts(listed):
                    found[parts[-1]].append((index, parts, name == listed))
        return found

    def matches(self, text: str) -> list[int]:
        """Everyone whom `text` could mean, by the closest kind of match that finds anyone."""
        if listed := self.as_listed(text):
            return listed
        if text.lstrip().startswith("@") or _NUMBERED.fullmatch(text.strip()):
            return []
        name = written_out(text)
        if len(normalised(name).split()) < 2:
            return self._with_words(name) or self.as_known(name)
        return self.as_known(name) or [index for index in self.fitting(name) if self._could_be(index, name)]

    def as_listed(self, text: str) -> list[int]:
        """Those whose whole name on this list, Cricsheet id, `#list number` or `@key` is `text`."""
        text = text.strip()
        if text.startswith("@"):
            return [self.auction.index_of[text[1:]]] if text[1:] in self.auction.index_of else []
        if numbered := _NUMBERED.fullmatch(text):
            index = self._numbered.get(int(numbered[2]))
            return [index] if index is not None and (not numbered[1] or index in self._called(numbered[1])) else []
        for spelling in (" ".join(reversed(text.split(",", 1))), text, without_tags(text), written_out(text)):
            if exact := self._exact.get(compacted(spelling)):
                return exact
        return [self.auction.index_of[text]] if text in self.auction.index_of and "-" in text else []

    def _called(self, text: str) -> list[int]:
        return self.matches(text) or self.fitting(written_out(text))

    def as_known(self, text: str) -> list[int]:
        """Those who have had this very name on a scorecard or another list.

        If several people have had it, it finds only those whose name on this list shares a word with it.
        """
        name = written_out(text)
        bearers = self._bearers(name)
        scored = self.aliases.on_scorecards.get(compacted(name), set())
        here = scored & self._places.keys() or bearers & self._places.keys()
        if len(bearers) == 1 or not here:
            return [self._places[person] for person in here]
        # A player of the league has the first claim to the name on his scorecards.
        if here.isdisjoint(scored) and scored and not scored.isdisjoint(self.aliases.in_auction_leagues):
            return []
        words = {word for word in normalised(name).split() if len(word) > 1}
        return sorted(index for index in map(self._places.__getitem__, here) if words & set(self._words[index]))

    def _bearers(self, name: str) -> set[str]:
        spelling = compacted(name)
        return self.aliases.on_scorecards.get(spelling, set()) | self.aliases.on_lists.get(spelling, set())

    def _with_words(self, name: str) -> list[int]:
        typed = normalised(name).split()
        rarest = min((self._with_word.get(word, []) for word in typed), key=len, default=[])
        return [index for index in rarest if set(typed) <= set(self._words[index])]

    def fitting(self, text: str) -> list[int]:
        """Those whom every word and initial fits, though the name may be someone else's."""
        name = written_out(text)
        if whole_words := self._with_words(name):
            return whole_words
        typed = _parts(name)
        namesakes = self._by_surname.get(typed[-1], []) if typed else []
        return sorted({index for index, parts, listed in namesakes if _fits(typed, parts, spelt_out=listed)})

    def is_known(self, text: str) -> bool:
        """Whether anyone, in this auction or not, has had this very name on a scorecard or a shipped list."""
        return bool(self._bearers(written_out(text)))

    def _could_be(self, index: int, name: str) -> bool:
        """Whether a name that fits a player is not known to be someone else's."""
        others = self._bearers(name)
        if not others or self.aliases.is_new(self.auction.players[index]):
            return True
        # Anyone is written as an initial and a surname, so only a player of the league itself can claim that form.
        typed = _parts(name)
        return len(typed) == 2 and len(typed[0]) == 1 and others.isdisjoint(self.aliases.in_auction_leagues)

    def find(self, text: str) -> int:
        found = self.matches(text)
        if len(found) == 1:
            return found[0]
        if not found:
            names = (player.name for player in self.auction.players)
            error = unknown_name_error("player", text, names, partial(_likeness, normalised(written_out(text))))
            if self.is_known(text):
                raise UserError(f"{error} Scorecards or other lists give that name to someone not in this auction.")
            raise error
        listed = "; ".join(self._describe(index) for index in found[:_SHOWN])
        more = f"; and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
        raise UserError(f"{text!r} could be {len(found)} players. Give one as quoted: {listed}{more}.")

    def handle(self, index: int) -> str:
        """What finds this player and no namesake: `#list number`, or `@key` if he is held."""
        lots = self.auction.lots
        return f"#{lots[index].list_no}" if index < len(lots) else f"@{self.auction.players[index].key}"

    def _describe(self, index: int) -> str:
        player, lots = self.auction.players[index], self.auction.lots
        facts = [player.role.value, player.country, player.born and f"born {player.born}"]
        if index >= len(lots):
            facts.append(f"held by {self.auction.held[index - len(lots)].team}")
        return f"'{self.handle(index)}' {player.name} ({', '.join(fact for fact in facts if fact)})"


def find_player(auction: Auction, text: str) -> int:
    """The place in `auction.players` of a name, part of one, initials, a Cricsheet id, `#list number` or `@key`."""
    return Roster(auction).find(text)
