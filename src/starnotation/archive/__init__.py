"""Work on many games at once: batches, search, statistics and the opening explorer."""
