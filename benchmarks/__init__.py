"""Benchmarks, and the players that make their games. Run one with `python -m benchmarks.NAME`."""
