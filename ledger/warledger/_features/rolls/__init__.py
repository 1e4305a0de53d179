"""Rolls on tables: when they are due, and what they come to."""
