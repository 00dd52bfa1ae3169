"""The game itself: the board, rule sets, positions and moves. It does not depend on records."""
