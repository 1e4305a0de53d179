"""The Campaign object: reading, the path of one action, and the actions themselves."""
