"""The players in the rows of a list or squad table."""

from collections.abc import Sequence
from dataclasses import replace

from simulator.league.auction import Auction
from simulator.league.players import Player, Role
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row
from simulator.records.folders.columns import NO_RECORD
from simulator.records.folders.keys import assign_keys
from simulator.records.folders.settings import Settings

_LASTING = ("country", "born", "left_handed", "bowling", "left_arm")
_SOMEWHERE_ABROAD = ("Overseas", "Foreign")


def _player(row: Row, home_country: str) -> Player:
    bowling, left_arm = row["bowling_style"] or (None, None)
    country = row["country"]
    return Player(
        key=row["key"] or "",
        name=row["name"] or "",
        role=row["role"] or Role.BATTER,
        overseas=country not in (None, home_country) if row["overseas"] is None else row["overseas"],
        capped=bool(row["capped"]),
        country=None if country in _SOMEWHERE_ABROAD else country,
        cricsheet_id=None if row["cricsheet_id"] == NO_RECORD else row["cricsheet_id"],
        born=row["dob"],
        left_handed=row["batting_style"],
        bowling=bowling,
        left_arm=left_arm,
    )


def read_players(
    rows: Sequence[Row], settings: Settings, known: Sequence[Auction], problems: Problems, *, by_id: bool = False
) -> list[Player]:
    """A player for each row, with his key. What a row leaves blank is taken from his entry in an earlier auction."""
    players = [_player(row, settings.home_country) for row in rows]
    if known or not all(player.key for player in players):
        keys = assign_keys(players, settings.season, known, by_id=by_id)
        players = [replace(player, key=key) for player, key in zip(players, keys, strict=True)]
    earlier = {player.key: player for auction in known if auction.date < settings.date for player in auction.players}
    # A list that says nothing of countries is for a game without overseas players.
    has_overseas = any(player.overseas for player in players)
    for place, (row, player) in enumerate(zip(rows, players, strict=True)):
        if old := earlier.get(player.key):
            blank = [name for name in _LASTING if getattr(player, name) is None]
            blank += [name for name in ("role", "capped") if row[name] is None]
            if has_overseas and row["overseas"] is None and row["country"] is None:
                blank.append("overseas")
            players[place] = replace(player, **{name: getattr(old, name) for name in blank})
        elif row["role"] is None and "how" in row and row["name"]:
            problems.add(row.where, f"{player.name} needs a role: batter, keeper, allrounder or bowler.")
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
