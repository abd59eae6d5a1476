"""Players by whatever a user calls them. Namesakes are listed, never guessed between."""

import re
from collections import defaultdict

from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown
from simulator.league.names import plain

_NUMBERED = re.compile(r"(.*?)\s*\(?#\s*(\d{1,9})\)?")
_SHOWN = 8


def _initials_fit(typed: list[str], name: list[str]) -> bool:
    """`V Kohli`, `JC Buttler` or `Mahendra Singh Dhoni`: the same surname, with initials on one side."""
    if min(len(typed), len(name)) < 2 or typed[-1] != name[-1] or typed[0][0] != name[0][0]:
        return False
    return any(len(word) <= 2 or not set(word) & set("aeiouy") for word in (typed[0], name[0]))


class Roster:
    """An auction's names, indexed once for those who look up many."""

    def __init__(self, auction: Auction) -> None:
        self.auction = auction
        self._words = [plain(player.name).split() for player in auction.players]
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._numbered = {lot.list_no: index for index, lot in enumerate(auction.lots)}
        for index, (player, words) in enumerate(zip(auction.players, self._words, strict=True)):
            for spelling in {"".join(words), player.cricsheet_id or ""} - {""}:
                self._exact[spelling].append(index)
            for word in set(words):
                self._with_word[word].append(index)

    def matches(self, text: str) -> list[int]:
        """Everyone whom `text` could mean, by the closest kind of match that finds anyone."""
        text = text.strip()
        if text.startswith("@"):
            return [self.auction.index_of[text[1:]]] if text[1:] in self.auction.index_of else []
        if numbered := _NUMBERED.fullmatch(text):
            index = self._numbered.get(int(numbered[2]))
            return [index] if index is not None and (not numbered[1] or index in self.matches(numbered[1])) else []
        typed = plain(" ".join(reversed(text.split(",", 1)))).split()
        if not typed:
            return []
        if exact := self._exact.get("".join(typed)):
            return exact
        if text in self.auction.index_of and "-" in text:
            return [self.auction.index_of[text]]
        rarest = min((self._with_word.get(word, []) for word in typed), key=len)
        whole_words = [index for index in rarest if set(typed) <= set(self._words[index])]
        found = whole_words or [i for i in self._with_word.get(typed[-1], []) if _initials_fit(typed, self._words[i])]
        return found or self._spelt_otherwise("".join(typed))

    def _spelt_otherwise(self, spelling: str) -> list[int]:
        # Imported here because a folder is itself read with the help of a roster.
        from simulator.records.links.aliases import bearer

        key, cricsheet_id = bearer(spelling, self.auction.rules.gender)
        if key in self.auction.index_of:
            return [self.auction.index_of[key]]
        return self._exact.get(cricsheet_id, []) if cricsheet_id else []

    def find(self, text: str) -> int:
        found = self.matches(text)
        if len(found) == 1:
            return found[0]
        if not found:
            raise unknown("player", text, (player.name for player in self.auction.players))
        listed = "; ".join(self._describe(index) for index in found[:_SHOWN])
        more = f"; and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
        raise UserError(f"{text!r} could be {len(found)} players. Give one as quoted: {listed}{more}.")

    def _describe(self, index: int) -> str:
        player, lots = self.auction.players[index], self.auction.lots
        facts = [player.role.value, player.country, player.born and f"born {player.born}"]
        if index < len(lots):
            handle = f"#{lots[index].list_no}"
        else:
            handle = f"@{player.key}"
            facts.append(f"held by {self.auction.held[index - len(lots)].team}")
        return f"'{handle}' {player.name} ({', '.join(fact for fact in facts if fact)})"


def find_player(auction: Auction, text: str) -> int:
    """The place in `auction.players` of a name, part of one, initials, a Cricsheet id, `#list number` or `@key`."""
    return Roster(auction).find(text)
