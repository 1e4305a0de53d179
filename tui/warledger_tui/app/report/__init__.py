"""The battle report: what has been typed, the grid that it is typed in, and the screen around that."""
