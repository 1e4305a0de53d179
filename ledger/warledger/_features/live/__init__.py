"""Logging a battle at the table, wound by wound."""
