"""Reading users' files (text, TOML, CSV and workbooks), reporting their faults, and writing files safely."""
