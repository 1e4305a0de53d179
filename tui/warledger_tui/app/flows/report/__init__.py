"""The battle report: the grid that it is typed in, and the screen around that."""
