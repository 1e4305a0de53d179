"""The pages of an open campaign."""
