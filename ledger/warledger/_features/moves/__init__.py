"""Moving a unit to another army, and an item to another unit or a stash."""
