"""One folder for each thing that a player does.

`evolve.py` says what its events do, how they read, and where they go in the history. `decide.py` turns its actions into
events, and events back into actions. `table.py` lists the first halves. `deciders.py` lists the second, and is loaded
only by a program that records.
"""
