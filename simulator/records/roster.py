"""Looking up an auction's players by whatever a user calls them. Namesakes are listed, never guessed between."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from functools import cached_property, partial

from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.names import compacted, normalised, without_tags
from simulator.records.names.aliases import Aliases, aliases
from simulator.records.names.countries import countries_differ, tagged_country
from simulator.records.names.spelling import Name, fits, similarity, typed_parts, words, written_out

_NUMBERED = re.compile(r"(.*?)\s*\(?#\s*(\d{1,9})\)?")
_SHOWN = 8
# RapidFuzz's scores out of 100 at which one wrong letter still matches: in a surname, and in a whole name of eight.
_NEAR_PART, _NEAR_WHOLE = 72, 87


class Roster:
    """An index of an auction's names, for looking up many. Methods return indexes into `auction.players`."""

    def __init__(self, auction: Auction) -> None:
        self.auction = auction
        self._words = [words(without_tags(player.name)) for player in auction.players]
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._numbered = {lot.list_no: index for index, lot in enumerate(auction.lots)}
        for index, (player, own) in enumerate(zip(auction.players, self._words, strict=True)):
            for spelling in {compacted(player.name), "".join(own), player.cricsheet_id or ""} - {""}:
                self._exact[spelling].append(index)
            for word in set(own):
                self._with_word[word].append(index)

    @cached_property
    def aliases(self) -> Aliases:
        return aliases(self.auction.rules.gender)

    @cached_property
    def _index_of_person(self) -> dict[str, int]:
        return {self.aliases.person(player): index for index, player in enumerate(self.auction.players)}

    @cached_property
    def _by_surname(self) -> dict[str, list[tuple[int, Name, bool]]]:
        """Each player's index, one of his names in parts, and whether it is the one on this list."""
        found = defaultdict(list)
        for index, player in enumerate(self.auction.players):
            listed = without_tags(player.name)
            for name in {listed, *self.aliases.names.get(self.aliases.person(player), ())}:
                if (parts := typed_parts(name)) and parts[-1] in typed_parts(listed):
                    found[parts[-1]].append((index, parts, name == listed))
        return found

    def matches(self, text: str) -> list[int]:
        """Everyone whom `text` could mean, by the closest kind of match that finds anyone."""
        return self._of_tagged_country(text, self.as_listed(text) or self._by_other_forms(text))

    def _of_tagged_country(self, text: str, found: list[int]) -> list[int]:
        """Without those whose country is not the one in a tag such as `(NEP)`."""
        country = tagged_country(text)
        return [index for index in found if not countries_differ(country, self.auction.players[index].country)]

    def _by_other_forms(self, text: str) -> list[int]:
        if text.lstrip().startswith("@") or _NUMBERED.fullmatch(text.strip()):
            return []
        name = written_out(text)
        if len(words(name)) < 2:
            return self._with_words(name) or self.as_known(name)
        return self.as_known(name) or [index for index in self.fitting(name) if self._could_be(index, name)]

    def as_listed(self, text: str) -> list[int]:
        """Those whose whole name on this list, Cricsheet id, `#list number` or `@key` is `text`."""
        text = text.strip()
        if text.startswith("@"):
            return [self.auction.index_of[text[1:]]] if text[1:] in self.auction.index_of else []
        if numbered := _NUMBERED.fullmatch(text):
            index = self._numbered.get(int(numbered[2]))
            return (
                [index] if index is not None and (not numbered[1] or index in self._loose_matches(numbered[1])) else []
            )
        for spelling in (" ".join(reversed(text.split(",", 1))), text, without_tags(text), written_out(text)):
            if exact := self._exact.get(compacted(spelling)):
                return self._of_tagged_country(text, exact)
        return [self.auction.index_of[text]] if text in self.auction.index_of and "-" in text else []

    def _loose_matches(self, text: str) -> list[int]:
        return self.matches(text) or self.fitting(written_out(text))

    def as_known(self, text: str) -> list[int]:
        """Those who have had this very name on a scorecard or another list.

        If several people have had it, it finds only those whose name on this list shares a word with it.
        """
        name = written_out(text)
        people = self._people_called(name)
        on_scorecards = self.aliases.on_scorecards.get(compacted(name), set())
        present = on_scorecards & self._index_of_person.keys() or people & self._index_of_person.keys()
        if len(people) == 1 or not present:
            return self._of_tagged_country(text, [self._index_of_person[person] for person in present])
        # A player of the league has priority for the name on his scorecards.
        if (
            present.isdisjoint(on_scorecards)
            and on_scorecards
            and not on_scorecards.isdisjoint(self.aliases.in_auction_leagues)
        ):
            return []
        typed = {word for word in words(name) if len(word) > 1}
        found = self._of_tagged_country(text, sorted(self._index_of_person[person] for person in present))
        return [index for index in found if typed & set(self._words[index])]

    def _people_called(self, name: str) -> set[str]:
        spelling = compacted(name)
        return self.aliases.on_scorecards.get(spelling, set()) | self.aliases.on_lists.get(spelling, set())

    def _with_words(self, name: str) -> list[int]:
        typed = words(name)
        rarest = min((self._with_word.get(word, []) for word in typed), key=len, default=[])
        return [index for index in rarest if set(typed) <= set(self._words[index])]

    def fitting(self, text: str) -> list[int]:
        """Those whom every word and initial fits, though the name may be someone else's."""
        name = written_out(text)
        if whole_words := self._with_words(name):
            return whole_words
        typed = typed_parts(name)
        namesakes = self._by_surname.get(typed[-1], []) if typed else []
        return sorted({index for index, parts, listed in namesakes if fits(typed, parts, spelt_out=listed)})

    @cached_property
    def _spaced_names(self) -> list[str]:
        """Normalised, with a space before every word."""
        return [f" {normalised(player.name)}" for player in self.auction.players]

    def starting_with(self, text: str) -> list[int]:
        """Those who, for each word typed, have a word that begins with it."""
        typed = [f" {word}" for word in words(written_out(text))]
        return [index for index, name in enumerate(self._spaced_names) if all(word in name for word in typed)]

    def near_in_part(self, text: str) -> list[int]:
        """Those with a part of their name that is nearest to a misspelt `text`."""
        from rapidfuzz import fuzz, process

        if len(words(text)) > 1 and self.is_known(text) and not self.fitting(text):
            return []  # The name is rightly spelt, and is of someone who is not in this auction.
        near = process.extract(normalised(text), self._spaced_names, scorer=fuzz.partial_ratio, score_cutoff=_NEAR_PART)
        return [index for _, score, index in near if score == near[0][1]]

    @cached_property
    def _sorted_names(self) -> list[str]:
        return [" ".join(sorted(name.split())) for name in self._spaced_names]

    def near_misses(self, name: str, excluded: Collection[int]) -> list[int]:
        """Those not `excluded` whom a whole name could mean, even if it is misspelt or in another order."""
        from rapidfuzz import fuzz, process

        fitting = [index for index in self.matches(name) or self.fitting(name) if index not in excluded]
        if fitting or self.is_known(name):
            return fitting
        typed = " ".join(sorted(words(name)))
        near = process.extract(typed, self._sorted_names, scorer=fuzz.ratio, score_cutoff=_NEAR_WHOLE, limit=None)
        return [index for *_, index in near if index not in excluded][:1]

    def is_known(self, text: str) -> bool:
        """Whether anyone, in this auction or not, has had this very name on a scorecard or a shipped list."""
        return bool(self._people_called(written_out(text)))

    def _could_be(self, index: int, name: str) -> bool:
        """Whether a name that fits a player is not known to be someone else's."""
        others = self._people_called(name)
        if not others or self.aliases.is_new(self.auction.players[index]):
            return True
        # Anyone is written as an initial and a surname, so only a player of the league itself can claim that form.
        typed = typed_parts(name)
        return len(typed) == 2 and len(typed[0]) == 1 and others.isdisjoint(self.aliases.in_auction_leagues)

    def find(self, text: str, likely: Container[int] = ()) -> int:
        """The one player whom `text` means. A `UserError` lists the namesakes or the nearest names.

        If just one of several namesakes is among the `likely`, he is meant.
        """
        found = self.matches(text)
        if len(preferred := [index for index in found if index in likely]) == 1:
            return preferred[0]
        if len(found) == 1:
            return found[0]
        if not found:
            names = (player.name for player in self.auction.players)
            error = unknown_name_error("player", text, names, partial(similarity, written_out(text)))
            if (country := tagged_country(text)) and self.matches(written_out(text)):
                raise UserError(f"{error} Nobody of that name in this auction is from {country}.")
            if self.is_known(text):
                raise UserError(f"{error} Scorecards or other lists give that name to someone not in this auction.")
            raise error
        raise namesakes_error(text, list(map(self._describe, found)))

    def handle(self, index: int) -> str:
        """The text that finds this player and no namesake: `#list number`, or `@key` if he is held."""
        lots = self.auction.lots
        return f"#{lots[index].list_no}" if index < len(lots) else f"@{self.auction.players[index].key}"

    def _describe(self, index: int) -> str:
        player, lots = self.auction.players[index], self.auction.lots
        facts = [player.role.value, player.country, player.born and f"born {player.born}"]
        if index >= len(lots):
            facts.append(f"held by {self.auction.held[index - len(lots)].team}")
        return f"'{self.handle(index)}' {player.name} ({', '.join(fact for fact in facts if fact)})"


def namesakes_error(text: str, described: Sequence[str]) -> UserError:
    """The error for a name that fits several players, each of whom is `described` with the text that finds him."""
    more = f"; and {len(described) - _SHOWN} more" if len(described) > _SHOWN else ""
    listed = "; ".join(described[:_SHOWN])
    return UserError(f"{text!r} could be {len(described)} players. Give one as quoted: {listed}{more}.")


def find_player(auction: Auction, text: str) -> int:
    """The index in `auction.players` of a name, part of one, initials, a Cricsheet id, `#list number` or `@key`."""
    return Roster(auction).find(text)
