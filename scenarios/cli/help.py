"""`warroom --help`, with the commands grouped by when in a franchise's year they are used."""

from typing import Any

from typer.core import TyperGroup

# A command that is not named here is listed last, under "Other commands".
GROUPS = {
    "At any time": ("open", "auctions", "players", "player", "compare"),
    "After the season: trades and retention": ("import", "new", "trades", "retain"),
    "Before the auction": ("simulate", "rivals", "squad", "plan", "whatif"),
    "On auction day": ("live",),
    "After the auction, and in the season": ("results", "replay", "replace"),
    "For analysts: strategies and evidence": ("tournament", "tune", "check-strategy", "backtest"),
}


class GroupedHelp(TyperGroup):
    """A Typer group whose help has a section for each of `GROUPS`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        others = [name for name in self.commands if not any(name in names for names in GROUPS.values())]
        width = max(map(len, self.commands))
        for title, names in {**GROUPS, "Other commands": others}.items():
            shown = [name for name in names if name in self.commands]
            rows = [(name.ljust(width), self.commands[name].get_short_help_str(formatter.width)) for name in shown]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
