"""A column that a table may have: the headings that it goes by, and how its cells are read."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from simulator.league.errors import UserError
from simulator.records.files.cells import CURRENCY, UNITS, Context, Kind, header_words, text
from simulator.records.files.formulas import UNCALCULATED
from simulator.records.files.spreadsheets import unescaped

BLANKS = {"", "-", "--", "–", "—", "#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "n/a"}
_BLANK_WORDS = {"na", "n.a.", "nan", "null", "nil"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad\x1a"))
NAME_PARTS = {
    "first name": ("firstname", "givenname", "forename", "first"),
    "surname": ("surname", "lastname", "familyname", "last"),
}
NEEDS_VALUE = "needs a value"
NOT_CALCULATED = (
    "is a formula that was never calculated. Open the workbook in Excel, or recalculate it in LibreOffice, "
    "and save it; or put values in place of the formulas"
)


@dataclass(frozen=True)
class Column:
    """`aliases` are other headers, the likeliest first; case, punctuation and money units do not count.

    A `required` column must be there, and be filled in every row unless `blanks`. Under one of its `doubtful`
    headers, or under an empty one if it is `unlabelled`, a column is taken only if most of its cells are of the kind.
    """

    name: str
    kind: Kind = text
    aliases: tuple[str, ...] = ()
    required: bool = False
    blanks: bool = False
    unlabelled: bool = False
    doubtful: tuple[str, ...] = ()

    @property
    def short_name(self) -> str:
        """The name without its unit."""
        return self.name.removesuffix("_lakh")

    def read(self, context: Context) -> tuple[dict[str, Any], dict[str, str]]:
        """The value of each distinct cell, and the complaint about each bad one."""
        values: dict[str, Any] = {}
        complaints = {}
        for cell in set(context.cells):
            lowered = cell.lower()
            if lowered in BLANKS or (lowered in _BLANK_WORDS and not (self.required and self.kind is text)):
                if self.required and not self.blanks:
                    complaints[cell] = NEEDS_VALUE
            elif cell.startswith(UNCALCULATED):
                complaints[cell] = NOT_CALCULATED
            else:
                try:
                    values[cell] = self.kind(cell, context)
                except UserError as error:
                    complaints[cell] = str(error)
        return values, complaints

    def fits(self, context: Context) -> bool:
        """Whether most of the filled cells are of this column's kind."""
        values, complaints = self.read(context)
        bad = sum(complaints.get(cell, NEEDS_VALUE) != NEEDS_VALUE for cell in context.cells)
        return sum(cell in values for cell in context.cells) > bad


# Also made from first name and surname, where a table has those apart.
PLAYER = Column(
    "name",
    aliases=(
        *("player", "player name", "full name", "players", "cricketer", "players name", "player names"),
        *("players names", "name of player", "name of the player", "player full name", "cricketer name"),
        *("players list", "player list", "list of players", "names"),
    ),
    required=True,
)


@lru_cache(maxsize=4096)
def label_of(header: str) -> str:
    """`Reserve Price Rs\\nLakh` and `ReservePriceCr` are `reserveprice`, and `2024 Team` is `yearteam`."""
    words = header_words(re.sub(r"(?<!\d)20\d\d(?!\d)", " year ", header[:200]))
    return "".join(word for word in words if word not in UNITS and word not in (*CURRENCY, "in")) or "".join(words)


def clean(cell: str) -> str:
    """Without invisible characters or spare spaces."""
    visible = cell if cell.isascii() and cell.isprintable() else cell.translate(_INVISIBLE)
    return " ".join(unescaped(visible.lstrip()).split())
