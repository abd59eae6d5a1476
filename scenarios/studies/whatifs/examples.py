"""The what-ifs and the bid sheet that ship with Warroom."""

import shutil
from pathlib import Path

from simulator.league.errors import UserError
from simulator.records.files.problems import writing_to
from simulator.records.files.reading import read_toml

EXAMPLES = Path(__file__).parents[2] / "examples"


def examples() -> dict[str, Path]:
    """The example what-if files, by name."""
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def titles() -> dict[str, str]:
    return {name: read_toml(path)["title"] for name, path in examples().items()}


def copy_examples(folder: Path) -> list[Path]:
    """Copies the examples into a folder. Nothing is written if any would replace a file that has been edited."""
    copies = {folder / path.name: path for path in sorted(EXAMPLES.glob("*.*"))}
    with writing_to(folder):
        for copy, path in copies.items():
            if copy.exists() and copy.read_bytes() != path.read_bytes():
                raise UserError(f"{copy}: is there already, and differs from the example. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for copy, path in copies.items():
            if not copy.exists():
                shutil.copyfile(path, copy)
    return list(copies)
