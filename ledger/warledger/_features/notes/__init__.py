"""Remarks, which change no figure."""
