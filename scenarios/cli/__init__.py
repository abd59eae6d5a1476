"""The `warroom` command: parse, call one study, render."""
