"""A troop whose losses stay: its dead leaving it, and hiring models."""
