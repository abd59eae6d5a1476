"""An auction as a folder of tables, read, checked and written."""
