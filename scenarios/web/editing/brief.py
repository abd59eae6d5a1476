"""Edits to the text of a team brief, which keep its comments, order and spellings."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit

from scenarios.web.workspace import TeamFiles
from simulator.records.files.reading import toml_text

_NEW_FILE = "# The team brief. The app writes it, and you may edit it too.\nformat = 1\n"


class BriefText:
    """The brief's TOML document. Players are indices in `auction.players`, and the file must be a valid brief."""

    def __init__(self, files: TeamFiles) -> None:
        self._files, exists = files, files.brief.exists()
        self._line_end = "\r\n" if exists and b"\r\n" in files.brief.read_bytes() else "\n"
        self._document: MutableMapping[str, Any] = tomlkit.parse(toml_text(files.brief) if exists else _NEW_FILE)

    def as_bytes(self) -> bytes:
        return tomlkit.dumps(self._document).replace("\n", self._line_end).encode()

    def set_value(self, key: str, value: str | int | None) -> None:
        """Set a single key, such as `win_price`, or remove it if the value is None."""
        if value is None:
            self._document.pop(key, None)
        else:
            self._document[key] = value

    def set_member(self, key: str, player: int, wanted: bool) -> None:
        """Put a player in a list such as `lock`, or take him out of it."""
        names = self._document.get(key, [])
        found = [at for at, name in enumerate(_as_list(names)) if self._find(name) == player]
        if wanted == bool(found):
            return
        if key not in self._document or not isinstance(names, list):
            self._document[key] = _as_list(names)
        for at in reversed(found):
            del self._document[key][at]
        if wanted:
            self._document[key].append(self._files.written_name(player))

    def set_cap(self, player: int, price: str | None) -> None:
        caps = self._document.get("price_caps", {})
        name = next((name for name in caps if self._find(name) == player), self._files.written_name(player))
        if price is None:
            caps.pop(name, None)
        else:
            self._document.setdefault("price_caps", tomlkit.table())
            self._document["price_caps"][name] = price

    def add_group(self, players: list[int]) -> None:
        """Add a list to `at_most_one`."""
        self._groups().append([self._files.written_name(player) for player in players])

    def remove_group(self, players: list[int]) -> None:
        groups = self._groups()
        for at in reversed([at for at, names in enumerate(groups) if set(map(self._find, names)) == set(players)]):
            del groups[at]

    def _groups(self) -> Any:
        groups = self._document.get("at_most_one")
        if groups is None or not all(isinstance(group, list) for group in groups):
            # One list may have been written without the outer brackets.
            self._document["at_most_one"] = [] if groups is None else [groups]
        return self._document["at_most_one"]

    def _find(self, name: object) -> int:
        return self._files.opened.roster.find(str(name))


def _as_list(names: object) -> list[object]:
    return list(names) if isinstance(names, list) else [names]
