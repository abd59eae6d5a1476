"""`warroom import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.output import Output, progress
from simulator.records.files.overwriting import note_read

Paths = Annotated[
    list[Path], Argument(metavar="PATH...", help="Cricsheet JSON: zips, folders or files.", show_default=False)
]
SkipDamaged = Annotated[bool, Option("--skip-damaged", help="Import the sound files even if some are damaged.")]


def command(
    paths: Paths,
    skip_damaged: SkipDamaged = False,
    jobs: options.Jobs = None,
    *,
    output: Output,
) -> None:
    """Add newer matches from Cricsheet to your record."""
    from scenarios.studies.import_matches import import_matches

    if output.out:  # worker processes read the matches, and this one would not see it
        for path in paths:
            for file in (path, *path.rglob("*")):
                note_read(file)
    with progress("Importing") as advance:
        findings = import_matches(paths, jobs=jobs, skip_damaged=skip_damaged, progress=advance)
    output.emit(findings)
