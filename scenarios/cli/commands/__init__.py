"""Every `warroom` command, in one module for each heading of `warroom --help`.

A command parses its options, calls one study and renders the findings. Its docstring is its help. It imports its study
when it is called, so that `--help` does not wait for pandas or Numba.
"""

from scenarios.cli.commands import after_auction, after_season, analysts, any_time, auction_day, before_auction

_MODULES = {
    "At any time": any_time,
    "After the season: trades and retention": after_season,
    "Before the auction": before_auction,
    "On auction day": auction_day,
    "After the auction, and in the season": after_auction,
    "For analysts: strategies and evidence": analysts,
}
# By the words that are typed after `warroom`.
COMMANDS = {words: function for module in _MODULES.values() for words, function in module.COMMANDS.items()}
# The first words under each heading.
GROUPS = {
    heading: list(dict.fromkeys(words.split()[0] for words in module.COMMANDS)) for heading, module in _MODULES.items()
}
