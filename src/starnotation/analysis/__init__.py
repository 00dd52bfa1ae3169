"""Search, hints and review. Scores are estimates, in holes of progress."""
