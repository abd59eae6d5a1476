"""Making players from the rows of a list or squad table, with blanks filled from earlier auctions and matches."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from simulator.league.auction import Auction, Lot
from simulator.league.names import without_tags
from simulator.league.players import Player, Role
from simulator.records.files.problems import ReadingNote, warn
from simulator.records.files.tables import Row
from simulator.records.folders.columns import NO_RECORD
from simulator.records.folders.list_rows import location_of, names_of
from simulator.records.folders.settings import Settings
from simulator.records.names.countries import ABROAD, HOME, HOME_LEAGUES, country_name, is_country
from simulator.records.names.identity import assign_keys

if TYPE_CHECKING:
    import pandas as pd

_COUNTRY_OF_LEAGUE = {league: country for country, leagues in HOME_LEAGUES.items() for league in leagues}
# Judgement: in his recent matches a bowler averages most of an over, and an all-rounder also bats in the top eight.
_RECENT_MATCHES, _BALLS_BOWLED, _LOWEST_POSITION = 40, 4, 8
# Gives the Cricsheet ids that are sure, for the players of an auction who have these keys.
FindIds = Callable[[Auction, set[str]], Mapping[str, str | None]]

_FIXED_TRAITS = ("born", "left_handed", "bowling", "left_arm")
# The commonest role on the shipped lists.
_LIKELIEST_ROLE = Role.ALLROUNDER
# The home country of the shipped auctions, to which their overseas flags refer.
_SHIPPED_HOME = "India"


@dataclass(frozen=True)
class _Profile:
    """A player's role and country as his matches show them."""

    role: Role
    country: str | None


def _role_shown(matches: "pd.DataFrame") -> Role:
    recent = matches.tail(_RECENT_MATCHES)
    if recent["bowl_balls"].mean() < _BALLS_BOWLED:
        return Role.KEEPER if recent["stumpings"].any() else Role.BATTER
    positions = recent["bat_position"][recent["bat_position"] > 0]
    return Role.ALLROUNDER if len(positions) and positions.mean() <= _LOWEST_POSITION else Role.BOWLER


def _country_shown(matches: "pd.DataFrame") -> str | None:
    """The last nation that he played for, or else the country in whose leagues he has played most."""
    nations = [name for name in map(country_name, matches["team"][matches["international"]]) if is_country(name)]
    leagues = [_COUNTRY_OF_LEAGUE[league] for league in matches["competition"] if league in _COUNTRY_OF_LEAGUE]
    return nations[-1] if nations else max(dict.fromkeys(leagues), key=leagues.count, default=None)


def _profiles(ids: Collection[str], day: date, gender: str) -> dict[str, _Profile]:
    """By Cricsheet id, for those who played before `day`."""
    if not ids:
        return {}
    from simulator.records.matches.record import rows_before, whole_record  # slow, and a full list needs none

    rows = rows_before(whole_record(gender).appearances, day)
    wanted = ["player", "team", "competition", "international", "bat_position", "bowl_balls", "stumpings"]
    careers = rows.loc[rows["player"].isin(list(ids)), wanted].groupby("player", observed=True)
    return {str(player): _Profile(_role_shown(matches), _country_shown(matches)) for player, matches in careers}


def mark_inferred(row: Row, *names: str) -> None:
    """Adds these column names to the row's `inferred` cell."""
    row["inferred"] = " ".join(dict.fromkeys((*(row["inferred"] or "").split(), *names))) or None


def is_inferred(row: Row, name: str) -> bool:
    return name in (row["inferred"] or "").split()


def _player(row: Row, name: str, home_country: str) -> Player:
    bowling, left_arm = row["bowling_style"] or (None, None)
    country = home_country if row["country"] == HOME else row["country"]
    return Player(
        key=row["key"] or "",
        name=name,
        role=row["role"] or _LIKELIEST_ROLE,
        overseas=country not in (None, home_country) if row["overseas"] is None else row["overseas"],
        capped=bool(row["capped"]),
        country=None if country == ABROAD else country,
        cricsheet_id=None if row["cricsheet_id"] == NO_RECORD else row["cricsheet_id"],
        born=row["dob"],
        left_handed=row["batting_style"],
        bowling=bowling,
        left_arm=left_arm,
    )


def _names(rows: Sequence[Row]) -> list[str]:
    """Without tags such as (wk), except where the tag is all that tells two rows apart."""
    typed = [row["name"] or "" for row in rows]
    count = Counter(map(without_tags, set(typed)))
    return [without_tags(name) if count[without_tags(name)] == 1 else name for name in typed]


def _lacks_origin(row: Row) -> bool:
    return row["overseas"] is None and row["country"] is None


