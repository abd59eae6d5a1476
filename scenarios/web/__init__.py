"""The browser app. It asks the studies, draws their findings and edits the user's files, and decides nothing itself.

`static/htmx` is htmx 2.0.11 (htmx.org), unchanged and with its licence. It fetches the parts of a page that change.
"""
