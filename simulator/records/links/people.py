"""Cricsheet's people as candidates for linking, and the features that show whether one is a listed player."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from simulator.league.leagues import LEAGUES
from simulator.league.players import Player, Role
from simulator.records.names.countries import HOME_LEAGUES, countries_differ, country_name
from simulator.records.names.identity import same_birthday
from simulator.records.names.spelling import Name, blocking_keys, compare, parts, phonetic_code

# Judgement: a player is known by one word for his recent league matches, which count half after this many years.
_FAME_HALF_LIFE = 2
# A nickname is taken to keep this many letters of the name: Bhuvi for Bhuvneshwar.
_NICKNAME_STEM = 3


@dataclass
class Person:
    """One career. `sides` are (competition, team), the latest first. `listed` is his entry on an earlier list."""

    id: str
    name: str
    first: date
    last: date
    matches: int
    balls_bowled: float
    stumpings: int
    sides: list[tuple[str, str]] = field(default_factory=list)
    nations: set[str] = field(default_factory=set)
    names: set[Name] = field(default_factory=set)
    listed: Player | None = None

    @property
    def has_played_in_india(self) -> bool:
        """For India, in its domestic cricket or in a league that holds auctions."""
        return "India" in self.nations or any(league == "sma" or league in LEAGUES for league, _ in self.sides)


def _is_nickname(word: str, name: Name) -> bool:
    initials, stem = "".join(part[0] for part in name), word[:_NICKNAME_STEM]
    return len(word) >= _NICKNAME_STEM and (initials.startswith(word) or any(part.startswith(stem) for part in name))


class People:
    """Everyone in these appearances, indexed by name. `aliases` are players whose ids are already known."""

    def __init__(self, appearances: pd.DataFrame, aliases: Sequence[Player], on: date) -> None:
        self.on = on
        careers = appearances.groupby("player").agg(
            name=("name", "last"),
            first=("date", "min"),
            last=("date", "max"),
            matches=("date", "size"),
            balls_bowled=("bowl_balls", "sum"),
            stumpings=("stumpings", "sum"),
        )
        careers[["first", "last"]] = careers[["first", "last"]].apply(lambda days: days.dt.date)
        self.by_id = {row[0]: Person(*row) for row in careers.itertuples()}
        teams_played = appearances[["player", "name", "competition", "team", "international"]][::-1].drop_duplicates()
        for identifier, name, competition, team, international in teams_played.to_numpy():
            person = self.by_id[identifier]
            person.names.add(parts(name))
            person.sides.append((competition, team))
            if international:
                person.nations.add(country_name(team))
        for player in aliases:
            if known := self.by_id.get(player.cricsheet_id or ""):
                known.names.add(parts(player.name))
                known.listed = player if player.born or not known.listed else known.listed

        self._index: dict[tuple[str, str], list[tuple[Person, Name]]] = defaultdict(list)
        sounds: Counter[str] = Counter()
        for person in self.by_id.values():
            sounds.update({phonetic_code(word) for name in person.names for word in name})
            for name in sorted(filter(None, person.names)):
                for block in blocking_keys(name) | {(name[-1], nation) for nation in person.nations}:
                    self._index[block].append((person, name))
        # 1 for a word that one person has, and 0 for one that a thousand have.
        self._rarity = {word: 1 - math.log(count, 1000) for word, count in sounds.items()}
        at_home = (p for p in self.by_id.values() if "India" in p.nations or any(side[0] == "sma" for side in p.sides))
        home_names = [name for person in at_home for name in person.names]
        home_names += [parts(player.name) for player in aliases if player.country == "India"]
        self._home_surnames = {name[-1] for name in home_names if name}
        league = appearances[appearances["competition"].isin(LEAGUES) & (appearances["date"] < pd.Timestamp(on))]
        years_ago = (pd.Timestamp(on) - league["date"]).dt.days / 365.25
        self._recent_matches = (0.5 ** (years_ago / _FAME_HALF_LIFE)).groupby(league["player"]).sum().to_dict()

    def called(self, player: Player, word: str) -> Iterator[tuple[Person, float, bool]]:
        """The league's players whom one word could mean, of no other country than this player's.

        Each comes with his recent league matches, and whether the word is one of his names. If it is not, it could be a
        nickname: his initials (MSD), or a word that starts as one of his names does (Bhuvi).
        """
        for found, matches in self._recent_matches.items():
            person = self.by_id[str(found)]
            is_name = any(word in name for name in person.names)
            if (is_name or any(_is_nickname(word, name) for name in person.names)) and not (
                person.listed and countries_differ(player.country, person.listed.country)
            ):
                yield person, matches, is_name

    def may_be_namesake(self, player: Player, person: Person) -> bool:
        """Whether a link needs the user's word, however well the person scores.

        It does if an earlier list gives the person another country and no birth date shows that they are one. With no
        country to go by, it does if only initials and a surname common to Indian players tie him to a career abroad.
        """
        if player.country or player.overseas:
            old = person.listed
            if old is None or same_birthday(player, old) or player.country in person.nations:
                return False
            return countries_differ(player.country, old.country)
        listed = parts(player.name)
        by_initials = not any(compare(listed, name, self._rarity)["two words"] for name in person.names)
        return by_initials and listed[-1] in self._home_surnames and not person.has_played_in_india

    def evidence(self, player: Player, team: str | None) -> Iterator[tuple[Person, dict[str, float]]]:
        """For each recorded name that could be this player's, its person and the linking model's features."""
        listed, seen = parts(player.name), set()
        if not listed:
            return
        # An international may go by a nickname (Gus for AAP Atkinson), so surname and nation are a blocking key too.
        for block in (*sorted(blocking_keys(listed)), (listed[-1], player.country or "")):
            for person, name in self._index.get(block, ()):
                if (person.id, name) not in seen:
                    seen.add((person.id, name))
                    spelling = compare(listed, name, self._rarity)
                    if spelling["rarest word"] and not (
                        spelling["listed word left"] and spelling["recorded word left"]
                    ):
                        yield person, spelling | self._career(player, team, person)

    def _career(self, player: Player, team: str | None, person: Person) -> dict[str, float]:
        leagues = {competition for competition, _ in person.sides}
        country, old = player.country, person.listed
        nations = person.nations or ({"India"} if "sma" in leagues else set())
        at_home = country in nations or (not nations and not leagues.isdisjoint(HOME_LEAGUES.get(country or "", ())))
        # Indian men may play in no league abroad.
        abroad = bool(nations) or (country == "India" and bool(leagues.difference(LEAGUES)))
        bowls = person.balls_bowled / person.matches
        confidence = min(person.matches, 5) / 5
        # From 0 to 1, by balls bowled a match.
        role_misfit = {
            Role.BATTER: (bowls - 6) / 12,
            Role.KEEPER: bowls / 6,
            Role.ALLROUNDER: float(person.stumpings > 0),
            Role.BOWLER: (12 - bowls) / 12,
        }[player.role]
        debut_age = player.age(person.first)
        both_dated = bool(old and old.born and player.born)
        return {
            "at home": at_home,
            "other country": country is not None and not at_home and abroad,
            "never at home": country is not None and not at_home and bool(leagues.difference(LEAGUES)),
            "capped, and has been": player.capped and bool(person.nations),
            "capped, and has not": player.capped and not person.nations,
            "uncapped, but has been": country is not None and not player.capped and bool(person.nations),
            "country unknown": country is None,
            "overseas initials": player.overseas and len(parts(person.name)[0]) == 1,
            "role misfit": min(1.0, max(0.0, role_misfit)) * confidence,
            "same team": any(side == team for competition, side in person.sides if competition in LEAGUES),
            "auction league": not leagues.isdisjoint(LEAGUES),
            "years idle": min(6.0, max((self.on - person.last).days, (person.first - self.on).days, 0) / 365.25),
            "matches": math.log(person.matches),
            "too young": debut_age is not None and debut_age < 17,
            "other birthday": both_dated and old is not None and not same_birthday(player, old),
            "age at debut": 0.0 if debut_age is None else min(15.0, abs(debut_age - 23)) / 5 - 0.6,
            "later debut": person.first >= self.on,
        }
