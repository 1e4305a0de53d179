"""From a set of entries to what counts, and in what order. Nothing here depends on the order of the lines."""
