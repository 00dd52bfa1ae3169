"""Holds `star.lark`, the definition of Star Notation."""
