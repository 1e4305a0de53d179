"""Confirming and disputing a report."""