def _with_blanks_filled(row: Row, player: Player, old: Player | None, profile: _Profile | None, home: str) -> Player:
    """With the row's blanks filled from his `old` entry in an earlier auction, or else from his matches."""
    if old:
        blank = [name for name in _FIXED_TRAITS if getattr(player, name) is None]
        blank += [name for name in ("role", "capped") if row[name] is None]
        player = replace(player, **{name: getattr(old, name) for name in blank})
    elif profile and row["role"] is None:
        player = replace(player, role=profile.role)
    country = (old.country if old else None) or (profile.country if profile else None)
    # Where home is a club or a state, a player's country says nothing of whether he is from there.
    if _lacks_origin(row) and is_country(home):
        flagged = old is not None and old.overseas == (home == _SHIPPED_HOME)
        player = replace(player, overseas=country != home if country else flagged)
    return replace(player, country=player.country or country)


def _note_inferred(rows: Sequence[Row], unknown: Sequence[Row]) -> None:
    """One line for a table. The `unknown` rows are of players with no earlier auction or match."""
    counts = {
        "role": sum(row["role"] is None for row in rows),
        "overseas flag": sum(map(_lacks_origin, rows)),
    }
    if summary := " and ".join(f"{count:,} {name}{'s' * (count > 1)}" for name, count in counts.items() if count):
        message = f"{rows[0].file}: inferred {summary} from earlier auctions and matches."
        if roleless := [row for row in unknown if row["role"] is None]:
            message += f" With no record ({names_of(roleless)}), a blank is taken to mean an all-rounder."
        warnings.warn(message, ReadingNote, stacklevel=2)


def read_players(
    rows: Sequence[Row],
    settings: Settings,
    known: Sequence[Auction],
    find_ids: FindIds | None = None,
    *,
    by_id: bool = False,
) -> list[Player]:
    """A player for each row, with his key. What a row leaves blank is taken from his entry in an earlier auction.

    Given `find_ids`, a role or origin that is still unknown is taken from his earlier matches, and the rows are marked.
    """
    players = [_player(row, name, settings.home_country) for row, name in zip(rows, _names(rows), strict=True)]
    if known or not all(player.key for player in players):
        roleless = {index for index, row in enumerate(rows) if row["role"] is None and not by_id}
        keys = assign_keys(players, settings.season, known, by_id=by_id, roleless=roleless)
        players = [replace(player, key=key) for player, key in zip(players, keys, strict=True)]
    earlier = {player.key: player for auction in known if auction.date < settings.date for player in auction.players}
    pairs = list(zip(rows, players, strict=True))
    if find_ids is None:
        return [_with_blanks_filled(row, p, earlier.get(p.key), None, settings.home_country) for row, p in pairs]

    lacking = [(row, p) for row, p in pairs if p.key not in earlier and (row["role"] is None or _lacks_origin(row))]
    ids = {player.key: player.cricsheet_id for _, player in lacking}
    if wanted := {player.key for row, player in lacking if row["cricsheet_id"] is None}:
        lots = tuple(
            Lot(0, 0, "", player, 0, row.get("previous_team", row["team"]), inferred=() if row["role"] else ("role",))
            for row, player in pairs
        )
        ids |= find_ids(Auction("", settings.date, settings.season, settings.rules, (), lots), wanted)
    with_id = {player.cricsheet_id: player for player in earlier.values() if player.cricsheet_id}
    seen = _profiles({found for found in ids.values() if found}, settings.date, settings.rules.gender)

    players, files = [], dict[str, tuple[list[Row], list[Row], list[Row]]]()
    for row, player in pairs:
        found = ids.get(player.key) or ""
        old, profile = earlier.get(player.key) or with_id.get(found), seen.get(found)
        players.append(_with_blanks_filled(row, player, old, profile, settings.home_country))
        blank = {"role": row["role"] is None, "country": players[-1].country != player.country}
        mark_inferred(row, *(name for name, is_so in (blank | {"overseas": _lacks_origin(row)}).items() if is_so))
        in_file, unknown, guessed = files.setdefault(row.file, ([], [], []))
        in_file.append(row)
        if player.key in ids and not (old or profile):
            unknown.append(row)
        if _lacks_origin(row) and not (old or players[-1].country):
            guessed.append(row)
    for in_file, unknown, guessed in files.values():
        _note_inferred(in_file, unknown)
        if guessed and settings.rules.overseas_max < settings.rules.squad_max:
            warn(
                f"{location_of(guessed)}: no country is given or on record for {names_of(guessed)}, so each is taken "
                "as a home player. If any is overseas, add a `country` column."
            )
    return players


def player_cells(player: Player) -> dict[str, object]:
    """The cells from which `read_players` gives this player back."""
    arm = {True: "left arm", False: "right arm", None: ""}[player.left_arm]
    return {
        "name": player.name,
        "role": player.role.value,
        "country": player.country,
        "overseas": player.overseas,
        "capped": player.capped,
        "dob": player.born,
        "batting_style": {True: "LHB", False: "RHB", None: None}[player.left_handed],
        "bowling_style": f"{arm} {player.bowling or ''}".strip(),
        "cricsheet_id": player.cricsheet_id,
    }
