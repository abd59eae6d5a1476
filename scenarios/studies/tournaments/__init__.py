"""Playing strategies in the same seats on the same luck, and telling them apart."""
