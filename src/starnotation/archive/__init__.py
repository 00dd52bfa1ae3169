"""Work on many games at once: batches, search, statistics, ratings and the opening explorer."""
