"""Terminal, JSON, Excel and HTML renderings of a study's findings."""
