"""Finding the match files among the zips, folders and files that a user names, and adding up each match."""

import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pyarrow as pa

from simulator.league.errors import UserError
from simulator.records.files.overwriting import note_read
from simulator.records.matches.cricsheet import OtherFormat, check_complete, decode
from simulator.records.matches.scorecard import score
from simulator.records.matches.store import tabulate
from simulator.records.matches.win_chance import shipped_weights

# A T20 takes about 80 kB, a Test 600 kB, and all the shipped matches 2 GB.
FILE_LIMIT = 20 * 10**6
TOTAL_LIMIT = 20 * 10**9

# A batch is a worker's task. Each one reads its zip's whole directory, so a big zip is cut into a fixed number.
_BATCH = 200
_BATCHES_A_ZIP = 16

# RuntimeError is what zipfile raises for a password or a compression that it lacks.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

# Cricsheet names a file for its match. A browser or a copy adds to that: "1473511 (1).json".
_MATCH_ID = re.compile(r"(?:[a-z]+_)?\d{5,}")

_OTHER_LAYOUTS = {
    r".*\.ya?ml": "Cricsheet's YAML, whose older files have no player ids",
    r"(matches|deliveries)\.csv": "Kaggle's CSV, which has names but no player ids",
    r"(\d+(_info)?|all_matches)\.csv": "Cricsheet's CSV (csv2)",
    r".*\.(csv|tsv|xlsx?)": "a table, not a match file",
    r".*\.(zip|gz|tgz|tar|bz2|xz|7z|rar)": "an archive that must be unpacked first",
}
_ADVICE = "Warroom imports Cricsheet's JSON, from https://cricsheet.org/downloads/."


@dataclass(frozen=True)
class Batch:
    """One worker's task: members of one zip or, with no `archive`, files."""

    archive: Path | None
    names: Sequence[str]


@dataclass
class Found:
    """The files to import. `other_layouts` counts those skipped, by what they are, and `size` is in bytes."""

    batches: list[Batch] = field(default_factory=list)
    damaged: list[tuple[str, str]] = field(default_factory=list)
    other_layouts: Counter[str] = field(default_factory=Counter)
    size: int = 0

    @property
    def files(self) -> int:
        return sum(len(batch.names) for batch in self.batches)

    def add(self, archive: Path | None, sizes: dict[str, int]) -> None:
        for name, size in sizes.items():
            self.size += size
            if size > FILE_LIMIT:
                raise UserError(
                    f"{_label(archive, name)} is {size / 1e6:,.0f} MB. The limit is {FILE_LIMIT // 10**6} MB."
                )
            if self.size > TOTAL_LIMIT:
                raise UserError(
                    f"{archive or name} takes the import past its limit, {TOTAL_LIMIT // 10**9} GB unzipped."
                )
        names = list(sizes)
        step = max(_BATCH, len(names) // _BATCHES_A_ZIP + 1) if archive else _BATCH
        self.batches += [Batch(archive, names[start : start + step]) for start in range(0, len(names), step)]


@dataclass(frozen=True)
class Scored:
    """A batch's totals. `match_id` is empty where a file's name gave none. `damaged` pairs a file with its fault."""

    matches: pa.Table
    other_formats: Counter[str]
    damaged: list[tuple[str, str]]


def find_files(paths: Sequence[Path]) -> Found:
    """Lists the match files without reading them, so that a wrong path, layout or size is refused at once."""
    found = Found()
    loose: dict[str, int] = {}
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist. Give a zip, a folder or a .json file from Cricsheet.")
        seen, layouts = found.files + len(loose) + len(found.damaged), Counter[str]()
        for file in _files(path):
            try:
                if file.suffix.lower() == ".zip" or (
                    file == path and zipfile.is_zipfile(file) and not _layout(file.name)
                ):
                    found.add(file, _members(file, layouts))
                elif _is_match(file.name, layouts) or (file == path and not layouts):
                    loose[str(file)] = file.stat().st_size
            except _UNREADABLE as error:
                found.damaged.append((str(file), f"it cannot be opened, and may be an unfinished download ({error})"))
        if seen == found.files + len(loose) + len(found.damaged):
            instead = f" Found instead: {'; '.join(layouts)}." if layouts else ""
            raise UserError(f"{path} has no JSON match.{instead} {_ADVICE}")
        found.other_layouts += layouts
    found.add(None, loose)
    return found


def _files(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's visible files. Each is noted as an input here, since workers do the reading."""
    inside = (file for file in sorted(path.rglob("*")) if not _hidden(file.relative_to(path).parts) and file.is_file())
    for file in inside if path.is_dir() else [path]:
        note_read(file)
        yield file


def _members(path: Path, layouts: Counter[str]) -> dict[str, int]:
    with zipfile.ZipFile(path) as archive:
        members = [(member, PurePosixPath(member.filename)) for member in archive.infolist() if not member.is_dir()]
    return {
        member.filename: member.file_size
        for member, inner in members
        if not _hidden(inner.parts) and _is_match(inner.name, layouts)
    }


def _hidden(parts: Sequence[str]) -> bool:
    """Such as the `._1473511.json` that macOS zips beside each file."""
    return any(part.startswith(".") for part in parts)


def _layout(name: str) -> str | None:
    return next((layout for pattern, layout in _OTHER_LAYOUTS.items() if re.fullmatch(pattern, name.lower())), None)


def _is_match(name: str, layouts: Counter[str]) -> bool:
    """Whether a file is JSON. Any other that a user might have meant as a match is counted in `layouts`."""
    if name.lower().endswith(".json"):
        return True
    if layout := _layout(name):
        layouts[layout] += 1
    return False


def _label(archive: Path | None, name: str) -> str:
    return f"{name} in {archive}" if archive else name


def score_batch(batch: Batch) -> Scored:
    cards, other_formats, damaged = [], Counter[str](), []
    with ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(batch.archive)) if batch.archive else None
        for name in batch.names:
            try:
                with archive.open(name) if archive else Path(name).open("rb") as file:
                    match = decode(file.read(FILE_LIMIT))  # a zip can understate a member's size
                named = _MATCH_ID.match(Path(name).name)
                card = score(named[0] if named else "", match, shipped_weights())
                check_complete(match)
                cards.append(card)
            except OtherFormat as kind:
                other_formats[str(kind)] += 1
            except _UNREADABLE as error:
                damaged.append((_label(batch.archive, name), str(error)))
    return Scored(tabulate(cards), other_formats, damaged)
