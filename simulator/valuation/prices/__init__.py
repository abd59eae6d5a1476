"""The default price model, which forecasts who will sell and for how much, and its features."""
