"""The engine, hints and game review. Scores are estimates, measured in holes of progress."""
