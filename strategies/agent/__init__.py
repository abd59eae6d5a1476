"""The planner that the franchise agents share: what is still to come, a side's needs, its pace and its fallbacks."""
