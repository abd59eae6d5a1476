"""What-ifs: reading one, applying its changes to an auction, and reporting the difference that they make."""
