"""Positions and games as SVG, PNG and GIF."""
