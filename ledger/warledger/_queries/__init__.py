"""Ways of reading the fold. None of them works a figure out again."""
