"""Formats other than the notation's text, each to or from a record."""
