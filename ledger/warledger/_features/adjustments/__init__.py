"""Changing a figure by hand: a gain, a payment or a ruling."""
