"""Spending an individual's Exp on stats and items."""
