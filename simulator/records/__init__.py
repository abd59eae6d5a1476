"""Reading tables and Cricsheet, linking names, and the shipped data."""
