"""The league's facts and rules: money, players, teams, auctions and retention. Nothing here reads or writes a file."""
