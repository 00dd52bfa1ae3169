"""Draws what checking found: in a terminal, as a picture, or as a page. Holds no rules."""
