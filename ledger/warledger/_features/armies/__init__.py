"""Raising armies, and enlisting, refitting, handing over and retiring what is in them."""
