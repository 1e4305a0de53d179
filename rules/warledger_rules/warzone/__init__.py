"""Warzone's rules that are code: those at the table, and the checks on gear. The engine imports none of it."""
