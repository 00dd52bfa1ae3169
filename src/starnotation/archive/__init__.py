"""Many games: batches and workers, searching, and statistics."""
