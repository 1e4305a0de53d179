"""Army lists that are kept under a name."""
