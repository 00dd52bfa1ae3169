"""The game itself: board, rule set, positions and moves. Knows nothing of records."""
