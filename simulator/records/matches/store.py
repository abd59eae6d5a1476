"""Match totals on disk: a Parquet file with a row a match, which nests its players' totals and its duels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from simulator.league.arrays import Ints
from simulator.league.errors import UserError, check_format
from simulator.records.cache import home
from simulator.records.files.atomic_write import atomic_write
from simulator.records.matches.scorecard import COUNTS, DUEL, Scorecard

SHIPPED_MATCHES = Path(__file__).parents[1] / "data" / "matches" / "matches.parquet"
SHIPPED_LONG_FORM = SHIPPED_MATCHES.with_name("long_form.parquet")

FORMAT = 2
_FORMAT_KEY = b"warroom.matches"

# `first` batted first.
# `winner` is 1 or 2 by that order, and 0 for no result or a tie that no super over or bowl-out settled.
_FACTS = pa.schema(
    {
        **dict.fromkeys(("match_id", "fixture", "digest", "gender", "competition"), pa.string()),
        **dict.fromkeys(("venue", "first", "second"), pa.string()),
        **dict.fromkeys(("revision", "season", "winner"), pa.int32()),
        **dict.fromkeys(("international", "playoff"), pa.bool_()),
        "date": pa.date32(),
    }
)


def imported_path() -> Path:
    return home() / "matches" / "imported.parquet"


def tabulate(cards: Sequence[Scorecard]) -> pa.Table:
    """Scorecards as a table in the stored layout."""
    ids = pa.array([player for card in cards for player in card.players], pa.string())
    names = pa.array([name for card in cards for name in card.names], pa.string())
    return (
        pa.Table.from_pylist([card.facts for card in cards], _FACTS)
        .append_column("players", _nested([card.counts for card in cards], COUNTS, player=ids, name=names))
        .append_column("duels", _nested([card.duels for card in cards], DUEL))
    )


def _nested(blocks: Sequence[Ints], fields: Sequence[str], **labels: pa.Array) -> pa.ListArray:
    """A list of structs for each block, which is (entries, fields). `labels` have a value for every entry."""
    counts = np.concatenate([np.empty((0, len(fields))), *blocks]).T.astype(np.int32)
    entries = pa.StructArray.from_arrays([*labels.values(), *counts], [*labels, *fields])
    return pa.ListArray.from_arrays(pa.array(np.cumsum([0, *map(len, blocks)]), pa.int32()), entries)


def _from_format_1(table: pa.Table) -> pa.Table:
    """Format 1 had duels for the IPL and WPL alone, by the players' ids, and with only balls, runs and outs."""
    blocks = []
    for players, duels in zip(table["players"], table["duels"].to_pylist(), strict=True):
        index = {player: at for at, player in enumerate(players.values.field("player").to_pylist())}
        indexed = [duel | {side: index[duel[side]] for side in ("batter", "bowler")} for duel in duels]
        blocks.append(np.array([[duel.get(name, 0) for name in DUEL] for duel in indexed]).reshape(-1, len(DUEL)))
    return table.drop_columns("duels").append_column("duels", _nested(blocks, DUEL))


def write_whole(table: pa.Table, path: Path, compression_level: int = 3) -> None:
    """Replaces the file in one step. The caller must be its only writer."""
    with atomic_write(path, path.resolve().with_suffix(".draft")) as file:
        pq.write_table(
            table.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)}),
            file,
            compression="zstd",
            compression_level=compression_level,
            write_page_checksum=True,
        )


class StoredMatches:
    """A file's content as it was when opened, whatever an import does to it later."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._content = path.read_bytes()

    def read(self, columns: list[str] | None = None) -> pa.Table:
        try:
            file = pq.ParquetFile(pa.BufferReader(self._content), page_checksum_verification=True)
            if (version := (file.schema_arrow.metadata or {}).get(_FORMAT_KEY)) is None:
                raise ValueError("not a file of match totals")
            if int(version) != 1:
                check_format(self.path, int(version), FORMAT)
            elif columns is None or "duels" in columns:
                # Through Parquet again, since only its reader can select a field of a nested column.
                pq.write_table(_from_format_1(file.read(use_threads=False)), converted := pa.BufferOutputStream())
                file = pq.ParquetFile(converted.getvalue())
            return file.read(columns, use_threads=False)
        except (OSError, ValueError, pa.ArrowException) as error:
            raise UserError(f"{self.path} is damaged ({error}). Delete it and import your matches again.") from None
