"""The published ways of rating players, each put on the scale of the impact rating."""
