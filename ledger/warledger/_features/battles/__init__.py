"""Reporting a battle, and the Exp and deaths that come of it."""
