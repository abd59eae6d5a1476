"""Record linkage: finding the Cricsheet id of each player on a list, so that his matches can be used."""
