"""`warroom --help`, with the commands grouped by when in a franchise's year they are used."""

from typing import Any

from typer.core import TyperGroup

from scenarios.cli.commands import GROUPS


class GroupedHelp(TyperGroup):
    """A Typer group whose help has a section for each of `GROUPS`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            shown = [name for name in names if name in self.commands]
            rows = [(name.ljust(width), self.commands[name].get_short_help_str(formatter.width)) for name in shown]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
