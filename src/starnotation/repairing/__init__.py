"""Mending the typing errors in a record."""
