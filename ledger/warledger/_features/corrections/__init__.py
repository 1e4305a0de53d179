"""Undo, redo, amend and accept."""
