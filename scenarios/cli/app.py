"""Builds the application, runs one command, and turns a user's mistake into a message."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer
from typer.core import TyperGroup

from scenarios.cli.commands import COMMANDS
from scenarios.cli.help import GroupedHelp
from scenarios.cli.options import expand_groups
from scenarios.reports.wording import printable, version
from simulator.league.errors import UserError
from simulator.league.money import counted_in
from simulator.records.files.overwriting import one_command
from simulator.records.files.problems import each_warning_once

# Importing and compiling make many objects and little garbage, so Python's default of 700 wastes time on collections.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _print_version(asked: bool) -> None:
    if asked:
        print(f"warroom {version()}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Replay real IPL auctions, simulate coming ones, and plan the bids.

    Start with: warroom simulate 2025
    """


def _group(kind: type[TyperGroup] = TyperGroup) -> typer.Typer:
    # Plain help is quicker than Rich's, and keeps text in square brackets.
    return typer.Typer(
        cls=kind,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def build(asked: str = "") -> typer.Typer:
    """The Typer application. If `asked` names a command, only that one is built, which is quicker."""
    app, backtest = _group(GroupedHelp), _group()
    app.callback()(_root)
    for words in [words for words in COMMANDS if words.split()[0] == asked] or COMMANDS:
        group = backtest if words.startswith("backtest ") else app
        group.command(words.split()[-1])(expand_groups(COMMANDS[words]))
    app.add_typer(backtest, name="backtest", help="How far to trust the models, scored on past seasons.")
    return app


def _print_note(message: Warning | str, *where: object) -> None:
    print(f"Note: {printable(str(message))}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run `warroom`. Typer itself ends quietly on Ctrl-C and on a closed pipe."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    atexit.register(gc.freeze)  # Python's garbage collection at exit would add a third of a second
    # The matrices are small, and BLAS threads that wait for a busy core make a fit several times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack a letter of someone's name
    try:
        with each_warning_once(_print_note), one_command(), counted_in(None):
            build(*arguments[:1])(arguments, prog_name="warroom")
    except UserError as mistake:
        print("\n".join(map(printable, str(mistake).split("\n"))), file=sys.stderr)
        sys.exit(2)
