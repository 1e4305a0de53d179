"""One of a troop's models going on as an individual."""
