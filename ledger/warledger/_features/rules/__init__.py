"""The campaign's house rules and its catalogue."""
