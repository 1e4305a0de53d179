"""The projection: one pass over the events, in the order of play, that makes every figure and its trail."""
